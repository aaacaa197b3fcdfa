// The parsers that stream are either several times slower than this one, or swallow the rows after a stray quote.
import { UserError } from "../../../base/errors.ts";
import { LIMITS, refuseOver } from "../formats.ts";
import type { Reader } from "./source.ts";
import { openText } from "./text-file.ts";

const SEPARATORS = new Map([
  [",", "comma"],
  [";", "semicolon"],
  ["\t", "tab"],
  ["|", "bar"],
]);
const [QUOTE, SPACE, LF, CR] = [34, 32, 10, 13];
const SAMPLE_CHARACTERS = 64 * 1024;

interface Parsed {
  rows: string[][];
  /** Where the first unfinished row starts. */
  end: number;
}

/** The quote that closes a field; -1 if the text ends first. */
function closingQuote(text: string, open: number): number {
  let at = text.indexOf('"', open + 1);
  while (at !== -1 && text.charCodeAt(at + 1) === QUOTE) at = text.indexOf('"', at + 2);
  return at;
}

/** RFC 4180, with any line ends and with spaces around quotes. Quotes that do not span a field are part of its text. */
function parseRows(text: string, separator: string): Parsed {
  const mark = separator.charCodeAt(0);
  const rows: string[][] = [];
  let row: string[] = [];
  let end = 0;
  const endsField = (code: number): boolean => code === mark || code === LF || code === CR;
  const next = (character: string, from: number): number => (text.indexOf(character, from) + 1 || text.length + 1) - 1;
  // Each is looked for again only once it has been passed.
  let [nextMark, nextLf, nextCr] = [-1, -1, -1];
  for (let start = 0; start < text.length; ) {
    let at = start;
    let field: string | undefined;
    while (text.charCodeAt(at) === SPACE && mark !== SPACE) at++;
    if (text.charCodeAt(at) === QUOTE) {
      const close = closingQuote(text, at);
      if (close === -1) break;
      let after = close + 1;
      while (text.charCodeAt(after) === SPACE && mark !== SPACE) after++;
      if (after === text.length) break;
      if (endsField(text.charCodeAt(after))) [field, at] = [text.slice(at + 1, close).replaceAll('""', '"'), after];
    }
    if (nextMark < at) nextMark = next(separator, at);
    if (nextLf < at) nextLf = next("\n", at);
    if (nextCr < at) nextCr = next("\r", at);
    at = Math.min(nextMark, nextLf, nextCr);
    const code = text.charCodeAt(at);
    if (at === text.length || (code === CR && at + 1 === text.length)) break;
    row.push(field ?? text.slice(start, at));
    start = at + (code === CR && text.charCodeAt(at + 1) === LF ? 2 : 1);
    if (code === mark) continue;
    rows.push(row);
    row = [];
    end = start;
  }
  return { rows, end };
}

/** The separator that gives the most rows of one width. On a tie, commas are more likely to be part of the values. */
function detectSeparator(sample: string, usual: string): string {
  const scores = [...SEPARATORS.keys()].map((separator) => {
    const rows = parseRows(`${sample}\n`, separator).rows.filter((row) => row.some((cell) => cell.trim()));
    const byWidth = [...Map.groupBy(rows, (row) => row.length).values()].filter(([row]) => (row?.length ?? 0) > 1);
    const [most = []] = byWidth.sort((a, b) => b.length - a.length);
    const split = byWidth.reduce((sum, group) => sum + group.length, 0);
    // A lone column of `1,5` and `2,25` under a header without a comma.
    const isOneColumn =
      rows[0]?.length === 1 && most.every((row) => /^\D{0,3}\d[\d.,]*\D{0,3}$/.test(row.join(separator)));
    const isStray = rows[0]?.length === 1 && split < rows.length / 4;
    const strayQuotes = most.filter((row) => row.some((cell) => /^\s*"/.test(cell))).length;
    const score = isOneColumn || isStray ? 0 : most.length + split - strayQuotes;
    return { separator, score, width: most[0]?.length ?? 0 };
  });
  const rank = ({ separator, width }: (typeof scores)[number]): number =>
    separator === "\t" ? 4 : separator === ";" ? 3 : separator === usual && width > 1 ? 2 : 1;
  const [best] = scores.sort((a, b) => b.score - a.score || rank(b) - rank(a));
  return best && best.score > 0 ? best.separator : "\x1f";
}

export const readDelimited: Reader = (path, hints) => {
  const { chunks, notes, warnings } = openText(path, hints.encoding);
  const [head = ""] = chunks();
  const [opening = "", fence, declared] = /^(\s*```\w*[\r\n]+)?(?:"?sep=(.)"?[\r\n]+)?/i.exec(head) ?? [];
  const sample = head.slice(opening.length, SAMPLE_CHARACTERS);
  const separator = hints.separator ?? declared ?? detectSeparator(sample, /\.tsv$/i.test(path) ? "\t" : ",");
  notes.add(
    separator === "\x1f" ? "No separator: one column." : `Separator: ${SEPARATORS.get(separator) ?? separator}.`,
  );

  function* batches(): Generator<string[][]> {
    let rest = "";
    let skip = opening.length;
    let count = 0;
    let retryAt = 0;
    for (const chunk of chunks()) {
      rest += chunk.slice(skip);
      skip = 0;
      if (rest.length < retryAt) continue;
      const { rows, end } = parseRows(rest, separator);
      rest = rest.slice(end);
      // An unfinished row is read again only once the text has doubled.
      retryAt = rest.length * 2;
      count += rows.length;
      refuseOver(LIMITS.recordCharacters, rest.length, `row ${count + 1}, which may have an unclosed quote,`);
      yield fence ? rows.filter(([first]) => first !== "```") : rows;
    }
    // DOS ends a file with Ctrl-Z.
    const last = `${rest.replace("\x1a", "")}\n`;
    const { rows, end } = parseRows(last, separator);
    if (end < last.length) throw new UserError(`a quote that opens in row ${count + rows.length + 1} is never closed`);
    if (rest) yield fence ? rows.filter(([first]) => first !== "```") : rows;
  }
  return [{ batches, notes, warnings, ...(separator === "," && { likelyDecimal: "." as const }) }];
};
