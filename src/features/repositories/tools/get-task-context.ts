import { requireSymbols } from "../../../graph/index.ts";
import { param } from "../../../tool/index.ts";
import { answerOf } from "../../code/api.ts";
import { defineApiTool, inRepository, limitOf, REPOSITORY } from "../envelope.ts";
import { FILE_FILTERS, fileIdsOf, filterNote } from "../search/filters.ts";
import { byMeaning, rankWith } from "../search/ranked.ts";

const CODE_CHARACTERS = 9000;
const HITS_BY_MEANING = 30;

const placeOf = ({ qualifiedName, kind, startLine }: { qualifiedName: string; kind: string; startLine: number }) => ({
  symbol: qualifiedName,
  kind,
  line: startLine,
});

export default defineApiTool({
  summary: "Get the code that a task concerns, with its callers, callees and tests, in one call.",
  input: {
    task: param.string("The change, bug or question. A report or a stack trace works too.", { maxLength: 100_000 }),
    scope: param
      .choice(["related", "semantic"], "semantic gives only the matching code; related adds what is around it.")
      .default("related"),
    seed_symbols: param
      .list(param.string("", { maxLength: 500 }), "Symbols that you know to matter.")
      .where(({ length }) => (length > 20 ? "may hold at most 20" : undefined))
      .default([]),
    repository: REPOSITORY,
    ...FILE_FILTERS,
    limit: limitOf(20, 50),
  },
  positional: ["task"],
  run: (args, context) =>
    inRepository(context, args.repository, async (view) => {
      const notes = new Set([filterNote(view.db, args) ?? []].flat());
      const only = fileIdsOf(view.db, args);
      const seeds = args.seed_symbols.flatMap((name) => requireSymbols(view.db, name).slice(0, 3));
      const meant = await byMeaning(view, args.task, HITS_BY_MEANING, only, notes);
      const task = [...seeds.map(({ qualifiedName }) => `\`${qualifiedName}\``), args.task].join("\n");
      const ranking = rankWith(view, task, only, [
        ...seeds.map((node) => ({ node, score: 1, by: [] })),
        ...(meant ?? []),
      ]);
      const { answer } = answerOf(view.context.workspace, ranking, {
        detail: "full",
        maxNodes: args.limit,
        budget: CODE_CHARACTERS,
      });
      const results = answer.files.flatMap(({ filePath, symbols }) =>
        symbols.map(({ qualifiedName, kind, startLine, endLine, code = [] }) => ({
          name: qualifiedName.slice(filePath.length + 2) || filePath,
          kind,
          file_path: filePath,
          line_start: startLine,
          line_end: endLine,
          excerpts: code.map(({ startLine, text }) => ({ line_start: startLine, content: text })),
        })),
      );
      const related = {
        calls: answer.neighbours.map(({ symbol, callers, callees, moreCallers, moreCallees }) => ({
          symbol: symbol.qualifiedName,
          callers: callers.map(placeOf),
          callees: callees.map(placeOf),
          more_callers: moreCallers,
          more_callees: moreCallees,
        })),
        edges: answer.edges.map(({ source, kind, target }) => ({
          source: source.qualifiedName,
          relation: kind,
          target: target.qualifiedName,
        })),
        tests: answer.tests.map(({ filePath, lines }) => ({ file_path: filePath, lines })),
        other_files: answer.otherFiles,
      };
      const metadata = {
        match: answer.match,
        absent_words: answer.absentWords.slice(0, 20),
        embeddings_used: meant !== undefined,
        notes: notes.size > 0 ? [...notes] : undefined,
      };
      return { results, ...(args.scope === "related" && { related }), metadata };
    }),
});
