// Every number that shapes the ranking. Signals add up as log-odds; docs/context.md says what each is worth.
import type { FileRole } from "../../base/file-roles.ts";

/** Text signals are sums of term weights, divided by the root of the task's whole weight. */
export const FILE_WEIGHTS = {
  /** BM25 of the whole file. */
  text: 0.3,
  /** Its share of all uses of each term. */
  share: 0.35,
  /** Neighbouring words of the task that it writes as one identifier. */
  compound: 0.5,
  path: 1.3,
  /** The task names the folder that it lies in. */
  folder: 1.05,
  /** Its best 25 lines. */
  passage: 0.55,
  line: 0.45,
  /** Its best symbol, by name and body. */
  symbol: 0.45,
  /** It holds a quoted message on one line. */
  quote: 3,
  /** The subjects of the commits that changed it. */
  history: 0.8,
  recent: 0.16,
  /** The logarithm of its lines of executable code. */
  size: 0.18,
  /** The best files depend on it, and few others do. */
  neighbour: 0.6,
  /** It defines a symbol that the task names. */
  named: 1.4,
  /** The task gives its path, or a line of it as a stack trace does, or a route that it handles. */
  located: 5,
  /** What other features say, such as embeddings. */
  meaning: 2,
  /** The task asks for files of its role, such as tests. */
  role: 2,
};

export const SYMBOL_WEIGHTS = {
  /** The score of its file. */
  file: 0.8,
  name: 0.7,
  text: 0.8,
  line: 0.5,
  quote: 3,
  named: 1.5,
  located: 4,
  meaning: 2,
  /** It calls, or is called by, one of the best symbols. */
  neighbour: 0.8,
  /** The logarithm of its own lines. */
  size: 0.6,
  callable: 0.3,
};

export type FileSignals = Record<keyof typeof FILE_WEIGHTS, number>;
export type SymbolSignals = Record<keyof typeof SYMBOL_WEIGHTS, number>;

/** Scales the text signals of a file, unless the task asks for its role. Tests and docs repeat a task's words. */
export const ROLE_FACTORS: Record<FileRole, number> = {
  product: 1,
  tooling: 0.6,
  config: 0.5,
  example: 0.45,
  test: 0.4,
  docs: 0.4,
  vendored: 0.4,
  generated: 0.3,
};

export const TERM_WEIGHTS = {
  word: 1,
  /** An identifier of several words, as a whole. */
  identifier: 1,
  part: 0.6,
  /** Two neighbouring words, joined. */
  compound: 0.7,
  /** The long form of an abbreviation, or the reverse. */
  variant: 0.4,
  /** Words that say what to do, not to what. */
  generic: 0.3,
  /** A stop word within a quoted message. */
  filler: 0.1,
  /** Scales the words after the first line, which in a report is its title. */
  afterTitle: 0.6,
};

/** Within a long symbol: how strongly matching lines draw the excerpt to them, and what a comment is worth beside code. */
export const EXCERPT_WEIGHTS = { match: 1, comment: 0.35 };

export const LIMITS = {
  /** Distinct terms that are looked up, and how many of them, the most telling, are scored. */
  termsRead: 600,
  termsScored: 80,
  names: 40,
  places: 30,
  quotes: 8,
  /** Files that are scored line by line, and how many of them may be of a role that was not asked for. */
  candidates: 36,
  otherRoles: 6,
  /** Files whose symbols are ranked. */
  finalists: 8,
  commits: 2000,
};

export function weigh<Name extends string>(signals: Record<Name, number>, weights: Record<Name, number>): number {
  let sum = 0;
  for (const name in weights) sum += weights[name] * signals[name];
  return sum;
}

/** Shares that add up to 1, from log-odds. */
export function softmax(scores: readonly number[]): number[] {
  const best = scores.reduce((a, b) => Math.max(a, b), -Infinity);
  const odds = scores.map((score) => Math.exp(score - best));
  const total = odds.reduce((a, b) => a + b, 0);
  return odds.map((value) => value / total);
}

export const inverseFrequency = (all: number, holding: number): number =>
  Math.log(1 + (Math.max(0, all - holding) + 0.5) / (holding + 0.5));

/** BM25's gain from `count` occurrences, in a text that is `length` times as long as is usual. */
export const saturate = (count: number, length: number, k = 1.2, b = 0.75): number =>
  (count * (k + 1)) / (count + k * (1 - b + b * length));
