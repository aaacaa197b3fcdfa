// The public form of an account of a name.
import type { Account, Hint, NamesakeGroup, Reference, Subject } from "../../../graph/references/index.ts";
import type { Role } from "../../../model/occurrences.ts";
import { infoOf, type SymbolInfo } from "../symbols.ts";

export interface Evidence {
  file: string;
  line: number;
  source: string;
  /** The function that holds the line, if the row's value is passed to it. */
  callee?: string;
  /** The type as which the line takes the row's literal. */
  type?: string;
}

export interface ReferenceInfo {
  file: string;
  line: number;
  column: number;
  role: Role;
  certainty: Reference["certainty"];
  /** The line, cut around the name where it is long. */
  source: string;
  /** Of a sure one: the index of its definition. */
  definition?: number;
  /** The base member or the override that it names, if not the symbol itself. */
  through?: string;
  /** Of a possible declaration: the type that has it. */
  owner?: string;
  /** Of a possible one: its literal has no type, and is handed on as one that has the symbol. */
  handedOn?: true;
  /** Of text: a template's expression, or a string by which code may look the name up. Renaming may break these. */
  likeCode?: true;
  /** Of a row that is not sure: a line that helps to judge it. */
  evidence?: Evidence;
}

export interface Tally {
  /** Without declarations. */
  sure: number;
  possible: number;
  text: number;
  elsewhere: number;
}

export type DefinitionInfo = Pick<SymbolInfo, "name" | "filePath" | "startLine"> & Partial<SymbolInfo>;

export interface ReferencesAnswer {
  definitions: DefinitionInfo[];
  references: ReferenceInfo[];
  /** Of the first row, and of all rows. */
  offset: number;
  total: number;
  counts: Tally;
  unsearched: Account["unsearched"];
  /** What `counts.elsewhere` is made of, the largest group first. */
  namesakes?: NamesakeGroup[];
  hints?: Hint[];
}

/** More text than this is counted, unless it is asked for. */
export const MAX_TEXT_ROWS = 6;
const MAX_SOURCE = 110;
const BEFORE_NAME = 50;

export function excerptOf(line: string, column: number): string {
  const indent = Math.max(0, line.search(/\S/));
  const end = line.trimEnd().length;
  const from = end - indent <= MAX_SOURCE ? indent : Math.max(indent, Math.min(column - BEFORE_NAME, end - MAX_SOURCE));
  const to = Math.min(end, from + MAX_SOURCE);
  return `${from > indent ? "…" : ""}${line.slice(from, to).toWellFormed()}${to < end ? "…" : ""}`;
}

export function referenceInfoOf(reference: Reference, subjects: Subject[]): ReferenceInfo {
  const { occurrence, role, certainty, subject, relation, binding, likeCode, handedOn } = reference;
  const { path: file, line, column, text } = occurrence;
  const named = relation && relation !== "same" ? binding?.entities[0] : undefined;
  const declared = occurrence.bindings.find((one) => one.role === "declaration");
  const owner = role === "declaration" && certainty === "possible" ? declared?.entities[0]?.home : undefined;
  return {
    file,
    line,
    column,
    role,
    certainty,
    source: excerptOf(text, column),
    ...(subject && { definition: subjects.indexOf(subject) }),
    ...(named && { through: named.owner ? `${named.owner}.${named.name}` : named.name }),
    ...(owner && { owner }),
    ...(handedOn && { handedOn }),
    ...(likeCode && { likeCode }),
  };
}

export function tallyOf({ references, elsewhere }: Account): Tally {
  const count = (test: (reference: Reference) => boolean): number => references.filter(test).length;
  return {
    sure: count(({ certainty, role }) => certainty === "sure" && role !== "declaration"),
    possible: count(({ certainty, role }) => certainty === "possible" && role !== "text"),
    text: count(({ role }) => role === "text"),
    elsewhere: elsewhere.length,
  };
}

export const definitionInfoOf = ({ node, name, path, line }: Subject): DefinitionInfo =>
  node ? infoOf(node) : { name, filePath: path, startLine: line };

export function referencesAnswer(
  subjects: Subject[],
  account: Account,
  offset: number,
  limit: number,
): ReferencesAnswer {
  return {
    definitions: subjects.map(definitionInfoOf),
    references: account.references.slice(offset, offset + limit).map((one) => referenceInfoOf(one, subjects)),
    offset,
    total: account.references.length,
    counts: tallyOf(account),
    unsearched: account.unsearched,
  };
}
