// What a task does to the source of the symbols that `node` is given.
import { afterAll, expect, test } from "bun:test";
import { TestProject } from "../support/project.ts";

const steps = (name, count, indent = "  ") =>
  Array.from({ length: count }, (_, i) => `${indent}${name}(order, "stage ${i} of all the stages");\n`).join("");
const manual = "  // Each line of this note tells a little more of the history of the function.\n".repeat(20);

const project = new TestProject({
  "src/checkout.ts": `export function checkOut(order) {
${steps("prepare", 200)}  for (const parcel of order.parcels) {
    if (parcel.isAbroad) {
${steps("inspect", 30, "      ")}
      parcel.customsDuty = parcel.value * 0.2;

${steps("seal", 30, "      ")}    }
  }
${steps("finish", 100)}}

export function settle(order) {
${steps("book", 60)}}

export function explain(order) {
${manual}  return order.reason;
}

export function guard(options) {
${steps("configure", 200)}  return function guard(request) {
    return request.isAllowed;
  };
}
`,
  "src/Mailer.java": `class Mailer {
  void send(Order order) { send(order, 0); }
  void send(Order order, int tries) {
${steps("post", 90, "    ")}  }
}
`,
  "src/invoices/pages.ts":
    'export function render(invoice) {\n  const vat = invoice.vat;\n  return "invoice " + vat;\n}\n',
  "src/maps/pages.ts": 'export function render(tile) {\n  const zoom = tile.zoom;\n  return "tile " + zoom;\n}\n',
});
afterAll(() => project[Symbol.asyncDispose]());

const DUTY = "The customs duty is too high";
const ask = (symbol, task, more) => project.ask("node", { symbol, task, ...more });

test("a long function shows the part that the task is about, under the lines that open its blocks", async () => {
  const text = await ask("checkOut", DUTY);
  expect(text).toMatch(
    /1\texport function checkOut\(order\) {\n[\s\S]*…\n202\t {2}for \(const parcel.*\n\t {4}if \(parcel.isAbroad\) {\n…\n[\s\S]*customsDuty = /,
  );
  expect(text.length).toBeLessThan(2500);
  expect(await ask("checkOut")).not.toContain("customsDuty");
});

test("each numbered line of an excerpt is that line of the file", async () => {
  const source = (await Bun.file(`${project.root}/src/checkout.ts`).text()).split("\n");
  const numbered = [...(await ask("checkOut", DUTY)).matchAll(/^(\d+)\t(.*)$/gm)];
  expect(numbered.length).toBeGreaterThan(4);
  for (const [, line, text] of numbered) expect(text).toBe(source[line - 1]);
});

test("the JSON has the whole source beside the excerpt, and a detail or a range is not cut", async () => {
  const [{ source, code }] = project.json("node", "checkOut", "--task", DUTY).definitions;
  expect(source.match(/prepare/g)).toHaveLength(200);
  expect(code.map(({ text }) => text).join()).toContain("customsDuty");
  expect((await ask("checkOut", DUTY, { detail: "full" })).match(/prepare/g)).toHaveLength(200);
  expect((await ask("src/checkout.ts:2-201", DUTY)).match(/prepare/g)).toHaveLength(200);
});

test("a task that singles out no part gets more of the function", async () => {
  expect((await ask("checkOut", "Tidy up")).length).toBeGreaterThan(3500);
});

test("a function of middling length is whole, unless it shares the answer with others", async () => {
  expect((await ask("settle", DUTY)).match(/book\(/g)).toHaveLength(60);
  expect((await ask("settle checkOut guard Mailer.send", DUTY)).match(/book\(/g).length).toBeLessThan(60);
});

test("a long comment is folded", async () => {
  const text = await ask("explain", DUTY);
  expect(text.match(/Each line/g)).toHaveLength(2);
  expect(text).toContain("return order.reason");
});

test("the inner function of the same name is among the parts shown", async () => {
  expect(await ask("guard", "Tidy up")).toContain("request.isAllowed");
});

test("overloads count as one function, so the long one has its source too", async () => {
  expect(await ask("Mailer.send")).toContain("stage 0");
});

test("the task picks among namesakes, and the others are named", async () => {
  const text = await ask("render", "An invoice shows the wrong vat");
  expect(text).toContain("invoice.vat");
  expect(text).not.toContain("tile.zoom");
  expect(text).toContain("Other definitions:\n  function render src/maps/pages.ts:1-4");
  expect(await ask("render", "Tidy up")).toMatch(/invoice.vat[\s\S]*tile.zoom/);
});
