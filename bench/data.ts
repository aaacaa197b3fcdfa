// bun bench/data.ts [ROWS]   imports a CSV file of twelve columns, and asks about it
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { costOf, EXECUTABLE, printTable } from "./measure.ts";

const rows = Number(process.argv[2] ?? 1_000_000);
const root = mkdtempSync(join(tmpdir(), "kirograph-bench-"));
const file = join(root, "orders.csv");

let seed = 1;
function random(below: number): number {
  seed = (seed * 48271) % 2147483647;
  return seed % below;
}
const pick = (choices: string): string => choices.split(" ")[random(choices.split(" ").length)] as string;

function order(id: number): string {
  const user = random(50_000);
  const day = new Date(Date.UTC(2024, 0, 1 + random(700))).toISOString().slice(0, 10);
  const [status, region] = [pick("paid open refunded"), pick("north south east west")];
  const numbers = [(random(500_000) / 100).toFixed(2), 1 + random(9), random(40) / 100];
  const texts = [
    `user${user}@example.com`,
    pick("true false"),
    pick("SPRING VIP  "),
    `"${random(900)} High St, Leeds"`,
  ];
  return `${[id, user, day, status, region, ...numbers, ...texts].join()}\n`;
}

try {
  mkdirSync(join(root, ".kirograph"));
  writeFileSync(join(root, ".kirograph/config.json"), '{"enableData": true}');
  writeFileSync(file, "id,user_id,day,status,region,amount,items,discount,email,gift,promo,address\n");
  for (let start = 0; start < rows; start += 10_000) {
    appendFileSync(file, Array.from({ length: Math.min(10_000, rows - start) }, (_, i) => order(start + i)).join(""));
  }
  const sum = ["--metrics", '{"column":"amount","op":"sum"}'];
  const steps = {
    import: ["reindex"],
    "sum by status": ["aggregate", "orders", "--group-by", "status", ...sum],
    total: ["aggregate", "orders", ...sum],
    "ten largest": ["query", "orders", "--order-by", "amount desc", "--limit", "10"],
    describe: ["describe", "orders"],
    correlations: ["correlations", "orders"],
  };
  console.log(`${rows} rows, ${(statSync(file).size / 2 ** 20).toFixed(0)} MiB`);
  const table = Object.entries(steps).map(([name, words]) => {
    const { milliseconds, cpuMilliseconds, peakMegabytes } = costOf([EXECUTABLE, "data", ...words], root);
    return [name, milliseconds, cpuMilliseconds, peakMegabytes];
  });
  printTable(["command", "ms", "CPU ms", "peak MiB"], table);
} finally {
  rmSync(root, { recursive: true });
}
