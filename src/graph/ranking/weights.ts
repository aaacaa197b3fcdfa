// Every number that shapes the ranking. Signals add up as log-odds; docs/context.md says what each is worth.
import type { FileRole } from "../../base/files/file-roles.ts";

/** Text signals are sums of term weights, divided by the root of the task's whole weight. */
export const FILE_WEIGHTS = {
  /** BM25 of the whole file, and the same for the title alone. */
  text: 0.13,
  title: 0.24,
  path: 0.98,
  /** Its path holds what the title is filed under. */
  scope: 1.01,
  /** Its best line, its best name, and its best function or variable. */
  line: 0.56,
  name: 0.19,
  symbol: 0.12,
  /** Its best symbol among those that calls reach from the task's names. */
  reached: 0.22,
  /** The messages of the commits that changed it. */
  history: 0.56,
  /** The better of its text and its history, each beside the best file's. Either is enough to make it likely. */
  standout: 1.45,
  /** How often it changed lately. It is divided like a text signal, so it counts most when the task is vague. */
  recent: 0.69,
  /** The logarithm of its commits, many of which match any long report. */
  commits: -0.33,
  /** The best files use it, or use a file that does. */
  neighbour: 1.09,
  /** The logarithms of its calls and of its bytes. Declarations and tables have few calls for their size. */
  calls: 0.35,
  size: -0.13,
  /** The share of it that is docstrings. An API's front matches many tasks, but the work is done behind it. */
  documented: -1.79,
  /** It stands for its folder, as `index.ts` does, and so mostly hands on what the other files do. */
  front: -0.48,
  /** It defines a symbol that the title names, or the report's prose. */
  named: 0.51,
  mentioned: 0.49,
  /** The report gives its path, or a line of it as a stack trace does. */
  cited: 1.08,
  /** The title gives its path, or a route that it handles, or a message that it shows. */
  located: 5,
  /** It holds a quoted message on one line. */
  quote: 1,
  /** What other features say, such as embeddings. */
  meaning: 2,
  /** The task asks for files of its role, such as tests. */
  role: 3,
  /** It is not product code, and was not asked for. */
  aside: -1.5,
  /** How many better files share its role, if that is not product code: a few tests or pages are enough. */
  repeat: -1.5,
  /** The logarithm of the chance that one of its symbols is the code wanted. */
  symbols: 0.42,
};

/** Here text signals count by their square roots: a symbol's first match tells more than its fifth. */
export const SYMBOL_WEIGHTS = {
  /** The score of its file. */
  file: 1.46,
  name: 1.48,
  /** BM25 of its lines, without the terms that its file's path accounts for. */
  text: 2.3,
  /** The same, with each term weighed by how few symbols of the file hold it. */
  distinct: 1.62,
  title: 0.55,
  named: 1.59,
  /** It is a member of a type that the task names. */
  member: 0.28,
  /** The name of the type or function around it. */
  owner: 1.41,
  /** The logarithm of its docstring's length. A manual matches many tasks, and is seldom where they end. */
  documented: -0.52,
  /** Calls reach it from the task's names. */
  reached: 0.63,
  cited: 1.12,
  located: 5,
  quote: 2.5,
  meaning: 2,
  /** It calls, or is called by, one of the best symbols. */
  neighbour: 0.83,
  callable: 1.28,
  /** The logarithm of its own lines, without the comment above it. */
  size: 0.45,
  /** The logarithm of the number of symbols in its file, among which the file's score is shared. */
  rivals: -0.91,
  /** 1 for a type and 2 for a file, of which only the lines outside the members count. */
  container: -1.07,
  /** It has too few lines to hold much behaviour. */
  trivial: -1.21,
};

/** Set by reasoning, not fitted: they serve short and exact tasks, of which the measured ones have few. */
export const UNFITTED: readonly string[] = ["located", "quote", "meaning", "role", "aside", "repeat"];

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
  part: 0.5,
  /** Two neighbouring words, joined. */
  compound: 0.35,
  /** The long form of an abbreviation, or the reverse. */
  variant: 0.15,
  /** The same, where no file has the word as the task writes it. */
  substitute: 0.8,
  /** Words that say what to do, not to what. */
  generic: 0.15,
  /** A stop word within a quoted message. */
  filler: 0.1,
};

/** Of a report's words, beside those of its title. In a long report they count less still. */
export const ZONE_WEIGHTS = { prose: 0.8, code: 0.4, output: 0.25 };

/** How a symbol's chance is shared among its lines, and which are shown. Lengths are in characters. */
export const BODY_WEIGHTS = {
  /** Log-odds for the terms in a piece, and for a line that a trace or a quoted message points at. */
  match: 2,
  pointedAt: 5,
  /** What a term counts there if the symbol's name or path has it. */
  spent: 0.3,
  /** The part of those that passes to the pieces before and after, which are needed to understand it. */
  adjacent: 0.25,
  /** A function of up to this length is shown whole; a longer one by its signature and its best windows. */
  whole: 2600,
  window: 1400,
  /** What a further body costs its reader, beside its length. */
  distraction: 500,
  /** A further body must buy `leastChance` for a thousand characters, and fit in `total`. */
  title: { leastChance: 0.028, total: 3750 },
  /** Beside a long report, more code is little. */
  report: { leastChance: 0.028, total: 6500 },
  /** A title whose best symbol has less chance than this gets no further body. */
  vague: 0.16,
  /** To be shown beside a reader's guesses, which are mostly right: its chance, how many times that of their best, and its room. */
  rival: {
    afterHits: { least: 0.6, lead: 10, characters: 1200 },
    afterMiss: { least: 0.2, lead: 1, characters: 2400 },
  },
  /**
   * Asking for the rest of a function that they named costs the reader a call, so it is cut only above `whole`, and
   * only to save `worthCutting`. Then `least` is shown, and up to `most` of the lines with `lift` times the usual
   * chance. Of pieces with `strong` times that, the matching lines follow, and then small holes, up to `utmost`.
   */
  focus: {
    whole: 3600,
    worthCutting: 1000,
    least: 1800,
    most: 4000,
    lift: 0.6,
    strong: 1.1,
    utmost: 5000,
    smallHole: 600,
  },
  /** The most bodies. */
  most: 6,
};

export const LIMITS = {
  /** Distinct terms that are looked up, and how many of them, the most telling, are scored. */
  termsRead: 600,
  termsScored: 80,
  names: 50,
  places: 30,
  quotes: 8,
  /** Files that are scored line by line, and how many of them may be of a role that was not asked for. */
  candidates: 36,
  otherRoles: 3,
  /** Files whose symbols are ranked. */
  finalists: 12,
  /** Files that an answer names. */
  named: 5,
};

/** How many commits are read. A larger project needs more for each of its files to have some. */
export const HISTORY_DEPTH = { eachFile: 4, least: 1000, most: 10_000 };

export const HISTORY_WEIGHTS = {
  /** What a word of a message's body counts, beside one of its subject. */
  body: 0.5,
  /** Two neighbouring words, beside the term of the task that they come from. */
  pair: 1,
  /** After so many commits, a message counts 1/e; and so does a change, as a sign of recent work. */
  fading: 6000,
  recent: 200,
  /** BM25, where a file's length is the number of its commits. */
  usualCommits: 10,
  k: 2,
  b: 0.7,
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
