import { type Filter, runs } from "./filter.ts";

const PERCENT = String.raw`(?: +\[ *\d+%\])?$`;

export const pytest: Filter = {
  name: "pytest",
  command: runs("pytest|py\\.test"),
  shape: /^=+ test session starts =+$/,
  rewrite: (lines) =>
    lines.map((line) => line.replace(/^([=_-])\1{2,} (.*\S) \1{3,}$/, "$1 $2").replace(/(?<! ) +\[ *\d+%\]$/, "")),
  noise: {
    normal: [
      /^= test session starts$/,
      /^platform \S+ -- Python \d/,
      /^(?:rootdir|cachedir|configfile|testpaths|plugins): /,
      /^(?:collecting \.\.\. )?collected \d+ items?$/,
      new RegExp(String.raw`^(?:\S+\.py )?[.sx]+${PERCENT}`),
      new RegExp(String.raw`^\S+::\S+(?:\[.*\])? PASSED${PERCENT}`),
      /^(?:\[gw\d+\] \[ *\d+%\] )?PASSED \S+::/,
      /^(?:_ )+_? ?$/,
      /^\s+[~^]+$/,
      /^-- Docs: https:/,
    ],
    aggressive: [
      /^\S+::\S+ (?:SKIPPED|XFAIL)\b/,
      /^ {4}(?:async )?def \w+\(.*:$/,
      /^\S+ = <.* at 0x[\da-f]+>$/,
      /^= (?:FAILURES|short test summary info)$/,
    ],
  },
};
