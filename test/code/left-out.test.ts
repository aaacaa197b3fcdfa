// What `references` says of all that is no use: namesakes, text and hints.
import { expect, test } from "bun:test";
import { TestProject } from "../support/project.ts";

const shownText = (text) =>
  [...(text.split("In text:")[1] ?? "").matchAll(/\/\/ (\w+)|# (\w+)/g)].map((m) => m[1] ?? m[2]);

test("namesakes are named by their groups, the largest first, and all are counted", async () => {
  const type = (name, uses) =>
    `class ${name} {\n  due = 0;\n  get() {\n    return [${"this.due, ".repeat(uses)}];\n  }\n}\n`;
  await using project = new TestProject({
    "loan.ts": "export class Loan {\n  due = 0;\n  fee = 0;\n}\n",
    "rest.ts": `export ${type("Bill", 4)}${type("Tax", 2)}${type("Rent", 0)}${type("Toll", 0)}`,
    "sum.ts": "export const twice = (due: number) => due + due + due;\nexport const f = () => ({ due: 1, a: 2 });\n",
  });
  expect(project.cli("references", "Loan.due")).toContain(
    "15 namesakes left out: 5 of Bill.due, 4 of locals, 3 of Tax.due, 1 of untyped literals that do not fit, 2 others.",
  );
  expect(project.cli("references", "Loan.fee")).toEndWith("0 sure, 0 possible. That is every occurrence.\n");
});

test("namesakes that stand among the uses are told by their file", async () => {
  await using project = new TestProject({
    "loan.ts": "export class Loan {\n  due = 0;\n}\nexport class Bill {\n  due = 0;\n}\n",
    "desk.ts": 'import { Bill, Loan } from "./loan.ts";\nexport const sum = new Loan().due + new Bill().due;\n',
    "till.ts": 'import { Bill } from "./loan.ts";\nexport const owed = new Bill().due;\n',
  });
  expect(project.cli("references", "Loan.due")).toContain("3 namesakes left out, of Bill.due (used in desk.ts).");
});

test("a namesake in a type of the same name is told by its file", async () => {
  await using project = new TestProject({
    "loan.ts": "export class Loan {\n  due = 0;\n}\n",
    "old.ts": "export class Loan {\n  due = 1;\n}\n",
  });
  expect(project.cli("references", "loan.ts:2")).toContain("1 namesake left out, of another Loan.due in old.ts.");
});

test("another type's declaration says whose it is", async () => {
  await using project = new TestProject({
    "a.ts": `type Late =
  | { due: 0 }
  | { fee: 1 };
type Loan = { due: number };
export const loan: Loan & Late = { due: 0 };
`,
  });
  expect(project.cli("references", "Loan.due")).toContain("a.ts:2: | { due: 0 }  (in Late)");
});

test("a backing field and a descriptor are hints, and no uses", async () => {
  await using project = new TestProject({
    "loan.py": `class Named:
    def __set_name__(self, owner, name):
        self.key = "_" + name

class Late(Named):
    pass

class Loan:
    due = Late()
    fee = list()

    def __init__(self):
        self._due = None
`,
    "cart.ts": "export class Cart {\n  #total = 0;\n  get total() {\n    return this.#total;\n  }\n}\n",
    "user.go": 'package p\n\ntype User struct {\n\tName string `json:"name"`\n}\n',
  });
  expect(project.cli("references", "Loan.due")).toContain(` 9: due = Late()
No use, but it may hold the value: Loan._due loan.py:13: self._due = None
May derive other names from this one: Named.__set_name__ loan.py:3: self.key = "_" + name
0 sure`);
  expect(project.cli("references", "Loan.fee")).toStartWith("field Loan.fee loan.py:10\n0 sure");
  expect(project.cli("references", "Cart.total")).toContain("hold the value: Cart.#total cart.ts:2");
  expect(project.cli("references", "User.Name")).toContain(' 4: Name string `json:"name"`');
});

test("of a common word, only the strings that may look it up are listed", async () => {
  await using project = new TestProject({
    "loan.ts": `export interface Loan { due: number; fee: number; dueDate: number }
type Column = keyof Loan;
export function sum(column: Column) {}
export function say(word: string) {}
`,
    "desk.ts": `import { say, sum } from "./loan.ts";
export function open(row: object) {
  say("due"); // word
  say("see bank.due"); // dotted
  say("dueDate"); // distinctive
  sum("due"); // keyof
  Object.hasOwn(row, "due"); // reflection
  if ("due" in row) return; // operator
  say(["fee", "due"].join()); // siblings
  say("{{ row.due }}"); // template
}
export function copy(row: any) {
  for (const key of ["due"]) // loop
    say(row[key]);
}
it("due", () => {}); // title
it("reads loan.due", () => {}); // title
`,
    "pom.xml": `<a>\${project.due}</a>\n`,
  });
  const text = project.cli("references", "Loan.due");
  expect(shownText(text)).toEqual(["keyof", "reflection", "operator", "siblings", "template", "loop"]);
  expect(text).toContain("5 more in comments");
  expect(shownText(project.cli("references", "Loan.dueDate"))).toEqual(["distinctive"]);
  expect(project.cli("references", "Loan.due", "--text")).toContain("pom.xml:1");
  expect(project.cli("rename", "Loan.due", "end")).toContain('say("due"); // word');
});

test("lists and helpers that feed a lookup are listed", async () => {
  await using project = new TestProject({
    "loan.py": `class Loan:
    due = 0

SHOWN = [
    "due",  # fed
]
WORDS = [
    "due",  # unfed
]

def read(loan, name):
    return getattr(loan, name)

def show(loan):
    return [getattr(loan, name) for name in SHOWN]

def first(loan, rows):
    print("due")  # word
    read(loan, "due")  # helper
    rows.order_by("due")  # query
    return vars(loan)["due"]  # subscript
`,
  });
  expect(shownText(project.cli("references", "Loan.due"))).toEqual(["fed", "helper", "query", "subscript"]);
});

test("what Go's standard library returns is not the project's, unless it is generic", async () => {
  await using project = new TestProject({
    "go.mod": "module shop\n",
    "log.go": `package shop

import (
	"net/http"
	"slices"

	"example.com/lo"
)

type Entry struct{ StatusCode int }

func check(client *http.Client, entries []Entry) {
	req, _ := http.NewRequest("GET", lo.URL(entries), nil)
	res, _ := client.Do(req)
	println(res.StatusCode)
	found, _ := lo.Find(entries)
	println(found.StatusCode)
	println(slices.MaxFunc(entries, nil).StatusCode)
}
`,
  });
  const text = project.cli("references", "Entry.StatusCode");
  expect(text).not.toContain("res.StatusCode");
  expect(text).toContain("0 sure, 2 possible, 1 namesake left out, of libraries.");
});
