import { type Filter, LIBRARY_FRAME, runs, trimCodeFrames } from "./filter.ts";

const TICK = /^\s+[✓√] /;

/** In verbose output, the nested titles that lead straight from a suite that passed to its first tick. */
function withoutPassingTitles(lines: string[]): string[] {
  const titles = new Set<number>();
  for (const [suite, line] of lines.entries()) {
    if (!line.startsWith("PASS ")) continue;
    const isAtDepth = (depth: number): boolean => lines[suite + depth]?.search(/\S/) === 2 * depth;
    let tick = 1;
    while (isAtDepth(tick) && !TICK.test(lines[suite + tick] as string)) tick++;
    if (isAtDepth(tick)) for (let depth = 1; depth < tick; depth++) titles.add(suite + depth);
  }
  return lines.filter((_, at) => !titles.has(at));
}

export const jest: Filter = {
  name: "jest",
  command: runs("jest"),
  shape: /^Test Suites: .*total$/,
  rewrite: (lines, run) => trimCodeFrames(withoutPassingTitles(lines), run),
  noise: {
    normal: [
      /^ ?PASS +\S+(?: \S+)?(?: \([\d.]+ m?s\))?$/,
      TICK,
      /^Snapshots: +0 total$/,
      /^Time: +[\d.]+ m?s/,
      /^Ran all test suites/,
      LIBRARY_FRAME,
    ],
    aggressive: [/^Test Suites: \d+ passed, \d+ total$/, /^\s+○ skipped /],
  },
};
