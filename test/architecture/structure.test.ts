import { expect, test } from "bun:test";
import { cyclesOf, stepsOf } from "../../src/features/architecture/api.ts";
import { TestProject } from "../support/project.ts";

const config = { enableArchitecture: true, enableAnalysis: true };
const npm = (name, source) => ({
  [`packages/${name}/package.json`]: JSON.stringify({ name, main: "index.ts" }),
  [`packages/${name}/index.ts`]: `${source}\nexport function ${name}() {}\nexport interface T {}\n`,
});
const workspace = {
  ...npm("web", 'import { orders } from "orders";\nimport { orders as again } from "orders";'),
  ...npm("cron", 'import { orders } from "orders";'),
  ...npm("orders", 'import { money } from "money";'),
  ...npm("money", 'import type { T as W } from "web";'),
  "packages/money/money.test.ts": 'import { cron } from "cron";\ncron();\n',
};

test("coupling counts packages, keeps tests and types apart, and is stored", async () => {
  await using p = new TestProject(workspace, { config });
  expect(await p.ask("coupling")).toMatch(/orders +2 +1 +0\.33\n/);
  expect(await p.ask("architecture")).toMatch(
    /money \(packages\/money, 1 file\)\n +types only: web \(1\)\n +tests only: cron/,
  );
  expect(p.json("architecture").cycles).toEqual([]);
  expect(p.json("architecture", "--include-types").cycles[0].members).toEqual(["money", "orders", "web"]);
  expect(p.sql("SELECT ca, ce FROM arch_coupling WHERE package = 'orders'")).toEqual([{ ca: 2, ce: 1 }]);

  p.write(npm("money", 'import { orders } from "orders";\nimport { orders as o } from "orders";'));
  expect(await p.ask("circular_deps", { level: "package" })).toContain("orders -> money at packages/orders/index.ts:1");
  expect(p.sql("SELECT ca FROM arch_coupling WHERE package = 'orders'")).toEqual([{ ca: 3 }]);
  expect(p.cli("architecture", "--format", "mermaid")).toMatch(/^flowchart TD\n.*n1\["money"\].*linkStyle \d stroke/s);
  expect(await p.refusal("coupling", { within: "nowhere" })).toContain("Path not found");
});

test("each kind of manifest names its package", async () => {
  const java = "class A { void f() {} }\n";
  await using p = new TestProject(
    {
      "a/go.mod": "module example.com/a\n",
      "a/a.go": "package a\nfunc F() {}\n",
      "b/pyproject.toml": '[build-system]\nname = "no"\n[project]\nversion = "1"\nname = "bee"\n',
      "b/b.py": "def f(): pass\n",
      "c/pom.xml": "<project><parent><artifactId>no</artifactId></parent><artifactId>sea</artifactId></project>",
      "c/A.java": java,
      "d/build.gradle": "",
      "d/A.java": java,
      "e/Cargo.toml": '[package]\nname = "crate"\n',
      "e/lib.rs": "pub fn f() {}\n",
      "f/Shop.Core.csproj": "<Project/>",
      "f/A.cs": java,
    },
    { config },
  );
  expect(p.json("architecture").packages.map(({ name }) => name)).toEqual([
    "example.com/a",
    "bee",
    "sea",
    "d",
    "crate",
    "Shop.Core",
  ]);
});

test("layers are detected, or set by globs", async () => {
  await using p = new TestProject(
    {
      "src/routes/a.ts": 'import { s } from "../shop/order.service.ts";\nexport const a = () => s();\n',
      "src/shop/order.service.ts": "export const s = () => 1;\n",
    },
    { config },
  );
  expect(p.json("architecture").layerDependencies).toMatchObject([{ from: "api", to: "service", imports: 1 }]);
  p.configure({ ...config, architectureLayers: { edge: ["src/routes"], core: ["**/*.ts"] } });
  p.cli("sync");
  expect(p.sql("SELECT source, target FROM arch_layer_deps")).toEqual([{ source: "edge", target: "core" }]);
});

test("file cycles leave out deferred imports, and a package that only holds the module", async () => {
  await using p = new TestProject({
    "app/__init__.py": "from .a import f\n",
    "app/a.py": "from . import b\ndef f(): pass\n",
    "app/b.py": "def g():\n    from .a import f\n",
  });
  expect(p.json("circular-deps").total).toBe(0);
  expect(p.json("circular-deps", "--include-deferred").items).toMatchObject([{ members: ["app/a.py", "app/b.py"] }]);
  expect(p.run(["architecture"]).stderr).toContain("enableArchitecture");
  expect(p.sql("SELECT name FROM sqlite_master WHERE name LIKE 'arch%'")).toEqual([]);
});

test("on random graphs, cycles equal mutual reach, and the closing steps break them all", () => {
  let state = 7;
  const next = (n) => {
    state = (state * 48271) % 2147483647;
    return String(state % n);
  };
  let seen = 0;
  for (let round = 0; round < 200; round++) {
    const steps = stepsOf(
      Array.from({ length: round % 30 }, () => ({ from: next(12), to: next(12) })),
      (unit) => unit,
    );
    const returns = (start) => {
      const reached = new Set(steps.filter(({ from }) => from === start).map(({ to }) => to));
      for (const unit of reached) for (const { from, to } of steps) if (from === unit) reached.add(to);
      return reached.has(start);
    };
    const cycles = cyclesOf(steps);
    seen += cycles.length;
    expect(new Set(cycles.flatMap(({ members }) => members))).toEqual(
      new Set(steps.map(({ from }) => from).filter(returns)),
    );
    for (const { loop } of cycles)
      expect(loop.map(({ to }) => to)).toEqual([...loop.slice(1), loop[0]].map(({ from }) => from));
    expect(cyclesOf(steps.filter((step) => !cycles.some(({ closedBy }) => closedBy.includes(step))))).toEqual([]);
  }
  expect(seen).toBeGreaterThan(50);
});

test("this project's folders depend only downwards", async () => {
  const root = `${import.meta.dir}/../../`;
  const paths = [...new Bun.Glob("src/{base,model,store,indexer,graph,tool}/*.ts").scanSync(root)];
  const files = await Promise.all(paths.map(async (path) => [path, await Bun.file(root + path).text()]));
  await using p = new TestProject(Object.fromEntries(files), { config });
  const { cycles, dependencies } = p.json("architecture");
  expect(cycles).toEqual([]);
  expect(dependencies).toContainEqual(expect.objectContaining({ from: "src/graph", to: "src/store" }));
});
