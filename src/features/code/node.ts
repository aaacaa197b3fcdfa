import { UsageError, UserError } from "../../base/errors.ts";
import { isContainer } from "../../graph/index.ts";
import { defineTool, param } from "../../tool/index.ts";
import { type Containing, symbolsContaining } from "./containing.ts";
import { definitionsOf, type NodeDetails, RANGE, referencesIn } from "./definitions.ts";
import { isNarrowed, renderNodeAnswer, spanOf } from "./node-text.ts";
import { DETAILS, type Detail, type Span } from "./symbols.ts";

function placesRead(definitions: NodeDetails[], containing: Containing | undefined, detail: Detail): Span[] {
  if (detail !== "full")
    return [...definitions, ...(containing?.symbols ?? [])].filter(({ kind }) => !isContainer(kind));
  const whole = definitions.filter((one) => one.source !== undefined && !isNarrowed(one, containing));
  return [...whole.map(spanOf), ...(containing?.symbols.filter(({ code }) => code) ?? [])];
}

export default defineTool({
  summary: "Show the source of symbols, line ranges or a pattern's matches.",
  details: "A long type or a file gives an outline.",
  input: {
    symbol: param.string("One or more: `Cart.total src/tax.ts:10-40`.", { maxLength: 4000 }).optional(),
    containing: param.string("A regex, smart case. Narrows `symbol`.", { maxLength: 1000 }).optional(),
    within: param.string("Path or glob for `containing`.", { maxLength: 300 }).optional(),
    task: param.string("In words; picks and trims the code.", { maxLength: 1_000_000 }).optional(),
    qualified: param.boolean("Only an exact qualified name.").default(false),
    detail: param.choice(DETAILS, "`full` shows source however long.").optional(),
  },
  positional: ["symbol"],
  effect: "read",
  async run({ symbol, containing: pattern, within, task, qualified, detail }, context) {
    const { workspace } = context;
    if (!symbol && !pattern && !task)
      throw new UsageError("symbol is required. Or give a pattern as containing, or a task.");
    if (within && !pattern) throw new UsageError("within says where to look for a pattern, so it needs containing.");
    const references = symbol ? referencesIn(workspace.db, symbol.trim()) : [];
    const names = qualified ? [] : references.filter((one) => !RANGE.test(one));
    const guesses = task ? await (await import("./guesses.ts")).weighGuesses(context, task, names) : undefined;
    const { notFound: missed = [], ranking } = guesses ?? {};
    const { notFound, ...found } = definitionsOf(workspace, references, { qualified, detail, guesses });
    notFound.push(...missed);
    if (!pattern && !task && found.definitions.length === 0) throw new UserError(notFound.join("\n"));
    const named = found.definitions.filter(({ range, aside }) => !range && !aside);
    const focus = detail ? undefined : guesses?.focus;
    const containing = pattern
      ? await symbolsContaining(workspace, { pattern, within, named, detail, ranking, bestLinesOf: focus?.bestLinesOf })
      : undefined;
    const hasMissed = notFound.length > 0 || containing?.total === 0;
    const read = placesRead(found.definitions, containing, detail ?? "full");
    const definitions = focus?.withExcerpts(found.definitions, read) ?? found.definitions;
    const forTask = guesses?.beyond(read, { hasMissed, detail });
    return {
      ...found,
      definitions,
      ...((references.length > 1 || pattern || task) && { notFound }),
      containing,
      forTask,
    };
  },
  render: (answer, { args, budget }) => renderNodeAnswer(answer, args, budget),
});
