// A check on a reader's guesses: where the task itself leads, beyond the code that they asked for.
import { roleOf } from "../../../base/files/file-roles.ts";
import { isCallable, isContainer } from "../../../graph/index.ts";
import type { RankedSymbol, TaskRanking } from "../../../graph/ranking/index.ts";
import { BODY_WEIGHTS } from "../../../graph/ranking/weights.ts";
import type { Workspace } from "../../../indexer/index.ts";
import type { Detail, Span } from "../symbols.ts";
import { type Findings, findingsOf } from "./answer.ts";

export interface Beyond extends Findings {
  /** The guesses led to no product code, so this is the whole answer to the task. */
  standsIn: boolean;
  /** The name of the likeliest symbol for the task, if that is among those that were read. */
  agreesOn?: string;
}

const MAX_NODES = 10;
/** A reader with more symbols than this before them takes one of those, and seldom a rival. */
const MAX_READ_BESIDE_RIVAL = 2;
const MAX_STAND_INS = 2;
const STAND_IN_CHARACTERS = 4400;

const overlaps = ({ file, unit }: RankedSymbol, { filePath, startLine, endLine }: Span): boolean =>
  file.path === filePath && unit.startLine <= endLine && startLine <= unit.endLine;

export interface BeyondOptions {
  /** A name or the pattern found nothing, so the reader knows the code less well than they thought. */
  hasMissed: boolean;
  detail?: Detail;
}

export function beyond(
  workspace: Workspace,
  ranking: TaskRanking,
  read: readonly Span[],
  { hasMissed, detail = "full" }: BeyondOptions,
): Beyond {
  const isWeak = ranking.quality === "weak";
  const standsIn = !read.some(({ filePath }) => roleOf(filePath) === "product");
  const candidates = ranking.symbols.filter(({ unit }) => !isContainer(unit.kind));
  const { seen = [], unseen = [] } = Object.groupBy(candidates, (symbol) =>
    read.some((place) => overlaps(symbol, place)) ? "seen" : "unseen",
  );
  const { least, lead, characters } = BODY_WEIGHTS.rival[hasMissed ? "afterMiss" : "afterHits"];
  const floor = Math.max(least, lead * (seen[0]?.chance ?? 0));
  const hasRoom = !isWeak && read.length <= MAX_READ_BESIDE_RIVAL;
  const isRival = ({ chance, unit }: RankedSymbol): boolean => hasRoom && chance >= floor && isCallable(unit.kind);
  const symbols = standsIn ? unseen.slice(0, isWeak ? undefined : MAX_STAND_INS) : unseen.slice(0, 1).filter(isRival);
  const { findings } = findingsOf(
    workspace,
    { ...ranking, symbols },
    { detail, maxNodes: MAX_NODES, budget: standsIn ? STAND_IN_CHARACTERS : characters },
  );
  const agreesOn = !isWeak && seen[0] === candidates[0] ? seen[0]?.unit.name : undefined;
  return { ...findings, standsIn, agreesOn };
}
