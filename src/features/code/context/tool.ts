import { clip, collectSections, defineTool, param } from "../../../tool/index.ts";
import { DETAILS, type Detail, renderSections } from "../symbols.ts";
import { answerOf } from "./answer.ts";
import { investigate } from "./investigate.ts";
import { renderUses, usesOf } from "./names.ts";
import { explain, renderExplanation } from "./scores.ts";
import { renderAnswer } from "./text.ts";

const CHARACTERS_PER_TOKEN = 4;
const DEFAULT_TOKENS: Record<Detail, number> = { full: 2250, signatures: 660, summary: 500 };
/** Kept from the code for other files, callers and tests. */
const RELATED_CHARACTERS = 560;
/** The most that other features' sections may take of an answer; uses and routes may take twice as much. */
const SECTIONS_SHARE = 0.2;

const budgetOf = ({ maxTokens, detail }: { maxTokens?: number; detail: Detail }): number =>
  (maxTokens ?? DEFAULT_TOKENS[detail]) * CHARACTERS_PER_TOKEN;

export default defineTool({
  summary: "Find the code for a task, a bug report or a question.",
  details: "Lists the likeliest functions and shows the best. A bare name gives its uses.",
  input: {
    task: param.string("In words, with any names, paths or traces.", { maxLength: 1_000_000 }),
    maxNodes: param.integer("Most symbols.", { min: 1, max: 200, clamp: true }).default(20),
    detail: param.choice(DETAILS, "Only `full` has source.").default("full"),
    maxTokens: param
      .integer(`Longest answer; above ${DEFAULT_TOKENS.full}, more code.`, { min: 100, max: 24_000, clamp: true })
      .optional(),
    explain: param.boolean("Also show the terms, and what each signal adds to each score.").default(false),
  },
  positional: ["task"],
  cliOnly: ["explain"],
  stdin: "task",
  effect: "read",
  budget: Infinity,

  async run(args, context) {
    const { task, maxNodes } = args;
    const { workspace, signal } = context;
    const { ranking, notes, spellings, routes } = await investigate(context, task.trim());
    const whole = budgetOf(args);
    const detail = spellings ? "summary" : args.detail;
    const generosity = Math.max(1, whole / budgetOf({ detail: args.detail }));
    const answerWithin = (budget: number) =>
      answerOf(workspace, ranking, {
        detail,
        maxNodes,
        generosity,
        budget: budget - Math.min(RELATED_CHARACTERS, budget / 4),
      });
    const room = whole - notes.join("\n\n").length;
    let { answer, nodes } = answerWithin(room);
    const isOneName = ranking.quality === "exact" && ranking.task.names.length === 1 && !spellings && !routes;
    const named = isOneName
      ? nodes.filter(({ name }) => name === nodes[0]?.name && ranking.task.names[0]?.name.endsWith(name))
      : [];
    const uses =
      spellings ?? (named.length && named[0]?.kind !== "file" ? await usesOf(workspace, named, signal) : undefined);
    const sections = await collectSections(context, "contextSection", { task, symbols: nodes });
    const taken = [
      ...renderSections(sections, whole * SECTIONS_SHARE),
      ...renderSections(routes ? [routes] : [], 2 * whole * SECTIONS_SHARE),
      uses && !spellings ? renderUses(uses, true).slice(0, 2 * whole * SECTIONS_SHARE) : "",
    ].join("\n\n");
    if (taken) ({ answer } = answerWithin(room - taken.length));
    const explanation = args.explain ? explain(ranking) : undefined;
    return { ...answer, uses: uses && { ...uses, isDeclared: !spellings }, routes, sections, notes, explanation };
  },

  render({ sections, notes, explanation, uses, routes, ...answer }, { args }) {
    const budget = budgetOf(args);
    const lead = renderSections(routes ? [routes] : [], 2 * budget * SECTIONS_SHARE);
    const extras = [...renderSections(sections, budget * SECTIONS_SHARE), ...notes];
    const room = [...lead, ...extras].reduce((left, extra) => left - extra.length - 2, budget);
    const usesText = routes ? "" : uses && renderUses(uses, uses.isDeclared);
    const code =
      routes && answer.files.length === 0
        ? ""
        : uses?.isDeclared === false
          ? usesText
          : renderAnswer(answer, room, usesText);
    const text = clip([...lead, code, ...extras].filter(Boolean).join("\n\n"), budget, "Raise maxTokens.");
    return explanation ? `${text}\n\n${renderExplanation(explanation)}` : text;
  },
});
