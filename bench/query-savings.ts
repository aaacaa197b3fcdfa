// bun bench/query-savings.ts PROJECT…   compares answers of the docs and data tools with the files that they stand for.
// Each project needs enableDocs and enableData.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { costOf, EXECUTABLE, median, printTable } from "./measure.ts";

const SAMPLES = 40;

const tokens = (text: string): number => countTokens(text, { disallowedSpecial: new Set() });
const saved = (answer: number, file: number): string => `${(100 * (1 - answer / file)).toFixed(1)}%`;
const rows: (string | number)[][] = [];

for (const root of process.argv.slice(2)) {
  const ask = (...words: string[]): string => costOf([EXECUTABLE, ...words], root).stdout;
  const fileTokens = (path: string): number => tokens(readFileSync(join(root, path), "utf8"));

  const sections: { id: string; file: string; title: string }[] = JSON.parse(
    ask("docs", "toc", "--json", "--uncut"),
  ).sections;
  const sample = sections.filter(({ title }, index) => title && index % Math.ceil(sections.length / SAMPLES) === 0);
  if (sample.length > 0) {
    const file = median(sample.map((each) => fileTokens(each.file)));
    const read = median(sample.map(({ id }) => tokens(ask("docs", "section", id))));
    const search = median(sample.map(({ title }) => tokens(ask("docs", "search", "--limit", "5", "--", title))));
    rows.push([`${root}: a section`, file, read, saved(read, file)]);
    rows.push([`${root}: a search and a section`, file, read + search, saved(read + search, file)]);
  }
  for (const { id, path, format } of JSON.parse(ask("data", "list", "--json")).datasets) {
    if (!/^(csv|tsv|jsonl?)$/.test(format)) continue;
    const answers = tokens(ask("data", "describe", id)) + tokens(ask("data", "query", id, "--limit", "10"));
    rows.push([`${path}: describe and ten rows`, fileTokens(path), answers, saved(answers, fileTokens(path))]);
  }
}
printTable(["question", "file, tokens", "answers, tokens", "saved"], rows);
