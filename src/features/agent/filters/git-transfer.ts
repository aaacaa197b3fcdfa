import { type Filter, runsGit } from "./filter.ts";

export const gitTransfer: Filter = {
  name: "git",
  command: runsGit("push|pull|fetch|clone|merge|commit"),
  rewrite: (lines) => lines.map((line) => line.replace(/^ (\S+) +\| +(\d+) [+-]+$/, " $1 | $2")),
  noise: {
    normal: [
      /^(?:remote: )?(?:Enumerating|Counting|Compressing|Writing|Receiving|Unpacking|Resolving|Updating) (?:objects|deltas|files): +\d/,
      /^(?:Delta compression using up to \d+ threads|(?:remote: )?Total \d+ \(delta \d+\).*|(?:remote|hint):\s*)$/,
      /^ create mode 100644 /,
    ],
    aggressive: [/^ \S+ +\| +(?:\d+|Bin .*)$/],
    ultra: [/^hint: /, /^ (?:create|delete) mode \d+ /],
  },
};
