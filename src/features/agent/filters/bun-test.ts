import { type Filter, LIBRARY_FRAME, runs, trimCodeFrames } from "./filter.ts";

const PASSED = /^(?:\(pass\)|✓) /;
const HEADING = /^\S+[._](?:test|spec)\.[cm]?[jt]sx?:$/;

export const bunTest: Filter = {
  name: "bun-test",
  command: runs("bun test"),
  shape: /^bun test v\d/,
  rewrite(lines, run) {
    const rest = trimCodeFrames(lines, run).filter((line) => line !== "" && !PASSED.test(line));
    const endsFile = (line = ""): boolean => HEADING.test(line) || /^ *\d+ (?:pass$|tests? \w+:$)/.test(line);
    return rest.filter((line, at) => !(HEADING.test(line) && endsFile(rest[at + 1])));
  },
  noise: {
    normal: [/^bun test v\S+ \(\w+\)$/, /^ \d+ expect\(\) calls$/, LIBRARY_FRAME],
    aggressive: [/^\((?:skip|todo)\) /, /^Ran \d+ tests? across \d+ files?\. \[\S+\]$/],
  },
};
