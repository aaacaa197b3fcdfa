import { diagnosticOf, groupDiagnostics } from "./diagnostics.ts";
import { type Filter, runs } from "./filter.ts";

const CONCISE = /^(\S[^:]*):(\d+):(\d+): ([A-Z]+\d+ .*)$/;
const HEADLINE = /^[A-Z]+\d+ /;
const ARROW = /^ *--> (\S+:\d+:\d+)$/;
/** Quoted source, a pointer without words, or a line of the proposed fix. */
const FRAME = /^ *\d+ [|+](?: |$)|^ +\|[ |_^/-]*$|^ +[-+](?: |$)|^ += help: |^help: /;

/** How far quoted source reaches from the line at fault. */
const CONTEXT = 3;

/** Rewrites each full report in the concise format. */
function withoutFrames(lines: string[]): string[] {
  const concise: string[] = [];
  /** The highest line number that the report being read has come to. */
  let reached: number | undefined;
  for (let at = 0; at < lines.length; at++) {
    const place = HEADLINE.test(lines[at] as string) && ARROW.exec(lines[at + 1] ?? "")?.[1];
    const line = place ? `${place}: ${lines[at++]}` : (lines[at] as string);
    const number = Number(/^ *(\d+) /.exec(line)?.[1] ?? 0);
    if (reached !== undefined && FRAME.test(line) && number <= reached + CONTEXT) {
      reached = Math.max(reached, number);
      continue;
    }
    const row = CONCISE.exec(line)?.[2];
    if (row || line === "") reached = row ? Number(row) : undefined;
    concise.push(line);
  }
  return concise;
}

export const ruff: Filter = {
  name: "ruff",
  command: runs("ruff"),
  shape: /^\[\*\] \d+ fixable with (?:the )?`--fix`|^[A-Z]+\d{3,4} \[\*\] /,
  rewrite: (lines) => groupDiagnostics(withoutFrames(lines).map((line) => diagnosticOf(line, CONCISE))),
};
