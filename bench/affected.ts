// Breaks functions of a Python project one at a time, runs its tests, and checks that `affected` named those that fail.
// bun bench/affected.ts CLONE PYTHON [COUNT] [SEED]: the clone is edited, and PYTHON has it and pytest installed.
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

const [clone, python, count = "20", seed = "1"] = process.argv.slice(2);
if (!clone || !python) throw new Error("Usage: bun bench/affected.ts CLONE PYTHON [COUNT] [SEED]");
const kirograph = process.env.KIROGRAPH ?? resolve(import.meta.dir, "../dist/kirograph");
const env = { ...process.env, PYTHONDONTWRITEBYTECODE: "1" };
const run = (...command: string[]): string => Bun.spawnSync(command, { cwd: clone, env }).stdout.toString();

const LIST_FUNCTIONS = `
import ast, glob, json, random, sys
found = []
for path in sorted(glob.glob("src/**/*.py", recursive=True)):
    for node in ast.walk(ast.parse(open(path).read())):
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            body = node.body[1:] if ast.get_docstring(node) else node.body
            if body and not (isinstance(body[0], ast.Expr) and isinstance(body[0].value, ast.Constant)):
                line = min(part.lineno for part in [body[0], *getattr(body[0], "decorator_list", [])])
                if line > node.lineno: found.append([path, node.name, line, body[0].col_offset])
random.Random(int(sys.argv[1])).shuffle(found)
print(json.dumps(found))`;

const pytest = (...flags: string[]): string => run(python, "-m", "pytest", "-q", "-p", "no:cacheprovider", ...flags);
const testFiles = new Set(pytest("--collect-only").match(/^\S+\.py(?=::)/gm));

/** The tests that fail, or every file if the run does not even start. */
function failures(): string[] {
  const output = pytest("--tb=no", "-rfE", "--continue-on-collection-errors");
  return /\d+ (passed|failed|error)/.test(output) ? (output.match(/(?<=^(FAILED|ERROR) )\S+/gm) ?? []) : [...testFiles];
}

const alreadyFailing = new Set(failures());
const modes = [[], ["--no-possible"]].map((flags) => ({ flags, named: 0, selected: 0 }));
let [broken, unnoticed, failed] = [0, 0, 0];
for (const [path, name, line, indent] of JSON.parse(run(python, "-c", LIST_FUNCTIONS, seed))) {
  if (broken === Number(count)) break;
  const original = readFileSync(join(clone, path), "utf8");
  const lines = original.split("\n").toSpliced(line - 1, 0, `${" ".repeat(indent)}raise RuntimeError("broken")`);
  writeFileSync(join(clone, path), lines.join("\n"));
  try {
    const failing = new Set(failures().flatMap((test) => (alreadyFailing.has(test) ? [] : test.split("::", 1))));
    if (failing.size === 0) {
      unnoticed++;
      continue;
    }
    broken++;
    failed += failing.size;
    for (const mode of modes) {
      const selected = new Set(run(kirograph, "affected", "--quiet", ...mode.flags).split("\n")).intersection(
        testFiles,
      );
      mode.named += failing.intersection(selected).size;
      mode.selected += selected.size;
      if (mode.flags.length > 0) continue;
      console.log(
        `${path}:${line} ${name}: ${failing.size} fail, ${selected.size} selected`,
        ...failing.difference(selected),
      );
    }
  } finally {
    writeFileSync(join(clone, path), original);
  }
}

const share = (part: number, whole: number): string => `${part} of ${whole} (${((100 * part) / whole).toFixed(1)}%)`;
console.log(
  `${broken} functions broke tests; ${unnoticed} more did not. Failing files: ${share(failed, broken * testFiles.size)}.`,
);
for (const { flags, named, selected } of modes) {
  console.log(`affected ${flags}: named ${share(named, failed)}, selected ${share(selected, broken * testFiles.size)}`);
}
