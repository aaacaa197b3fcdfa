import { type Filter, runs } from "./filter.ts";

const STANDARD_PLACE = /^\s+at \/rustc\/[\da-f]+\/library\/\S+$/;

export const cargo: Filter = {
  name: "cargo",
  command: runs("cargo"),
  shape: /^test result: (?:ok|FAILED)\. \d+ passed|^ {3}Compiling \S+ v\d/,
  rewrite(lines, { level }) {
    const isStandardFrame = (line: string, next: string): boolean =>
      /^ +\d+: \S/.test(line) && STANDARD_PLACE.test(next);
    const isQuoted = (line: string, next: string): boolean =>
      level === "ultra" && /^ *\d+ \| /.test(line) && /^ +\| +[\^-]/.test(next);
    return lines
      .filter((line, at) => ![isStandardFrame, isQuoted].some((isNoise) => isNoise(line, lines[at + 1] ?? "")))
      .map((line) =>
        line.startsWith("test result: ") ? line.replace(/; 0 (?:ignored|measured|filtered out)/g, "") : line,
      );
  },
  noise: {
    normal: [
      /^ +(?:Compiling|Checking|Downloaded|Downloading|Fresh|Adding) \S+ v\d\S*(?: \(.*\))?$/,
      /^ +(?:Updating \S+ index|Downloading crates \.\.\.|Locking \d+ packages?.*|Blocking waiting for file lock.*)$/,
      /^test \S+(?: - .*)? \.\.\. ok$/,
      /^running \d+ tests?$/,
      /^test result: ok\. 0 passed; 0 failed; finished/,
      /^note: (?:run with|Some details are omitted, run with) `RUST_BACKTRACE/,
      /^For more information about (?:this|an) error, try /,
      /^ +\|$/,
      STANDARD_PLACE,
    ],
    aggressive: [
      /^ +(?:Running|Doc-tests) \S+(?: \S+)?(?: \(\S+\))?$/,
      /^test \S+ \.\.\. ignored/,
      /^ += note: `#\[\w+\(\S+\)\]`.* on by default$/,
      /^(?:failures|stack backtrace):$/,
    ],
    ultra: [/^---- \S+ stdout ----$/],
  },
};
