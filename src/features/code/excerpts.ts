// Some of a symbol's lines, as answers print them.
import type { GraphNode } from "../../graph/index.ts";
import { shorten, sourceLine } from "./symbols.ts";

export const MAX_LINE_LENGTH = 240;
const MAX_SIGNATURE_LINES = 6;
/** Shorter gaps between shown lines are closed. */
export const MIN_GAP_LINES = 4;
const GAP = "…";

/** Lines that follow each other, verbatim. */
export interface Run {
  startLine: number;
  text: string;
}

export const linesBetween = (first: number, last: number): number[] =>
  Array.from({ length: Math.max(0, last - first + 1) }, (_, i) => first + i);

export const hasWords = (text = ""): boolean => /[\p{L}\p{N}]/u.test(text);

/** From its first decorator to the line that opens its body. */
export function signatureLines(unit: Pick<GraphNode, "name" | "startLine" | "endLine">, source: string[]): number[] {
  const lines = linesBetween(unit.startLine, Math.min(unit.endLine, unit.startLine + MAX_SIGNATURE_LINES - 1));
  const named = Math.max(
    0,
    lines.findIndex((line) => source[line - 1]?.includes(unit.name)),
  );
  const opening = lines.findIndex(
    (line, i) => i >= named && !/[(,<]\s*$/.test(source[line - 1] ?? "") && !/^\s*[)>]/.test(source[line] ?? ""),
  );
  return lines.slice(0, (opening < 0 ? named : opening) + 1);
}

/** The lines from `top` on that open the blocks around these lines, as their indentation tells. */
export function openersOf([first = 0]: number[], top: number, source: string[]): number[] {
  const depthOf = (line: number): number => (source[line - 1] ?? "").search(/\S/);
  const openers: number[] = [];
  for (let line = first - 1, depth = depthOf(first); line > top; line--) {
    // A bracket alone ends a condition that began above it.
    if (depthOf(line) >= depth || !hasWords(source[line - 1])) continue;
    openers.push(line);
    depth = depthOf(line);
  }
  return openers;
}

const numbered = (line: number, text: string, isFirst: boolean): string =>
  sourceLine(line, shorten(text, MAX_LINE_LENGTH), isFirst);

/** In characters, as printed. */
export const costOf = (lines: number[], source: string[]): number =>
  lines.reduce((sum, line, i) => sum + numbered(line, source[line - 1] ?? "", lines[i - 1] !== line - 1).length + 1, 0);

export function closeGaps(lines: number[]): number[] {
  const sorted = [...new Set(lines)].sort((a, b) => a - b);
  return sorted.flatMap((line, i) => {
    const next = sorted[i + 1] ?? Infinity;
    return next - line <= MIN_GAP_LINES ? linesBetween(line, next - 1) : [line];
  });
}

export function runsOf(lines: number[], source: string[]): Run[] {
  const starts = lines.flatMap((line, i) => (lines[i - 1] === line - 1 ? [] : [i]));
  return starts.flatMap((start, i) => {
    const run = lines.slice(start, starts[i + 1]).map((line) => source[line - 1] ?? "");
    while (run.length > 0 && !run.at(-1)?.trim()) run.pop();
    return run.length ? [{ startLine: lines[start] ?? 0, text: run.join("\n") }] : [];
  });
}

/** With a mark for what is left out between the runs, and after them up to `endLine`. */
export function renderRuns(runs: readonly Run[], endLine: number): string[] {
  let next = 0;
  const lines = runs.flatMap(({ startLine, text }, i) => {
    const run = text.split("\n").map((line, offset) => numbered(startLine + offset, line, offset === 0));
    next = startLine + run.length;
    return i > 0 ? [GAP, ...run] : run;
  });
  return next <= endLine ? [...lines, GAP] : lines;
}
