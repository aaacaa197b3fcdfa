import { fileIdOf, findSymbols, type GraphNode, suggestSymbols } from "../../../graph/index.ts";
import { param } from "../../../tool/index.ts";
import { brief, defineApiTool, limitOf, symbolOf } from "../envelope.ts";
import { fileIdsOf } from "../search/filters.ts";
import { CURSOR, pagedSearch, SEARCH_SCOPE } from "../search/span.ts";
import { callersOfNode, describeUse, otherUsesOfNode, type Use } from "../search/uses.ts";

export default defineApiTool({
  summary: "Find where a symbol is defined, and all that refers to it.",
  details: "Definitions come first. References are resolved as a compiler would; certainty marks the others.",
  input: {
    symbol: param.string("Such as total, Cart.total or src/cart.ts::Cart.total.", { maxLength: 500 }),
    include_references: param.boolean("Also list its uses.").default(true),
    ...SEARCH_SCOPE,
    limit: limitOf(50),
    cursor: CURSOR,
  },
  positional: ["symbol"],
  run: (args, context) =>
    pagedSearch(context, args, ({ db }, notes) => {
      const only = fileIdsOf(db, args);
      const passes = ({ key }: GraphNode): boolean => only?.has(fileIdOf(key)) ?? true;
      const nodes = findSymbols(db, args.symbol);
      const near = nodes.length === 0 && args.repository !== "*" ? suggestSymbols(db, args.symbol) : [];
      if (near.length > 0) notes.add(`No symbol has this name. Did you mean ${near.join(", ")}?`);
      const definitions = () =>
        nodes.filter(passes).map((node) => ({
          type: "definition",
          ...symbolOf(node),
          docstring: node.docstring ? brief(node.docstring) : undefined,
        }));
      const shown = (uses: Use[], node: GraphNode) =>
        uses.filter((use) => passes(use.node)).map((use) => ({ type: "reference", ...describeUse(use, node) }));
      const references = nodes.flatMap((node) => [
        (enough: number) => shown(callersOfNode(db, node, only ? Infinity : enough), node),
        () => shown(otherUsesOfNode(db, node), node),
      ]);
      return [definitions, ...(args.include_references ? references : [])];
    }),
});
