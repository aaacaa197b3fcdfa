import type { Database } from "bun:sqlite";
import { familyOf } from "../languages/index.ts";
import { BASES, type Basis, type Confidence, EDGE_KINDS, type EdgeKind, type NodeKind } from "../model/kinds.ts";
import { SLOTS_PER_FILE } from "../store/schema.ts";
import { type GraphNode, kindCodes, selectNodes } from "./nodes.ts";

/**
 * How tightly an edge binds its source to its target, tightest first. A walk takes the roles up to one of these.
 * - `call`: runs it.
 * - `value`: holds it or passes it on, and so may run it.
 * - `type`: is declared with it. Frameworks run what such declarations name.
 * - `override`: must keep to its signature.
 * - `import`: only names it.
 */
export const ROLES = ["call", "value", "type", "override", "import"] as const;
export type EdgeRole = (typeof ROLES)[number];

/** A new kind of edge needs a line here, and then every tool follows it. Null is for those that no walk takes. */
export const EDGE_ROLES: Record<EdgeKind, EdgeRole | null> = {
  calls: "call",
  instantiates: "call",
  decorates: "call",
  references: "value",
  extends: "type",
  implements: "type",
  type_of: "type",
  returns: "type",
  overrides: "override",
  imports: "import",
  exports: "import",
  contains: null,
  has_vulnerability: null,
  depends_on: null,
  declared_in: null,
};

export const edgeKindsUpTo = (loosest: EdgeRole): EdgeKind[] =>
  EDGE_KINDS.filter((kind) => EDGE_ROLES[kind] && ROLES.indexOf(EDGE_ROLES[kind]) <= ROLES.indexOf(loosest));

export const CALLS = edgeKindsUpTo("call");
export const RUNS = edgeKindsUpTo("value");
export const USES = edgeKindsUpTo("type");
export const isImport = (kind: EdgeKind): boolean => EDGE_ROLES[kind] === "import";

/** Between two keys. Containment is not listed here: see `GraphNode.parent` and `childrenOf`. */
export interface Edge {
  source: number;
  kind: EdgeKind;
  target: number;
  confidence: Confidence;
  basis?: Basis;
  /** In the source's file. */
  lines: number[];
}

interface Row {
  source: number;
  kind: number;
  target: number;
  inferred: number;
  basis: number | null;
  line: number;
  more: string | null;
}

// With a bare `LIMIT ?`, SQLite compiles the statement anew for each call.
const selectAt = (end: string): string =>
  `SELECT source, kind, target, inferred, basis, line, more_lines AS more FROM links WHERE ${end} = ? AND (? >> kind) & 1 LIMIT +?`;
const EDGES_AT = { source: selectAt("source"), target: selectAt("target") };

function edgesAt(
  db: Database,
  end: "source" | "target",
  key: number,
  kinds: readonly EdgeKind[],
  limit: number,
): Edge[] {
  const mask = kinds.reduce((bits, kind) => bits | (1 << EDGE_KINDS.indexOf(kind)), 0);
  const rows = db.query<Row, [number, number, number]>(EDGES_AT[end]);
  return rows.all(key, mask, limit).map(({ source, kind, target, inferred, basis, line, more }) => ({
    source,
    kind: EDGE_KINDS[kind] ?? "references",
    target,
    confidence: inferred ? "inferred" : "exact",
    basis: basis === null ? undefined : BASES[basis],
    lines: more ? [line, ...more.split(",").map(Number)] : [line],
  }));
}

export const edgesInto = (db: Database, key: number, kinds: readonly EdgeKind[] = EDGE_KINDS, limit = -1): Edge[] =>
  edgesAt(db, "target", key, kinds, limit);

export const edgesFrom = (db: Database, key: number, kinds: readonly EdgeKind[] = EDGE_KINDS, limit = -1): Edge[] =>
  edgesAt(db, "source", key, kinds, limit);

/** Whether code or another template names the file as a template. */
export const isRendered = (db: Database, fileId: number): boolean =>
  db.query("SELECT 1 FROM links WHERE target = ? AND basis IS NOT NULL").get(fileId * SLOTS_PER_FILE) !== null;

/** Every key that `next` leads to from `start`, nearest first and without `start`. */
export function reachable<Key>(start: Key, next: (key: Key) => Key[]): Key[] {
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

const SITES_NAMED = `SELECT u.source, u.name, u.lines, f.language
  FROM unresolved_calls u CROSS JOIN files f ON f.id = u.source / ${SLOTS_PER_FILE} WHERE u.name = ?`;

/** The sites that might call a symbol, for all that is known: they use its name, in a language that can reach it. */
export function possibleCallsOf(
  db: Database,
  { name, language }: { name: string; language: string },
): UnresolvedSite[] {
  const sites = db.query<SiteRow & { language: string }, [string]>(SITES_NAMED).all(name);
  const family = sites.length ? familyOf(language) : [];
  return sites.filter((site) => family.includes(site.language)).map(siteOf);
}

/** The unresolved sites that are kept under a name which no code can spell: those of templates and of requests. */
export function sitesKeptAs(db: Database, name: string): UnresolvedSite[] {
  return db
    .query<SiteRow, [string]>("SELECT source, name, lines FROM unresolved_calls WHERE name = ?")
    .all(name)
    .map(siteOf);
}

export const unresolvedCallsFrom = (db: Database, key: number): UnresolvedSite[] =>
  db.query<SiteRow, [number]>("SELECT source, name, lines FROM unresolved_calls WHERE source = ?").all(key).map(siteOf);

/** How many symbols call a name on a receiver of unknown type, in any language. */
export const countUnresolvedCallers = (db: Database, name: string): number =>
  db.query("SELECT count(*) FROM unresolved_calls WHERE name = ?").values(name)[0]?.[0] as number;

const IS_USE = `l.kind IN (${USES.map((kind) => EDGE_KINDS.indexOf(kind))})`;

/** Each pair of a symbol and another that it uses. */
export const usePairs = (db: Database): [source: number, target: number][] =>
  db.query(`SELECT DISTINCT source, target FROM links l WHERE ${IS_USE} AND source != target`).values() as [
    number,
    number,
  ][];

/** The declared symbols of these kinds that nothing uses. A use from within the symbol, as in recursion, does not count. */
export const unusedNodes = (db: Database, kinds: readonly NodeKind[], withoutFlags: number): GraphNode[] =>
  selectNodes(
    db,
    `s.kind IN (${kindCodes(kinds)}) AND s.flags & ? = 0 AND s.owner IS NULL
     AND NOT EXISTS (SELECT 1 FROM links l CROSS JOIN symbols u ON u.key = l.source
       WHERE l.target = s.key AND ${IS_USE} AND u.key != s.key AND u.parent IS NOT s.key)`,
    withoutFlags,
  );

export const INHERITS: readonly EdgeKind[] = ["extends", "implements"];

/** A type's bases and theirs, the nearest first. */
export const basesOf = (db: Database, type: number, kinds = INHERITS): number[] =>
  reachable(type, (key) => edgesFrom(db, key, kinds).map(({ target }) => target));
