import { expect, test } from "bun:test";
import { TestProject } from "../support/project.ts";

const LOAN = `export interface Loan {
  due: number;
  title: string;
  reader: string;
  note?: string;
}
export interface Bill {
  due: number;
  title: string;
  sum: number;
}
export type Paper = Loan | Bill;
export function lend(loan: Loan) {}
export function file<P extends Paper>(paper: P) {}
export function shelve(shelf: { loans: Loan[] }) {}
export function charge(bill: Bill) {}
export function print(titled: { title: string }) {}
export function count(sized: { size: number }) {}
`;
const IMPORT = 'import { charge, count, file, lend, print, shelve } from "./loan.ts";\n';

async function answerFor(desk, symbol = "Loan.due") {
  await using project = new TestProject({ "loan.ts": LOAN, "desk.ts": IMPORT + desk });
  return project.cli("references", symbol);
}

test("a literal with keys to spare is listed with the line and the type that take it", async () => {
  const text = await answerFor(`export function open() {
  const row = { due: 1, a: 1, b: 2, c: 3 };
  row.due = 2;
  file(row);
}
`);
  expect(text).toContain(`Possible, in untyped literals that are then used as this type:
desk.ts
 3: const row = { due: 1, a: 1, b: 2, c: 3 };  (as Paper in 5: file(row);)
 4: row.due = 2;  (likewise)
`);
});

test("a key is followed through lists, outer literals, spreads and other variables", async () => {
  const text = await answerFor(`export function open() {
  const loans = [{ due: 1, a: 1 }];
  const shelf = { loans };
  shelve(shelf);
  const all = { first: { due: 2, a: 1 }, second: { due: 3, a: 1 } };
  const copy = { ...all.first };
  lend(copy);
}
`);
  expect(text).toContain("3: const loans = [{ due: 1, a: 1 }];  (see 5: shelve(shelf);)");
  expect(text).toContain("(as Loan in 8: lend(copy);)");
  expect(text).toContain(
    "0 sure, 2 possible, 2 namesakes left out: 1 of untyped literals that do not fit, 1 of Bill.due.",
  );
});

test("a constant is followed into functions that do not spell the name", async () => {
  const filler = Array.from({ length: 80 }, (_, i) => `function step${i}(n: number) {\n  return n + ${i};\n}\n`);
  const text = await answerFor(`const row = { due: 1, a: 1 };
function open() {
  lend(row);
}
${filler.join("")}`);
  expect(text).toContain("(as Loan in 4: lend(row);)");
});

test("a literal that goes only to types that cannot hold the field is a namesake", async () => {
  const text = await answerFor(`export function open(send: any) {
  const billed = { due: 1 };
  charge(billed);
  const counted = { due: 2 };
  count(counted);
  const filed = { due: 3, title: "", sum: 1 };
  file(filed);
  [0].map((billed) => lend(billed));
  const sent = { due: 4 };
  charge(sent);
  send(sent);
  const printed = { due: 5, title: "" };
  print(printed);
}
export const dueOf = (paper: import("./loan.ts").Paper) => paper.due;
`);
  expect([...text.matchAll(/due: (\d)/g)].map(([, n]) => n)).toEqual(["4", "5"]);
  expect(text).toContain("3 of untyped literals that do not fit");
});

test("an exported literal is judged by its shape, even with a key to spare", async () => {
  const text = await answerFor(`export const row = { due: 1, title: "", reader: "", extra: 1 };
export const other = { due: 2, a: 1, b: 2 };
export const shared = { due: 3 };
charge(shared);
`);
  expect([...text.matchAll(/due: (\d)/g)].map(([, n]) => n)).toEqual(["1", "3"]);
});

const ELEMENTS = `namespace JSX {
  export interface Select { multiple?: boolean }
  export interface Input { multiple?: boolean }
  export interface IntrinsicElements { select: Select; input: Input }
}`;
const PAGE = "export const page = <select multiple>\n  <input multiple />\n</select>;\n";

test.each([
  ["a pragma", { "ui/jsx-runtime.ts": `export ${ELEMENTS}`, "page.tsx": `/** @jsxImportSource ./ui */ ${PAGE}` }],
  [
    "a tsconfig",
    {
      "ui/jsx-runtime.ts": `export ${ELEMENTS}`,
      "ui/package.json": '{"name": "ui"}',
      "tsconfig.json": '{"compilerOptions": {"jsxImportSource": "ui"}}',
      "page.tsx": PAGE,
    },
  ],
  ["a global", { "jsx.d.ts": `declare ${ELEMENTS}`, "page.tsx": PAGE }],
])("tags and attributes are bound through the intrinsic elements of %s", async (_, files) => {
  await using project = new TestProject(files);
  const text = project.cli("references", "Select.multiple");
  expect(text).toMatch(/page.tsx:1: .*<select multiple>\n1 sure, 0 possible, 2 namesakes left out, of Input.multiple/);
  expect(project.cli("references", "IntrinsicElements.select")).toContain("2 sure, 0 possible");
});

test("an attribute of a library's element may still be one that the project adds", async () => {
  await using project = new TestProject({
    "extra.d.ts": "interface SelectAttributes {\n  multiple?: boolean;\n}\n",
    "page.tsx": `/** @jsxImportSource preact */ ${PAGE}`,
  });
  expect(project.cli("references", "SelectAttributes.multiple")).toContain("0 sure, 2 possible");
});

test("a literal that may come back from a generic function, or through `this`, is no namesake", async () => {
  const text = await answerFor(`function dated<T extends { due: number }>(one: T): T { return one; }
const first = { due: 1, title: "", reader: "" };
lend(dated(first));
const box = { row: { due: 2, title: "", reader: "", sum: 0 }, get() { return this.row; } };
charge(box.row);
lend(box.get());
`);
  expect(text).toContain("3: const first");
  expect(text).toContain("5: const box");
});

test("a literal that is taken on its own line does not show that line twice", async () => {
  expect(await answerFor("const row = { due: 1 }; lend(row);\n")).toContain("lend(row);  (as Loan)\n");
});

test("a generic function that hands nothing back still rules a literal out", async () => {
  const text = await answerFor(`function total<T extends { due: number }>(one: T): number { return 1; }
const row = { due: 1, title: "", reader: "" };
total(row);
`);
  expect(text).toContain(" 0 possible");
});
