import type { Cell } from "../model.ts";
import { isEmpty, quoted, textOf } from "./cells.ts";
import { readDate } from "./dates.ts";
import { isUnit, readNumeral } from "./numbers.ts";

export interface Header {
  names: string[];
  /** How many rows come before the data. */
  height: number;
  notes: string[];
  warnings: string[];
}

/** How many rows `findHeader` wants to see. */
export const HEAD_ROWS = 120;
const MAX_ROWS_ABOVE = 30;

type Kind = "empty" | "number" | "date" | "label";

function kindOf(cell: Cell): Kind {
  if (isEmpty(cell)) return "empty";
  if (readDate(textOf(cell))) return "date";
  return readNumeral(textOf(cell)) ? "number" : "label";
}

const filled = (row: readonly Kind[] = []): number => row.filter((kind) => kind !== "empty").length;
const isTyped = (kind: Kind | undefined): boolean => kind === "number" || kind === "date";
const shown = (row: readonly Cell[] = []): string => quoted(row.map(textOf).filter(Boolean).join(", "));

/** Skips titles, details of the export and group names: rows that are emptier than a row of labels below them. */
function headerPosition(rows: readonly Cell[][], kinds: readonly Kind[][]): number {
  const first = Math.max(
    0,
    kinds.findIndex((row) => filled(row) > 0),
  );
  let best = first;
  for (let at = first + 1; at < Math.min(kinds.length, first + MAX_ROWS_ABOVE); at++) {
    const row = kinds[at] as Kind[];
    const [width, widthAbove] = [filled(row), filled(kinds[best])];
    const isComment = /^#|:$/.test(textOf(rows[best]?.[0])) && !/^#|:$/.test(textOf(rows[at]?.[0]));
    const followsGap = filled(kinds[at - 1]) === 0;
    const isLabels = !row.some(isTyped);
    const headsValues =
      isLabels &&
      kinds.slice(at + 1, at + 4).some((below) => below.some((kind, i) => isTyped(kind) && row[i] === "label"));
    // One long row among short ones is ragged data.
    const staysWide = followsGap || filled(kinds.slice(at + 1).find(filled)) > widthAbove;
    if (
      width > widthAbove &&
      staysWide &&
      (widthAbove === 1 ||
        (isLabels && ((headsValues && at === best + 1) || followsGap || isComment || widthAbove <= width / 2)))
    ) {
      // Under a lone name, a row with values is data of a ragged table, unless they are years.
      if (isLabels || followsGap || isSeries(rows[at] as Cell[])) best = at;
      else break;
    } else if (
      width === widthAbove &&
      followsGap &&
      headsValues &&
      (isComment || kinds.slice(first, at).flat().some(isTyped)) &&
      at - first < 8
    )
      best = at;
    // A full row of values shows that the table has begun. Details of an export come in pairs.
    else if (width >= Math.max(2, widthAbove) && !isLabels && (width > 2 || at - best > 6)) break;
  }
  return best;
}

/** Years, or 0, 1, 2: numbers that name columns. */
function isSeries(row: readonly Cell[]): boolean {
  const numbers = row.filter((cell) => kindOf(cell) === "number").map((cell) => Number(textOf(cell)));
  const areYears = numbers.every((value) => Number.isInteger(value) && value >= 1800 && value <= 2200);
  const countUp = numbers.length > 1 && numbers.every((value, i) => value === (numbers[0] as number) + i);
  return numbers.length > 0 && (areYears || countUp);
}

export function findHeader(rows: readonly Cell[][], hintedRow?: number): Header {
  if (hintedRow === 0) return { names: [], height: 0, notes: ["No header, as dataHints says."], warnings: [] };
  const kinds = rows.map((row) => Array.from(row, kindOf));
  const at = hintedRow ? hintedRow - 1 : headerPosition(rows, kinds);
  const [own = [], next = [], third = []] = kinds.slice(at);
  const above = rows.slice(0, at).filter((row) => !row.every(isEmpty));
  const notes = above.length > 0 ? [`Above the header, and not data: ${above.map(shown).join("; ")}.`] : [];

  const looksLikeData =
    own.some(isTyped) && own.every((kind, i) => !isTyped(kind) || next[i] === kind) && !isSeries(rows[at] ?? []);
  if (looksLikeData && !hintedRow) {
    const warning = `Row ${at + 1} looks like data, so the columns are numbered. If it names them, set headerRow in dataHints.`;
    return { names: [], height: at, notes, warnings: [warning] };
  }
  notes.unshift(`Header: row ${at + 1}.`);
  const units = Array.from(rows[at + 1] ?? [], textOf);
  const overNumbers = units.filter((_, i) => third[i] === "number");
  const hasUnits =
    !next.some(isTyped) &&
    overNumbers.some(isUnit) &&
    units.every((text, i) => !text || isUnit(text) || text === "-" || (third[i] !== "label" && text.length < 12));
  if (hasUnits) notes.push(`Row ${at + 2} holds units, not data: ${shown(rows[at + 1])}.`);
  return { names: Array.from(rows[at] ?? [], textOf), height: at + (hasUnits ? 2 : 1), notes, warnings: [] };
}

/** One line each and all different: an empty name becomes `column_3`, and a second `a` becomes `a_2`. */
export function uniqueNames(typed: readonly string[], notes: string[]): string[] {
  const names = typed.map((name) => textOf(name).replace(/\s+/g, " "));
  const written = new Set(names);
  const taken = new Set<string>();
  return names.map((name, index) => {
    const base = name || `column_${index + 1}`;
    let unique = base;
    for (let copy = 2; taken.has(unique) || (unique !== name && written.has(unique)); copy++)
      unique = `${base}_${copy}`;
    if (name && unique !== name)
      notes.push(`The name ${quoted(name)} is repeated, so column ${index + 1} is ${quoted(unique)}.`);
    taken.add(unique);
    return unique;
  });
}
