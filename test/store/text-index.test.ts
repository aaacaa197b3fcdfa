import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { hashTerm } from "../../src/store/text-format.ts";
import { createTextIndexWriter, TEXT_INDEX_TABLES, textDocumentsOf } from "../../src/store/text-index.ts";
import { readPage, readPostings, readTotals, scanPostings } from "../../src/store/text-reader.ts";
import { chooser } from "../indexer/support.ts";

const WORDS = ["apple", "brick", "cloud", "drum", "ember", "flint", "grape", "harp"];

function emptyIndex() {
  const db = new Database(":memory:");
  db.run(TEXT_INDEX_TABLES);
  return db;
}

function write(db, changes) {
  const writer = createTextIndexWriter(db);
  for (const [fileId, text] of changes) {
    if (text === undefined) writer.remove(fileId);
    else writer.add(fileId, textDocumentsOf("a.ts", text, []));
  }
  writer.finish();
}

function postingsOf(db, term) {
  const found = [];
  scanPostings(readPostings(db, hashTerm("body", term)), (...posting) => found.push(posting));
  return found.sort((a, b) => a[0] - b[0]);
}

test("a page gives back the lines of a term, however many and far apart", () => {
  const lines = [...Array.from({ length: 20_000 }, (_, i) => i + 1), 20_200, 60_000];
  const text = new Array(60_000).fill("");
  for (const line of lines) text[line - 1] = "drum(drums)";
  text[30_000] = "flint";
  using db = emptyIndex();
  write(db, [[7, text.join("\n")]]);
  const [drum, flint] = ["drum", "flint"].map((term) => hashTerm("body", term));
  const page = readPage(db, 7, new Set([drum, flint]));
  expect(page.lines.get(drum)).toEqual(lines);
  expect(page.lines.get(flint)).toEqual([30_001]);
});

test("any series of edits leaves what a fresh index would hold", () => {
  const { below, pick, some } = chooser(5);
  const files = new Map();
  using edited = emptyIndex();
  for (let round = 0; round < 60; round++) {
    const changes = Array.from({ length: 1 + below(5) }, () => [
      pick([1, 2, 3, 4095, 4096, 9000]),
      below(4) ? Array.from({ length: below(12) }, () => some(WORDS).join(" ")).join("\n") : undefined,
    ]);
    write(edited, changes);
    for (const [fileId, text] of changes) files.set(fileId, text);

    using fresh = emptyIndex();
    write(fresh, files);
    for (const term of ["brick", "drum", "harp"]) {
      const holders = [...files].filter(([, text]) => text?.includes(term)).map(([fileId]) => fileId);
      expect(postingsOf(edited, term).map(([fileId]) => fileId)).toEqual(holders.sort((a, b) => a - b));
      expect(postingsOf(edited, term)).toEqual(postingsOf(fresh, term));
    }
    expect(readTotals(edited).filter(({ files }) => files)).toEqual(readTotals(fresh));
  }
});
