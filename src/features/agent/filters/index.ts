import { levelsUpTo } from "../levels.ts";
import { bunTest } from "./bun-test.ts";
import { cargo } from "./cargo.ts";
import { docker } from "./docker.ts";
import { eslint } from "./eslint.ts";
import type { Filter, Run } from "./filter.ts";
import { fitOutput } from "./fit.ts";
import { foldRepeats, visibleLines } from "./general.ts";
import { gitDiff } from "./git-diff.ts";
import { gitLog } from "./git-log.ts";
import { gitStatus } from "./git-status.ts";
import { gitTransfer } from "./git-transfer.ts";
import { goTest } from "./go-test.ts";
import { grep } from "./grep.ts";
import { installs } from "./installs.ts";
import { jest } from "./jest.ts";
import { listing } from "./listing.ts";
import { pylint } from "./pylint.ts";
import { pytest } from "./pytest.ts";
import { ruff } from "./ruff.ts";
import { tsc } from "./tsc.ts";
import { vitest } from "./vitest.ts";
import { webpack } from "./webpack.ts";

// biome-ignore format: a list
const FILTERS: readonly Filter[] = [
  gitDiff, gitLog, gitStatus, gitTransfer, jest, vitest, bunTest, pytest, goTest, cargo, eslint, pylint, ruff, tsc,
  webpack, docker, installs, listing, grep,
];

/** Longer lines are data, not a program's report, and no pattern is tried on them. */
const LONGEST_RECOGNISED = 4000;
/** What `ultra` leaves of a run that succeeded, in characters. */
const ULTRA_BUDGET = 1500;
/** These print a file, which has to read as it is. */
const PRINTS_FILE = /^\s*(?:cat|head|tail|sed|bat|jq)\s[^;&|]*$/;

export interface Shortened {
  text: string;
  /** The names of the filters that applied, or "general". */
  filters: string[];
  /** False if no more than colour codes went. */
  isAbridged: boolean;
}

function filtersFor(command: string, lines: string[]): Filter[] {
  const byCommand = FILTERS.filter((filter) => filter.command.test(command));
  const distinct = [...new Set(lines)];
  const byShape = FILTERS.filter(({ shape }) => shape && distinct.some((line) => shape.test(line)));
  const isOneCommand = !/&&|\|\||[;\n]/.test(command);
  const chosen = FILTERS.filter((filter) => byCommand.includes(filter) || byShape.includes(filter));
  const quoting = chosen.filter(({ quotes }) => quotes);
  const quotesForSure =
    quoting.includes(gitDiff) || (isOneCommand && quoting.some((filter) => byCommand.includes(filter)));
  return quotesForSure ? quoting : chosen.filter(({ quotes }) => !quotes || chosen.length === quoting.length);
}

function applyFilter(lines: string[], { noise = {}, rewrite }: Filter, run: Run): string[] {
  const patterns = levelsUpTo(run.level).flatMap((level) => noise[level] ?? []);
  return (rewrite?.(lines, run) ?? lines).filter((line) => !patterns.some((pattern) => pattern.test(line)));
}

function filterLines(visible: string[], run: Run): { lines: string[]; filters: Filter[] } {
  if (PRINTS_FILE.test(run.command) && run.level === "normal") return { lines: visible, filters: [] };
  const setAside: string[] = [];
  const recognisable = visible.map((line) =>
    line.length > LONGEST_RECOGNISED ? `\0${setAside.push(line) - 1}` : line,
  );
  const filters = filtersFor(run.command, recognisable);
  const filtered = filters.reduce((lines, filter) => applyFilter(lines, filter, run), recognisable);
  const lines = filtered.map((line) => (line[0] === "\0" && setAside[Number(line.slice(1) || Number.NaN)]) || line);
  if (filters.some(({ quotes }) => quotes)) return { lines, filters };
  const keepsBlankLines = filters.length === 0 && run.level === "normal";
  return { lines: foldRepeats(keepsBlankLines ? lines : lines.filter((line) => line.trim() !== ""), run), filters };
}

/** The result is never longer than `output`, nor than `budget` characters. */
export function shorten(output: string, run: Run, budget: number): Shortened {
  const visible = visibleLines(output);
  const { lines, filters } = filterLines(visible, run);
  const mayCutMore = run.level === "ultra" && !run.failed && !filters.includes(gitDiff);
  const text = fitOutput(lines, mayCutMore ? Math.min(budget, ULTRA_BUDGET) : budget).join("\n");
  const names = filters.length > 0 ? [...new Set(filters.map(({ name }) => name))] : ["general"];
  const whole = Bun.stripANSI(output).replaceAll("\r\n", "\n").replace(/\n$/, "");
  return text.length < whole.length
    ? { text, filters: names, isAbridged: true }
    : { text: whole, filters: names, isAbridged: false };
}
