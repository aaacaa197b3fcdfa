// The answer as an agent reads it: the candidates, the best code, and one line each on its callers and tests.
import { isType } from "../../../graph/index.ts";
import { renderRuns } from "../excerpts.ts";
import { labelOf, rangeOf, shorten, some } from "../symbols.ts";
import type { ContextAnswer, EntryPoint, Findings } from "./answer.ts";
import type { Beyond } from "./beyond.ts";

const MAX_CALLERS = 3;

export function membersLine({ members = [], filePath: home }: Pick<EntryPoint, "members" | "filePath">): string[] {
  const places = members.map(
    ({ name, filePath, startLine }) => `${name} ${filePath === home ? "" : `${filePath}:`}${startLine}`,
  );
  return places.length ? [`members: ${some(places, 60)}`] : [];
}

function rowLines(entry: EntryPoint, isFirstOfFile: boolean): string[] {
  const { filePath, kind, startLine, endLine, code, matched, signature, description } = entry;
  const head = isFirstOfFile ? filePath : " ";
  const place =
    kind === "file"
      ? isFirstOfFile
        ? head
        : "  top level"
      : `${head}:${rangeOf(startLine, endLine)} ${labelOf(entry)}`;
  const why = code ? " (below)" : matched && matched.line !== startLine ? `  ${matched.line}: ${matched.text}` : "";
  const about = [signature, description, ...(code ? [] : membersLine(entry))];
  return [place + why, ...about.flatMap((text) => (text ? [`    ${text}`] : []))];
}

function bodyOf(entry: EntryPoint): string {
  const { code = [], kind, filePath, endLine } = entry;
  const lines = renderRuns(code, kind === "file" ? 0 : endLine);
  return [`## ${filePath} ${labelOf(entry)}`, ...lines, ...membersLine(entry)].join("\n");
}

const bodiesOf = ({ files }: Findings): string[] =>
  files.flatMap(({ symbols }) => symbols.filter(({ code }) => code).map(bodyOf));

function absentLine({ absentWords }: Findings): string[] {
  const words = absentWords.map((word) => shorten(word, 40));
  return words.length ? [`No file has: ${some(words, 6)}.`] : [];
}

function headLines(answer: Findings): string[] {
  const absent = absentLine(answer);
  if (answer.match === "none")
    return [["Nothing matches this task.", ...absent, "Try other words, a symbol's name or a message."].join(" ")];
  return answer.match === "weak" ? [["Nothing matches well, so these are guesses.", ...absent].join(" ")] : [];
}

function relationLines({ neighbours, edges, tests }: ContextAnswer): string[] {
  const { symbol, callers = [], moreCallers = 0 } = neighbours[0] ?? {};
  if (!symbol) return [];
  const places = [
    ...edges.flatMap(({ source, kind, target }) =>
      kind === "calls" && target.id === symbol.id ? labelOf(source) : [],
    ),
    ...callers.map(
      (one) => `${labelOf(one)} (${one.filePath === symbol.filePath ? "line " : `${one.filePath}:`}${one.line})`,
    ),
  ];
  const verb = isType(symbol.kind) ? "is made by" : "is called by";
  return [
    ...(places.length ? [`${labelOf(symbol)} ${verb} ${some(places, MAX_CALLERS, places.length + moreCallers)}`] : []),
    ...tests.slice(0, 1).map(({ filePath, lines }) => `Tests: ${filePath}:${lines.join(",")}`),
  ];
}

const rowsOf = ({ files }: Findings): string[] =>
  files.flatMap(({ symbols }) => symbols.flatMap((entry, i) => rowLines(entry, i === 0)));

function listOf(answer: Findings): string {
  const { files, otherFiles, match } = answer;
  const isListNeedless = match === "exact" && files.every(({ symbols }) => symbols.every(({ code }) => code));
  return [
    ...headLines(answer),
    ...(isListNeedless ? [] : rowsOf(answer)),
    ...(otherFiles.length ? [`Also: ${otherFiles.join(" ")}`] : []),
  ].join("\n");
}

/** Beside code, no list: a function that is named but not shown tempts the reader into another call. */
export function renderBeyond(answer: Beyond): string {
  const code = bodiesOf(answer);
  if (answer.standsIn && code.length === 0 && (answer.match === "weak" || answer.files.length === 0))
    return listOf(answer);
  const bodies = code.length ? code : rowsOf(answer);
  const agreement = answer.agreesOn ? [`The task leads to ${shorten(answer.agreesOn, 80)} too.`] : [];
  const verdict = bodies.length ? ["The task leads to:"] : agreement;
  return [[...absentLine(answer), ...verdict].join(" "), ...bodies].join("\n");
}

/** The code has been cut to size already. `uses` stands in for the lines on relations, which take what room is left. */
export function renderAnswer(answer: ContextAnswer, budget: number, uses?: string): string {
  const parts = [listOf(answer), ...bodiesOf(answer)].filter(Boolean);
  let left = budget - parts.join("\n\n").length - 1;
  const related = relationLines(answer).filter((line) => {
    left -= line.length + 1;
    return left >= 0;
  });
  return [...parts, uses ?? related.join("\n")].filter(Boolean).join("\n\n");
}
