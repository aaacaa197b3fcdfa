// The answer of `node` as an agent reads it: each line of source once.
import { oneLine } from "../../base/text/format.ts";
import { clip, fitLines } from "../../tool/index.ts";
import { type Containing, encloses } from "./containing.ts";
import { renderContaining } from "./containing-text.ts";
import type { Beyond } from "./context/beyond.ts";
import { membersLine, renderBeyond } from "./context/text.ts";
import { type NodeDetails, SHORT_LINES } from "./definitions.ts";
import { MAX_NAMED_LINE_LENGTH, renderRuns } from "./excerpts.ts";
import {
  type Definitions,
  type Detail,
  firstSentence,
  labelOf,
  rangeOf,
  renderDefinitions,
  type Span,
  shorten,
  titleOf,
} from "./symbols.ts";

interface NodeAnswer extends Definitions<NodeDetails> {
  notFound?: string[];
  containing?: Containing;
  forTask?: Beyond;
}

interface Asked {
  detail?: Detail;
  within?: string;
  task?: string;
}

/** Of a function that is not short, this many characters. */
const START_OF_LONG = 4000;

export const spanOf = (one: NodeDetails): Span =>
  one.range ? { ...one, startLine: one.range[0], endLine: one.range[1] } : one;

function renderNode(node: NodeDetails, budget: number, { detail, task }: Asked): string {
  const isDetailAsked = detail !== undefined;
  const { signature, docstring, members = [], source, excerpt, range, filePath } = node;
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
  if (excerpt) return fitLines([...head, ...renderRuns(excerpt, endLine, MAX_NAMED_LINE_LENGTH)], budget, () => "…");
  if (source !== undefined) {
    const numbered = renderRuns([{ startLine, text: source }], 0, MAX_NAMED_LINE_LENGTH);
    const rest = (cut: number): string =>
      `(cut: read lines ${rangeOf(Math.max(startLine, endLine - cut + 1), endLine)} of ${filePath}, or ask for a member)`;
    const isLong = !isDetailAsked && !range && numbered.length > SHORT_LINES;
    return fitLines([...head, ...numbered], isLong ? Math.min(budget, START_OF_LONG) : budget, rest);
  }
  // The task's function follows, so the outline is only for turning elsewhere.
  if (task && !isDetailAsked) return fitLines([...head, ...membersLine(node)], budget, () => "…");
  const outline = members.map((member) => {
    const text = member.signature && !member.isTest ? shorten(oneLine(member.signature), 200) : labelOf(member);
    return `  ${member.filePath === filePath ? "" : `${member.filePath}:`}${rangeOf(member.startLine, member.endLine)}\t${text}`;
  });
  return fitLines([...head, ...(outline.length ? ["Members:", ...outline] : [])], budget, (cut) => `  and ${cut} more`);
}

/** Of a symbol in which the pattern matches, the parts that do are all that is shown. */
export const isNarrowed = (definition: NodeDetails, containing?: Containing): boolean =>
  !definition.range && !!containing?.symbols.some((one) => one.code && encloses(definition, one.filePath, one));

/** Whether a place is printed as a part of one of the definitions. A long one does not count, as it may be cut. */
const isPrintedIn = (definitions: NodeDetails[], inner: Span): boolean =>
  definitions.some((one) => {
    const outer = spanOf(one);
    return (
      one.source !== undefined &&
      !one.excerpt &&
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

export function renderNodeAnswer(
  { notFound, definitions, others, containing, forTask }: NodeAnswer,
  args: Asked,
  budget: number,
): string {
  const isDetailAsked = args.detail !== undefined;
  const { aside = [], meant = [] } = Object.groupBy(definitions, (one) =>
    one.aside && !isDetailAsked ? "aside" : "meant",
  );
  const shown = withoutRepeats(meant.filter((one) => !isNarrowed(one, containing)));
  const unread = aside.filter((one) => !isPrintedIn(shown, one));
  const symbols = containing?.symbols.map((one) => (isPrintedIn(shown, one) ? { ...one, code: undefined } : one)) ?? [];
  const tail = [
    notFound?.join("\n"),
    containing && renderContaining({ ...containing, symbols }, args.within),
    forTask && renderBeyond(forTask),
  ]
    .filter(Boolean)
    .join("\n\n");
  const text = renderDefinitions(
    { definitions: shown, others: { total: others.total + unread.length, items: [...unread, ...others.items] } },
    budget - tail.length - 2,
    (node, room) => renderNode(node, room, args),
    notFound === undefined && shown.length > 1,
  );
  // "Other definitions" needs something above it.
  return (shown.length ? [text, tail] : [tail, text]).filter(Boolean).join("\n\n");
}
