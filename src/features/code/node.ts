import { UsageError, UserError } from "../../base/errors.ts";
import { oneLine } from "../../base/text/format.ts";
import { isContainer } from "../../graph/index.ts";
import { clip, defineTool, fitLines, param } from "../../tool/index.ts";
import { type Containing, encloses, symbolsContaining } from "./containing.ts";
import { renderContaining } from "./containing-text.ts";
import { renderBeyond } from "./context/text.ts";
import { definitionsOf, type NodeDetails, RANGE, referencesIn, SHORT_LINES } from "./definitions.ts";
import {
  DETAILS,
  type Detail,
  firstSentence,
  labelOf,
  rangeOf,
  renderDefinitions,
  type Span,
  shorten,
  sourceLine,
  titleOf,
} from "./symbols.ts";

/** Of a function that is not short, this many characters. */
const START_OF_LONG = 4000;

const spanOf = (one: NodeDetails): Span =>
  one.range ? { ...one, startLine: one.range[0], endLine: one.range[1] } : one;

function renderNode(node: NodeDetails, budget: number, isDetailAsked: boolean): string {
  const { signature, docstring, members = [], source, range, filePath } = node;
  const { startLine, endLine } = spanOf(node);
  const head = [range && endLine > node.endLine ? `${filePath}:${rangeOf(...range)}` : titleOf(node)];
  for (const { role, name, symbol } of node.wayIn ?? [])
    head.push(`  ${role} ${name}${symbol ? `  ${symbol.filePath}:${rangeOf(symbol.startLine, symbol.endLine)}` : ""}`);
  if (signature && source === undefined) head.push(shorten(signature, budget / 4));
  const docIsInSource = docstring && source?.includes(docstring.split("\n", 1)[0] ?? "");
  if (docstring && !docIsInSource && !range) {
    const isWhole = isDetailAsked || source === undefined;
    head.push(isWhole ? clip(docstring, Math.floor(budget / 3), "The file has the rest.") : firstSentence(docstring));
  }
  if (source !== undefined) {
    const numbered = source.split("\n").map((line, i) => sourceLine(startLine + i, shorten(line, 2000), i === 0));
    const rest = (cut: number): string =>
      `(cut: read lines ${rangeOf(Math.max(startLine, endLine - cut + 1), endLine)} of ${filePath}, or ask for a member)`;
    const isLong = !isDetailAsked && !range && numbered.length > SHORT_LINES;
    return fitLines([...head, ...numbered], isLong ? Math.min(budget, START_OF_LONG) : budget, rest);
  }
  const outline = members.map((member) => {
    const text = member.signature && !member.isTest ? shorten(oneLine(member.signature), 200) : labelOf(member);
    return `  ${member.filePath === filePath ? "" : `${member.filePath}:`}${rangeOf(member.startLine, member.endLine)}\t${text}`;
  });
  return fitLines([...head, ...(outline.length ? ["Members:", ...outline] : [])], budget, (cut) => `  and ${cut} more`);
}

/** Of a symbol in which the pattern matches, the parts that do are all that is shown. */
const isNarrowed = (definition: NodeDetails, containing?: Containing): boolean =>
  !definition.range && !!containing?.symbols.some((one) => one.code && encloses(definition, one.filePath, one));

/** Whether a place is printed as a part of one of the definitions. A long one does not count, as it may be cut. */
const isPrintedIn = (definitions: NodeDetails[], inner: Span): boolean =>
  definitions.some((one) => {
    const outer = spanOf(one);
    return (
      one.source !== undefined &&
      outer.endLine - outer.startLine < SHORT_LINES &&
      encloses(outer, inner.filePath, inner)
    );
  });

/** Of two that are the same lines, the first stays. */
function withoutRepeats(definitions: NodeDetails[]): NodeDetails[] {
  const kept = new Set(definitions);
  for (const one of definitions.toReversed()) {
    const others = [...kept].filter((other) => other !== one);
    if (one.source !== undefined && !one.wayIn && isPrintedIn(others, spanOf(one))) kept.delete(one);
  }
  return [...kept];
}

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
    task: param.string("In words; corrects wrong guesses.", { maxLength: 1_000_000 }).optional(),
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
    const guessing = task ? await import("./guesses.ts") : undefined;
    const names = qualified ? [] : references.filter((one) => !RANGE.test(one));
    const { meant, notFound: missed = [], ranking } = (await guessing?.weighGuesses(context, task ?? "", names)) ?? {};
    const { notFound, ...found } = definitionsOf(workspace, references, { qualified, detail, meant });
    notFound.push(...missed);
    if (!pattern && !task && found.definitions.length === 0) throw new UserError(notFound.join("\n"));
    const named = found.definitions.filter(({ range, aside }) => !range && !aside);
    const containing = pattern
      ? await symbolsContaining(workspace, { pattern, within, named, detail, ranking })
      : undefined;
    const hasMissed = notFound.length > 0 || containing?.total === 0;
    const read = placesRead(found.definitions, containing, detail ?? "full");
    const forTask = ranking && guessing?.beyond(workspace, ranking, read, { hasMissed, detail });
    return { ...found, ...((references.length > 1 || pattern || task) && { notFound }), containing, forTask };
  },
  render({ notFound, definitions, others, containing, forTask }, { args, budget }) {
    const isDetailAsked = args.detail !== undefined;
    const aside = isDetailAsked ? [] : definitions.filter(({ aside }) => aside);
    const shown = withoutRepeats(definitions.filter((one) => !aside.includes(one) && !isNarrowed(one, containing)));
    const symbols =
      containing?.symbols.map((one) => (isPrintedIn(shown, one) ? { ...one, code: undefined } : one)) ?? [];
    const tail = [
      notFound?.join("\n"),
      containing && renderContaining({ ...containing, symbols }, args.within),
      forTask && renderBeyond(forTask),
    ]
      .filter(Boolean)
      .join("\n\n");
    const text = renderDefinitions(
      { definitions: shown, others: { total: others.total + aside.length, items: [...aside, ...others.items] } },
      budget - tail.length - 2,
      (node, room) => renderNode(node, room, isDetailAsked),
      notFound === undefined && shown.length > 1,
    );
    // "Other definitions" needs something above it.
    return (shown.length ? [text, tail] : [tail, text]).filter(Boolean).join("\n\n");
  },
});
