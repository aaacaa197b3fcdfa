// Of the long symbols that a reader names, the parts that their task is about.
import { roleOf } from "../../../base/files/file-roles.ts";
import { fileIdByPath } from "../../../graph/index.ts";
import { createExaminer } from "../../../graph/ranking/evidence.ts";
import type { TaskRanking } from "../../../graph/ranking/index.ts";
import { BODY_WEIGHTS } from "../../../graph/ranking/weights.ts";
import type { Workspace } from "../../../indexer/index.ts";
import { encloses } from "../containing.ts";
import type { NodeDetails } from "../definitions.ts";
import {
  closeGaps,
  costOf,
  linesBetween,
  MAX_NAMED_LINE_LENGTH,
  openersOf,
  runsOf,
  signatureLines,
} from "../excerpts.ts";
import type { Span } from "../symbols.ts";
import { type Examined, piecesOf, readableLines, sharesOfPieces, tellingLines } from "./lines.ts";

/** The room for each shrinks with the root of their number, counting those of this many lines, and at most so many. */
const SHARING = { fromLines: 20, most: 4 };

interface Offer {
  lines: number[];
  /** How much likelier its lines are to be the place than the symbol's others. */
  odds: number;
}

type Named = Span & { name: string };

const within = (spans: readonly Span[], line: number): boolean =>
  spans.some(({ startLine, endLine }) => startLine <= line && line <= endLine);

/** Where the task singles out no part, the excerpt grows, as a second call for the rest would cost more. */
function likeliestLines(
  { unit }: Examined,
  offers: Offer[],
  telling: Set<number>,
  source: string[],
  scale: number,
): number[] {
  const { least, most, lift, strong, utmost, smallHole } = BODY_WEIGHTS.focus;
  let shown = signatureLines(unit, source);
  const tryToAdd = (lines: number[], room: number): boolean => {
    const more = closeGaps([...shown, ...lines]);
    const fits = costOf(more, source, MAX_NAMED_LINE_LENGTH) <= scale * room;
    if (fits) shown = more;
    return fits;
  };
  let taken = 0;
  for (const { lines, odds } of offers) {
    const room = taken === 0 ? Infinity : odds < lift ? least : most;
    if (!tryToAdd([...openersOf(lines, unit.startLine, source), ...lines], room)) break;
    taken++;
  }
  for (const { lines, odds } of offers.slice(taken)) {
    const matching = lines.filter((line) => telling.has(line));
    if (odds < strong || !tryToAdd(matching, utmost)) break;
  }
  // A reader who meets a small hole asks for it.
  const holes = shown.map((line, i) => linesBetween(line + 1, (shown[i + 1] ?? unit.endLine + 1) - 1));
  for (const hole of holes) if (hole.length && costOf(hole, source) < smallHole) tryToAdd(hole, utmost);
  return shown;
}

export function createFocus(workspace: Workspace, ranking: TaskRanking) {
  const examine = createExaminer(workspace.db, ranking.terms, ranking.task.quotes);

  /** Its pieces, the likeliest first. Those of `favoured` count as if the task had led there. */
  function weigh(unit: Named, favoured: Span[] = []) {
    const { filePath: path } = unit;
    const fileId = fileIdByPath(workspace.db, path) ?? 0;
    const ranked = ranking.files.find((one) => one.fileId === fileId);
    const symbol = { unit, file: ranked ?? { path, role: roleOf(path), clues: [], evidence: examine(fileId) } };
    const source = workspace.readSource(path).split("\n");
    const telling = new Set(tellingLines(symbol, ranking));
    const readable = readableLines(symbol, source, telling);
    const pieces = piecesOf(readable, source);
    const lineCount = pieces.flat().length;
    const offers = sharesOfPieces(symbol, pieces, ranking).map((share, i): Offer => {
      const lines = pieces[i] ?? [];
      return { lines, odds: (share * lineCount) / lines.length + Number(lines.some((line) => within(favoured, line))) };
    });
    return { symbol, source, telling, readable, offers: offers.sort((a, b) => b.odds - a.odds) };
  }

  return {
    /** The one piece of a symbol that the task singles out, if it does. */
    bestLinesOf(unit: Named): number[] {
      const [best] = weigh(unit).offers;
      return best && best.odds >= BODY_WEIGHTS.focus.strong ? best.lines : [];
    },

    /** Gives an excerpt to each definition that is not worth reading whole. `read` is all that the answer prints. */
    withExcerpts(definitions: NodeDetails[], read: readonly Span[]): NodeDetails[] {
      const { whole, worthCutting } = BODY_WEIGHTS.focus;
      const sharing = read.filter(({ startLine, endLine }) => endLine - startLine >= SHARING.fromLines).length;
      const scale = 1 / Math.sqrt(Math.min(Math.max(1, sharing), SHARING.most));
      return definitions.map((unit) => {
        if (unit.source === undefined || unit.range || unit.source.length < scale * worthCutting) return unit;
        const inner = definitions.filter(
          (other) => other !== unit && !other.range && encloses(unit, other.filePath, other),
        );
        // A namesake within it, as the function that a middleware's factory returns, was asked for too.
        const { symbol, source, telling, readable, offers } = weigh(
          unit,
          inner.filter(({ aside }) => aside),
        );
        const cost = (lines: number[]): number => costOf(lines, source, MAX_NAMED_LINE_LENGTH);
        const lines =
          cost(readable) <= scale * whole ? readable : likeliestLines(symbol, offers, telling, source, scale);
        if (cost(linesBetween(unit.startLine, unit.endLine)) - cost(lines) < scale * worthCutting) return unit;
        const printedApart = inner.filter((other) => other.source !== undefined && other.startLine > unit.startLine);
        return {
          ...unit,
          excerpt: runsOf(
            lines.filter((line) => !within(printedApart, line)),
            source,
          ),
        };
      });
    },
  };
}
