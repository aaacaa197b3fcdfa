// What counts as a use, and the ways in which code runs without one.
import type { Database } from "bun:sqlite";
import { edgesFrom, type GraphNode, isType, reachable } from "../../../graph/index.ts";
import { EDGE_KINDS, type EdgeKind, SymbolFlag } from "../../../model/kinds.ts";

/** The edges along which code comes to run. */
export const RUNS: readonly EdgeKind[] = ["calls", "instantiates", "references", "decorates"];
export const USES: readonly EdgeKind[] = [...RUNS, "extends", "implements", "type_of", "returns"];

export const codesOf = (kinds: readonly EdgeKind[]): string => kinds.map((kind) => EDGE_KINDS.indexOf(kind)).join();

export const isMain = ({ name, kind, language }: GraphNode): boolean =>
  (kind === "function" || kind === "method") && (/^[Mm]ain$/.test(name) || (name === "init" && language === "go"));

const PROTOCOL_NAMES = new Set(
  `toString toJSON valueOf then equals hashCode compareTo close finalize clone readObject writeObject readResolve
   writeReplace readObjectNoData serialVersionUID String Error Unwrap ServeHTTP MarshalJSON UnmarshalJSON MarshalText
   UnmarshalText ToString Equals GetHashCode Dispose initialize to_s method_missing`.split(/\s+/),
);

/** The language or its standard library calls it, with no call in the source. */
export const isCalledByRuntime = ({ name, kind, language }: GraphNode): boolean =>
  language === "python"
    ? /^__\w+__$/.test(name)
    : kind !== "function" && (/^(__\w|\[|~|operator\W)/.test(name) || PROTOCOL_NAMES.has(name));

/** Whether a type or one of its ancestors has a base from a library, which may then call any of its methods. */
function hasLibraryBase(db: Database, typeKey: number): boolean {
  const ancestors = reachable(typeKey, (key) =>
    edgesFrom(db, key, ["extends", "implements"]).map(({ target }) => target),
  );
  const row = db.query("SELECT 1 FROM library_calls WHERE source = ? LIMIT 1");
  return [typeKey, ...ancestors].some((key) => row.get(key) !== null);
}

export const has = ({ flags }: Pick<GraphNode, "flags">, flag: keyof typeof SymbolFlag): boolean =>
  (flags & SymbolFlag[flag]) !== 0;

/** Only for lines that hold nothing else. `#x` is a private name or a directive, so `#` needs its space. */
export const isCommentOrBlank = (line: string): boolean =>
  /^\s*($|\/\/(?!go:|export )|\/\*(?!.*\*\/\s*\S)|\*( |\/|$)|#( |$))/.test(line);

/** Python's `_name` is private only by custom, so a library's base class may still call it. */
export function mayOverrideLibrary(db: Database, member: GraphNode, owner: GraphNode): boolean {
  const isSealed = has(member, "Private") && member.language !== "python";
  return isType(owner.kind) && !isSealed && hasLibraryBase(db, owner.key);
}
