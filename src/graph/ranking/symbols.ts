import type { Database } from "bun:sqlite";
import { edgesFrom, edgesInto } from "../edges.ts";
import { isCallable } from "../nodes.ts";
import type { Inquiry, RankedFile } from "./files.ts";
import type { Unit } from "./units.ts";
import { LIMITS, SYMBOL_WEIGHTS, type SymbolSignals, softmax, weigh } from "./weights.ts";

export interface RankedSymbol {
  file: RankedFile;
  unit: Unit;
  /** Of the unit in its file's layout. */
  index: number;
  signals: SymbolSignals;
  score: number;
  /** The chance that this is the code wanted; those of one ranking add up to 1. */
  chance: number;
}

const LEADERS = 5;
const MAX_EDGES = 200;

const byScore = (a: RankedSymbol, b: RankedSymbol): number => b.score - a.score;

function symbolsOf(file: RankedFile, { pass, meanings }: Inquiry, bestScore: number): RankedSymbol[] {
  const { units, byUnit, indexOf, owners } = file.evidence;
  const symbols = units.map((unit, index) => {
    const evidence = byUnit.get(index);
    const signals: SymbolSignals = {
      file: file.score - bestScore,
      name: (evidence?.name ?? 0) / pass.scale,
      text: (evidence?.text ?? 0) / pass.scale,
      line: (evidence?.line ?? 0) / pass.scale,
      quote: evidence?.quote ?? 0,
      named: 0,
      located: 0,
      meaning: meanings.get(unit.key) ?? 0,
      neighbour: 0,
      size: Math.log(Math.min(unit.size, 400) + 1),
      callable: Number(isCallable(unit.kind)),
    };
    return { file, unit, index, signals, score: 0, chance: 0 };
  });
  for (const { signal, strength, node, line } of file.clues) {
    const index = node ? indexOf.get(node.key) : line && owners[line];
    const signals = symbols[index ?? -1]?.signals;
    if (signals) signals[signal] = Math.max(signals[signal], Math.sqrt(strength));
  }
  for (const symbol of symbols) symbol.score = weigh(symbol.signals, SYMBOL_WEIGHTS);
  return symbols.filter(({ unit }) => unit.size > 0);
}

/** The graph only lifts symbols of files that the text has found: neighbours from elsewhere make a ranking worse. */
function addNeighbours(db: Database, symbols: RankedSymbol[]): void {
  const byKey = new Map(symbols.map((symbol) => [symbol.unit.key, symbol]));
  const leaders = symbols
    .slice(0, LEADERS)
    .map(({ unit, score }) => ({ key: unit.key, pull: Math.exp((score - (symbols[0]?.score ?? 0)) / 2) }));
  for (const { key, pull } of leaders) {
    const callees = edgesFrom(db, key, ["calls", "references"], MAX_EDGES).map(({ target }) => target);
    const callers = edgesInto(db, key, ["calls", "references", "overrides"], MAX_EDGES).map(({ source }) => source);
    for (const keys of [callees, callers]) {
      const near = keys.flatMap((other) => (other !== key && byKey.get(other)) || []);
      for (const symbol of near) {
        symbol.signals.neighbour = Math.min(1, symbol.signals.neighbour + pull / Math.sqrt(near.length));
        symbol.score = weigh(symbol.signals, SYMBOL_WEIGHTS);
      }
    }
  }
}

/** The symbols of the best files, best first. */
export function rankSymbols(db: Database, files: readonly RankedFile[], inquiry: Inquiry): RankedSymbol[] {
  const symbols = files.slice(0, LIMITS.finalists).flatMap((file) => symbolsOf(file, inquiry, files[0]?.score ?? 0));
  addNeighbours(db, symbols.sort(byScore));
  const chances = softmax(symbols.sort(byScore).map(({ score }) => score));
  symbols.forEach((symbol, i) => {
    symbol.chance = chances[i] ?? 0;
  });
  return symbols;
}
