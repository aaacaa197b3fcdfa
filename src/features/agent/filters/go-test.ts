import { type Filter, runs } from "./filter.ts";

const PASSED_PACKAGE = /^ok +\t\S+\t(?:[\d.]+s|\(cached\))$/;
const RUNTIME_PLACE = /^\t\S*\/src\/(?:runtime|testing|reflect)\/\w+\.(?:go|s):\d+/;
const RUNTIME_CALL = /^(?:created by )?(?:(?:runtime|testing|reflect)\.\S|panic\()/;
const MARK = /^=== (?:RUN|CONT|NAME|PAUSE) +\S+$/;

export const goTest: Filter = {
  name: "go",
  command: runs("go (?:test|build|vet|mod)"),
  shape: /^(?:ok +|FAIL)\t\S+\t(?:[\d.]+s|\(cached\))|^=== RUN {3}\S/,
  rewrite(lines) {
    const passed = lines.filter((line) => PASSED_PACKAGE.test(line)).length;
    const kept = lines.filter((line, at) => {
      const next = lines[at + 1] ?? "";
      // The mark before a test's log says whose it is.
      if (MARK.test(line)) return /^ {4}\S+\.go:\d+: /.test(next);
      return !(RUNTIME_CALL.test(line) && RUNTIME_PLACE.test(next)) && !(passed > 1 && PASSED_PACKAGE.test(line));
    });
    return passed > 1 ? [...kept, `ok: ${passed} packages`] : kept;
  },
  noise: {
    normal: [
      /^\s*--- PASS: \S+ \([\d.]+s\)$/,
      /^PASS$/,
      /^\? +\t\S+\t\[no test files\]$/,
      /^go: downloading \S+ \S+$/,
      RUNTIME_PLACE,
    ],
    aggressive: [/^\s*--- SKIP: /, /^FAIL$/, /^goroutine \d+ \[running\]:$/],
  },
};
