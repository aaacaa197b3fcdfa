import { expect, test } from "bun:test";
import { TestProject } from "../support/project.ts";

test("a string that spells a member shows where its own function looks names up", async () => {
  await using project = new TestProject({
    "loan.py": `class Loan:
    due = 0


def describe(loan):
    for column in ["due"]:
        print(getattr(loan, column))


def heading():
    return ["due"]


def other(loan, name):
    return getattr(loan, name)
`,
  });
  const text = project.cli("references", "Loan.due");
  expect(text).toContain('loan.py:6: for column in ["due"]:  (see 7: print(getattr(loan, column)))\n1 more in');
});

test("a possible use shows where its receiver comes from, or where its literal goes", async () => {
  await using project = new TestProject({
    "loan.ts": "export interface Loan {\n  due: number;\n}\nexport function lend(loan: Loan) {}\n",
    "desk.ts": `import { lend } from "./loan.ts";
function serve(request = {}) {
  console.log("serving");
  lend(request);
}
export function open(text: string) {
  const row = JSON.parse(text);
  console.log(row.due);
  serve({
    due: 1,
  });
  serve({
    due: 2,
  });
}
`,
  });
  expect(project.cli("references", "Loan.due")).toContain(`desk.ts
 8: console.log(row.due);  (see 7: const row = JSON.parse(text);)
 10: due: 1,  (passed to serve, then 4: lend(request);)
 13: due: 2,  (likewise)
`);
});

test("a receiver's line is that of its own variable, and there is none where several set it", async () => {
  await using project = new TestProject({
    "loan.ts": "export interface Loan {\n  due: number;\n}\n",
    "desk.ts": `export function open(text: string, all: any[]) {
  // The row comes later.
  all.forEach((row) => console.log(row, "row"));
  const row = JSON.parse(text);
  console.log(row.due);
  all.map((row) => row.due);
  let last = JSON.parse(text);
  if (!last) last = all[0];
  return last.due;
}
`,
  });
  expect(project.cli("references", "Loan.due")).toContain(`desk.ts
 5: console.log(row.due);  (see 4: const row = JSON.parse(text);)
 6: all.map((row) => row.due);
 9: return last.due;
`);
});

test("a literal is passed only to the call that is open, and a bare bracket is no evidence", async () => {
  await using project = new TestProject({
    "loan.ts": "export interface Loan {\n  due: number;\n}\n",
    "desk.ts": `import "./loan.ts";
function address(path: any) {
  // The path is relative.
  return String(path);
}
export function open(client: any) {
  client.post(address("loans"), {
    due: 1,
  });
  client.post([
    {
      due: 2,
    },
  ]);
  const sent = address({
    due: 3,
  });
}
`,
  });
  expect(project.cli("references", "Loan.due")).toContain(`desk.ts
 8: due: 1,  (see 7: client.post(address("loans"), {)
 12: due: 2,
 16: due: 3,  (passed to address, then 4: return String(path);)
`);
});

test("a lookup of another fixed name, or in a comment, says nothing of a string", async () => {
  await using project = new TestProject({
    "loan.py": `class Loan:
    due = 0


def describe(loan):
    print("due")
    # Once getattr(loan, name).
    return getattr(loan, "fee", None)
`,
  });
  expect(project.cli("references", "Loan.due")).not.toContain("In text");
  expect(project.cli("references", "Loan.due", "--text")).toContain('6: print("due")\n');
});

test("a receiver in Ruby or PHP shows its line too", async () => {
  await using project = new TestProject({
    "fee.rb": "class Fee\n  def paid; end\nend\ndef check(rows)\n  row = rows.first\n  row.paid\nend\n",
    "tax.php": "<?php\nclass Tax { public $rate; }\nfunction show($row) {\n  echo $row->rate;\n}\n",
  });
  expect(project.cli("references", "Fee.paid")).toContain("row.paid  (see 5: row = rows.first)");
  expect(project.cli("references", "Tax.rate")).toContain("$row->rate;  (see 3: function show($row) {)");
});
