import type { Database } from "bun:sqlite";
import { plural } from "../../../base/format.ts";
import { fileIdOf, type GraphNode, isType, membersOf, nodesOfFile, requireSymbols } from "../../../graph/index.ts";
import { defineTool, param } from "../../../tool/index.ts";
import { infoOf, labelOf, lineList, symbolParam, titleOf } from "../../code/api.ts";
import { shortestPath } from "../analysis/path.ts";
import { RUNS, USES } from "../analysis/uses.ts";

const withMembers = (db: Database, nodes: GraphNode[]): GraphNode[] =>
  nodes.flatMap((node) =>
    node.kind === "file"
      ? nodesOfFile(db, fileIdOf(node.key))
      : [node, ...(isType(node.kind) ? membersOf(db, node) : [])],
  );

const VERBS: Record<string, string> = {
  references: "uses",
  decorates: "is decorated by",
  type_of: "has a value of type",
};

export default defineTool({
  summary: "Show how one symbol comes to call or use another, with each call site.",
  details:
    "Gives a shortest chain of calls, through overrides too; failing that, of any uses; failing that, one the other way. " +
    "A type or a file stands for its members.",
  input: {
    from: symbolParam,
    to: param.string("The symbol to reach, named in the same ways.", { maxLength: 2000 }),
    depth: param.integer("The most steps. By default there is no limit.", { min: 1 }).optional(),
  },
  positional: ["from", "to"],
  effect: "read",

  run({ from, to, depth }, { workspace: { db } }) {
    const [starts, ends] = [withMembers(db, requireSymbols(db, from)), withMembers(db, requireSymbols(db, to))];
    let complete = true;
    for (const reversed of [false, true]) {
      for (const kinds of [["calls", "instantiates"] as const, RUNS, USES]) {
        const search = shortestPath(db, reversed ? ends : starts, reversed ? starts : ends, kinds, depth);
        const steps = search.hops?.map((hop) => ({
          from: infoOf(hop.from),
          to: infoOf(hop.to),
          edge: hop.kind,
          lines: hop.lines,
        }));
        if (steps) return { found: true, reversed, complete, steps };
        complete &&= search.complete;
      }
    }
    return { found: false, reversed: false, complete, steps: [] };
  },

  render({ found, reversed, complete, steps }, { args: { from, to, depth } }) {
    const none = `No path from ${from} to ${to}${complete ? "" : ` within ${plural(depth ?? 0, "step")} (the search was cut; raise depth)`}`;
    if (!found) return `${none}, nor back. Calls on a receiver of unknown type are not followed: callers lists them.`;
    const last = steps.at(-1);
    if (!last) return `${from} and ${to} are the same symbol, or one holds the other.`;
    return [
      `${reversed ? `${none}, but one leads back in` : "A path of"} ${plural(steps.length, "step")}:`,
      ...steps.map(({ from, to, edge, lines }) =>
        edge === "dispatch"
          ? `  ${from.filePath}:${from.startLine} ${labelOf(from)} dispatches to ${labelOf(to)}`
          : `  ${from.filePath}:${lineList(lines)} ${labelOf(from)} ${VERBS[edge] ?? edge} ${labelOf(to)}`,
      ),
      `Ends at ${titleOf(last.to)}`,
    ].join("\n");
  },
});
