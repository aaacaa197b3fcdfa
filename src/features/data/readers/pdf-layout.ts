// A PDF holds only pieces of text at positions. Lines, tables and columns are worked out from the gaps between them.

export interface Piece {
  text: string;
  left: number;
  right: number;
  /** Of the baseline, from the top of the page. */
  y: number;
  size: number;
}

export interface PageText {
  content: string;
  hasTables: boolean;
  hasColumns: boolean;
}

/** The pieces at one height, left to right, with only wide gaps between them. */
type Line = Piece[];
type Span = Pick<Piece, "left" | "right">;

/** Gaps, in font sizes. */
const WORD_GAP = 0.15;
const CELL_GAP = 0.9;
const PARAGRAPH_GAP = 1.7;
const BLOCK_GAP = 3;
/** A column of prose has longer lines than a table has cells. */
const WORDS_IN_PROSE = 4.5;

function linesOf(pieces: readonly Piece[]): Line[] {
  const rows: Piece[][] = [];
  for (const piece of pieces.toSorted((a, b) => a.y - b.y)) {
    const row = rows.at(-1);
    if (row?.[0] && piece.y - row[0].y < Math.max(piece.size, row[0].size) / 2) row.push(piece);
    else rows.push([piece]);
  }
  return rows.map((row) => {
    const line: Line = [];
    for (const piece of row.sort((a, b) => a.left - b.left)) {
      const last = line.at(-1);
      const gap = last ? (piece.left - last.right) / piece.size : Infinity;
      // A bullet or a list's number belongs to its item.
      if (!last || (gap > CELL_GAP && !(line.length === 1 && /^(?:[•◦▪–*-]|\d+[.)])$/.test(last.text))))
        line.push({ ...piece });
      else Object.assign(last, { text: last.text + (gap > WORD_GAP ? " " : "") + piece.text, right: piece.right });
    }
    return line;
  });
}

/** The stretches of the page's width that hold text. */
function spansOf(pieces: readonly Span[]): Span[] {
  const spans: Span[] = [];
  for (const { left, right } of pieces.toSorted((a, b) => a.left - b.left)) {
    const last = spans.at(-1);
    if (last && left <= last.right) last.right = Math.max(last.right, right);
    else spans.push({ left, right });
  }
  return spans;
}

const gapBetween = (above: Line | undefined, [piece]: Line): number =>
  above?.[0] && piece ? (piece.y - above[0].y) / piece.size : 0;

/** The lines from `start` on that keep the same gutters free. */
function blockAt(lines: readonly Line[], start: number): { block: Line[]; spans: Span[] } {
  const block = lines.slice(start, start + 1);
  let spans = spansOf(block.flat());
  for (let next = lines[start + 1]; next && spans.length > 1; next = lines[start + block.length]) {
    const merged = spansOf([...spans, ...next]);
    if (merged.length < spans.length || gapBetween(block.at(-1), next) > BLOCK_GAP) break;
    if (next.length === 1 && gapBetween(block.at(-1), next) > PARAGRAPH_GAP && !isProse(block)) break;
    block.push(next);
    spans = merged;
  }
  return { block, spans };
}

function isProse(block: readonly Line[]): boolean {
  const lines = block.filter((line) => line.length > 1);
  const wordsIn = (pieces: (Piece | undefined)[]): number =>
    pieces
      .map((piece) => piece?.text)
      .join(" ")
      .split(" ").length / pieces.length;
  return Math.min(wordsIn(lines.map((line) => line[0])), wordsIn(lines.map((line) => line.at(-1)))) >= WORDS_IN_PROSE;
}

const within = (line: Line, { left, right }: Span): Line =>
  line.filter((piece) => piece.left >= left && piece.left <= right);
const textOf = (line: Line): string => line.map(({ text }) => text).join(" ");

function markdownTable(block: readonly Line[], spans: readonly Span[]): string {
  const rows = block.map((line) => spans.map((span) => textOf(within(line, span)).replaceAll("|", "\\|")));
  rows.splice(
    1,
    0,
    spans.map(() => "---"),
  );
  return rows.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

export function layOut(pieces: readonly Piece[]): PageText {
  const lines = linesOf(pieces);
  const page = { content: "", hasTables: false, hasColumns: false };
  for (let at = 0; at < lines.length; ) {
    const { block, spans } = blockAt(lines, at);
    const line = lines[at] as Line;
    if (block.filter((each) => each.length > 1).length < 2) {
      page.content += `${gapBetween(lines[at - 1], line) > PARAGRAPH_GAP ? "\n\n" : "\n"}${textOf(line)}`;
      at++;
      continue;
    }
    if (isProse(block)) {
      const columns = spans.map((span) => layOut(block.flatMap((each) => within(each, span))));
      page.content += `\n\n${columns.map(({ content }) => content).join("\n\n")}\n`;
      page.hasColumns = true;
      page.hasTables ||= columns.some(({ hasTables }) => hasTables);
    } else {
      page.content += `\n\n${markdownTable(block, spans)}\n`;
      page.hasTables = true;
    }
    at += block.length;
  }
  return { ...page, content: page.content.replace(/\n{3,}/g, "\n\n").trim() };
}
