import type { Database } from "bun:sqlite";
import type { EdgeKind } from "../model/kinds.ts";
import { possibleCallersOf } from "./calls.ts";
import { edgesInto, overriddenBy } from "./edges.ts";
import {
  fileIdOf,
  type GraphNode,
  isContainer,
  liftMinor,
  membersOf,
  nodeByKey,
  nodesOfFile,
  productFirst,
} from "./nodes.ts";

/** That of the weakest step on the best path: an edge, a call through a base member, or a call on an unknown receiver. */
export const CERTAINTIES = ["resolved", "dispatch", "possible"] as const;
export type Certainty = (typeof CERTAINTIES)[number];

export interface Dependent {
  node: GraphNode;
  depth: number;
  certainty: Certainty;
  kind: EdgeKind;
  /** What it depends on; for the first step through a base member, that member. */
  on: GraphNode;
  /** In the dependent's file. */
  lines: number[];
}

export interface Impact {
  /** Nearest first, and product code first within a depth. */
  dependents: Dependent[];
  /** False if the walk stopped at `maxDependents`. */
  complete: boolean;
}

/** The node and, for a type or a file, all that it declares. */
function withMembers(db: Database, root: GraphNode): GraphNode[] {
  if (!isContainer(root.kind)) return [root];
  const byParent = Map.groupBy(nodesOfFile(db, fileIdOf(root.key)), ({ parent }) => parent);
  const all = [root];
  for (const node of all) if (isContainer(node.kind)) for (const child of byParent.get(node.key) ?? []) all.push(child);
  const apart = membersOf(db, root).filter(({ parent }) => parent !== root.key);
  return [...all, ...apart];
}

const USES: readonly EdgeKind[] = ["calls", "references"];
export const isImport = (kind: EdgeKind): boolean => kind === "imports" || kind === "exports";

/** Lower is better evidence. A use says more than the import that precedes it. */
const weakness = ({ certainty, kind }: Dependent): number =>
  CERTAINTIES.indexOf(certainty) * 2 + Number(isImport(kind));

/**
 * What depends on the roots, breadth first over incoming edges. Possible calls are listed but not
 * followed, since each further step would multiply the guesses. Nor is an import followed: it changes no behaviour.
 */
export function impactOf(db: Database, roots: readonly GraphNode[], depth: number, maxDependents = 5000): Impact {
  const changed = roots.flatMap((root) => withMembers(db, root));
  const own = new Set(changed.map(({ key }) => key));
  const found = new Map<number, Dependent>();
  let frontier: Pick<Dependent, "node" | "certainty">[] = changed.map((node) => ({ node, certainty: "resolved" }));
  let complete = true;

  for (let level = 1; level <= depth && frontier.length > 0 && complete; level++) {
    const reached = new Set<number>();
    const reach = (source: number, how: Omit<Dependent, "node" | "depth">): void => {
      if (found.size >= maxDependents) complete = false;
      const user = complete ? (found.get(source)?.node ?? nodeByKey(db, source)) : undefined;
      if (!user) return;
      const dependent = { ...how, node: liftMinor(db, user), depth: level };
      const earlier = found.get(dependent.node.key);
      if (own.has(dependent.node.key) || (earlier && weakness(earlier) <= weakness(dependent))) return;
      found.set(dependent.node.key, dependent);
      reached.add(dependent.node.key);
    };
    for (const { node, certainty } of frontier) {
      if (!complete) break;
      for (const { source, kind, lines } of edgesInto(db, node.key)) {
        const isOwnExport = kind === "exports" && fileIdOf(source) === fileIdOf(node.key);
        // An override is bound to its base's signature, and not to what the base's body calls.
        if (!isOwnExport && (level === 1 || kind !== "overrides")) reach(source, { certainty, kind, on: node, lines });
      }
      for (const key of overriddenBy(db, node.key)) {
        const on = nodeByKey(db, key) ?? node;
        for (const { source, kind, lines } of edgesInto(db, key, USES))
          reach(source, { certainty: "dispatch", kind, on, lines });
      }
      for (const { source, lines } of possibleCallersOf(db, node))
        reach(source, { certainty: "possible", kind: "calls", on: node, lines });
    }
    frontier = [...reached]
      .flatMap((key) => found.get(key) ?? [])
      .filter(({ certainty, kind }) => certainty !== "possible" && !isImport(kind))
      .sort((a, b) => productFirst(a.node, b.node));
  }
  return {
    dependents: [...found.values()].sort((a, b) => a.depth - b.depth || productFirst(a.node, b.node)),
    complete,
  };
}
