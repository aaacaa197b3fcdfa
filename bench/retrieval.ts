// Measures how often `context` leads to the code that a task went on to change. See docs/context.md.
// Usage: bun bench/retrieval.ts [--bodies] [--signals] CLONE[@COMMIT]:EXTENSIONS…
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { loadConfig } from "../src/base/config.ts";
import { git } from "../src/base/git.ts";
import contextTool from "../src/features/code/context.ts";
import { listFiles } from "../src/graph/index.ts";
import { FILE_WEIGHTS, SYMBOL_WEIGHTS } from "../src/graph/ranking/weights.ts";
import { openWorkspace } from "../src/indexer/index.ts";
import type { ToolContext } from "../src/tool/index.ts";
import { type HistoryTask, tasksFromHistory } from "./retrieval-tasks.ts";

const MIN_BODY_LENGTH = 150;
const { values: flags, positionals } = parseArgs({
  options: { bodies: { type: "boolean" }, signals: { type: "boolean" } },
  allowPositionals: true,
});

interface Subject {
  name: string;
  context: ToolContext;
  tasks: HistoryTask[];
}

async function prepare(argument: string, scratch: string): Promise<Subject> {
  const [, folder, head = "HEAD", extensions] = /^(.+?)(?:@(\w+))?:([\w,]+)$/.exec(argument) ?? [];
  if (!folder || !extensions)
    throw new Error(`Expected CLONE[@COMMIT]:EXTENSIONS, such as ../hono:ts,tsx, not ${argument}`);
  const clone = resolve(folder);
  const { snapshot, tasks } = tasksFromHistory(clone, head, extensions.split(","));
  const root = mkdtempSync(join(scratch, "snapshot-"));
  git(root, ["-c", "protocol.file.allow=always", "clone", "--quiet", "--shared", "--no-checkout", clone, "."]);
  git(root, ["checkout", "--quiet", "--detach", snapshot]);
  const workspace = openWorkspace(root);
  await workspace.refresh();
  const context: Partial<ToolContext> = {
    root,
    workspace,
    config: loadConfig(root),
    features: [],
    signal: new AbortController().signal,
  };
  return {
    name: basename(clone),
    context: context as ToolContext,
    tasks: tasks.filter(({ body }) => !flags.bodies || body.length > MIN_BODY_LENGTH),
  };
}

async function answer(context: ToolContext, task: string, detail: string): Promise<string> {
  const args = { task, detail, maxNodes: 20 };
  return contextTool.render(await contextTool.run(args, context), { args, budget: Infinity, surface: "stdio" });
}

const mean = (values: number[]): number => values.reduce((a, b) => a + b, 0) / values.length;
const quantile = (values: number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length * share)] ?? 0;

async function measure({ context, tasks }: Subject): Promise<Record<string, number>> {
  const indexed = new Set(listFiles(context.workspace.db).map(({ path }) => path));
  const ranks: number[] = [];
  const shown: number[] = [];
  const sizes: number[] = [];
  const outlines: number[] = [];
  for (const { subject, body, paths, places } of tasks) {
    const task = flags.bodies ? body : subject;
    const text = await answer(context, task, "full");
    const named = [...new Set(text.split(/[\s:,()]+/))].filter((word) => indexed.has(word));
    ranks.push(named.findIndex((path) => paths.includes(path)) + 1 || Infinity);
    if (places.length) shown.push(Number(places.some((lines) => lines.every((line) => text.includes(line)))));
    sizes.push(text.length);
    if (!flags.signals) outlines.push((await answer(context, task, "signatures")).length);
  }
  const within = (top: number): number => 100 * mean(ranks.map((rank) => Number(rank <= top)));
  const hits = { tasks: tasks.length, first: within(1), topFive: within(5), shown: 100 * mean(shown) };
  return flags.signals
    ? hits
    : { ...hits, chars: quantile(sizes, 0.5), charsP95: quantile(sizes, 0.95), signatures: quantile(outlines, 0.5) };
}

/** A row for each repository, and their mean. */
async function measureAll(subjects: Subject[]): Promise<Record<string, Record<string, number>>> {
  const rows: Record<string, Record<string, number>> = {};
  for (const subject of subjects) if (subject.tasks.length) rows[subject.name] = await measure(subject);
  const all = Object.values(rows);
  rows.mean = Object.fromEntries(
    Object.keys(all[0] ?? {}).map((column) => [column, mean(all.map((row) => row[column] ?? 0))]),
  );
  for (const row of Object.values(rows))
    for (const [column, value] of Object.entries(row)) row[column] = Math.round(value * 10) / 10;
  return rows;
}

/** The means with each signal left out in turn. */
async function withoutEachSignal(subjects: Subject[]): Promise<Record<string, Record<string, number> | undefined>> {
  const rows = { all: (await measureAll(subjects)).mean } as Record<string, Record<string, number> | undefined>;
  const groups: Record<string, Record<string, number>> = { file: FILE_WEIGHTS, symbol: SYMBOL_WEIGHTS };
  for (const [group, weights] of Object.entries(groups)) {
    for (const [signal, weight] of Object.entries(weights).filter(([name]) => name !== "meaning")) {
      weights[signal] = 0;
      rows[`${group} ${signal}`] = (await measureAll(subjects)).mean;
      weights[signal] = weight;
    }
  }
  return rows;
}

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "kirograph-bench-")));
const subjects: Subject[] = [];
try {
  for (const argument of positionals) subjects.push(await prepare(argument, scratch));
  console.table(await (flags.signals ? withoutEachSignal(subjects) : measureAll(subjects)));
} finally {
  for (const { context } of subjects) context.workspace.close();
  rmSync(scratch, { recursive: true, force: true });
}
