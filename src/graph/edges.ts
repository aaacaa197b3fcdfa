import type { Database } from "bun:sqlite";
import { type Confidence, EDGE_KINDS, type EdgeKind } from "../model/kinds.ts";
import { SLOTS_PER_FILE } from "../store/schema.ts";

/** Between two keys. Containment is not listed here: see `GraphNode.parent` and `childrenOf`. */
export interface Edge {
  source: number;
  kind: EdgeKind;
  target: number;
  confidence: Confidence;
  /** In the source's file. */
  lines: number[];
}

interface Row {
  source: number;
  kind: number;
  target: number;
  inferred: number;
  line: number;
  more: string | null;
}

function edgesAt(
  db: Database,
  end: "source" | "target",
  key: number,
  kinds: readonly EdgeKind[],
  limit: number,
): Edge[] {
  const mask = kinds.reduce((bits, kind) => bits | (1 << EDGE_KINDS.indexOf(kind)), 0);
  const rows = db.query<Row, [number, number, number]>(
    `SELECT source, kind, target, inferred, line, more_lines AS more FROM links WHERE ${end} = ? AND (? >> kind) & 1 LIMIT ?`,
  );
  return rows.all(key, mask, limit).map(({ source, kind, target, inferred, line, more }) => ({
    source,
    kind: EDGE_KINDS[kind] ?? "references",
    target,
    confidence: inferred ? "inferred" : "exact",
    lines: more ? [line, ...more.split(",").map(Number)] : [line],
  }));
}

export const edgesInto = (db: Database, key: number, kinds: readonly EdgeKind[] = EDGE_KINDS, limit = -1): Edge[] =>
  edgesAt(db, "target", key, kinds, limit);

export const edgesFrom = (db: Database, key: number, kinds: readonly EdgeKind[] = EDGE_KINDS, limit = -1): Edge[] =>
  edgesAt(db, "source", key, kinds, limit);

/** Every key that `next` leads to from `start`, nearest first and without `start`. */
export function reachable(start: number, next: (key: number) => number[]): number[] {
  const seen = new Set([start]);
  for (const key of seen) for (const other of next(key)) seen.add(other);
  return [...seen].slice(1);
}

/** The members of base classes and interfaces through which a call can arrive at this one. */
export const overriddenBy = (db: Database, key: number): number[] =>
  reachable(key, (member) => edgesFrom(db, member, ["overrides"]).map(({ target }) => target));

/** The members at which a call of this one can arrive. */
export const overridersOf = (db: Database, key: number): number[] =>
  reachable(key, (member) => edgesInto(db, member, ["overrides"]).map(({ source }) => source));

/** Calls of a name on a receiver of unknown type. */
export interface UnresolvedSite {
  source: number;
  name: string;
  lines: number[];
}

type SiteRow = Omit<UnresolvedSite, "lines"> & { lines: string };
const siteOf = ({ source, name, lines }: SiteRow): UnresolvedSite => ({
  source,
  name,
  lines: lines.split(",").map(Number),
});

const LANGUAGES_THAT_CALL_EACH_OTHER = [
  ["typescript", "tsx", "javascript", "jsx", "vue", "svelte", "astro", "html"],
  ["java", "kotlin", "scala", "groovy"],
  ["c", "cpp", "objc", "objective-c", "swift"],
];

/** The sites that might call a symbol, for all that is known: they use its name, in a language that can reach it. */
export function possibleCallsOf(
  db: Database,
  { name, language }: { name: string; language: string },
): UnresolvedSite[] {
  const languages = LANGUAGES_THAT_CALL_EACH_OTHER.find((family) => family.includes(language)) ?? [language];
  return db
    .query<SiteRow, [string, string]>(
      `SELECT u.source, u.name, u.lines FROM unresolved_calls u CROSS JOIN files f ON f.id = u.source / ${SLOTS_PER_FILE}
       WHERE u.name = ? AND f.language IN (SELECT value FROM json_each(?))`,
    )
    .all(name, JSON.stringify(languages))
    .map(siteOf);
}

export const unresolvedCallsFrom = (db: Database, key: number): UnresolvedSite[] =>
  db.query<SiteRow, [number]>("SELECT source, name, lines FROM unresolved_calls WHERE source = ?").all(key).map(siteOf);
