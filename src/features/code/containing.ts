// A search and the read that would follow it, in one step: the functions in which a pattern matches.
import { isAbsolute } from "node:path";
import { UserError } from "../../base/errors.ts";
import { roleOf } from "../../base/files/file-roles.ts";
import { globMatcher } from "../../base/files/glob.ts";
import { toProjectPath } from "../../base/files/paths.ts";
import { type Finder, finderOf, matchingLines } from "../../base/text/patterns.ts";
import { type FileRecord, filesWithin, hasText, isCallable, isContainer, nodeByKey } from "../../graph/index.ts";
import { chancesOfFiles, type TaskRanking } from "../../graph/ranking/index.ts";
import { layoutOf, type Unit } from "../../graph/ranking/units.ts";
import { weigh } from "../../graph/ranking/weights.ts";
import type { Workspace } from "../../indexer/index.ts";
import { closeGaps, costOf, linesBetween, MAX_LINE_LENGTH, type Run, runsOf, signatureLines } from "./excerpts.ts";
import { type Detail, infoOf, type Span, type SymbolInfo } from "./symbols.ts";

interface Match {
  line: number;
  text: string;
}

export interface Holder extends SymbolInfo {
  /** The first that is not in the comment above it, if any. */
  match: Match;
  matchCount: number;
  code?: Run[];
  /** Those that get a line in the list: as many as fit of the matches that `code` does not show. */
  listed: Match[];
  /** How many are in neither. */
  unlisted: number;
}

export interface Containing {
  /** `product` where tests, docs and config were passed over. */
  searched: "product" | "all";
  /** Of matching lines. */
  total: number;
  symbols: Holder[];
  /** The matches that `symbols` has no room for. */
  otherFiles: { filePath: string; matchCount: number }[];
  /** Files that were to be searched, but are over the size limit. */
  tooLarge: string[];
}

export interface ContainingOptions {
  pattern: string;
  within?: string;
  /** The symbols that were asked for by name. Their files come first. */
  named: readonly SymbolInfo[];
  detail?: Detail;
  /** Of the reader's task, by which the functions that match are put in order. */
  ranking?: TaskRanking;
  /** The lines of a named symbol that the task is about, which are shown beside its matches. */
  bestLinesOf?: (symbol: SymbolInfo) => number[];
}

interface Hit {
  path: string;
  unit: Unit;
  matches: Match[];
}

/** A pattern that more functions match has not singled any out, so only a few are shown. */
const MAX_READ = 12;
const SAMPLES = 4;
/** A longer value is a table, of which the matching line tells all. */
const MAX_VALUE_LINES = 60;
const MAX_LISTED = 24;
/** Beside source, the list is only a check on it. */
const MAX_LISTED_WITH_SOURCE = 12;
const LISTED_CHARACTERS = 100;
/** Characters of source: in all, and of a function that is shown whole. */
const ROOM = { usual: [4000, 2000], full: [12_000, 12_000], signatures: [0, 0], summary: [0, 0] } as const;
/** A longer function shows its signature, and this many lines on each side of a match. */
const LINES_AROUND = 6;
const USUAL_LINES = 15;
/** Beside the logarithm of its matches, what a function gains by its chance for the task, its file's, and a named neighbour. */
const PRIOR_WEIGHTS = { symbol: 3, file: 1.5, named: 2 };
/** Of the room, for functions that were not named: beside a named one that matches, and when they are mere samples or spares. */
const SHARE_BESIDE_HIT = 0.5;
const SHARE_IN_DOUBT = 0.7;

function hitsIn(workspace: Workspace, { id, path }: FileRecord, finder: Finder): Hit[] {
  const matches = matchingLines(workspace.readSource(path), finder, LISTED_CHARACTERS);
  if (matches.length === 0) return [];
  const { units, owners } = layoutOf(workspace.db, id);
  return [...Map.groupBy(matches, ({ line }) => units[owners[line] ?? 0])].flatMap(([unit, own]) =>
    unit ? { path, unit, matches: own } : [],
  );
}

const inCode = ({ unit, matches }: Hit): Match[] => matches.filter(({ line }) => line >= unit.startLine);

/** How much a reader gains from its source. Nothing, for a comment, an import or a value of one line. */
function worthOf(hit: Hit, finder: Finder, prior: number): number {
  const { kind, name, startLine, endLine } = hit.unit;
  if (inCode(hit).length === 0) return 0;
  const worth = Math.log(1 + inCode(hit).length) + Number(finder(name)(0) >= 0) + prior;
  // Of a long function the matches say less, and it crowds out several short ones.
  if (isCallable(kind)) return worth / Math.max(1, Math.sqrt((endLine - startLine) / USUAL_LINES));
  return isContainer(kind) || startLine === endLine || endLine - startLine > MAX_VALUE_LINES ? 0 : worth / 4;
}

function linesToShow(hit: Hit, source: string[], room: number, mostWhole: number, forTask: number[]): number[] {
  const { unit } = hit;
  const whole = linesBetween(unit.startLine, unit.endLine);
  if (costOf(whole, source) <= Math.min(room, mostWhole)) return whole;
  let lines: number[] = [];
  const parts = inCode(hit).map(({ line }) =>
    linesBetween(Math.max(unit.startLine, line - LINES_AROUND), Math.min(unit.endLine, line + LINES_AROUND)),
  );
  for (const around of parts.toSpliced(1, 0, forTask)) {
    const more = closeGaps([...signatureLines(unit, source), ...lines, ...around]);
    if (costOf(more, source) > room) break;
    lines = more;
  }
  // A mark for a few last lines saves nothing.
  const toEnd = closeGaps([...lines, unit.endLine + 1]).slice(0, -1);
  return costOf(toEnd, source) <= room ? toEnd : lines;
}

const isVisible = ({ line, text }: Match, code: Run[]): boolean =>
  code.some((run) => run.text.split("\n")[line - run.startLine]?.slice(0, MAX_LINE_LENGTH).includes(text));

/** Each symbol without source gets a row. Its further matches, and those beside source, share the rows that are left. */
function listMatches(shown: { hit: Hit; holder: Omit<Holder, "listed" | "unlisted"> }[], rows: number): Holder[] {
  let spare = rows - shown.filter(({ holder }) => !holder.code).length;
  return shown.map(({ hit, holder }) => {
    const { code, match } = holder;
    const own = code ? [] : [match];
    const rest = hit.matches.filter((one) => (code ? !isVisible(one, code) : one !== match));
    const more = rest.slice(0, spare);
    spare -= more.length;
    return {
      ...holder,
      listed: [...own, ...more].sort((a, b) => a.line - b.line),
      unlisted: rest.length - more.length,
    };
  });
}

/** Product code is searched first, and the rest only if that has nothing, or a path says where to look. */
function search(
  workspace: Workspace,
  finder: Finder,
  { within, named }: ContainingOptions,
): Pick<Containing, "searched" | "tooLarge"> & { hits: Hit[] } {
  const typed = within?.replaceAll("\\", "/") ?? "";
  const fits = globMatcher([isAbsolute(typed) ? toProjectPath(workspace.root, typed) : typed]);
  const files = filesWithin(workspace.db).filter(({ path }) => fits(path));
  if (within && files.length === 0)
    throw new UserError(`No indexed file is within ${within}. Paths start at the project's root.`);
  const namedPaths = new Set(named.map(({ filePath }) => filePath));
  const { first = [], rest = [] } = Object.groupBy(files, ({ path }) =>
    roleOf(path) === "product" || namedPaths.has(path) ? "first" : "rest",
  );
  const hitsOf = (some: FileRecord[]): Hit[] => some.filter(hasText).flatMap((file) => hitsIn(workspace, file, finder));
  const tooLargeOf = (some: FileRecord[]): string[] =>
    some.filter(({ skipped }) => skipped === "too large").map(({ path }) => path);
  const hits = hitsOf(first);
  return hits.length && rest.length && !within
    ? { searched: "product", hits, tooLarge: tooLargeOf(first) }
    : { searched: "all", hits: [...hits, ...hitsOf(rest)], tooLarge: tooLargeOf(files) };
}

export const encloses = (outer: Span, path: string, inner: Pick<Unit, "startLine" | "endLine">): boolean =>
  outer.filePath === path && outer.startLine <= inner.startLine && inner.endLine <= outer.endLine;

function priorsOf({ named, ranking }: ContainingOptions): (hit: Hit) => number {
  const symbols = ranking?.symbols ?? [];
  const ofSymbol = new Map(symbols.map(({ unit, chance }) => [unit.key, chance]));
  const ofFile = chancesOfFiles({ symbols });
  const namedPaths = new Set(named.map(({ filePath }) => filePath));
  return ({ path, unit }) =>
    weigh(
      {
        symbol: Math.sqrt(ofSymbol.get(unit.key) ?? 0),
        file: Math.sqrt(ofFile.get(path) ?? 0),
        named: Number(namedPaths.has(path)),
      },
      PRIOR_WEIGHTS,
    );
}

export async function symbolsContaining(workspace: Workspace, options: ContainingOptions): Promise<Containing> {
  const { pattern, named, detail, ranking } = options;
  const priorOf = priorsOf(options);
  const hasCapital = /\p{Lu}/u.test(pattern.replace(/\\./g, ""));
  const finder = await finderOf(pattern, { regex: true, case_sensitive: hasCapital });
  const { hits, ...scope } = search(workspace, finder, options);
  const isNamed = ({ path, unit }: Hit): boolean => named.some((symbol) => encloses(symbol, path, unit));
  const rankOf = (hit: Hit): number => (isNamed(hit) ? 0 : roleOf(hit.path) === "product" ? 1 : 2);
  const ranked = hits
    .map((hit) => ({ ...hit, worth: worthOf(hit, finder, priorOf(hit)), rank: rankOf(hit) }))
    .sort((a, b) => a.rank - b.rank || b.worth - a.worth);

  const inNamed = ranked.filter(isNamed);
  // A pattern that matches all over the project was only meant to narrow the named symbols.
  const onlyNarrows = inNamed.length > 0 && !ranking && ranked.length > MAX_LISTED_WITH_SOURCE;
  const wanted = onlyNarrows ? inNamed : ranked;
  // A task is seldom about a test, unless the reader looks there.
  const functions = wanted.filter(({ worth, rank }) => worth > 0 && (rank < 2 || !ranking || options.within));
  const isBroad = functions.length > MAX_READ;
  const read = new Set(isBroad ? functions.filter((hit, i) => i < SAMPLES || isNamed(hit)) : functions);
  const [allRoom, mostWhole] = ROOM[detail ?? "usual"];
  const rows =
    allRoom > 0 && functions.length > 0 && (!isBroad || inNamed.length) ? MAX_LISTED_WITH_SOURCE : MAX_LISTED;
  const most = Math.min(wanted.length, rows);
  let room: number = allRoom;
  let roomForOthers = allRoom * (inNamed.length ? SHARE_BESIDE_HIT : isBroad || named.length ? SHARE_IN_DOUBT : 1);
  const shown = ranked.slice(0, most).flatMap((hit) => {
    const { path, unit, matches } = hit;
    const node = nodeByKey(workspace.db, unit.key);
    const match = inCode(hit)[0] ?? matches[0];
    if (!node || !match) return [];
    const own = isNamed(hit) ? room : Math.min(room, roomForOthers);
    const source = read.has(hit) && own > 0 ? workspace.readSource(path).split("\n") : undefined;
    const forTask = source && isNamed(hit) ? options.bestLinesOf?.(infoOf(node)) : undefined;
    const lines = source ? linesToShow(hit, source, own, mostWhole, forTask ?? []) : [];
    const cost = costOf(lines, source ?? []);
    room -= cost;
    if (!isNamed(hit)) roomForOthers -= cost;
    const code = source && lines.length ? runsOf(lines, source) : undefined;
    return [{ hit, holder: { ...infoOf(node), match, matchCount: matches.length, code } }];
  });
  const countOf = (some: Hit[]): number => some.reduce((sum, { matches }) => sum + matches.length, 0);
  const others = [...Map.groupBy(ranked.slice(most), ({ path }) => path)];
  return {
    ...scope,
    total: countOf(hits),
    symbols: listMatches(shown, rows),
    otherFiles: others.map(([filePath, own]) => ({ filePath, matchCount: countOf(own) })),
  };
}
