// Which lines of a symbol are worth reading, and how likely each is to be the one wanted.
import { termsOf } from "../../../base/text/words.ts";
import type { RankedFile, RankedSymbol, TaskRanking } from "../../../graph/ranking/index.ts";
import type { Unit } from "../../../graph/ranking/units.ts";
import { BODY_WEIGHTS, inverseFrequency, softmax } from "../../../graph/ranking/weights.ts";
import { hasWords, linesBetween } from "../excerpts.ts";

/** A symbol with what is known of its file, whether or not the task ranks it. */
export interface Examined {
  unit: Pick<Unit, "name" | "startLine" | "endLine">;
  file: Pick<RankedFile, "path" | "role" | "clues" | "evidence">;
}

const PIECE_LINES = 7;
/** A longer comment is folded to its first lines. */
const LONG_COMMENT_LINES = 7;
const KEPT_COMMENT_LINES = 2;

/** `#name` is a private field or a directive. */
const LINE_COMMENT = /^\s*(\/\/|#(?![\w[!{])|--\s|<!--)/;

/** Those of the lines that are comment or docstring. In doubt a line is code, which is never folded. */
function commentsAmong(lines: number[], source: string[]): Set<number> {
  const comments = new Set<number>();
  let within: "block" | "docstring" | "string" | undefined;
  for (const line of lines) {
    const text = source[line - 1] ?? "";
    const togglesString = text.split('"""').length % 2 === 0;
    const before = within;
    if (!before && /^\s*\/\*/.test(text)) within = "block";
    else if (!before && togglesString)
      within = /^\s*r?"""/.test(text) && /(^|:)\s*$/.test(source[line - 2] ?? "") ? "docstring" : "string";
    if (within ? within !== "string" : LINE_COMMENT.test(text)) comments.add(line);
    if (within === "block" ? text.includes("*/") : before && togglesString) within = undefined;
  }
  return comments;
}

/** Its lines and those of its members. Of a long comment, only the first lines and those that are `wanted`. */
export function readableLines(
  { unit, file }: Examined,
  source: string[],
  wanted: ReadonlySet<number> = new Set(),
): number[] {
  const lines = linesBetween(unit.startLine, Math.min(unit.endLine, source.length));
  if (file.role === "docs") return lines;
  const comments = commentsAmong(lines, source);
  const kept: number[] = [];
  let comment: number[] = [];
  const endComment = (): void => {
    const isShort = comment.length < LONG_COMMENT_LINES;
    kept.push(
      ...comment.filter((line, i) => isShort || i < KEPT_COMMENT_LINES || wanted.has(line) || isPointedAt(file, line)),
    );
    comment = [];
  };
  for (const line of lines) {
    if (comments.has(line)) comment.push(line);
    else {
      endComment();
      kept.push(line);
    }
  }
  endComment();
  return kept;
}

const pointingAt = ({ clues, evidence }: Examined["file"], line: number): number =>
  clues.some((clue) => clue.line === line) ? 1 : (evidence.quotesByLine.get(line) ?? 0);

const isPointedAt = (file: Examined["file"], line: number): boolean => pointingAt(file, line) > 0.5;

const termsOn = ({ file }: Examined, lines: number[]): Set<number> =>
  new Set(lines.flatMap((line) => file.evidence.termsByLine.get(line) ?? []));

/** In log-odds: how well the lines match the task's terms, its trace and its quoted messages. */
function matchOf(symbol: Examined, lines: number[], worths: readonly number[]): number {
  const text = [...termsOn(symbol, lines)].reduce((sum, index) => sum + (worths[index] ?? 0), 0);
  const pointing = Math.max(...lines.map((line) => pointingAt(symbol.file, line)));
  return BODY_WEIGHTS.match * text + BODY_WEIGHTS.pointedAt * pointing;
}

/** The line of a symbol that matches best, unless that is the line of its name. */
export function matchingLine(symbol: RankedSymbol, { terms, scale }: TaskRanking): number | undefined {
  const { unit, index, file } = symbol;
  const worths = terms.map(({ body }) => body.worth / scale);
  const own = linesBetween(unit.firstLine, unit.endLine).filter((line) => file.evidence.owners[line] === index);
  let best = { line: 0, match: 0 };
  for (const line of own) {
    const match = matchOf(symbol, [line], worths);
    if (match > best.match) best = { line, match };
  }
  return best.line || undefined;
}

/** Cuts at blank lines where it can, and wherever lines are missing. */
export function piecesOf(lines: number[], source: string[]): number[][] {
  const pieces: number[][] = [];
  let piece: number[] = [];
  for (const line of lines) {
    const isBlank = !source[line - 1]?.trim();
    const isApart = line > (piece.at(-1) ?? line) + 1;
    if (isApart || piece.length >= 1.5 * PIECE_LINES || (isBlank && piece.length >= 0.7 * PIECE_LINES)) {
      pieces.push(piece);
      piece = [];
    }
    if (piece.length || !isBlank) piece.push(line);
  }
  return [...pieces, piece].filter((some) => some.some((line) => hasWords(source[line - 1])));
}

/** The words of a symbol's name and path lead to it, but seldom to a place within it. */
const spentOn = ({ file, unit }: Examined): Set<string> => new Set(termsOf(`${file.path} ${unit.name}`));

/** Its lines that hold one of the task's words, other than those that any task has or that led to the symbol. */
export function tellingLines(symbol: Examined, { terms }: TaskRanking): number[] {
  const spent = spentOn(symbol);
  const isTelling = terms.map(({ term, kind }) => kind !== "generic" && kind !== "filler" && !spent.has(term));
  return linesBetween(symbol.unit.startLine, symbol.unit.endLine).filter((line) =>
    symbol.file.evidence.termsByLine.get(line)?.some((index) => isTelling[index]),
  );
}

/** For each piece, the chance that the task is about it, if it is about the symbol. */
export function sharesOfPieces(symbol: Examined, pieces: number[][], { terms, scale }: TaskRanking): number[] {
  const spent = spentOn(symbol);
  const held = pieces.map((lines) => termsOn(symbol, lines));
  const worths = terms.map(({ term, body }, index) => {
    const rarity = inverseFrequency(pieces.length, held.filter((some) => some.has(index)).length);
    return ((spent.has(term) ? BODY_WEIGHTS.spent : 1) * body.worth * Math.sqrt(rarity)) / scale;
  });
  const matches = pieces.map((lines) => matchOf(symbol, lines, worths));
  const near = (i: number): number => BODY_WEIGHTS.adjacent * (matches[i] ?? 0);
  return softmax(
    pieces.map((lines, i) => Math.log(lines.length) + Math.max(matches[i] ?? 0, near(i - 1), near(i + 1))),
  );
}

/** Shares the symbol's chance among the lines of its pieces. */
export function chancesOfLines(symbol: RankedSymbol, pieces: number[][], ranking: TaskRanking): [number, number][] {
  const shares = sharesOfPieces(symbol, pieces, ranking);
  return pieces.flatMap((lines, i) =>
    lines.map((line): [number, number] => [line, (symbol.chance * (shares[i] ?? 0)) / lines.length]),
  );
}
