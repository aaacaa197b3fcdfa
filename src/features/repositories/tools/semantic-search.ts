import { edgesInto } from "../../../graph/index.ts";
import { param } from "../../../tool/index.ts";
import { defineApiTool, limitOf } from "../envelope.ts";
import { fileIdsOf } from "../search/filters.ts";
import { byMeaning, byWords, type Hit, resultOf } from "../search/ranked.ts";
import { rankedSearch, SEARCH_SCOPE } from "../search/span.ts";
import type { View } from "../view.ts";

/** With this many users a symbol is as central as can be. */
const MANY_USERS = 100;
/** What is left of the score of a symbol that nothing uses. */
const UNUSED_SHARE = 0.4;

function boosted({ db }: View, hit: Hit): Hit {
  const centrality = Math.log1p(edgesInto(db, hit.node.key, undefined, MANY_USERS).length) / Math.log1p(MANY_USERS);
  return { ...hit, score: hit.score * (UNUSED_SHARE + (1 - UNUSED_SHARE) * centrality) };
}

export default defineApiTool({
  summary: "Find code by what it does, when you do not know its words.",
  details: "Without embeddings it searches by keyword, and metadata.embeddings_used is false.",
  input: {
    query: param.string("What the code does.", { maxLength: 4000 }),
    boost_by_importance: param
      .boolean("Favour symbols that much else uses, as for a tour of the design.")
      .default(false),
    ...SEARCH_SCOPE,
    limit: limitOf(10, 50),
  },
  positional: ["query"],
  run(args, context) {
    const metadata = { embeddings_used: false };
    const wanted = args.boost_by_importance ? args.limit * 4 + 20 : args.limit;
    return rankedSearch(
      context,
      args,
      async (view, notes) => {
        const only = fileIdsOf(view.db, args);
        const meant = await byMeaning(view, args.query, wanted, only, notes);
        if (meant) metadata.embeddings_used = true;
        else
          notes.add(
            "There are no embeddings, so this is a search by keyword. The setting enableEmbeddings makes them.",
          );
        const hits = meant ?? byWords(view, args.query, wanted, only);
        const ranked = args.boost_by_importance
          ? hits.map((hit) => boosted(view, hit)).sort((a, b) => b.score - a.score)
          : hits;
        return ranked.slice(0, args.limit).map((hit) => resultOf(view, hit));
      },
      metadata,
    );
  },
});
