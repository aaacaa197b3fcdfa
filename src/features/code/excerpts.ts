// Some of a symbol's lines, as answers print them.
import { indentOf } from "../../base/text/indentation.ts";
import type { GraphNode } from "../../graph/index.ts";
import { shorten, sourceLine } from "./symbols.ts";

export const MAX_LINE_LENGTH = 240;
/** In a symbol that the reader asked for. */
export const MAX_NAMED_LINE_LENGTH = 2000;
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

const LATER_BRANCH = /^\s*(}\s*)?(else|elif|elsif|except|catch|finally|rescue)\b/;

/** The lines below `top` that open the blocks around these lines, as their indentation tells. */
export function openersOf([first = 0]: number[], top: number, source: string[]): number[] {
  const depthOf = (line: number): number => indentOf(source[line - 1]);
  const openers: number[] = [];
  for (let line = first - 1, depth = depthOf(first); line > top; line--) {
    const text = source[line - 1] ?? "";
    // What is no deeper than the top is a directive, a label or the inside of a string.
    if (depthOf(line) >= depth || depthOf(line) <= depthOf(top) || !hasWords(text)) continue;
    openers.push(line);
    depth = depthOf(line) + Number(LATER_BRANCH.test(text));
  }
  return openers;
}

/** In characters, as printed. */
export const costOf = (lines: number[], source: string[], width = MAX_LINE_LENGTH): number =>
  lines.reduce(
    (sum, line, i) =>
      sum + sourceLine(line, shorten(source[line - 1] ?? "", width), lines[i - 1] !== line - 1).length + 1,
    0,
  );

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
export function renderRuns(runs: readonly Run[], endLine: number, width = MAX_LINE_LENGTH): string[] {
  let next = 0;
  const lines = runs.flatMap(({ startLine, text }, i) => {
    const run = text
      .split("\n")
      .map((line, offset) => sourceLine(startLine + offset, shorten(line, width), offset === 0));
    next = startLine + run.length;
    return i > 0 ? [GAP, ...run] : run;
  });
  return next <= endLine ? [...lines, GAP] : lines;
}
