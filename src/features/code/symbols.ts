// How symbols appear in arguments, JSON and text, alike in every tool.
import { oneLine } from "../../base/text/format.ts";
import type { GraphNode, Listing, Use } from "../../graph/index.ts";
import { type Confidence, type EdgeKind, type NodeKind, SymbolFlag } from "../../model/kinds.ts";
import { fitLines, param, type Section } from "../../tool/index.ts";

export const symbolParam = param.string("`total`, `Cart.total`, `src/cart.ts:4` or a file.", { maxLength: 2000 });

export const nameParam = param.string("Which name on that `path:line`.", { maxLength: 200 }).optional();

export const limitParam = (what: string, byDefault: number) =>
  param.integer(`Most ${what} to list, from 1 to 100.`, { min: 1, max: 100, clamp: true }).default(byDefault);

export const DETAILS = ["summary", "signatures", "full"] as const;
export type Detail = (typeof DETAILS)[number];

/** The public form of a node. */
export interface SymbolInfo {
  id: string;
  name: string;
  qualifiedName: string;
  kind: NodeKind;
  filePath: string;
  startLine: number;
  endLine: number;
  /** Present for a test's callback, whose name is its title. */
  isTest?: true;
}

export type Span = Pick<SymbolInfo, "filePath" | "startLine" | "endLine">;

export function infoOf({ id, name, qualifiedName, kind, path, startLine, endLine, flags }: GraphNode): SymbolInfo {
  const info = { id, name, qualifiedName, kind, filePath: path, startLine, endLine };
  return flags & SymbolFlag.TestCallback ? { ...info, isTest: true } : info;
}

export const shorten = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text;

/** A number on every line would be a fifth of the code's tokens. */
const NUMBER_EVERY = 5;

/** A line of source after a tab, with its number if it begins a run or is a fifth one. */
export function sourceLine(line: number, text: string, isFirst: boolean): string {
  if (isFirst || line % NUMBER_EVERY === 0) return `${line}\t${text}`;
  return text && `\t${text}`;
}

export const firstSentence = (docstring: string): string =>
  shorten(oneLine(docstring.split(/\n\s*\n|(?<=[.。])\s|\n\s*[@:]/, 1)[0] ?? ""), 140);

/** The name within its file. */
export function labelOf({ qualifiedName, filePath, kind, name, isTest }: SymbolInfo): string {
  if (isTest) return `test "${shorten(oneLine(name), 80)}"`;
  return kind === "file" ? "(top level)" : shorten(qualifiedName.slice(filePath.length + 2), 160);
}

export const rangeOf = (start: number, end: number): string => (end > start ? `${start}-${end}` : `${start}`);
export const placeOf = (symbol: SymbolInfo): string =>
  `${symbol.filePath}:${rangeOf(symbol.startLine, symbol.endLine)}`;

export const titleOf = (symbol: SymbolInfo): string =>
  symbol.kind === "file" ? `file ${symbol.filePath}` : `${symbol.kind} ${labelOf(symbol)} ${placeOf(symbol)}`;

/** The first few, and how many more there are. */
export const some = (items: readonly string[], most: number, total = items.length): string =>
  items.slice(0, most).join(", ") + (total > most ? ` and ${total - most} more` : "");

export const lineList = (lines: readonly number[]): string =>
  lines.slice(0, 8).join(",") + (lines.length > 8 ? ` (+${lines.length - 8})` : "");

export interface UseInfo extends SymbolInfo {
  edge: EdgeKind;
  lines: number[];
  confidence: Confidence | null;
  through?: SymbolInfo;
}

export function useInfoOf({ node, kind, lines, confidence, through }: Use): UseInfo {
  return { ...infoOf(node), edge: kind, lines, confidence, ...(through && { through: infoOf(through) }) };
}

export const usesOf = ({ total, items }: Listing<Use>): Listing<UseInfo> => ({ total, items: items.map(useInfoOf) });

/** A titled list that says how much of it is shown; nothing if it is empty. */
export function listLines<T>(
  title: string,
  { total, items }: Listing<T>,
  lineOf: (item: T) => string,
  beyondLimit: string,
): string[] {
  if (total === 0) return [];
  const more = items.length < 100 ? "raise limit for more" : beyondLimit;
  const size = items.length < total ? `${items.length} of ${total}; ${more}` : total;
  return [`${title} (${size}):`, ...items.flatMap((item) => `  ${lineOf(item)}`.split("\n"))];
}

/** An ambiguous name gets an answer for this many definitions; the others are only named. */
export const MAX_ANSWERED = 8;
const MAX_NAMED = 40;

export interface Definitions<T> {
  definitions: T[];
  /** Further definitions of the name. */
  others: Listing<SymbolInfo>;
}

export function forEachDefinition<T>(nodes: GraphNode[], answer: (node: GraphNode) => T): Definitions<T> {
  const others = nodes.slice(MAX_ANSWERED);
  return {
    definitions: nodes.slice(0, MAX_ANSWERED).map(answer),
    others: { total: others.length, items: others.slice(0, MAX_NAMED).map(infoOf) },
  };
}

/** Shares the budget among the definitions; what one leaves goes to the next. */
export function renderDefinitions<T>(
  { definitions, others }: Definitions<T>,
  budget: number,
  render: (definition: T, budget: number) => string,
  areNamesakes = true,
): string {
  const total = definitions.length + others.total;
  const head =
    areNamesakes && total > 1 ? [`${total} definitions have this name. To get one, give its path:line.`] : [];
  const named = others.items.map((symbol) => `  ${titleOf(symbol)}`);
  if (others.total > named.length) named.push(`  and ${others.total - named.length} more`);
  const tail = named.length ? [["Other definitions:", ...named].join("\n")] : [];
  let left = budget - [...head, ...tail].join("").length - 2 * (definitions.length + 2);
  const bodies = definitions.map((definition, i) => {
    const text = render(definition, Math.floor(left / (definitions.length - i)));
    left -= text.length;
    return text;
  });
  return [...head, ...bodies, ...tail].join("\n\n");
}

export function renderSections(sections: readonly Section[], budget: number): string[] {
  const share = Math.floor(budget / Math.max(1, sections.length));
  return sections.map(({ title, lines }) => fitLines([`## ${title}`, ...lines], share, (cut) => `(${cut} more lines)`));
}
