// Of the long symbols that a reader names, the parts that their task is about.
import { roleOf } from "../../../base/files/file-roles.ts";
import { fileIdByPath } from "../../../graph/index.ts";
import { createExaminer } from "../../../graph/ranking/evidence.ts";
import type { TaskRanking } from "../../../graph/ranking/index.ts";
import { BODY_WEIGHTS } from "../../../graph/ranking/weights.ts";
import type { Workspace } from "../../../indexer/index.ts";
import { encloses } from "../containing.ts";
import type { NodeDetails } from "../definitions.ts";
import { closeGaps, costOf, linesBetween, openersOf, runsOf, signatureLines } from "../excerpts.ts";
import type { Span } from "../symbols.ts";
import { type Examined, piecesOf, readableLines, sharesOfPieces } from "./lines.ts";

/** Functions of this many lines share an answer's room, though each gets at least half of it. */
const SHARING_LINES = 20;
const MOST_SHARING = 4;

interface FocusOptions {
  ranking: TaskRanking;
  /** Of the usual room. */
  scale: number;
  /** Functions of the same name within it, as the one that a middleware's factory returns. They were asked for too. */
  inner: Span[];
}

/** Where the task singles out no part, the excerpt grows, as a second call for the rest would cost more. */
function likeliestLines(symbol: Examined, source: string[], { ranking, scale, inner }: FocusOptions): number[] {
  const { whole, least, most, lift } = BODY_WEIGHTS.focus;
  const all = readableLines(symbol, source);
  if (costOf(all, source) <= scale * whole) return all;
  const pieces = piecesOf(all, source);
  const lineCount = pieces.flat().length;
  const shares = sharesOfPieces(symbol, pieces, ranking);
  const isInner = (line: number): boolean =>
    inner.some(({ startLine, endLine }) => startLine <= line && line <= endLine);
  const offers = pieces
    .map((lines, i) => ({ lines, odds: ((shares[i] ?? 0) * lineCount) / lines.length + Number(lines.some(isInner)) }))
    .sort((a, b) => b.odds - a.odds);
  let shown = signatureLines(symbol.unit, source);
  for (const [i, { lines, odds }] of offers.entries()) {
    const more = closeGaps([...shown, ...openersOf(lines, symbol.unit.startLine, source), ...lines]);
    if (i > 0 && costOf(more, source) > scale * (odds < lift ? least : most)) break;
    shown = more;
  }
  return shown;
}

/** Gives `code` to each definition that is not worth reading whole. `read` is all the source that the answer prints. */
export function focused(
  workspace: Workspace,
  ranking: TaskRanking,
  definitions: NodeDetails[],
  read: readonly Span[],
): NodeDetails[] {
  const examine = createExaminer(workspace.db, ranking.terms, ranking.task.quotes);
  const sharing = read.filter(({ startLine, endLine }) => endLine - startLine >= SHARING_LINES).length;
  const scale = 1 / Math.sqrt(Math.min(Math.max(1, sharing), MOST_SHARING));
  return definitions.map((unit) => {
    const { filePath: path, startLine, endLine } = unit;
    const fileId = fileIdByPath(workspace.db, path);
    if (unit.source === undefined || unit.range || fileId === undefined) return unit;
    const ranked = ranking.files.find((one) => one.fileId === fileId);
    const file = ranked ?? { path, role: roleOf(path), clues: [], evidence: examine(fileId) };
    const source = workspace.readSource(path).split("\n");
    const inner = definitions.filter((other) => other.aside && encloses(unit, other.filePath, other));
    const lines = likeliestLines({ unit, file }, source, { ranking, scale, inner });
    const saved = costOf(linesBetween(startLine, endLine), source) - costOf(lines, source);
    return saved < scale * BODY_WEIGHTS.focus.worthCutting ? unit : { ...unit, code: runsOf(lines, source) };
  });
}
