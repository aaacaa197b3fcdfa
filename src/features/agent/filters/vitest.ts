import { type Filter, LIBRARY_FRAME, runs, trimCodeFrames } from "./filter.ts";

export const vitest: Filter = {
  name: "vitest",
  command: runs("vitest"),
  shape: /^ Test Files {2}\d+ /,
  rewrite: (lines, run) => trimCodeFrames(lines, run).map((line) => line.replace(/^⎯+ (.*) ⎯+$/, "$1")),
  noise: {
    normal: [
      /^ RUN {2}v\d\S* \S+$/,
      /^\s+✓ /,
      /^⎯+(?:\[\d+\/\d+\]⎯*)?$/,
      /^ {3}(?:Start at|Duration) {2}\d/,
      LIBRARY_FRAME,
    ],
    aggressive: [
      /^ Test Files {2}\d+ passed \(\d+\)$/,
      /^\s+↓ /,
      /^[-+] (?:Expected|Received)$/,
      /^ ❯ \S+ \(\d+ tests? \| \d+ failed\)/,
    ],
  },
};
