import { join } from "node:path";

export const EXECUTABLE = process.env.KIROGRAPH ?? join(import.meta.dir, "../dist/kirograph");

export function percentile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))] ?? Number.NaN;
}

export const median = (values: readonly number[]): number => percentile(values, 0.5);

/** The milliseconds of each of `rounds` runs. `prepare` is not timed. */
export async function timesOf(
  rounds: number,
  run: (round: number) => unknown,
  prepare?: (round: number) => unknown,
): Promise<number[]> {
  const times: number[] = [];
  for (let round = 0; round < rounds; round++) {
    await prepare?.(round);
    const started = performance.now();
    await run(round);
    times.push(performance.now() - started);
  }
  return times;
}

export interface Cost {
  milliseconds: number;
  cpuMilliseconds: number;
  peakMegabytes: number;
  stdout: string;
}

export function costOf(command: string[], cwd: string): Cost {
  const started = performance.now();
  const run = Bun.spawnSync(command, { cwd, stdin: "ignore" });
  if (!run.success) throw new Error(`${command.join(" ")} failed: ${run.stderr}`);
  return {
    milliseconds: performance.now() - started,
    cpuMilliseconds: Number(run.resourceUsage.cpuTime.total) / 1000,
    peakMegabytes: run.resourceUsage.maxRSS / 2 ** 20,
    stdout: run.stdout.toString(),
  };
}

const cell = (value: string | number): string =>
  typeof value === "string" ? value : value.toLocaleString("en", { maximumFractionDigits: value < 10 ? 2 : 0 });

/** Prints Markdown. */
export function printTable(head: string[], rows: (string | number)[][]): void {
  const cells = [head, ...rows].map((row) => head.map((_, at) => cell(row[at] ?? "")));
  const widths = head.map((_, at) => Math.max(3, ...cells.map((row) => row[at]?.length ?? 0)));
  const line = (row: string[]): string =>
    `| ${row.map((text, at) => (at ? text.padStart(widths[at] ?? 0) : text.padEnd(widths[at] ?? 0))).join(" | ")} |`;
  const rule = widths.map((width, at) => (at ? ":".padStart(width, "-") : "-".repeat(width)));
  console.log(`\n${[cells[0] ?? [], rule, ...cells.slice(1)].map(line).join("\n")}`);
}
