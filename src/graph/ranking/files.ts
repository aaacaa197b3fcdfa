import type { Database } from "bun:sqlite";
import { type FileRole, roleOf } from "../../base/files/file-roles.ts";
import { conventionsOf } from "../../languages/index.ts";
import { termsOfPath } from "../../store/text-documents.ts";
import { comparePaths, fileIdByPath, fileIdOf, isContainer, languageOfFile, pathOfFile } from "../nodes.ts";
import { type FirstPass, roleFactor } from "./candidates.ts";
import type { Clue } from "./clues.ts";
import { createExaminer, type Evidence } from "./evidence.ts";
import { matchHistory } from "./history.ts";
import { makeupOf, pullOf } from "./relatives.ts";
import { addShare, largest, type Shares, spreadFrom } from "./spread.ts";
import type { Task } from "./task.ts";
import { FILE_WEIGHTS, type FileSignals, softmax, weigh } from "./weights.ts";

export interface RankedFile {
  fileId: number;
  path: string;
  role: FileRole;
  signals: FileSignals;
  score: number;
  evidence: Evidence;
  clues: Clue[];
  /** By unit index: the share that calls bring it from the symbols that the task names. */
  reached: Shares;
}

/** All that is known before any file is looked into. */
export interface Inquiry {
  task: Task;
  pass: FirstPass;
  clues: Clue[];
  /** By symbol key, from 0 to 1. */
  meanings: ReadonlyMap<number, number>;
  useHistory: boolean;
}

const COMMITS_FOR_TITLE = 0.25;
const LEADERS = 8;
const MAX_FILES_BY_CLUES = 20;
const MAX_FILES_BY_CALLS = 4;
const MAX_FILES_BY_HISTORY = 6;
const MAX_FILES_BY_MEANING = 12;
const MOST_REPEATS = 3;
const MOST_NAMED = 1.5;
/** The best of poor matches does not stand out. */
const LEAST_TO_STAND_OUT = 1;

const byScore = (a: RankedFile, b: RankedFile): number => b.score - a.score || comparePaths(a.path, b.path);

const strongest = (clues: Clue[], signal: Clue["signal"]): number =>
  Math.max(0, ...clues.map((clue) => (clue.signal === signal ? clue.strength : 0)));

/** Each name counts once for a file, however many overloads it has there. */
function namesStrength(clues: Clue[], signal: Clue["signal"]): number {
  const byName = new Map(
    clues.filter((clue) => clue.signal === signal).map(({ node, strength }) => [node?.name, strength]),
  );
  return Math.min(
    MOST_NAMED,
    [...byName.values()].reduce((a, b) => a + b, 0),
  );
}

/** Of the files that the graph leads to, the product files whose text matches too. */
function matchingAmong(shares: Shares, { files }: FirstPass): number[] {
  const scores = [...shares].flatMap(([fileId, share]): [number, number][] => {
    const file = files.get(fileId);
    return file?.role === "product" && file.text ? [[fileId, Math.sqrt(share) * file.text]] : [];
  });
  return largest(scores, MAX_FILES_BY_CALLS).map(([fileId]) => fileId);
}

function sharesOfFiles(ofSymbols: Shares): Shares {
  const shares: Shares = new Map();
  for (const [key, share] of ofSymbols) addShare(shares, fileIdOf(key), share);
  return shares;
}

function shareOfScope({ scope }: Task, path: string): number {
  const inPath = new Set(scope.length ? termsOfPath(path) : []);
  return scope.filter((term) => inPath.has(term)).length / (scope.length || 1);
}

function bestOfUnits({ byUnit, units }: Evidence, reached: Shares) {
  const best = { line: 0, quote: 0, name: 0, symbol: 0, reached: 0 };
  for (const [index, { line, quote, name, text }] of byUnit) {
    best.line = Math.max(best.line, line);
    best.quote = Math.max(best.quote, quote);
    best.name = Math.max(best.name, name);
    if (!isContainer(units[index]?.kind ?? "file")) best.symbol = Math.max(best.symbol, name + text);
    best.reached = Math.max(best.reached, Math.sqrt(Math.min(1, reached.get(index) ?? 0)) * (name + text));
  }
  return best;
}

function addStandout(files: RankedFile[]): RankedFile[] {
  const bestOf = (signal: "text" | "history"): number =>
    Math.max(LEAST_TO_STAND_OUT, ...files.map(({ signals }) => signals[signal]));
  const [text, history] = [bestOf("text"), bestOf("history")];
  for (const { signals } of files) signals.standout = Math.max(signals.text / text, signals.history / history);
  return files;
}

export function rankFiles(db: Database, { task, pass, clues, meanings, useHistory }: Inquiry): RankedFile[] {
  const history = useHistory && pass.terms.length ? matchHistory(db, task.terms, pass.mainFiles) : undefined;
  const meaningOf = new Map<number, number>();
  for (const [key, score] of meanings) meaningOf.set(fileIdOf(key), Math.max(score, meaningOf.get(fileIdOf(key)) ?? 0));
  const cluesOf = Map.groupBy(clues, ({ fileId }) => fileId);
  const pointedAt = new Set(clues.toSorted((a, b) => b.strength - a.strength).map(({ fileId }) => fileId));
  const allReached = spreadFrom(db, clues);
  const fileIds = new Set([
    ...pass.shortlist,
    ...[...pointedAt].slice(0, MAX_FILES_BY_CLUES),
    ...matchingAmong(sharesOfFiles(allReached), pass),
    ...largest(history?.matches ?? [], MAX_FILES_BY_HISTORY).flatMap(([path]) => fileIdByPath(db, path) ?? []),
    ...[...meaningOf.keys()].slice(0, MAX_FILES_BY_MEANING),
  ]);
  const examine = createExaminer(db, pass.terms, task.quotes);

  function examined(fileId: number): RankedFile[] {
    if (pass.onlyFiles && !pass.onlyFiles.has(fileId)) return [];
    const path = pathOfFile(db, fileId);
    const evidence = examine(fileId);
    if (path === undefined || evidence.units.length === 0) return [];
    const first = pass.files.get(fileId);
    const role = first?.role ?? roleOf(path);
    const own = cluesOf.get(fileId) ?? [];
    const factor = roleFactor(task, role);
    const scaled = (value = 0): number => (value * factor) / pass.scale;
    const reached: Shares = new Map();
    for (const [key, index] of evidence.indexOf)
      if (allReached.has(key)) addShare(reached, index, allReached.get(key) ?? 0);
    const best = bestOfUnits(evidence, reached);
    const { calls, bytes, documented } = makeupOf(db, fileId);
    const signals: FileSignals = {
      text: scaled(first?.text),
      title: scaled(first?.title),
      path: Math.sqrt(scaled(first?.path) * factor),
      scope: shareOfScope(task, path) * factor,
      line: scaled(best.line),
      name: scaled(best.name),
      symbol: scaled(best.symbol),
      reached: scaled(best.reached),
      history: scaled(history?.matches.get(path)),
      standout: 0,
      recent: scaled(Math.log(1 + 10 * (history?.recent.get(path) ?? 0))),
      commits: Math.log(1 + (history?.totals.get(path) ?? 0)) * (task.isReport ? 1 : COMMITS_FOR_TITLE),
      neighbour: 0,
      calls: Math.log(1 + calls) * factor,
      size: Math.log(1 + bytes),
      documented,
      front: Number(conventionsOf(languageOfFile(db, path)).folderModule?.test(path) ?? false),
      named: namesStrength(own, "named"),
      mentioned: namesStrength(own, "mentioned"),
      // A trace passes through the test that found the fault.
      cited: strongest(own, "cited") ** 0.25 * factor,
      located: strongest(own, "located"),
      quote: best.quote * factor,
      meaning: (meaningOf.get(fileId) ?? 0) * factor,
      role: Number(task.roles.includes(role)),
      aside: Number(factor < 1),
      repeat: 0,
      symbols: 0,
    };
    return [{ fileId, path, role, signals, score: 0, evidence, clues: own, reached }];
  }

  const files = rescore(addStandout([...fileIds].flatMap(examined)));
  const leaders = files.slice(0, LEADERS);
  const chances = softmax(leaders.map(({ score }) => score / 2));
  const pull = pullOf(
    db,
    leaders.map(({ fileId }, i) => [fileId, chances[i] ?? 0]),
  );
  files.push(...matchingAmong(new Map([...pull].filter(([fileId]) => !fileIds.has(fileId))), pass).flatMap(examined));
  for (const file of files) file.signals.neighbour = (pull.get(file.fileId) ?? 0) ** 0.25;
  for (const [role, group] of Map.groupBy(rescore(addStandout(files)), (file) => file.role)) {
    if (role === "product") continue;
    group.forEach((file, better) => {
      file.signals.repeat = file.clues.length ? 0 : Math.min(better, MOST_REPEATS);
    });
  }
  return rescore(files);
}

/** Sorts the files again after a change to their signals. */
export function rescore(files: RankedFile[]): RankedFile[] {
  for (const file of files) file.score = weigh(file.signals, FILE_WEIGHTS);
  return files.sort(byScore);
}
