import { expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { applyPatch } from "diff";
import { TestProject } from "../support/project.ts";

const config = { enableAgentUtils: true };
const MARKER = "[cached: file unchanged]";
const path = "src/cart.ts";
const CART = `import { readFileSync } from "node:fs";
import {
  addTax,
} from "./tax";

export class Cart {
  total(net: number): number {
    return addTax(net) + shipping();
  }
}

function shipping(): number {
  return Number(readFileSync("rate"));
}

export { addTax as gross } from "./tax";
`;
const FILES = {
  [path]: CART,
  "src/tax.ts": `export const addTax = (net: number) => net * 1.2;\n${"// Rates.\n".repeat(200)}`,
};

test("a file shorter than the marker gets it too", async () => {
  await using p = new TestProject({ "a.txt": "a\n" }, { config });
  await p.ask("retrieve", { path: "a.txt" });
  expect(await p.ask("read", { path: "a.txt" })).toBe(MARKER);
});

test("the marker is only for the client that has exactly that content", async () => {
  await using p = new TestProject(FILES, { config });
  await p.ask("read", { path, mode: "lines", start: 1, end: 99 });
  expect(await p.ask("read", { path })).toBe(CART);
  expect(await p.ask("read", { path: p.path(path) })).toBe(MARKER);
  expect(await p.ask("read", { path, noCache: true })).toBe(CART);
  expect(await p.ask("retrieve", { path })).toBe(CART);
  const other = await (await p.connect()).callTool({ name: "kirograph_read", arguments: { path } });
  expect([other.content[0].text, p.cli("read", path), p.cli("read", path)]).toEqual([CART, CART, CART]);
  p.write({ [path]: CART.replace("+", "-") });
  expect(await p.ask("retrieve", { path })).toContain("- shipping()");
});

test("a diff leads from what the client has to the file, and is not taken for the file", async () => {
  await using p = new TestProject(FILES, { config });
  expect(await p.ask("read", { path, mode: "diff" })).toBe(`${CART}[not read whole before, so there is no diff]`);
  let known = CART;
  for (const edited of [CART.replace("+", "-"), `// New.\n${CART.trimEnd()}`]) {
    p.write({ [path]: edited });
    known = applyPatch(known, await p.ask("read", { path, mode: "diff" }));
    expect(known).toBe(edited);
  }
  expect(await p.ask("read", { path, mode: "diff" })).toBe("[no change since the last diff]");
  expect(await p.ask("read", { path })).toBe(known);
});

test("the outline modes", async () => {
  await using p = new TestProject({ ...FILES, ".gitignore": "made.ts\n", "made.ts": "let a;\n" }, { config });
  const read = (mode, more) => p.ask("read", { path, mode, ...more });
  expect(await read("map")).toBe("6-10\tclass Cart\n7-9\t  method total\n12-14\tfunction shipping");
  expect(await read("signatures")).toMatch(
    /^6-10\t.*class Cart\n7-9\t {2}total\(net: number\): number\n12-14\tfunction shipping\(\): number$/,
  );
  expect(await read("imports")).toStartWith(
    '1\timport { readFileSync } from "node:fs";\n2\timport { addTax, } from "./tax";  → src/tax.ts',
  );
  expect(await read("exports")).toMatch(/^6\t.*class Cart\n16\texport { addTax as gross } from ".\/tax";$/);
  expect(await read("lines", { start: 12, end: 12 })).toBe("12\tfunction shipping(): number {");
  expect(await p.refusal("read", { path, mode: "lines" })).toContain("needs start");
  expect(await p.refusal("read", { path, start: 17 })).toContain("16 lines");
  expect(await p.refusal("read", { path: "made.ts", mode: "map" })).toContain("not indexed");
});

test("a Python package exports what it imports, and no private name", async () => {
  const files = {
    "shop/__init__.py": "from .tax import add\n_cache = {}\nRATE = 1\n",
    "shop/tax.py": "def add(): pass\n",
  };
  await using p = new TestProject(files, { config });
  const exported = await p.ask("read", { path: "shop/__init__.py", mode: "exports" });
  expect(exported).toBe("1\tfrom .tax import add  → shop/tax.py\n3\tRATE = 1");
});

test("paging gives back every character of a long file, and none of it counts as read", async () => {
  const text = `${"a line of text\n".repeat(3000)}${"😀".repeat(30_000)}\nlast`;
  await using p = new TestProject({ "long.txt": text }, { config });
  let [joined, range] = ["", {}];
  for (;;) {
    const page = await p.ask("retrieve", { path: "long.txt", ...range });
    expect(page.length).toBeLessThanOrEqual(24_000);
    const [, body = page, start, offset] = /^(.*)\n\[cut: .* start (\d+)(?: and offset (\d+))?]$/s.exec(page) ?? [];
    joined += start && !offset ? `${body}\n` : body;
    if (!start) break;
    range = { start, offset };
  }
  expect(joined).toBe(text);
  expect(await p.ask("read", { path: "long.txt" })).toStartWith("a line of text");
});

test("binary and very large files are described, and can be paged", async () => {
  await using p = new TestProject({ "logo.png": Uint8Array.from({ length: 256 }, (_, i) => i % 128) }, { config });
  p.write({ "huge.log": `${"x".repeat(99).concat("\r\n").repeat(200_000)}the end\r\n` });
  expect(await p.ask("read", { path: "logo.png" })).toStartWith("[binary file, 256 bytes; page it");
  expect(await p.ask("read", { path: "logo.png", start: 3, end: 3 })).toMatch(/^3\t40414243 .* @ABC/);
  expect(await p.ask("read", { path: "huge.log" })).toStartWith("[very large file, 19.3 MiB");
  expect(await p.ask("read", { path: "huge.log", start: 200_000, offset: 97 })).toBe("200000\txx\n200001\tthe end");
});

test("a file reads the same however it was saved", async () => {
  const text = "größe = 1\nweiter = 2\n";
  const saved = {
    "a.py": `\uFEFF${text.replaceAll("\n", "\r\n")}`,
    "b.py": Buffer.from(`\uFEFF${text}`, "utf16le"),
    "c.py": Buffer.from(text, "latin1"),
  };
  await using p = new TestProject(saved, { config });
  for (const file of Object.keys(saved)) expect(await p.ask("read", { path: file })).toBe(text);
});

test("nothing outside the project, and no secret, is read", async () => {
  const files = {
    ...FILES,
    "../outside.txt": "x",
    ".env": "KEY=hunter2",
    "app.yaml": "password: hunter2hunter2\nport: 1\n",
  };
  await using p = new TestProject(files, { config });
  symlinkSync("../outside.txt", p.path("link.txt"));
  symlinkSync(".env", p.path("harmless.txt"));
  for (const tool of ["read", "retrieve"]) {
    for (const file of ["../outside.txt", "link.txt"])
      expect(await p.refusal(tool, { path: file })).toContain("outside the project");
    for (const file of [".env", "harmless.txt", ".git/config"])
      expect(await p.refusal(tool, { path: file })).toContain("secrets");
    expect(await p.refusal(tool, { path: "src" })).toBe("src is a folder.");
  }
  expect(await p.ask("read", { path: "app.yaml" })).toBe(
    "password: **************\nport: 1\n[secret values are shown as stars]",
  );
});

test("gain counts real sizes, credits nothing for a miss, and outlives the session and the index", async () => {
  await using p = new TestProject(FILES, { config });
  const tallies = (kind) => Object.fromEntries(p.json("gain", "all")[kind].map((tally) => [tally.tool, tally]));
  await p.refusal("node", { symbol: "addTa" });
  await p.ask("search", { query: "kubernetes" });
  for (const { before, after } of Object.values(tallies("graph"))) expect(before).toBe(after);

  const { originalTokens } = p.json("read", path);
  for (const _ of [1, 2]) await p.ask("read", { path });
  await p.ask("callers", { symbol: "addTax" });
  const once = tallies("graph").callers;
  await p.ask("callers", { symbol: "addTax" });
  p.cli("index", "--force");
  expect(once.before).toBeGreaterThan(once.after);
  expect(tallies("graph").callers.before).toBe(once.before + once.after);
  expect(tallies("measured").read).toMatchObject({ calls: 3, before: 3 * originalTokens });
  expect(tallies("measured").read.after - 2 * originalTokens).toBeWithin(1, 10);
  expect(await p.ask("gain")).toMatch(/read +2 calls.*Against reading the first 3 files/s);
  expect(await p.ask("gain", { period: "week" })).toMatch(/read +3 calls/);
});

test("budget adds up this session's answers, until it is reset", async () => {
  await using p = new TestProject(FILES, { config: { ...config, sessionTokenBudget: 1000 } });
  const { originalTokens: used } = p.json("read", path);
  await p.ask("read", { path });
  expect(await p.ask("budget")).toBe(`${used} of 1,000 tokens used (${used / 10}%), ${1000 - used} remaining.`);
  expect(await p.ask("budget", { reset: true })).toStartWith("0 of 1,000");
});
