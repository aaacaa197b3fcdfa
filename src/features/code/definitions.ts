// What `node` reads for the symbols and ranges that it is given.
import type { Database } from "bun:sqlite";
import { UserError } from "../../base/errors.ts";
import { roleOf } from "../../base/files/file-roles.ts";
import {
  findFiles,
  findSymbols,
  firstKeyOf,
  type GraphNode,
  isCallable,
  isContainer,
  membersOf,
  nodeAt,
  nodeByKey,
  requireSymbols,
  wayInto,
} from "../../graph/index.ts";
import { StaleSourceError, type Workspace } from "../../indexer/index.ts";
import type { Run } from "./excerpts.ts";
import type { Guesses } from "./guesses.ts";
import { type Detail, forEachDefinition, infoOf, MAX_ANSWERED, type SymbolInfo } from "./symbols.ts";

export interface NodeDetails extends SymbolInfo {
  language: string;
  signature?: string | null;
  docstring?: string | null;
  members?: (SymbolInfo & { signature: string | null })[];
  source?: string;
  /** With a task: the parts of a long `source` that bear on it, which are all that the text shows. */
  excerpt?: Run[];
  /** Where lines were asked for: those that `source` holds. */
  range?: [first: number, last: number];
  /** A namesake that is seldom the one meant. Unless a detail is asked for, the text only names it. */
  aside?: true;
  /** Of a route: what runs, in order, with the handler last. A library's step has no symbol. */
  wayIn?: { role: string; name: string; symbol?: SymbolInfo }[];
}

function wayInOf({ db }: Workspace, route: GraphNode): NodeDetails["wayIn"] {
  const { steps, handler } = wayInto(db, route);
  const last = { role: "handler", name: handler?.scopedName || "written in place, or a library's", node: handler };
  return [...steps, last].map(({ role, name, node }) => ({ role, name, symbol: node && infoOf(node) }));
}

export const RANGE = /^(.+?):(\d+)-(\d+)$/;
/** Source is shown unasked up to this many lines, which namesakes share. Without a task, a type gets an outline sooner. */
export const SHORT_LINES = 150;
const SHORT_TYPE_LINES = 100;
/** A task cuts long functions down, so a few of one name can be read. */
const MAX_FOCUSED = 3;
/** A short overload often only calls the long one, which is then the one meant. */
const OVERLOADS_AS_ONE = 3;
const MAX_REFERENCES = 20;

interface Wanted {
  node: GraphNode;
  range?: [number, number];
  /** How many definitions share the room for source. None is shown of one that is `aside`. */
  namesakes: number;
  aside?: true;
}

/** A namesake within another, in a test, without behaviour or far from the task is seldom the one meant. */
function amongNamesakes(nodes: GraphNode[], likeliest?: Guesses["likeliest"]): Wanted[] {
  const surrounds = (outer: GraphNode, inner: GraphNode): boolean =>
    outer !== inner && outer.path === inner.path && outer.startLine < inner.startLine && inner.endLine <= outer.endLine;
  const tests: ((node: GraphNode, others: GraphNode[]) => boolean)[] = [
    (node) => roleOf(node.path) === "product",
    (node) => isCallable(node.kind) || isContainer(node.kind),
    (node, others) => !others.slice(0, MAX_ANSWERED).some((outer) => surrounds(outer, node)),
  ];
  let meant = nodes;
  for (const test of tests) {
    const passing = meant.filter((node) => test(node, meant));
    if (passing.length) meant = passing;
  }
  meant = likeliest?.(meant) ?? meant;
  const isMeant = new Set(meant);
  const functions = new Set(meant.map(({ qualifiedName }) => qualifiedName)).size;
  const namesakes = Math.max(functions, Math.ceil(meant.length / OVERLOADS_AS_ONE));
  return [...isMeant.union(new Set(nodes))].map((node) => ({
    node,
    namesakes,
    ...(!isMeant.has(node) && { aside: true }),
  }));
}

function wantedBy(db: Database, reference: string, qualified: boolean): Wanted[] {
  const [, path, ...bounds] = (!qualified && RANGE.exec(reference)) || [];
  const [first = 1, last = 1] = bounds.map((bound) => Math.max(1, Number(bound))).sort((a, b) => a - b);
  const inFiles = (path ? findFiles(db, path) : []).flatMap((fileId): Wanted[] => {
    const file = nodeByKey(db, firstKeyOf(fileId));
    if (file && first > file.endLine) throw new UserError(`${file.path} has only ${file.endLine} lines.`);
    const node = nodeAt(db, fileId, first);
    return node && file ? [{ node, range: [first, Math.min(last, file.endLine)], namesakes: 1 }] : [];
  });
  if (inFiles.length > 0) return inFiles;
  return amongNamesakes(requireSymbols(db, reference, { qualified }));
}

/** Spaces part references, unless the whole is one, as `GET /orders` or a path with a space is. */
export function referencesIn(db: Database, text: string): string[] {
  const parts = text.split(/(?<!\b(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|ANY))[\s,]+/).filter(Boolean);
  if (parts.length < 2 || findSymbols(db, text).length > 0) return [text];
  if (parts.length > MAX_REFERENCES) throw new UserError(`Ask for at most ${MAX_REFERENCES} symbols at once.`);
  return [...new Set(parts)];
}

/** With a task, whether it is a type or a file of which even an excerpt would say too little. */
export const isTooLongToRead = ({ kind, startLine, endLine }: GraphNode): boolean =>
  isContainer(kind) && endLine - startLine >= SHORT_LINES;

function detailFor({ node, range, namesakes, aside }: Wanted, hasTask: boolean): Detail {
  if (aside) return "signatures";
  const most = isContainer(node.kind) && !hasTask ? SHORT_TYPE_LINES : SHORT_LINES;
  const hasNoOutline =
    namesakes <= (hasTask ? MAX_FOCUSED : 1) && (isCallable(node.kind) || node.kind === "type_alias");
  return range || hasNoOutline || node.endLine - node.startLine < most / namesakes ? "full" : "signatures";
}

function detailsOf(workspace: Workspace, { node, range, aside }: Wanted, detail: Detail): NodeDetails {
  const summary = {
    ...infoOf(node),
    language: node.language,
    aside,
    wayIn: node.kind === "route" ? wayInOf(workspace, node) : undefined,
  };
  if (detail === "summary") return summary;
  const declared = { ...summary, signature: node.signature, docstring: node.docstring };
  if (detail === "full") {
    const lines = workspace.readSource(node.path).split("\n");
    const [first, last] = range ?? [node.startLine, node.endLine];
    return { ...declared, range, source: lines.slice(first - 1, last).join("\n") };
  }
  const members = isContainer(node.kind) ? membersOf(workspace.db, node) : [];
  return { ...declared, members: members.map((member) => ({ ...infoOf(member), signature: member.signature })) };
}

interface ReadOptions {
  qualified: boolean;
  detail?: Detail;
  guesses?: Guesses;
}

/** A reference that names nothing is told in `notFound`, so that the others are still answered. */
export function definitionsOf(workspace: Workspace, references: string[], { qualified, detail, guesses }: ReadOptions) {
  const notFound: string[] = [];
  const answered = new Set<number>();
  const groups = references.flatMap((reference) => {
    try {
      const nodes = guesses?.meant.get(reference);
      const all = nodes ? amongNamesakes(nodes, guesses?.likeliest) : wantedBy(workspace.db, reference, qualified);
      const fresh = all.filter(({ node, range }) => range || !answered.has(node.key));
      for (const { node, range, aside } of fresh) if (!range && !aside) answered.add(node.key);
      const wanted = new Map(fresh.map((one) => [one.node, one]));
      return forEachDefinition([...wanted.keys()], (node) => {
        const one = wanted.get(node) as Wanted;
        return detailsOf(workspace, one, detail ?? detailFor(one, !!guesses));
      });
    } catch (error) {
      if (!(error instanceof UserError) || error instanceof StaleSourceError) throw error;
      notFound.push(error.message);
      return [];
    }
  });
  const items = groups.flatMap(({ others }) => others.items);
  return {
    definitions: groups.flatMap(({ definitions }) => definitions),
    others: { total: groups.reduce((sum, { others }) => sum + others.total, 0), items },
    notFound,
  };
}
