// The first pass over a table: where its data starts and ends, and what each column holds.
import { UserError } from "../../../base/errors.ts";
import { formatCount, plural } from "../../../base/format.ts";
import { LIMITS } from "../formats.ts";
import type { Cell } from "../model.ts";
import type { Source } from "../readers/source.ts";
import type { Hints } from "../settings.ts";
import { isEmpty, quoted, textOf } from "./cells.ts";
import { findHeader, HEAD_ROWS, type Header } from "./header.ts";
import { readNumeral } from "./numbers.ts";
import { Tally } from "./tally.ts";

const TOTAL =
  /^(?:grand |sub)?(?:totals?|sum|summe|gesamt\w*|totale|totaal|total général|итого|合计|合計)\b:?$|^(?:итого|合计|合計)/iu;

export interface Survey {
  header: Header;
  tallies: Tally[];
  /** The data rows. A row of totals would be one more. */
  rows: number;
  /** Whether each column has anything in it. */
  used: boolean[];
  notes: string[];
  warnings: string[];
}

async function headerOf(source: Source, hints: Hints): Promise<Header> {
  if (source.names) return { names: source.names, height: 0, notes: [], warnings: [] };
  const head: Cell[][] = [];
  for await (const batch of source.batches()) {
    if (head.push(...batch.slice(0, HEAD_ROWS)) >= HEAD_ROWS) break;
  }
  return findHeader(
    head.slice(0, HEAD_ROWS).map((row) => row.slice(0, LIMITS.columns + 1)),
    hints.headerRow,
  );
}

/** Calls `visit` with each row of data and its number in the file. Returns what it passed over. */
export async function eachRow(
  source: Source,
  { names, height }: Header,
  visit: (row: Cell[], number: number) => void,
): Promise<{ empty: number; headers: number }> {
  const skipped = { empty: 0, headers: 0 };
  const repeatsHeader = (row: Cell[]): boolean => names.length > 1 && names.every((name, i) => textOf(row[i]) === name);
  let number = 0;
  for await (const batch of source.batches()) {
    for (const row of batch) {
      if (++number <= height) continue;
      if (!source.names && row.every(isEmpty)) skipped.empty++;
      else if (!source.names && repeatsHeader(row)) skipped.headers++;
      else visit(row, number);
    }
  }
  return skipped;
}

function addsUp(row: readonly Cell[], tallies: readonly Tally[]): boolean {
  return row.some((cell, index) => {
    const numeral = readNumeral(textOf(cell));
    const tally = tallies[index];
    const equals = (mark: "." | ","): boolean =>
      Math.abs(Number(numeral?.[mark]) - (tally?.sums[mark] ?? Number.NaN)) < 0.011;
    return (tally?.numbers ?? 0) > 1 && (equals(".") || equals(","));
  });
}

export async function surveyOf(source: Source, hints: Hints): Promise<Survey> {
  const header = await headerOf(source, hints);
  const survey: Survey = {
    header,
    tallies: [],
    rows: 0,
    used: [],
    notes: [...header.notes],
    warnings: [...header.warnings],
  };
  const { tallies, used, notes, warnings } = survey;
  const ragged = { long: [] as number[], short: [] as number[], totals: [] as number[] };
  const named = header.names.findLastIndex(Boolean) + 1;
  const isLabelledTotal = (row: Cell[]): boolean =>
    !source.names && TOTAL.test(textOf(row.find((cell) => !isEmpty(cell))));

  const count = (row: Cell[], number: number): void => {
    for (let index = 0; index < row.length; index++) {
      if (!used[index] && isEmpty(row[index])) continue;
      if (index >= LIMITS.columns) throw new UserError(`it has more than ${formatCount(LIMITS.columns)} columns`);
      used[index] = true;
      tallies[index] ??= new Tally();
      if (!source.verbatim?.has(index)) tallies[index]?.add(row[index]);
    }
    if (++survey.rows * used.length > LIMITS.cells)
      throw new UserError(`it has more than ${formatCount(LIMITS.cells)} cells`);
    if (source.names || named === 0) return;
    if (row.length > header.names.length && !row.slice(header.names.length).every(isEmpty)) ragged.long.push(number);
    if (row.length < named && source.sheet === undefined) ragged.short.push(number);
    if (isLabelledTotal(row)) ragged.totals.push(number);
  };
  // Each row is counted one step late, so that the last can be judged by the others.
  let last: [Cell[], number] | undefined;
  const { empty, headers } = await eachRow(source, header, (row, number) => {
    if (last) count(last[0], last[1]);
    last = [row, number];
  });
  for (const tally of tallies) tally?.settle();
  if (last && isLabelledTotal(last[0]) && addsUp(last[0], tallies)) {
    notes.push(`Row ${last[1]} holds totals, not data: ${quoted(last[0].map(textOf).filter(Boolean).join(", "))}.`);
  } else if (last) count(...last);
  for (const tally of tallies) tally?.settle();

  const warn = (rows: number[], what: string): void => {
    if (rows.length > 0) warnings.push(`${plural(rows.length, "row")} ${what}; the first is row ${rows[0]}.`);
  };
  warn(ragged.long, "with more fields than the header, kept in numbered columns");
  warn(ragged.short, "with fewer fields than the header");
  warn(ragged.totals, "labelled as a total, and counted as data");
  if (empty > 0) notes.push(`Passed over ${plural(empty, "empty row")}.`);
  if (headers > 0) notes.push(`Passed over ${plural(headers, "repeat")} of the header.`);
  return survey;
}
