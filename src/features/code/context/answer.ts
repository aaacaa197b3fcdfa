// Gathers what the context tool says of a ranking, within a budget.

import { oneLine } from "../../../base/text/format.ts";
import { type GraphNode, isContainer, membersOf, nodeByKey } from "../../../graph/index.ts";
import type { MatchQuality, RankedSymbol, TaskRanking } from "../../../graph/ranking/index.ts";
import { BODY_WEIGHTS, LIMITS } from "../../../graph/ranking/weights.ts";
import type { Workspace } from "../../../indexer/index.ts";
import { type Run, runsOf } from "../excerpts.ts";
import { type Detail, firstSentence, infoOf, type SymbolInfo, shorten } from "../symbols.ts";
import { chooseBodies } from "./bodies.ts";
import { matchingLine } from "./lines.ts";
import { type Relations, relationsOf } from "./relations.ts";

export interface EntryPoint extends SymbolInfo {
  /** That this is the code wanted, from 0 to 1. */
  chance: number;
  signature?: string | null;
  /** The first sentence of its docstring. */
  description?: string;
  /** Runs of lines, verbatim. */
  code?: Run[];
  /** Where no code is shown: the line that matches best. */
  matched?: { line: number; text: string };
  /** For a type that was asked for by name: those that its code does not show. */
  members?: SymbolInfo[];
  /** For a file without symbols, when no code is shown. */
  matchingLines?: number[];
}

export interface Findings {
  match: MatchQuality;
  absentWords: string[];
  /** Best first, as are the symbols of each. */
  files: { filePath: string; symbols: EntryPoint[] }[];
  otherFiles: string[];
}

export type ContextAnswer = Findings & Relations;

export interface AnswerOptions {
  detail: Detail;
  maxNodes: number;
  /** Characters for the entry points. */
  budget: number;
  /** See `BodyOptions`. */
  generosity?: number;
}

/** A symbol gets a line of the list from this chance on; the best one of a file from a quarter of it. */
const LISTED_FROM = 0.04;
const MAX_LISTED = 8;
/** The part of `maxNodes` that may go to entry points; callers and callees have the rest. */
const ENTRY_SHARE = 0.8;
/** Files this far behind the best, in log-odds, are not worth naming. */
const HOPELESS = 12;
const MATCHED_CHARACTERS = 90;

const isShown = ({ code = [], filePath }: EntryPoint, { path, startLine: line }: GraphNode): boolean =>
  path === filePath &&
  code.some(({ startLine, text }) => line >= startLine && line < startLine + text.split("\n").length);

/** The symbols that earn a line: the best of each likely file, then the others by their chance. */
function shortlistOf({ files, symbols, quality }: TaskRanking, most: number, least: number): RankedSymbol[] {
  if (quality === "exact") return symbols.slice(0, most);
  const leaders = files.slice(0, LIMITS.named).flatMap((file) => symbols.find((symbol) => symbol.file === file) ?? []);
  const lastLikely = leaders.findLastIndex(({ chance }, i) => i === 0 || chance >= least / 4);
  const listed = leaders.slice(0, lastLikely + 1);
  const others = symbols.filter(({ file, chance }) => chance >= least && listed.some((one) => one.file === file));
  return [...new Set([...listed, ...others])].slice(0, most);
}

/** `nodes` are those whose source, or else whose line, the findings give. */
export function findingsOf(workspace: Workspace, ranking: TaskRanking, options: AnswerOptions) {
  const { detail, maxNodes, budget, generosity = 1 } = options;
  const { db } = workspace;
  const isExact = ranking.quality === "exact";
  const sources = new Map<string, string[]>();
  const sourceOf = (path: string): string[] =>
    sources.getOrInsertComputed(path, () => workspace.readSource(path).split("\n"));

  function describe(symbol: RankedSymbol, node: GraphNode, lines?: number[]): EntryPoint {
    const entry = { ...infoOf(node), chance: Math.round(symbol.chance * 100) / 100 };
    if (lines) return { ...entry, code: runsOf(lines, sourceOf(node.path)) };
    const line = matchingLine(symbol, ranking);
    const text = line && detail !== "summary" ? sourceOf(node.path)[line - 1]?.trim() : undefined;
    const matched = line && text ? { line, text: shorten(text, MATCHED_CHARACTERS) } : undefined;
    if (node.kind === "file") return { ...entry, matched, matchingLines: line ? [line] : [] };
    if (detail !== "signatures") return { ...entry, matched };
    const signature = node.signature && shorten(oneLine(node.signature), 200);
    return { ...entry, signature, ...(node.docstring && { description: firstSentence(node.docstring) }) };
  }

  const maxEntries = Math.ceil(maxNodes * ENTRY_SHARE);
  const isGuess = ranking.quality === "weak";
  const showsCode = detail === "full" && !isGuess;
  // Without code there is room for a longer list.
  const breadth = generosity * (detail === "full" ? 1 : 2);
  const most = Math.min(maxEntries, isExact ? maxEntries : Math.ceil(MAX_LISTED * breadth));
  const rowCost = ({ file, unit }: RankedSymbol): number =>
    file.path.length + unit.name.length + 20 + { summary: 0, signatures: 160, full: MATCHED_CHARACTERS }[detail];
  let left = budget;
  const listed = shortlistOf(ranking, most, LISTED_FROM / breadth ** 2).filter((symbol, i) => {
    const fits = i === 0 || left - rowCost(symbol) >= (showsCode ? budget / 2 : 0);
    if (fits) left -= rowCost(symbol);
    return fits;
  });
  const maxSymbols = Math.min(Math.ceil(BODY_WEIGHTS.most * generosity), Math.max(1, maxEntries - listed.length));
  const bodies = showsCode ? chooseBodies(ranking, { budget: left, generosity, maxSymbols, sourceOf }) : undefined;

  const entries: { symbol: RankedSymbol; node: GraphNode; entry: EntryPoint }[] = [];
  for (const symbol of new Set([...(bodies?.keys() ?? []), ...listed])) {
    const node = entries.length < maxNodes ? nodeByKey(db, symbol.unit.key) : undefined;
    const lines = bodies?.get(symbol);
    if (!node || (!lines && node.kind !== "file" && entries.some(({ entry }) => isShown(entry, node)))) continue;
    const entry = describe(symbol, node, lines);
    if (isExact && symbol.index > 0 && isContainer(node.kind))
      entry.members = membersOf(db, node)
        .filter((member) => !isShown(entry, member))
        .map(infoOf);
    entries.push({ symbol, node, entry });
  }

  const byFile = Map.groupBy(
    entries.toSorted((a, b) => b.symbol.chance - a.symbol.chance),
    ({ symbol }) => symbol.file,
  );
  const hopeful = ranking.files
    .filter(({ score }) => isExact || score > (ranking.files[0]?.score ?? 0) - HOPELESS)
    .slice(0, isExact ? 20 : LIMITS.named);
  const nodes = entries.filter(({ entry }) => entry.code || detail !== "full").map(({ node }) => node);
  const findings: Findings = {
    match: ranking.quality,
    absentWords: ranking.absent,
    files: ranking.files.flatMap((file) => {
      const symbols = byFile.get(file)?.map(({ entry }) => entry);
      return symbols ? [{ filePath: file.path, symbols }] : [];
    }),
    otherFiles: hopeful.filter((file) => !byFile.has(file)).map(({ path }) => path),
  };
  return { findings, nodes, spareNodes: maxNodes - entries.length };
}

export function answerOf(workspace: Workspace, ranking: TaskRanking, options: AnswerOptions) {
  const { findings, nodes, spareNodes } = findingsOf(workspace, ranking, options);
  const answer: ContextAnswer = { ...findings, ...relationsOf(workspace.db, nodes, spareNodes) };
  return { answer, nodes };
}
