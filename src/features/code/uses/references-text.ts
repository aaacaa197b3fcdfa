// References as an agent reads them: a path, then a line for each use.
import { formatCount, plural } from "../../../base/text/format.ts";
import { identifiersOf } from "../../../base/text/words.ts";
import type { Hint, NamesakeGroup } from "../../../graph/references/index.ts";
import { type SymbolInfo, some, titleOf } from "../symbols.ts";
import {
  type DefinitionInfo,
  type Evidence,
  excerptOf,
  MAX_TEXT_ROWS,
  type ReferenceInfo,
  type ReferencesAnswer,
  type Tally,
} from "./references-answer.ts";

const MAX_NAMED_GROUPS = 3;
const MAX_FILES_OF_GROUP = 2;
/** A field's value holds text, or it has a tag or an annotation. These may give it a name outside the code. */
const TELLING_DECLARATION = /(?<![=!<>])=(?![=>]).*["'`]\w|`\w+:"|@\w/;

export const definitionTitle = (definition: DefinitionInfo): string =>
  definition.kind
    ? titleOf(definition as SymbolInfo)
    : `${definition.name} ${definition.filePath}:${definition.startLine}`;

function evidenceText({ file, line, source, callee, type }: Evidence, row: ReferenceInfo, above?: Evidence): string {
  if (type && file === row.file && line === row.line) return `as ${type}`;
  if (above?.file === file && above.line === line) return "likewise";
  const lead = callee ? `passed to ${callee}, then` : type ? `as ${type} in` : "see";
  return `${lead} ${file === row.file ? "" : `${file}:`}${line}: ${source}`;
}

/** Grouped by file, each line once. `fileAbove` is named by the line before them. */
export function rowLines(rows: readonly ReferenceInfo[], fileAbove?: string): string[] {
  return [...Map.groupBy(rows, ({ file }) => file)].flatMap(([file, inFile], i) => {
    const lines = [...Map.groupBy(inFile, ({ line }) => line).values()].map(([first], j, all) => {
      const { line, source, through, role, evidence, owner } = first as ReferenceInfo;
      const home = owner && !identifiersOf(source).includes(owner) && `in ${owner}`;
      const remark = evidence
        ? evidenceText(evidence, first as ReferenceInfo, all[j - 1]?.[0]?.evidence)
        : role === "declaration"
          ? home
          : through;
      return `${line}: ${source}${remark ? `  (${remark})` : ""}`;
    });
    if (i === 0 && file === fileAbove) return lines.map((line) => ` ${line}`);
    return lines.length === 1 ? `${file}:${lines[0]}` : [file, ...lines.map((line) => ` ${line}`)];
  });
}

export function unsearchedLine({ files, isSparse }: ReferencesAnswer["unsearched"]): string[] {
  const byReason = [...Map.groupBy(files, ({ reason }) => reason)].map(([reason, group]) => {
    const paths = group.map(({ path }) => path);
    return `${some(paths, 3)} (${reason})`;
  });
  const parts = [...(isSparse ? ["what this sparse checkout leaves out"] : []), ...byReason];
  return parts.length ? [`Not searched: ${parts.join("; ")}.`] : [];
}

export function possibleLines(rows: readonly ReferenceInfo[]): string[] {
  const possible = rows.filter(({ certainty, role }) => certainty === "possible" && role !== "text");
  const headingOf = ({ role, handedOn }: ReferenceInfo): string =>
    role === "declaration"
      ? "Declared in other types that the same values may have:"
      : handedOn
        ? "Possible, in untyped literals that are then used as this type:"
        : "Possible, as the type there is unknown:";
  return [...Map.groupBy(possible, headingOf)].flatMap(([title, group]) => [title, ...rowLines(group)]);
}

/** The text that may matter. `counts` covers the rows that are not given too. */
export function textLines(rows: readonly ReferenceInfo[], counts: Tally, allText: boolean, hint: string): string[] {
  const text = rows.filter(({ role }) => role === "text");
  const shown = allText ? text : text.filter(({ likeCode }) => likeCode).slice(0, MAX_TEXT_ROWS);
  const rest = allText ? 0 : counts.text - shown.length;
  return [
    ...(shown.length ? ["In text:", ...rowLines(shown)] : []),
    ...(rest > 0 ? [`${rest} ${shown.length ? "more " : ""}in comments, strings or docs (${hint}).`] : []),
  ];
}

function hintLine({ kind, name, file, line, source }: Hint): string {
  const place = `${name} ${file}:${line}: ${excerptOf(source, 0)}`;
  return kind === "backing"
    ? `No use, but it may hold the value: ${place}`
    : `May derive other names from this one: ${place}`;
}

/** Keys of untyped literals are what a reader doubts, so they are never among the others. */
function namesakesText(total: number, groups: readonly NamesakeGroup[]): string {
  const named = groups.filter(
    ({ kind }, i) => i < MAX_NAMED_GROUPS || groups.length === MAX_NAMED_GROUPS + 1 || kind === "untyped key",
  );
  const rest = total - named.reduce((sum, { count }) => sum + count, 0);
  const parts = named.map(({ count, label, files }) => {
    const where = files.length ? ` (used in ${some(files, MAX_FILES_OF_GROUP)})` : "";
    return `${count === total ? "" : `${formatCount(count)} `}of ${label}${where}`;
  });
  if (rest > 0) parts.push(plural(rest, "other"));
  return `${plural(total, "namesake")} left out${parts.length > 1 ? ":" : ","} ${parts.join(", ")}`;
}

function textOf(answer: ReferencesAnswer, rows: ReferenceInfo[], allText: boolean): string {
  const { definitions, counts, offset, total, unsearched, namesakes = [], hints = [] } = answer;
  const repeatsTitle = (
    { role, file, line, through, source }: ReferenceInfo,
    { filePath, startLine, kind }: DefinitionInfo,
  ): boolean =>
    role === "declaration" &&
    !through &&
    file === filePath &&
    line === startLine &&
    !(
      (kind === "field" || kind === "property") &&
      (TELLING_DECLARATION.test(source) || hints.some((hint) => hint.kind === "derived"))
    );
  const sure = definitions.flatMap((definition, i) => {
    const own = rows.filter((row) => row.definition === i && !repeatsTitle(row, definition));
    return own.length || offset === 0 ? [definitionTitle(definition), ...rowLines(own, definition.filePath)] : [];
  });
  const next = offset + rows.length;
  const listed = allText ? total : total - counts.text;
  const end =
    next < listed
      ? `${listed - next} more rows: offset ${next}.`
      : `That is every occurrence${unsearchedLine(unsearched).length ? " that was searched" : ""}.`;
  const uses = rows.filter(({ certainty, role }) => certainty === "sure" && role !== "declaration");
  const lines = new Set(uses.map(({ file, line }) => `${line} ${file}`)).size;
  // A reader who counts fewer rows than uses goes looking for the rest.
  const onLines = uses.length === counts.sure && lines < uses.length ? ` on ${plural(lines, "line")}` : "";
  const leftOut = counts.elsewhere > 0 ? `, ${namesakesText(counts.elsewhere, namesakes)}` : "";
  const tally = `${counts.sure} sure${onLines}, ${counts.possible} possible${leftOut}.`;
  return [
    ...sure,
    ...possibleLines(rows),
    ...textLines(rows, counts, allText, "text: true lists them"),
    ...(offset === 0 ? hints.map(hintLine) : []),
    `${tally} ${end}`,
    ...unsearchedLine(unsearched),
  ].join("\n");
}

export function renderReferences(answer: ReferencesAnswer, budget: number, allText: boolean): string {
  for (let rows = answer.references; ; rows = rows.slice(0, Math.floor(rows.length * 0.9))) {
    const text = textOf(answer, rows, allText);
    if (text.length <= budget || rows.length <= 1) return text;
  }
}
