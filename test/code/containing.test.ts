import { afterAll, expect, test } from "bun:test";
import { TestProject } from "../support/project.ts";

const filler = (count: number, name: string) =>
  Array.from({ length: count }, (_, i) => `  rows.push(${name}(rows, ${i}));\n`).join("");

const project = new TestProject({
  "src/coupons.ts": `import { EXPIRED } from "./words.ts";

export function redeem(code: string) {
  if (code === "old") throw new Error("The coupon has expired");
  return code;
}

/** Says nothing of an expired one. */
export function describe(code: string) {
  return code.toUpperCase();
}
`,
  "src/words.ts": 'export const EXPIRED = "gone";\n',
  "src/ledger.ts": `export function reconcile(rows: number[]) {\n${filler(200, "weigh")}  rows.sort(byOverdraft);\n${filler(200, "trim")}}\n`,
  "src/many.ts": Array.from({ length: 40 }, (_, i) => `export function step${i}() {\n  audit(${i});\n}\n`).join(""),
  "test/coupons.test.ts": 'function check() {\n  return "expired, or sold out";\n}\n',
  "src/wide.ts": `export function paint() {\n  return [${"0, ".repeat(100)}"vermilion"];\n}\n`,
  "docs/news.txt": "A refund.\nNothing.\nA second refund.\n",
  "config.yml": "password: hunter2hunter2\n",
});
afterAll(() => project[Symbol.asyncDispose]());

const ask = (containing: string, more = {}) => project.ask("node", { containing, ...more });

test("a function whose code matches is shown whole, and other matches are listed", async () => {
  const text = await ask("expired");
  expect(text).toStartWith("function redeem src/coupons.ts:3-6\n3\texport function redeem(code: string) {");
  expect(text).toContain("\t  return code;");
  expect(text).toContain(" describe 9-11  8: /** Says nothing of an expired one. */");
  expect(text).toContain('  1: import { EXPIRED } from "./words.ts";');
  expect(text).not.toContain("toUpperCase");
});

test("a capital makes the pattern mind case", async () => {
  expect(await ask("EXPIRED")).not.toContain("redeem");
});

test("tests are searched only when asked for or when product code has nothing, and the answer says which", async () => {
  expect(await ask("expired")).toEndWith("4 lines of product code; `within` searches tests and docs too.");
  expect(await ask("expired", { within: "." })).toEndWith("matches 5 lines.");
  expect(await ask("expired", { within: "test" })).toStartWith("function check test/coupons.test.ts:1-3");
  expect(await ask("sold out")).toStartWith("function check test/coupons.test.ts:1-3");
});

test("a long function shows its signature and the lines around the match", async () => {
  const text = await ask("by\\w+draft");
  expect(text).toContain("1\texport function reconcile(rows: number[]) {\n…\n196\t");
  expect(text).toContain("rows.sort(byOverdraft);");
  expect(text.length).toBeLessThan(800);
});

test("a pattern that singles nothing out gets a few functions, and a list that accounts for every match", () => {
  const { total, symbols, otherFiles } = project.json("node", "--containing", "audit").containing;
  expect(symbols.filter(({ code }) => code)).toHaveLength(4);
  expect([...symbols, ...otherFiles].reduce((sum, { matchCount }) => sum + matchCount, 0)).toBe(total);
  expect(total).toBe(40);
});

test("a named symbol is shown once, and a wrong guess still gets the pattern's answer", async () => {
  expect((await ask("has expired", { symbol: "redeem" })).match(/function redeem\(/g)).toHaveLength(1);
  expect(await ask("has expired", { symbol: "useCoupon" })).toMatch(/^Symbol not found: useCoupon[\s\S]*return code;/);
});

test("a named function is narrowed to its matches, and the others are only counted", async () => {
  const text = await ask("audit|overdraft", { symbol: "reconcile describe" });
  expect(text).toContain("rows.sort(byOverdraft);");
  expect(text).toContain("toUpperCase");
  expect(text).toContain("More in src/many.ts (40)");
  expect(text.length).toBeLessThan(1000);
});

test("a named function without a match is shown, and so are the functions that have one", async () => {
  expect(await ask("has expired", { symbol: "describe" })).toMatch(/toUpperCase[\s\S]*function redeem\(/);
});

test("a match that the source has no room for is listed or counted", async () => {
  const text = await ask("trim\\(", { symbol: "reconcile" });
  const unlisted = Number(/\(\+(\d+)\)/.exec(text)?.[1]);
  expect(text.match(/trim\(/g).length + unlisted).toBe(200);
  expect(await ask("vermilion")).toContain('0, "vermilion"];');
});

test("a file without symbols lists each match", async () => {
  expect(await ask("refund")).toStartWith("docs/news.txt\n  1: A refund.\n  3: A second refund.\n");
});

test("white space at the start of a pattern does not match the lines above", async () => {
  expect(await ask("^\\s*/\\*\\* says", { within: "." })).toEndWith("matches 1 line.");
  expect(await ask("\\s+return code;", { within: "." })).toEndWith("matches 1 line.");
  expect(await ask("^$", { within: "src/coupons.ts" })).toEndWith("matches 2 lines.");
});

test("within may be absolute, or have backslashes", async () => {
  for (const within of [`${project.root}/test`, "test\\coupons.test.ts"])
    expect(await ask("expired", { within })).toStartWith("function check");
});

test("a file that is too large to search is named", async () => {
  await using large = new TestProject({ "rates.py": "rate = 1\n".repeat(400_000) });
  expect(large.cli("node", "--containing", "rate")).toStartWith("Too large to search: rates.py\n");
});

test("a secret can be neither shown nor probed", async () => {
  expect(await ask("password")).not.toContain("hunter2");
  expect(await ask("hunter2")).toBe("The pattern matches no line.");
});

test.each([
  [{}, "symbol is required"],
  [{ containing: "(a" }, "missing closing ): `(a`"],
  [{ symbol: "redeem", within: "src" }, "needs containing"],
  [{ containing: "a", within: "lib" }, "No indexed file is within lib."],
])("%j is refused", async (args, cause) => {
  expect(await project.refusal("node", args)).toContain(cause);
});

test("of two functions that match alike, the short one comes first", async () => {
  await using pair = new TestProject({
    "a.ts": `export function long(rows: number[]) {\n${filler(80, "weigh")}  seal(rows);\n}\n`,
    "b.ts": "export function short(rows: number[]) {\n  seal(rows);\n}\n",
  });
  expect(pair.cli("node", "--containing", "seal")).toStartWith("function short");
});

test("a match in a named function does not hide the few others", async () => {
  expect(await ask("return code", { symbol: "redeem" })).toContain("code.toUpperCase()");
});

test("of functions that match alike, those in a named symbol's file come first", async () => {
  const sealer = (name) => `export function ${name}(rows: number[]) {\n  seal(rows);\n}\n`;
  await using pair = new TestProject({ "a.ts": sealer("far"), "b.ts": `${sealer("near")}export const guess = 1;\n` });
  expect(pair.cli("node", "--containing", "seal")).toMatch(/function far[\s\S]*function near/);
  expect(pair.cli("node", "guess", "--containing", "seal")).toMatch(/function near[\s\S]*function far/);
});
