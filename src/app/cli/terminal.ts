import { writeSync } from "node:fs";
import { codeOf } from "../../base/errors.ts";
import type { Progress } from "../../tool/context.ts";
import { describeProgress } from "../barrier.ts";

/** Work that ends sooner shows no progress at all. */
const REDRAW_MS = 100;
const CLEAR_LINE = "\r\x1b[K";

/** Has written everything when it returns, so that exiting cuts nothing. A reader that has left is no error. */
function writeFully(descriptor: number, text: string): void {
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(descriptor, bytes, written);
    } catch (error) {
      if (codeOf(error) === "EPIPE") return;
      if (codeOf(error) !== "EAGAIN") throw error;
      Bun.sleepSync(1);
    }
  }
}

const isTerminal = (descriptor: number): boolean =>
  process.env.TERM !== "dumb" && (require("node:tty") as typeof import("node:tty")).isatty(descriptor);

export const usesColor = (descriptor: number): boolean => !process.env.NO_COLOR && isTerminal(descriptor);

/** Results go to stdout; all else goes to stderr, and progress only if that is a terminal. */
export class Terminal {
  private drawnAt = performance.now();
  private showing = false;

  readonly progress = (progress: Progress): void => {
    if (performance.now() - this.drawnAt < REDRAW_MS) return;
    this.drawnAt = performance.now();
    if (!isTerminal(2)) return;
    writeFully(2, CLEAR_LINE + describeProgress(progress).slice(0, (process.stderr.columns || 80) - 1));
    this.showing = true;
  };

  readonly warn = (line: string): void => this.note("warning", 33, line);

  error(line: string): void {
    this.note("error", 31, line);
  }

  result(text: string): void {
    this.clearProgress();
    if (text) writeFully(1, text.endsWith("\n") ? text : `${text}\n`);
  }

  clearProgress(): void {
    if (this.showing) writeFully(2, CLEAR_LINE);
    this.showing = false;
  }

  private note(label: string, color: number, line: string): void {
    this.clearProgress();
    writeFully(2, `${usesColor(2) ? `\x1b[${color}m${label}:\x1b[0m` : `${label}:`} ${line}\n`);
  }
}
