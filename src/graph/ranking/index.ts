// From a task in words to files and symbols, best first. It reads the index alone, never the source.
import type { Database } from "bun:sqlite";
import { type Candidate, firstPass, type Term } from "./candidates.ts";
import { cluesOf, type Pointer, pointerClues } from "./clues.ts";
import { type Inquiry, type RankedFile, rankFiles, rescore } from "./files.ts";
import { type RankedSymbol, rankSymbols } from "./symbols.ts";
import { parseTask, type Task } from "./task.ts";
import { LIMITS } from "./weights.ts";

export type { Pointer } from "./clues.ts";
export type { RankedFile } from "./files.ts";
export type { RankedSymbol } from "./symbols.ts";

/** `exact`: the task is nothing but names or places, all found. `weak`: no file has much of what it says. */
export type MatchQuality = "exact" | "good" | "weak" | "none";

export interface TaskRanking {
  task: Task;
  quality: MatchQuality;
  /** By id: every file that holds a term. */
  candidates: ReadonlyMap<number, Candidate>;
  files: RankedFile[];
  symbols: RankedSymbol[];
  terms: Term[];
  /** Divides a sum of the terms' worths, as in every signal. */
  scale: number;
  /** Words of the task, as written, that no file has. */
  absent: string[];
}

export interface RankOptions {
  /** Symbols that another signal proposes, best first, with scores from 0 to 1. */
  hits?: readonly { key: number; score: number }[];
  useHistory?: boolean;
  /** Ids of the files that may be ranked. By default all. */
  onlyFiles?: ReadonlySet<number>;
  /** Most telling first. With `onlyPointers`, nothing else is ranked. */
  pointers?: readonly Pointer[];
  onlyPointers?: boolean;
}

/** A match is weak if the best files each hold less than this share of the task's worth. */
const WEAK_BELOW = 0.4;
/** Unless the project has most of its words, and one symbol has this much chance. */
const CLEAR_LEAD = 0.15;
/** From this share on, the task is in the code's own words, and hits by meaning only add noise. */
const MEANING_BELOW = 0.6;
/** No file can hold much of a long report, so only its most telling words count. */
const TELLING_TERMS = 12;

function coverageOf(file: RankedFile, { pass }: Inquiry): number {
  const held = new Set([...file.evidence.termsByLine.values()].flat());
  const present = pass.terms.flatMap(({ kind, body }, i) =>
    kind === "compound" || kind === "variant" ? [] : [{ worth: body.worth, isHeld: held.has(i) }],
  );
  const absent = pass.absent.map(({ weight }) => ({ worth: weight * pass.rarest, isHeld: false }));
  const worths = (terms: typeof present): number =>
    terms
      .map(({ worth }) => worth)
      .sort((a, b) => b - a)
      .slice(0, TELLING_TERMS)
      .reduce((a, b) => a + b, 0);
  return worths(present.filter(({ isHeld }) => isHeld)) / (worths([...present, ...absent]) || 1);
}

function qualityOf(files: RankedFile[], inquiry: Inquiry): MatchQuality {
  const { task, clues, pass } = inquiry;
  if (files.length === 0) return "none";
  const isPrecise = clues.some(({ node, line }) => node || line);
  if (task.isBare && isPrecise && !pass.absent.some(({ kind }) => kind === "identifier")) return "exact";
  const isSupported = (file: RankedFile): boolean => {
    const { named, mentioned, located, cited, quote, meaning, path } = file.signals;
    return (
      Math.max(named, mentioned, located, cited, quote, meaning, path / 2) >= 0.5 ||
      coverageOf(file, inquiry) >= WEAK_BELOW
    );
  };
  return files.slice(0, 3).some(isSupported) ? "good" : "weak";
}

/** A reader expects to learn where the symbol that the title names is defined, so that file takes the last place named. */
function withDefinition(files: RankedFile[]): RankedFile[] {
  const defines = (file?: RankedFile): boolean => file?.role === "product" && file.signals.named >= 1;
  const last = LIMITS.named - 1;
  const file = files.slice(last).find(defines);
  return file ? files.filter((other) => other !== file).toSpliced(last, 0, file) : files;
}

/** By path: the chance that one of the file's symbols is the code wanted. */
export function chancesOfFiles({ symbols }: Pick<TaskRanking, "symbols">): Map<string, number> {
  const chances = new Map<string, number>();
  for (const { file, chance } of symbols) chances.set(file.path, chance + (chances.get(file.path) ?? 0));
  return chances;
}

export function rankTask(
  db: Database,
  text: string,
  { hits = [], useHistory = true, onlyFiles, pointers = [], onlyPointers }: RankOptions = {},
): TaskRanking {
  const task = parseTask(text);
  const pass = firstPass(db, task, onlyFiles);
  const meanings = new Map<number, number>();
  const clues = [...pointerClues(db, pointers), ...(onlyPointers ? [] : cluesOf(db, task))];
  const inquiry = { task, pass, clues, meanings, useHistory };
  let files = rankFiles(db, inquiry);
  if (hits.length > 0 && files.slice(0, 3).every((file) => coverageOf(file, inquiry) < MEANING_BELOW)) {
    for (const { key, score } of hits) meanings.set(key, Math.max(score, meanings.get(key) ?? 0));
    files = rankFiles(db, inquiry);
  }
  let quality = onlyPointers ? "exact" : qualityOf(files, inquiry);
  if (quality === "exact") files = files.filter(({ clues }) => clues.length > 0);
  const symbols = rankSymbols(db, files, inquiry).filter(
    ({ signals }) => quality !== "exact" || signals.named || signals.located || signals.cited,
  );
  const chances = chancesOfFiles({ symbols });
  for (const { path, signals } of files) signals.symbols = Math.log(1 + 1000 * (chances.get(path) ?? 0));
  files = withDefinition(rescore(files));
  const known = pass.terms.filter(({ kind }) => kind === "word" || kind === "identifier").length;
  if (quality === "weak" && pass.absent.length < known && (symbols[0]?.chance ?? 0) >= CLEAR_LEAD) quality = "good";
  const absent = [...new Set(pass.absent.map(({ written }) => written))];
  return { task, quality, candidates: pass.files, files, symbols, terms: pass.terms, scale: pass.scale, absent };
}
