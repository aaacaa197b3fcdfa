import { nodeByKey } from "../../../graph/index.ts";
import { defineTool, param } from "../../../tool/index.ts";
import { searchSymbols } from "../symbols.ts";

export default defineTool({
  summary: "List the symbols that are nearest in meaning to a text.",
  details: "It shows what embeddings add to `context`, without the other signals. A score runs from 0 to 1.",
  input: {
    query: param.string("What the code does, in any words."),
    limit: param.integer("Most symbols to list.", { min: 1, max: 100 }).default(10),
  },
  positional: ["query"],
  effect: "read",
  async run({ query, limit }, context) {
    const { hits, note } = await searchSymbols(context, { text: query, limit });
    const symbols = hits.flatMap(({ key, score }) => {
      const node = nodeByKey(context.workspace.db, key);
      return node ? { kind: node.kind, qualifiedName: node.qualifiedName, startLine: node.startLine, score } : [];
    });
    return { symbols, notes: note ? [note] : [] };
  },
  render({ symbols, notes }) {
    const lines = symbols.map((s) => `${s.score.toFixed(2)} ${s.kind} ${s.qualifiedName} (line ${s.startLine})`);
    return [...lines, ...notes].join("\n") || "Nothing is near that in meaning.";
  },
});
