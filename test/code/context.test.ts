import { afterAll, describe, expect, test } from "bun:test";
import { rankTask } from "../../src/graph/ranking/index.ts";
import { replaceDerivedGraph } from "../../src/indexer/index.ts";
import { IndexedFolder } from "../indexer/support.ts";
import { TestProject } from "../support/project.ts";
import { SHOP } from "./shop.ts";

const steps = (from: number, to: number) =>
  Array.from({ length: to - from }, (_, i) => `    rows.append(weigh(rows, ${from + i}))\n`).join("");

const FILES = {
  ...SHOP,
  "src/chain.ts": `export function dispatch(step: number) {
  if (step < 0) throw new Error(\`next() was called \${step} times in one handler\`);
}
export function describeHandler(handler: string, times: number, next: string) {
  const called = handler.repeat(times);
  return called + next;
}
`,
  "src/auth.ts": "export function checkAuth(header: string) {\n  return header.length > 0;\n}\n",
  "shop/invoice.py":
    "def settle(items):\n    # 计算订单的折扣金额\n    return sum(items)\n\n\ndef archive(items):\n    return settle(items)\n",
  "shop/ledger.py": `def reconcile_ledger(rows):\n${steps(0, 900)}    rows.sort(key=overdraft_penalty)\n${steps(900, 1800)}`,
  "tests/test_discount.py":
    "def test_gross_amount():\n    gross_amount = 1\n    assert gross_amount, 'gross amount too high'\n",
  "docs/prices.md":
    "# Gross amounts\n\nA gross amount that is too high is a gross error.\n\nDeploy with the zeppelin script.\n",
  "src/gate.ts": "export function env() {}\nexport const isOpen = () => !process.env.SHOP_CLOSED;\n",
  "ci.yml": "env:\n  SHOP_CLOSED: 1\n",
  CHANGES: "The gross amounts were too high.\nThe gross amounts are no longer too high.\n",
  "settings.yml": "database:\n  password: hunter2hunter2\n  replicas: 3\n",
};

const project = new TestProject(FILES);
afterAll(() => project[Symbol.asyncDispose]());

const ask = (task: string, args = {}) => project.ask("context", { task, ...args });
const lead = async (task: string) => /^## (.*)/m.exec(await ask(task))?.[1];

test.each([
  ["the gross amounts are too high", "src/tax.ts addTax"],
  ["Gross amounts are too high when a test runs", "src/tax.ts addTax"],
  [
    "It is wrong\n\n<!-- Is it about auth? Say which header. -->\n### Auth header\nThe gross amount is off.",
    "src/tax.ts addTax",
  ],
  ["GROSS_AMOUNT looks off", "src/tax.ts addTax"],
  ["cart.quote() ignores the currency", "src/cart.ts CartService.quote"],
  ["Why do I get 'next() was called 2 times in one handler'?", "src/chain.ts dispatch"],
  ["where is authentication done?", "src/auth.ts checkAuth"],
  ["折扣金额算错了", "shop/invoice.py settle"],
  ["something is off in shop/invoice.py:7", "shop/invoice.py archive"],
  ["the test of the gross amount is flaky", "tests/test_discount.py test_gross_amount"],
  ["zeppelin", "docs/prices.md (top level)"],
  [
    "TypeError: x is undefined\n    at Array.map (<anonymous>)\n    at t (/srv/node_modules/lib/src/x/page.ts:5:1)\n" +
      "    at n (C:\\work\\shop\\src\\pricing.ts:6:18)\n    at r (/srv/app/src/page.ts:6:3)",
    "src/pricing.ts estimate",
  ],
  [
    'Traceback (most recent call last):\n  File "/srv/jobs/nightly.py", line 6, in report\n' +
      '  File "/env/site-packages/shop/invoice.py", line 88, in settle\nTypeError: unsupported operand',
    "shop/invoice.py settle",
  ],
])("%j leads to %s", async (task, expected) => expect(await lead(task)).toBe(expected));

describe("the answer", () => {
  test("lists the candidates, then has the best verbatim, its callers and its tests", async () => {
    const text = await ask("addTax rounds wrongly");
    expect(text).toStartWith("src/tax.ts:2-5 addTax (below)\n");
    expect(text).toContain(`## src/tax.ts addTax
2\texport function addTax(net: number): number {
\t  const grossAmount = net * 1.2;
\t  return grossAmount;
5\t}
`);
    expect(text).toEndWith("addTax is called by CartService.quote (src/cart.ts:8)\nTests: a.test.ts:4");
  });

  test("to a bare name is its definition and its uses", async () => {
    const text = await ask("addTax");
    expect(text).toStartWith("## src/tax.ts addTax\n");
    expect(text.match(/^## /gm)).toHaveLength(1);
    expect(text).toMatch(/uses in code:\nsrc\/cart.ts\n 2: import .*\n 8: .*addTax\(/);
  });

  test.each(["process.env.SHOP_CLOSED", 'os.environ["SHOP_CLOSED"]', "$SHOP_CLOSED", "SHOP_CLOSED"])(
    "to %s is the lines that spell it",
    async (task) => {
      expect((await ask(task)).split("\n").slice(1)).toEqual([
        "src/gate.ts:2: export const isOpen = () => !process.env.SHOP_CLOSED;",
        "ci.yml:2: SHOP_CLOSED: 1",
      ]);
    },
  );

  test("shows a long function's signature and the part that matches", async () => {
    const text = await ask("the overdraft penalty is applied twice");
    expect(text).toMatch(
      /\n1\tdef reconcile_ledger\(rows\):\n.*…\n.*900\t.*\n\t.*\n\t {4}rows.sort\(key=overdraft_penalty\)\n/s,
    );
    expect(text.length).toBeLessThan(9000);
  });

  test.each([100, 300, 1000, 5000])("keeps within maxTokens %d", async (maxTokens) => {
    const text = await ask("reconcile_ledger", { maxTokens });
    expect(text).toContain("def reconcile_ledger");
    expect(text.length).toBeLessThanOrEqual(4 * maxTokens);
    expect(text.length).toBeGreaterThan(maxTokens);
  });

  test("keeps within maxNodes", () => {
    const { files, neighbours } = project.json("context", "quote prices with tax", "--max-nodes", "2");
    const named = [
      ...files.flatMap(({ symbols }) => symbols),
      ...neighbours.flatMap((near) => [...near.callers, ...near.callees]),
    ];
    expect(named).toHaveLength(2);
  });

  test("has less at each lower level of detail", async () => {
    const [signatures, summary] = await Promise.all(
      ["signatures", "summary"].map((detail) => ask("addTax rounds wrongly", { detail })),
    );
    expect(signatures).toMatch(/net: number.*\n.*Adds value-added tax/);
    expect(signatures).not.toContain("1.2");
    expect(summary).toContain("src/tax.ts:2-5 addTax");
    expect(summary).not.toContain("net: number");
  });

  test("admits to no match and to a poor one", async () => {
    expect(await ask("kubernetes ingress")).toMatch(
      /^Nothing matches this task. No file has: kubernetes, ingress\.[^\n]*$/,
    );
    const guesses = await ask("kubernetes ingress certificate header");
    expect(guesses).toMatch(/^Nothing matches well.*\nsrc\/auth.ts:1-3 checkAuth/);
    expect(guesses).not.toContain("## ");
  });

  test("shows no secret of a config file", async () => {
    const text = await ask("database replicas");
    expect(text).toContain("replicas: 3");
    expect(text).not.toContain("hunter2");
  });

  test("explains each score as a sum of signals", () => {
    const [best] = project.json("context", "addTax rounds wrongly", "--explain").explanation.files;
    expect(best.parts.named).toBeGreaterThan(0);
    expect(Object.values<number>(best.parts).reduce((a, b) => a + b)).toBeCloseTo(best.score, 1);
  });
});

test("an empty task is refused, and a huge or odd one is answered", async () => {
  expect(await project.refusal("context", { task: " \n" })).toContain("task");
  const noise = Array.from({ length: 12_000 }, (_, i) => `word${i.toString(36)}`).join(" ");
  expect(await lead(`addTax rounds wrongly\n\n${noise}`)).toBe("src/tax.ts addTax");
  for (const task of ["?!", "a/".repeat(50_000), `"${"'".repeat(9999)}`, "the of and"])
    expect(await ask(task)).toStartWith("Nothing matches");
});

describe("what other features add", () => {
  async function indexed() {
    const folder = new IndexedFolder(SHOP);
    await folder.workspace.refresh();
    const symbol = (name: string) => folder.workspace.db.query("SELECT key, id FROM symbols WHERE name = ?").get(name);
    const best = (task: string, options?) => rankTask(folder.workspace.db, task, options).symbols[0]?.unit.name;
    return { folder, symbol, best, [Symbol.dispose]: () => folder[Symbol.dispose]() };
  }

  test("a route leads to its handler", async () => {
    using shop = await indexed();
    const id = crypto.randomUUID();
    const nodes = [{ id, path: "src/cart.ts", kind: "route", name: "POST /orders/:id", startLine: 12 }];
    const edges = [{ source: id, target: shop.symbol("estimate").id, kind: "references", line: 12 }];
    await shop.folder.workspace.write((db) => replaceDerivedGraph(db, "routes", { nodes, edges }));
    for (const task of ["POST /orders/:id", "/orders/42 returns 500"]) expect(shop.best(task)).toBe("estimate");
    expect(shop.best("GET /orders/42")).toBeUndefined();
  });

  test("a ranking signal finds what shares no word with the task", async () => {
    using shop = await indexed();
    expect(shop.best("levy", { hits: [{ key: shop.symbol("addTax").key, score: 0.9 }] })).toBe("addTax");
  });

  test("hits by meaning are set aside when the task is in the code's own words", async () => {
    using shop = await indexed();
    const hits = [{ key: shop.symbol("addTax").key, score: 1 }];
    const { files } = rankTask(shop.folder.workspace.db, "cart service quote", { hits });
    expect(new Set(files.map(({ signals }) => signals.meaning))).toEqual(new Set([0]));
  });
});

test("a name at the end of a long report is found", async () => {
  await using p = new TestProject({ "a.py": "def settle_up():\n    pass\n" });
  const report = Array.from({ length: 2000 }, (_, i) => `Line${i} failed.`).join(" ");
  expect(await p.ask("context", { task: `${report} See settle_up.` })).toContain("def settle_up");
});

test("the file that defines the title's name is among the five, however well others match", async () => {
  const matching = (i) => [
    `src/ledger/overdraft-rounding-${i}.ts`,
    `export function roundOverdraftInterest${i}(overdraft: number) {\n  return Math.round(overdraft * interest("PiggyBank"));\n}\n`,
  ];
  await using ledger = new TestProject({
    ...Object.fromEntries([1, 2, 3, 4, 5, 6].map(matching)),
    "src/kinds.ts": "export class PiggyBank {}\n",
  });
  const { files, otherFiles } = ledger.json("context", "The ledger rounds overdraft interest down for a PiggyBank");
  expect([...files.map(({ filePath }) => filePath), ...otherFiles].indexOf("src/kinds.ts")).toBe(4);
});
