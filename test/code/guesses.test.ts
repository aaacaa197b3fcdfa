import { afterAll, expect, test } from "bun:test";
import { TestProject } from "../support/project.ts";

const project = new TestProject({
  "src/coupons.ts": `export class Coupons {
  redeem(code: string, today: Date) {
    const coupon = this.lookUp(code);
    if (coupon.expires < today) throw new Error("The coupon has expired");
    coupon.redeemed = true;
    return coupon;
  }

  lookUp(code: string) {
    return { code, expires: new Date(0), redeemed: false };
  }
}
`,
  "src/parcels.ts": `export function weighParcel(items: number[]) {
  let grams = 0;
  for (const item of items) grams += item;
  audit(grams);
  return grams;
}

export function assertDeliverable(postcode: string) {
  if (!postcode) throw new Error("No address");
}
`,
  "src/steps.ts": Array.from(
    { length: 40 },
    (_, i) => `export function step${i}() {\n  audit(${i});\n  audit();\n}\n`,
  ).join(""),
  "src/Rounding.java": `interface Rule { int round(double sum); }
enum Rounding implements Rule {
  UP { public int round(double sum) { return (int) Math.ceil(sum); } },
  DOWN { public int round(double sum) { return (int) Math.floor(sum); } };
}
`,
  "test/coupons.test.ts": 'function check() {\n  const shown = "sold out";\n  return shown;\n}\n',
});
afterAll(() => project[Symbol.asyncDispose]());

const EXPIRY = "An expired coupon is redeemed on its last day";
const ask = (args, task = EXPIRY) => project.ask("node", { ...args, task });

test("a right guess gets its function and no other", async () => {
  const text = await ask({ symbol: "Coupons.redeem" });
  expect(text).toStartWith("method Coupons.redeem src/coupons.ts:2-7");
  expect(text).toEndWith("The task leads to redeem too.");
  expect(text).not.toContain("##");
});

test("a wrong name is no error, and the task's function stands in for it", async () => {
  const text = await ask({ symbol: "Vouchers.spend" });
  expect(text).toStartWith("Symbol not found: Vouchers.spend.\n");
  expect(text).toContain("## src/coupons.ts Coupons.redeem\n2\t  redeem(code: string, today: Date) {");
  expect(await project.refusal("node", { symbol: "Vouchers.spend" })).toContain("Symbol not found");
});

test("a name that exists, but is far from the task, gets the task's function beside it", async () => {
  const text = await ask({ symbol: "weighParcel" });
  expect(text).toMatch(/grams \+= item[\s\S]*The task leads to:\n## src\/coupons.ts Coupons.redeem/);
});

test("the owner of a wrong name narrows the search", async () => {
  expect(await ask({ symbol: "Coupons.tidy" }, "Tidy up a little")).toContain("## src/coupons.ts Coupons.");
});

test("the only name near a wrong one is read, and once", async () => {
  for (const symbol of ["checkDeliverable", "checkDeliverable assertDeliverable"])
    expect((await ask({ symbol }, "Refuse a parcel without a postcode")).match(/"No address"/g)).toHaveLength(1);
});

test("the answer says which name it read, and reads none that is only spelt alike", async () => {
  expect(await ask({ symbol: "checkDeliverable" })).toContain("checkDeliverable. Read as assertDeliverable.");
  expect(await ask({ symbol: "cheek" })).toStartWith("Symbol not found: cheek.\n");
});

test("a member that lies deeper in its type comes before an inherited one", async () => {
  const text = await ask({ symbol: "Rounding.round" }, "Round halves up");
  expect(text).toContain("Math.ceil");
  expect(text).toContain("Math.floor");
});

test("the task picks among a broad pattern's matches", async () => {
  expect(await ask({ containing: "audit" }, "A parcel weighs too many grams")).toStartWith("function weighParcel");
  expect(await project.ask("node", { containing: "audit" })).toStartWith("function step");
});

test("a pattern that only tests match lists them, and the task's function is shown", async () => {
  const text = await ask({ containing: "sold out" });
  expect(text).toContain("matches 1 line, none in product code.");
  expect(text).not.toContain("return shown");
  expect(text).toContain("coupon.redeemed = true");
  expect(await ask({ containing: "sold out", within: "test" })).toContain("return shown");
});

test("a task that nothing matches names its absent words and shows no code", async () => {
  const text = await ask({}, "Defragment the zeppelin");
  expect(text).toContain("No file has: Defragment, zeppelin.");
  expect(text).not.toContain("\t");
});

test("the JSON tells what the task adds", () => {
  const { notFound, forTask } = project.json("node", "spend", "--task", EXPIRY);
  expect(notFound).toEqual(["Symbol not found: spend."]);
  expect(forTask).toMatchObject({ standsIn: true, files: [{ filePath: "src/coupons.ts" }] });
});

test("a long type alias has no outline, so its source is read and nothing stands in for it", async () => {
  const members = Array.from({ length: 200 }, (_, i) => `  | "land${i}"\n`).join("");
  await using lands = new TestProject({ "src/lands.ts": `export type Land =\n${members}` });
  const { definitions, forTask } = lands.json("node", "Land", "--task", "Add a land");
  expect(definitions[0].source).toContain('"land199"');
  expect(forTask.standsIn).toBe(false);
});

test.each(["summary", "signatures"])("with detail %s, the task adds no source", async (detail) => {
  const wrong = await ask({ symbol: "weighParcel", detail });
  expect(wrong).toContain("The task leads to:\nsrc/coupons.ts:2-7 Coupons.redeem");
  expect(wrong).not.toContain("\t");
  expect(await ask({ symbol: "Coupons.redeem", detail })).toEndWith("The task leads to redeem too.");
});

test("a wrong name is not told again as a word that no file has", async () => {
  expect(await ask({ symbol: "weighPar" }, "A parcel weighs a zeppelin")).toContain("No file has: zeppelin.");
});

test("lines that two guesses share are printed once", async () => {
  for (const args of [
    { symbol: "Coupons.redeem Coupons" },
    { symbol: "src/coupons.ts:2-7 Coupons.redeem" },
    { symbol: "src/coupons.ts:1-9", containing: "has expired" },
  ])
    expect((await ask(args)).match(/coupon.redeemed = true/g)).toHaveLength(1);
});

test("matches in a named test are not said to be product code, nor to be the only ones", async () => {
  expect(await project.ask("node", { symbol: "check", containing: "return" })).not.toContain("none in product code");
  await using two = new TestProject({
    "a.ts": "export const a = 1;\n",
    "test/a.test.ts": "function check() {\n  return 2;\n}\n",
    "test/b.test.ts": "",
  });
  expect(await two.ask("node", { symbol: "check", containing: "return" })).toContain("and the named symbols' files");
});

test("three functions that were found get no rival", async () => {
  expect(await ask({ symbol: "weighParcel assertDeliverable" })).toContain("## src/coupons.ts");
  expect(await ask({ symbol: "weighParcel assertDeliverable step1" })).not.toContain("##");
});
