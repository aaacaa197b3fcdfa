// Small programs drawn from few names, so that a change to one file often moves the edges of another.
import type { Chooser } from "./support.ts";

export interface Dialect {
  paths: string[];
  /** Parts of a file that can be drawn again one by one. Empty parts are absent. */
  parts(path: string, random: Chooser): string[];
}

const TYPES = ["Cart", "Order", "Item"];
const METHODS = ["total", "save", "next"];
const MAKERS = ["make", "load"];
const MODULES = ["a", "b", "c", "lib"];

const maybe = (random: Chooser, text: string) => (random.below(4) ? text : "");
const chain = ({ pick }: Chooser, spell = (name: string) => name) =>
  `${spell(pick(MAKERS))}().${spell(pick(METHODS))}().${spell(pick(METHODS))}()`;
const upper = (name: string) => name[0]?.toUpperCase() + name.slice(1);

const typescript: Dialect = {
  paths: ["ts/a.ts", "ts/b.ts", "ts/c.ts", "ts/c.js", "ts/lib.ts", "ts/lib/index.ts", "ts/main.ts", "tsconfig.json"],
  parts(path, random) {
    const { pick, some, below } = random;
    if (path === "tsconfig.json")
      return [JSON.stringify({ compilerOptions: { paths: { "@x": [`./ts/${pick(MODULES)}.ts`] } } })];
    const from = () => (below(5) ? `${path.includes("lib/") ? ".." : "."}/${pick(MODULES)}` : "@x");
    const type = () => (path.endsWith(".js") ? "" : `: ${pick(TYPES)}`);
    const methods = () => some(METHODS).map((name) => `  ${name}()${type()} { return this.${pick(METHODS)}(); }\n`);
    const declared = (name: string, text: string) =>
      pick([
        `export ${text}`,
        `export ${text}`,
        text,
        `import { ${name} } from "${from()}";`,
        `import { ${name} } from "${from()}";`,
      ]);
    const base = (name: string) => maybe(random, `extends ${pick(TYPES.filter((other) => other !== name))}`);
    return [
      ...TYPES.map((name) => declared(name, `class ${name} ${base(name)} {\n${methods().join("")}}`)),
      ...MAKERS.map((name) =>
        declared(name, `function ${name}()${maybe(random, type())} { return new ${pick(TYPES)}(); }`),
      ),
      pick(["", `export * from "${from()}";`, `export { ${pick(MAKERS)} as ${pick(MAKERS)} } from "${from()}";`]),
      `import * as all from "${from()}";\nexport const shared = all.${pick(MAKERS)}();`,
      maybe(
        random,
        `export function run(x${type()}) {\n  ${chain(random)};\n  x.${pick(METHODS)}();\n  all.shared.${pick(METHODS)}();\n}`,
      ),
    ];
  },
};

const python: Dialect = {
  paths: ["py/__init__.py", "py/a.py", "py/b.py", "py/c.py", "py/lib.py", "py/lib/__init__.py", "main.py"],
  parts(path, random) {
    const { pick, some } = random;
    const from = () => pick([`py.${pick(MODULES)}`, "py", path === "main.py" ? "py.a" : `.${pick(MODULES)}`]);
    const returns = () => maybe(random, ` -> ${pick(TYPES)}`);
    const methods = () =>
      some(METHODS).map((name) => `    def ${name}(self)${returns()}:\n        return self.${pick(METHODS)}()\n`);
    const declared = (name: string, text: string) => pick([text, text, `from ${from()} import ${name}`, ""]);
    const base = (name: string) => maybe(random, `(${pick(TYPES.filter((other) => other !== name))})`);
    return [
      maybe(random, `from ${from()} import *`),
      ...TYPES.map((name) => declared(name, `class ${name}${base(name)}:\n    pass\n${methods().join("")}`)),
      ...MAKERS.map((name) => declared(name, `def ${name}()${returns()}:\n    return ${pick(TYPES)}()`)),
      maybe(random, `def run(x: ${pick(TYPES)}):\n    ${chain(random)}\n    x.${pick(METHODS)}()`),
    ];
  },
};

const go: Dialect = {
  paths: ["go/go.mod", "go/a/one.go", "go/a/two.go", "go/a/one_test.go", "go/b/one.go", "go/b/two.go"],
  parts(path, random) {
    const { pick, below } = random;
    if (path.endsWith(".mod")) return [`module example.com/${pick(["shop", "shop", "shop", "other"])}`];
    const [own, other] = path.includes("/a/") ? ["a", "b"] : ["b", "a"];
    const type = () => pick(["", "", `${other}.`]) + pick(TYPES);
    const method = () => `${upper(pick(METHODS))}() ${type()}`;
    const half = (text: string) => (below(2) ? text : "");
    return [
      `package ${own}\n\nimport "example.com/shop/${other}"`,
      ...TYPES.map((name) =>
        half(`type ${name} ${pick([`struct { ${type()} }`, "struct{}", `interface { ${method()} }`])}`),
      ),
      ...TYPES.map((name) => maybe(random, `func (x ${name}) ${method()} { return x.${upper(pick(METHODS))}() }`)),
      ...MAKERS.map((name) => half(`func ${upper(name)}() ${type()} { panic(1) }`)),
      `func run${below(100)}(x ${type()}) {\n\t${pick(["", `${other}.`])}${chain(random, upper)}\n\tx.${upper(pick(METHODS))}()\n}`,
    ];
  },
};

const java: Dialect = {
  paths: ["a", "b"].flatMap((folder) => TYPES.map((name) => `java/${folder}/${name}.java`)),
  parts(path, random) {
    const { pick } = random;
    const [, folder, name] = path.split(/[/.]/);
    const imported = () => `${pick(["a", "b"])}.${pick(TYPES)}`;
    const parameter = () => pick(["", "", "int n", "String s"]);
    return [
      `package ${pick([folder, folder, folder, "a"])};`,
      pick(["", `import ${imported()};`, `import ${pick(["a", "b"])}.*;`, `import static ${imported()}.*;`]),
      `public class ${name} ${maybe(random, `extends ${pick(TYPES.filter((other) => other !== name))}`)} {`,
      ...[...METHODS, "total"].map((method) =>
        maybe(random, `  public ${pick(TYPES)} ${method}(${parameter()}) { return null; }`),
      ),
      ...MAKERS.map((maker) =>
        maybe(random, `  public static ${pick(TYPES)} ${maker}() { return new ${pick(TYPES)}(); }`),
      ),
      `  void run(${pick(TYPES)} x) {\n    ${chain(random)};\n    x.total(${pick(["", "1", '"s"'])});\n  }`,
      "}",
    ];
  },
};

export const DIALECTS = { typescript, python, go, java };
