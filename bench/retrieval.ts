// Measures how often `context` leads to the code that a task went on to change. See docs/context.md.
// Usage: bun bench/retrieval.ts [--reports FILE.jsonl] CLONE[@COMMIT]:EXTENSIONS…
// A clone that the reports are about is asked those; any other, the subjects of its commits.
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { loadConfig } from "../src/base/config/config.ts";
import { git, runGit } from "../src/base/processes/git.ts";
import refreshHistory from "../src/features/code/context/history.ts";
import contextTool from "../src/features/code/context/tool.ts";
import { listFiles } from "../src/graph/index.ts";
import { rankTask } from "../src/graph/ranking/index.ts";
import { FILE_WEIGHTS, LIMITS, SYMBOL_WEIGHTS, UNFITTED } from "../src/graph/ranking/weights.ts";
import { openWorkspace } from "../src/indexer/index.ts";
import type { ToolContext } from "../src/tool/index.ts";
import { type Case, fit, placeOf, placesLeftOut, type Weights } from "./fit.ts";
import { type Report, type Task, tasksFromHistory, tasksFromReports } from "./retrieval-tasks.ts";

type Row = Record<string, number>;

interface Answer {
  /** Of the first right file among those that the answer names, from 1. */
  place: number;
  isShown: boolean;
  length: number;
}

interface Outcome {
  kind: "subjects" | "reports";
  repository: string;
  hasPlaces: boolean;
  answer: Answer;
  files: Case;
  symbols: Case;
}

async function ask(context: ToolContext, task: Task): Promise<Answer> {
  const args = { task: task.text, detail: "full", maxNodes: 20 };
  const data = await context.workspace.snapshot(() => contextTool.run(args, context, { budget: Infinity }));
  const text = contextTool.render(data, { args, budget: Infinity, surface: "stdio" });
  const indexed = new Set(listFiles(context.workspace.db).map(({ path }) => path));
  const named = [...new Set(text.split(/[\s:,()]+/))].filter((word) => indexed.has(word));
  return {
    place: named.findIndex((path) => task.paths.includes(path)) + 1 || Infinity,
    isShown: task.places.some(({ runs }) => runs.some((lines) => lines.every((line) => text.includes(line)))),
    length: text.length,
  };
}

function casesOf({ workspace }: ToolContext, { text, paths, places }: Task, repository: string) {
  const ranking = rankTask(workspace.db, text);
  const files = ranking.files.map(({ signals, path }) => ({ signals, isRight: paths.includes(path) }));
  const symbols = ranking.symbols.map(({ signals, file, index }) => ({
    signals,
    isRight: places.some(({ path, line }) => path === file.path && file.evidence.owners[line] === index),
  }));
  return { files: { repository, items: files }, symbols: { repository, items: symbols } };
}

async function* outcomesOf(argument: string, reports: Report[]): AsyncGenerator<Outcome> {
  const [, folder, head = "HEAD", list] = /^(.+?)(?:@(\w+))?:([\w,]+)$/.exec(argument) ?? [];
  if (!folder || !list) throw new Error(`Expected CLONE[@COMMIT]:EXTENSIONS, such as ../hono:ts,tsx, not ${argument}`);
  const clone = resolve(folder);
  const repository = basename(clone);
  const reported = tasksFromReports(clone, reports, list.split(","));
  const kind = reported.size ? "reports" : "subjects";
  const root = realpathSync(mkdtempSync(join(tmpdir(), "kirograph-bench-")));
  git(root, ["-c", "protocol.file.allow=always", "clone", "--quiet", "--shared", "--no-checkout", clone, "."]);
  const workspace = openWorkspace(root);
  try {
    const parts = { root, workspace, config: loadConfig(root), features: [], signal: new AbortController().signal };
    const context = parts as Partial<ToolContext> as ToolContext;
    for (const [commit, tasks] of reported.size ? reported : tasksFromHistory(clone, head, list.split(","))) {
      // A mirror may lack its largest files. The others are checked out all the same.
      runGit(root, ["checkout", "--quiet", "--force", "--detach", commit]);
      await workspace.refresh();
      await refreshHistory(context);
      for (const task of tasks) {
        const answer = await ask(context, task);
        yield {
          kind,
          repository,
          hasPlaces: task.places.length > 0,
          answer,
          ...casesOf(context, task, repository),
        };
      }
    }
  } finally {
    workspace.close();
    rmSync(root, { recursive: true, force: true });
  }
}

const share = (holds: boolean[]): number => (100 * holds.filter(Boolean).length) / holds.length;
const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;
const hits = (places: number[]) => ({
  first: share(places.map((place) => place === 1)),
  topFive: share(places.map((place) => place <= 5)),
});

function print(title: string, rows: [string, Row][], digits = 1): void {
  const rounded = (row: Row) => Object.entries(row).map(([column, value]) => [column, Number(value.toFixed(digits))]);
  console.log(title);
  console.table(Object.fromEntries(rows.map(([name, row]) => [name, Object.fromEntries(rounded(row))])));
}

function printAnswers(outcomes: Outcome[]): void {
  const places = placesLeftOut(
    outcomes.map(({ files }) => files),
    FILE_WEIGHTS,
    LIMITS.named,
  );
  const leftOut = new Map(outcomes.map((outcome, i) => [outcome, places[i] ?? Infinity]));
  const rowOf = (some: Outcome[]): Row => {
    const placed = some.filter(({ hasPlaces }) => hasPlaces);
    const unseen = hits(some.map((outcome) => leftOut.get(outcome) ?? Infinity));
    return {
      tasks: some.length,
      ...hits(some.map(({ answer }) => answer.place)),
      firstLeftOut: unseen.first,
      topFiveLeftOut: unseen.topFive,
      shown: share(placed.map(({ answer }) => answer.isShown)),
      chars: median(some.map(({ answer }) => answer.length)),
    };
  };
  for (const [kind, ofKind] of Map.groupBy(outcomes, ({ kind }) => kind)) {
    const groups = [...Map.groupBy(ofKind, ({ repository }) => repository), ["all", ofKind] as const];
    print(
      kind,
      groups.map(([name, some]) => [name, rowOf(some)]),
    );
  }
}

/** Each weight, what a fit would make of it, and the points that are lost when the same items are ranked without it. */
function printSignals(outcomes: Outcome[], of: "files" | "symbols", weights: Weights): void {
  const fitted = fit(
    outcomes.map((outcome) => outcome[of]),
    weights,
    of === "files" ? LIMITS.named : undefined,
  );
  const kinds = [...Map.groupBy(outcomes, ({ kind }) => kind)];
  const rowOf = (name: string): Row => {
    const losses = kinds.flatMap(([kind, some]) => {
      const by = (used: Weights) => hits(some.map((outcome) => placeOf(outcome[of], used)));
      const [all, rest] = [by(weights), by({ ...weights, [name]: 0 })];
      return [
        [`${kind} first`, all.first - rest.first],
        [`${kind} five`, all.topFive - rest.topFive],
      ];
    });
    return { weight: weights[name], fitted: fitted[name], ...Object.fromEntries(losses) };
  };
  const names = Object.keys(weights).filter((name) => !UNFITTED.includes(name));
  print(
    `Signals of ${of}`,
    names.map((name) => [name, rowOf(name)]),
    2,
  );
}

const { values, positionals } = parseArgs({ options: { reports: { type: "string" } }, allowPositionals: true });
const reports = values.reports ? (Bun.JSONL.parse(await Bun.file(values.reports).text()) as Report[]) : [];
const outcomes: Outcome[] = [];
for (const argument of positionals) outcomes.push(...(await Array.fromAsync(outcomesOf(argument, reports))));
printAnswers(outcomes);
printSignals(outcomes, "files", FILE_WEIGHTS);
printSignals(
  outcomes.filter(({ hasPlaces }) => hasPlaces),
  "symbols",
  SYMBOL_WEIGHTS,
);
