import { UsageError } from "../../../base/errors.ts";
import { NODE_KINDS } from "../../../model/kinds.ts";
import { param } from "../../../tool/index.ts";
import { defineApiTool, limitOf } from "../envelope.ts";
import { CURSOR, pagedSearch, SEARCH_SCOPE } from "../search/span.ts";
import { describedParts, symbolParts, TreeSearch } from "../search/structure.ts";

const text = (description: string) => param.string(description, { maxLength: 200 }).optional();

export default defineApiTool({
  summary: "Find declarations by kind, name, decorator or base class, or any syntax by a tree-sitter query.",
  details: "A result meets all that is given.",
  input: {
    kind: param.choice(NODE_KINDS, "The kind of symbol.").optional(),
    name: text("Its name; * and ? are wildcards."),
    decorator: text("A decorator, annotation or attribute on it, such as route."),
    base_class: text("A type that it directly extends or implements."),
    query: param
      .string("In place of those, a tree-sitter query with captures. Needs language_filter.", { maxLength: 4000 })
      .optional(),
    ...SEARCH_SCOPE,
    limit: limitOf(50),
    cursor: CURSOR,
  },
  async run(args, context) {
    const hasPattern = Boolean(args.kind ?? args.name ?? args.decorator ?? args.base_class);
    if (hasPattern === Boolean(args.query))
      throw new UsageError("Give either query, or any of kind, name, decorator and base_class.");
    if (!args.query) return pagedSearch(context, args, (view) => describedParts(symbolParts(view, args, args)));
    using search = new TreeSearch(args.query, args);
    return await pagedSearch(context, args, (view, notes) => search.parts(view, notes));
  },
});
