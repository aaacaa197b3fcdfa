/** Spares the parse of the functions and types of a file that do not hold the name. Their stored facts stand in. */
import type { Database } from "bun:sqlite";
import { DeclColumn } from "../../model/decl-table.ts";
import { DeclFlag, type DeclId, DeclKind, type Expr, type ExprId, Op } from "../../model/facts.ts";
import { SymbolFlag } from "../../model/kinds.ts";
import { type Place, renumber, type TracedFile } from "../../model/occurrences.ts";
import { type FileFacts, withExprs } from "../../model/packed-facts.ts";
import { SLOTS_PER_FILE } from "../../store/schema.ts";
import { keyRangeOf, kindCodes } from "../nodes.ts";

/** Below this many characters, a whole parse costs less than choosing a part. */
const LEAST_SAVING = 2000;

const WHOLE_KINDS = kindCodes(["function", "method", "class", "struct", "interface", "trait", "protocol", "enum"]);

/** What is declared within a function may assign to its locals, and a file with errors may be cut anywhere. */
const RANGES = `SELECT s.start_line, s.end_line FROM symbols s CROSS JOIN files f ON f.id = ?1 / ${SLOTS_PER_FILE}
  WHERE s.key BETWEEN ?1 AND ?2 AND s.kind IN (${WHOLE_KINDS}) AND s.end_line > s.start_line AND NOT f.has_syntax_errors
    AND s.flags & ${SymbolFlag.Nested | SymbolFlag.Constructor} = 0 ORDER BY s.start_line, s.end_line DESC`;

/** A file with some lines emptied, so that every line and column stays. */
export interface Excerpt {
  text: string;
  /** Those that remain, and the offset of each in the whole text. */
  places: Place[];
  offsets: number[];
  /** 1 for each line that was emptied. */
  isCut: Uint8Array;
}

/** 0 for the file, and for a declaration without a symbol. */
const lineOf = ({ decls, symbolLines }: FileFacts, id: DeclId): number =>
  decls.symbol(id) > 0 ? (symbolLines[decls.symbol(id)] as number) : 0;

const outerOf = ({ decls }: FileFacts, id: DeclId): DeclId => Math.max(decls.parent(id), decls.within(id));

/** The first lines of the functions and types that a container lists. A literal's methods tell its shape, and stay. */
function memberLines(facts: FileFacts): Set<number> {
  const { decls } = facts;
  const lines = new Set<number>();
  for (let id = 0; id < decls.length; id++) {
    const isWhole = decls.kind(id) === DeclKind.Function || decls.kind(id) === DeclKind.Class;
    if (isWhole && decls.parent(id) >= 0 && !(decls.flags(id) & DeclFlag.Key)) lines.add(lineOf(facts, id));
  }
  return lines;
}

/** Undefined where too little can be cut. The `wanted` ones of the `places` remain; both ascend. */
export function excerptOf(
  db: Database,
  fileId: number,
  stored: FileFacts,
  text: string,
  places: Place[],
  wanted: Place[],
): Excerpt | undefined {
  if (text.length < LEAST_SAVING) return undefined;
  const members = memberLines(stored);
  const starts = [0, 0];
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) starts.push(at + 1);
  const excerpt: Excerpt = { text: "", places: [], offsets: [], isCut: new Uint8Array(starts.length) };
  let [copied, nextPlace, nextWanted] = [0, 0, 0];
  function copyUpTo(end: number): void {
    for (let place = places[nextPlace]; place && place.offset < end; place = places[++nextPlace]) {
      if (place.offset < copied) continue;
      excerpt.places.push({ ...place, offset: place.offset - copied + excerpt.text.length });
      excerpt.offsets.push(place.offset);
    }
    excerpt.text += text.slice(copied, end);
    copied = end;
  }
  for (const [first, last] of db.query(RANGES).values(...keyRangeOf(fileId)) as [number, number][]) {
    const [start = 0, end = text.length] = [starts[first], starts[last + 1]];
    while ((wanted[nextWanted]?.offset ?? start) < start) nextWanted++;
    if (start < copied || !members.has(first) || (wanted[nextWanted]?.offset ?? end) < end) continue;
    copyUpTo(start);
    excerpt.text += "\n".repeat(last - first + 1);
    excerpt.isCut.fill(1, first, last + 1);
    copied = end;
  }
  copyUpTo(text.length);
  return text.length - excerpt.text.length < LEAST_SAVING ? undefined : excerpt;
}

const listsKeptSymbol = (facts: FileFacts, id: DeclId, isCut: Uint8Array): boolean =>
  facts.decls.list(id, DeclColumn.Members).some((member) => lineOf(facts, member) && !isCut[lineOf(facts, member)]);

/** The stored id of each declaration of the excerpt. Undefined unless they are exactly those that were not cut. */
function storedIds(stored: FileFacts, part: FileFacts, isCut: Uint8Array): DeclId[] | undefined {
  const ids: DeclId[] = [0];
  const isGone = [false];
  for (let id = 1; id < stored.decls.length; id++) {
    const [own, kind, line, outer] = [ids.length, stored.decls.kind(id), lineOf(stored, id), outerOf(stored, id)];
    const isSame =
      part.decls.kind(own) === kind &&
      part.decls.name(own) === stored.decls.name(id) &&
      lineOf(part, own) === line &&
      ids[outerOf(part, own)] === outer;
    // A method that stands apart from its type takes its extension with it. A block of methods is only emptied.
    const wentAlong =
      kind === DeclKind.Extension &&
      !listsKeptSymbol(stored, id, isCut) &&
      (!isSame || listsKeptSymbol(part, own, isCut));
    isGone[id] = line ? isCut[line] === 1 : wentAlong || isGone[outer] === true;
    if (isGone[id]) continue;
    if (!isSame) return undefined;
    ids.push(id);
  }
  return ids.length === part.decls.length ? ids : undefined;
}

/** The trace of an excerpt as one of the whole file. Undefined if the cut changed how the rest is read. */
export function grafted(stored: FileFacts, part: TracedFile, { isCut, offsets }: Excerpt): TracedFile | undefined {
  const ids = part.hasSyntaxErrors ? undefined : storedIds(stored, part.facts, isCut);
  if (!ids) return undefined;
  const added: Expr[] = [];
  const movedIds = new Map<ExprId, ExprId>();
  const move = (id: ExprId): ExprId => {
    const [op, payload, ...operands] = part.facts.exprs.unpack(id);
    const expr: Expr = [op, op === Op.Decl ? (ids[payload as DeclId] as DeclId) : payload, ...operands.map(moved)];
    return stored.exprs.length + added.push(expr) - 1;
  };
  // Every file begins with the unknown expression and with nothing.
  const moved = (id: ExprId): ExprId => (id <= 1 ? id : movedIds.getOrInsertComputed(id, move));
  for (const [i, occurrence] of part.occurrences.entries()) occurrence.offset = offsets[i] as number;
  for (const sense of part.occurrences.flatMap(({ senses }) => senses)) {
    renumber(sense, moved);
    if ("decl" in sense) sense.decl = ids[sense.decl] as DeclId;
  }
  return { ...part, facts: added.length > 0 ? withExprs(stored, added) : stored };
}
