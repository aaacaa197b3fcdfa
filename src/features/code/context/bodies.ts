// Chooses the code to show: the best function whole, and others only while they are worth their length.
import { isContainer } from "../../../graph/index.ts";
import type { RankedFile, RankedSymbol, TaskRanking } from "../../../graph/ranking/index.ts";
import { BODY_WEIGHTS, LIMITS } from "../../../graph/ranking/weights.ts";
import { closeGaps, costOf, MIN_GAP_LINES, signatureLines } from "../excerpts.ts";
import { chancesOfLines, piecesOf, readableLines } from "./lines.ts";

const CANDIDATES = 20;
const HEADING_CHARACTERS = 30;

/** Lines that are shown together or not at all. */
interface Offer {
  symbol: RankedSymbol;
  lines: number[];
}

export interface BodyOptions {
  /** In characters. */
  budget: number;
  /** Scales how much is shown of a long function, and what further code must be worth. 1 is the usual. */
  generosity: number;
  maxSymbols: number;
  sourceOf(path: string): string[];
}

/** Each run of pieces that is as long as fits. A type's own lines are not joined across its members. */
function windowsOf(pieces: number[][], source: string[], most: number, joinsGaps: boolean): number[][] {
  return pieces.map((first, start) => {
    const lines = [...first];
    for (let next = start + 1, cost = costOf(first, source); next < pieces.length; next++) {
      const piece = pieces[next] ?? [];
      cost += costOf(piece, source);
      if (cost > most || (!joinsGaps && (piece[0] ?? 0) - (lines.at(-1) ?? 0) > MIN_GAP_LINES)) break;
      lines.push(...piece);
    }
    return lines;
  });
}

/** The lines to show of each chosen symbol, ascending; the best symbol comes first. */
export function chooseBodies(ranking: TaskRanking, options: BodyOptions): Map<RankedSymbol, number[]> {
  const { budget, generosity, maxSymbols } = options;
  const sourceOf = ({ file }: RankedSymbol): string[] => options.sourceOf(file.path);
  const isExact = ranking.quality === "exact";
  const named = ranking.files.slice(0, LIMITS.named);
  const symbols = ranking.symbols
    .slice(0, CANDIDATES)
    .filter(({ chance, file }, i) => i === 0 || isExact || (chance > 0.004 && named.includes(file)));
  const unread = new Map<RankedFile, Map<number, number>>();
  const offers = symbols.flatMap((symbol): Offer[] => {
    const { file, index, unit } = symbol;
    const source = sourceOf(symbol);
    const all = readableLines(symbol, source);
    const pieces = piecesOf(
      all.filter((line) => file.evidence.owners[line] === index),
      source,
    );
    const chances = unread.getOrInsert(file, new Map());
    for (const [line, chance] of chancesOfLines(symbol, pieces, ranking)) chances.set(line, chance);
    const isType = isContainer(unit.kind);
    const fitting = (most: number): number => Math.min(most * generosity, 0.8 * budget);
    if (costOf(all, source) <= fitting(isType ? BODY_WEIGHTS.window : BODY_WEIGHTS.whole))
      return [{ symbol, lines: all }];
    const head = index === 0 ? [] : signatureLines(unit, source);
    return windowsOf(pieces, source, fitting(BODY_WEIGHTS.window / (isType ? 2 : 1)), !isType).map((lines) => ({
      symbol,
      lines: closeGaps([...head, ...lines]),
    }));
  });

  const chosen = new Map<RankedSymbol, number[]>();
  const shown = new Map<RankedFile, Set<number>>();
  const priced = ({ symbol, lines }: Offer) => {
    const added = lines.filter((line) => !shown.get(symbol.file)?.has(line));
    const heading = chosen.has(symbol) ? 0 : symbol.file.path.length + HEADING_CHARACTERS;
    const chance = added.reduce((sum, line) => sum + (unread.get(symbol.file)?.get(line) ?? 0), 0);
    const cost = costOf(added, sourceOf(symbol)) + heading;
    return { symbol, added, chance, cost, worth: chance / (cost + BODY_WEIGHTS.distraction) };
  };
  const { leastChance, total } = BODY_WEIGHTS[ranking.task.isReport ? "report" : "title"];
  // Where no symbol stands out, or the best is no code, more of them would be more guesses.
  const [lead] = symbols;
  const isVague = !ranking.task.isReport && lead && (lead.chance < BODY_WEIGHTS.vague || lead.file.role === "config");
  let left = isExact ? budget : Math.min(budget, total * (isVague ? generosity - 1 : generosity));
  for (let open = offers; open.length > 0; ) {
    const isFirst = chosen.size === 0;
    const [best] = open
      .filter(({ symbol }) => (isFirst ? symbol === open[0]?.symbol : chosen.has(symbol) || chosen.size < maxSymbols))
      .map(priced)
      .filter(({ added, cost }) => added.length > 0 && (isFirst || cost <= left))
      .sort((a, b) => (isFirst ? b.chance - a.chance : b.worth - a.worth));
    if (!best || (!isFirst && !isExact && best.worth * 1000 * generosity ** 2 < leastChance)) break;
    const { symbol, added, cost } = best;
    left -= cost;
    chosen.set(symbol, closeGaps([...(chosen.get(symbol) ?? []), ...added]));
    shown.set(symbol.file, new Set([...(shown.get(symbol.file) ?? []), ...(chosen.get(symbol) ?? [])]));
    if (isExact) open = open.filter((offer) => offer.symbol !== symbol || symbols.length === 1);
  }
  return withoutNested(chosen);
}

/** A function that is shown with the one around it is read there. */
function withoutNested(chosen: Map<RankedSymbol, number[]>): Map<RankedSymbol, number[]> {
  const kept = new Map(chosen);
  for (const [inner, lines] of chosen) {
    const outer = [...kept].find(
      ([{ file, unit }, own]) =>
        file === inner.file &&
        unit !== inner.unit &&
        unit.startLine <= inner.unit.startLine &&
        inner.unit.endLine <= unit.endLine &&
        own.some((line) => Math.abs(line - inner.unit.startLine) <= MIN_GAP_LINES),
    );
    if (!outer) continue;
    kept.set(outer[0], closeGaps([...outer[1], ...lines]));
    kept.delete(inner);
  }
  return kept;
}
