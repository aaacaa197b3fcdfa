import type { Database } from "bun:sqlite";
import { edgesFrom, edgesInto, type GraphNode, nodeByKey } from "../../../graph/index.ts";
import type { EdgeKind } from "../../../model/kinds.ts";

export interface Hop {
  from: GraphNode;
  to: GraphNode;
  /** `dispatch` goes from a member of an interface or base class to what overrides it. */
  kind: EdgeKind | "dispatch";
  /** In the file of `from`; none for a dispatch. */
  lines: number[];
}

export interface PathSearch {
  hops?: Hop[];
  /** False if `depth` ended the search. */
  complete: boolean;
}

/** A shortest way from any of `starts` to any of `ends` along edges of `kinds`. */
export function shortestPath(
  db: Database,
  starts: readonly GraphNode[],
  ends: readonly GraphNode[],
  kinds: readonly EdgeKind[],
  depth = Infinity,
): PathSearch {
  type Arrival = { depth: number; from?: number } & Pick<Hop, "kind" | "lines">;
  const goals = new Set(ends.map(({ key }) => key));
  const arrivals = new Map<number, Arrival>(starts.map(({ key }) => [key, { depth: 0, kind: "calls", lines: [] }]));
  const hopsTo = (end: number): Hop[] => {
    const hops: Hop[] = [];
    for (let key = end, at = arrivals.get(key); at?.from !== undefined; key = at.from, at = arrivals.get(key)) {
      const [from, to] = [nodeByKey(db, at.from), nodeByKey(db, key)];
      if (from && to) hops.push({ from, to, kind: at.kind, lines: at.lines });
    }
    return hops.reverse();
  };
  let complete = true;
  for (const [key, arrival] of arrivals) {
    if (goals.has(key)) return { hops: hopsTo(key), complete: true };
    const overriders = edgesInto(db, key, ["overrides"]).map(({ source }) => ({
      target: source,
      kind: "dispatch" as const,
      lines: [],
    }));
    for (const { target, kind, lines } of [...edgesFrom(db, key, kinds), ...overriders]) {
      if (arrivals.has(target)) continue;
      if (arrival.depth >= depth) complete = false;
      else arrivals.set(target, { depth: arrival.depth + 1, from: key, kind, lines });
    }
  }
  return { complete };
}
