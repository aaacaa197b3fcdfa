import { groupDiagnostics } from "./diagnostics.ts";
import { type Filter, runs } from "./filter.ts";

const FILE = /^(?:\/|[A-Z]:\\)[^:]*\.\w+$/;
const PROBLEM = /^ +(\d+:\d+) +((?:error|warning) .*)$/;

export const eslint: Filter = {
  name: "eslint",
  command: runs("eslint"),
  shape: /^✖ \d+ problems? \(\d+ errors?, \d+ warnings?\)$/,
  rewrite(lines) {
    let file = "";
    const items = lines.map((line, at) => {
      if (FILE.test(line)) file = line;
      if (line === file && PROBLEM.test(lines[at + 1] ?? "")) return "";
      const [, place, message] = PROBLEM.exec(line) ?? [];
      return file && place && message ? { file, place, message: message.replace(/ {2,}/g, " ") } : line;
    });
    return groupDiagnostics(items);
  },
  noise: { aggressive: [/^ {2}\d+ errors? and \d+ warnings? potentially fixable/] },
};
