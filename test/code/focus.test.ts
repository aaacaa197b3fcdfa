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
${manual}  // Refunds are rounded.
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
  const [{ source, excerpt }] = project.json("node", "checkOut", "--task", DUTY).definitions;
  expect(source.match(/prepare/g)).toHaveLength(200);
  expect(excerpt.map(({ text }) => text).join()).toContain("customsDuty");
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

test("a long comment is folded, but for its lines that have the task's words", async () => {
  expect(await ask("explain", "Why is a refund rounded?")).toContain("// Refunds are rounded.");
  const text = await ask("explain", DUTY);
  expect(text).not.toContain("Refunds");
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

const repeated = (count, line) => Array.from({ length: count }, (_, i) => `${line(i)}\n`).join("");

test.each([
  [
    "a.py",
    `def wanted(db):\n    query = """\n        SELECT 1\n    """\n${repeated(40, (i) => `    db.run(query, "stage ${i} of all the stages")`)}`,
  ],
  ["a.ts", `export class wanted {\n${repeated(40, (i) => `  #field${i} = "stage ${i} of all the stages";`)}}\n`],
  ["a.c", `void wanted(char **out) {\n${repeated(40, (i) => `  *out++ = "stage ${i} of all the stages";`)}}\n`],
])("code that begins as a comment would is not folded, in %s", async (path, source) => {
  await using one = new TestProject({ [path]: source });
  expect(one.cli("node", "wanted", "--task", "Tidy up").match(/stage \d/g)).toHaveLength(40);
});

async function excerptOf(body, task, ...more) {
  await using one = new TestProject({ "a.ts": `export function retryOrder(order) {\n${body}}\n` });
  return one.cli("node", "retryOrder", ...more, "--task", task);
}
const amid = (line) => `${steps("prepare", 150)}${line}\n${steps("finish", 150)}`;

test("a word of the function's own name still leads to its line", async () => {
  expect(await excerptOf(amid("  self.retry = true;"), "retry should be false")).toContain("self.retry = true");
});

test("a long line is as whole as without a task", async () => {
  expect(await excerptOf(amid(`  run("${"id int, ".repeat(50)}duty float");`), DUTY)).toContain("duty float");
});

test("a pattern's matches do not displace the task's part", async () => {
  const body = `  audit(order);\n${amid("  order.duty = 1;")}`;
  expect(await excerptOf(body, DUTY, "--containing", "audit")).toMatch(/audit\(order\)[\s\S]*order.duty = 1/);
});

test("an inner function that is named too is printed once", async () => {
  const body = amid("  function levy() {\n    return order.duty;\n  }");
  expect((await excerptOf(body, DUTY, "levy")).match(/order.duty/g)).toHaveLength(1);
});

test("a later branch comes with its condition, and a string's inside opens no block", async () => {
  const inside = (name) => steps(name, 60, "    ");
  const branch = `  if (order.isLocal) {\n${inside("skip")}  } else {\n    say(\`\nhello\n\`);\n${inside("weigh")}    order.duty = 1;\n${inside("seal")}  }`;
  const text = await excerptOf(amid(branch), DUTY);
  expect(text).toMatch(/if \(order.isLocal\)[\s\S]*} else {[\s\S]*order.duty/);
  expect(text).not.toContain("hello");
});

test("matches that have no room for their surroundings are shown alone", async () => {
  const body = repeated(16, (i) => `${steps("prepare", 30)}  order.duty = ${i};`);
  expect((await excerptOf(body, DUTY)).match(/order.duty/g)).toHaveLength(16);
});

test("a small hole between two parts is filled", async () => {
  const body = amid(`  order.duty = 1;\n\n${steps("between", 11)}\n  order.customs = 2;`);
  expect((await excerptOf(body, DUTY)).match(/between/g)).toHaveLength(11);
});

test("in a file that is too long to read, the task finds the function", async () => {
  const levy = (name) =>
    `export function ${name}(order) {\n  const duty = order.value;\n  order.${name}Paid = true;\n  return duty;\n}\n`;
  await using two = new TestProject({
    "customs/duty.ts": levy("customsDuty"),
    "cart.ts": `${repeated(60, (i) => `export function step${i}() {\n  return ${i};\n}`)}${levy("close")}`,
  });
  expect(two.cli("node", "--task", DUTY)).not.toContain("closePaid");
  expect(two.cli("node", "cart.ts", "--task", DUTY)).toMatch(/members: step0 1, step1 4, [\s\S]*closePaid/);
});
