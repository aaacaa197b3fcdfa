import type { Filter } from "./filter.ts";

const MATCH = /^([^\s:]*[./][^\s:]*):(\d+:)?(.*)$/;
const LONGEST = { normal: 400, aggressive: 160, ultra: 80 };

/** Names each file once, and drops indentation. */
export const grep: Filter = {
  name: "grep",
  command: /^\s*(?:git +)?(?:[ef]?grep|rg|ag) /,
  quotes: true,
  rewrite(lines, { level, failed }) {
    const matches = lines.map((line) => MATCH.exec(line));
    return lines.flatMap((line, at) => {
      const [, file, number = "", text = ""] = matches[at] ?? [];
      // Without line numbers, the text before a colon may just as well be part of the match.
      if (!file || !number) return line;
      const code = text.trim();
      const shown = failed || code.length <= LONGEST[level] ? code : `${code.slice(0, LONGEST[level]).toWellFormed()}…`;
      if (matches[at - 1]?.[1] === file && matches[at - 1]?.[2]) return ` ${number}${shown}`;
      return matches[at + 1]?.[1] === file ? [`${file}:`, ` ${number}${shown}`] : `${file}:${number}${shown}`;
    });
  },
};
