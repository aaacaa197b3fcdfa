import { roleOf } from "../base/file-roles.ts";
import { identifiersOf, termsOf, termsOfIdentifier } from "../base/words.ts";
import type { SymbolRecord } from "../model/extraction.ts";
import { MINOR_NODE_KINDS, SymbolFlag } from "../model/kinds.ts";
import { encodePage, type Field, hashTerm, type TermLines, traitsOf } from "./text-format.ts";

/** What the text index keeps of one file. */
export interface TextDocuments {
  page: Uint8Array;
  /** The number of terms, each counted once a line. */
  length: number;
  traits: number;
  /** The distinct names of its symbols, one a line. */
  names: string;
}

/** Past these numbers of distinct terms a file is data, and its further new terms are dropped. */
const MAX_TERMS = 40_000;
const MAX_GENERATED_TERMS = 2_000;
const MAX_CACHED_IDENTIFIERS = 150_000;

// Splitting and stemming happen once for each distinct identifier. A term's `lines` are empty between files.
const termsByHash = new Map<number, TermLines>();
const cache = { body: new Map<string, TermLines[]>(), name: new Map<string, TermLines[]>() };

function intern(field: Field, term: string): TermLines {
  const hash = hashTerm(field, term);
  let entry = termsByHash.get(hash);
  if (!entry) {
    entry = { hash, lines: [] };
    termsByHash.set(hash, entry);
  }
  return entry;
}

function cachedTerms(field: "body" | "name", run: string): TermLines[] {
  let terms = cache[field].get(run);
  if (!terms) {
    terms = termsOf(run).map((term) => intern(field, term));
    // A slice would keep its whole file alive, so the key is a copy.
    cache[field].set(` ${run}`.slice(1), terms);
  }
  return terms;
}

/** Anything beyond ASCII counts, and is sorted out by the word splitter. */
const isWordCode = (code: number): boolean =>
  (code >= 97 && code <= 122) || (code >= 65 && code <= 90) || code === 95 || (code >= 48 && code <= 57) || code > 127;

function scanWords(text: string, visit: (terms: TermLines[], line: number) => void): void {
  for (let at = 0, line = 1; at < text.length; ) {
    const start = at;
    const code = text.charCodeAt(at++);
    if (code === 10) line++;
    else if (isWordCode(code)) {
      while (at < text.length && isWordCode(text.charCodeAt(at))) at++;
      if (at - start > 1 || code > 127) visit(cachedTerms("body", text.slice(start, at)), line);
    }
  }
}

/** A path's words, and each of its folders and its file name as a whole, however they are punctuated. */
export function termsOfPath(path: string): string[] {
  const segments = path.replace(/(?<=[^/])\.\w+$/, "").split("/");
  return segments.flatMap((segment) => {
    const { whole } = termsOfIdentifier(identifiersOf(segment).join("_"));
    return whole ? [...termsOf(segment), whole] : termsOf(segment);
  });
}

const isSearchable = ({ kind, flags }: SymbolRecord): boolean =>
  kind !== "file" && !MINOR_NODE_KINDS.includes(kind) && !(flags & SymbolFlag.TestCallback);

/** Runs in the indexer's workers. */
export function textDocumentsOf(path: string, text: string, symbols: readonly SymbolRecord[]): TextDocuments {
  if (cache.body.size > MAX_CACHED_IDENTIFIERS) for (const map of [cache.body, cache.name, termsByHash]) map.clear();
  const role = roleOf(path, text);
  const maxTerms = role === "generated" ? MAX_GENERATED_TERMS : MAX_TERMS;
  const found: TermLines[] = [];
  let length = 0;
  const note = (terms: TermLines[], line: number): void => {
    for (const term of terms) {
      const { lines } = term;
      if (lines.length === 0) {
        if (found.length >= maxTerms) continue;
        found.push(term);
      } else if (lines[lines.length - 1] === line) continue;
      lines.push(line);
      length++;
    }
  };

  const named = symbols.filter(isSearchable).sort((a, b) => a.startLine - b.startLine);
  note(
    termsOfPath(path).map((term) => intern("path", term)),
    1,
  );
  scanWords(text, note);
  for (const { name, startLine } of named) note(cachedTerms("name", name), startLine);

  const page = encodePage(found);
  for (const term of found) term.lines = [];
  return {
    page,
    length,
    traits: traitsOf(role, length),
    names: [...new Set(named.map(({ name }) => name))].join("\n"),
  };
}
