// The ways in which code runs with no use of it in the source.
import type { Database } from "bun:sqlite";
import { roleOf } from "../base/files/file-roles.ts";
import { folderOf, isWithin } from "../base/files/paths.ts";
import { conventionsOf, rulesFor } from "../languages/index.ts";
import { libraryCallsFrom } from "./calls.ts";
import { basesOf, CALLS, type Edge, edgesInto } from "./edges.ts";
import { filesWithin } from "./files.ts";
import {
  fileIdOf,
  firstKeyOf,
  type GraphNode,
  has,
  isCallable,
  isType,
  keyRangeOf,
  kindCodes,
  nodeByKey,
  ownerOf,
  selectNodes,
} from "./nodes.ts";

export const isEntryPoint = ({ name, kind, language }: GraphNode): boolean =>
  (kind === "function" || kind === "method") && conventionsOf(language).entryPoints.test(name);

/** Whether a member's type has an ancestor from a library, which may then call the member. */
function mayOverrideLibrary(db: Database, member: GraphNode): boolean {
  const isSealed = has(member, "Private") && !conventionsOf(member.language).privateByCustom;
  const owner = isSealed ? undefined : nodeByKey(db, member.parent ?? -1);
  if (!owner || !isType(owner.kind)) return false;
  const { shapes = [] } = rulesFor(member.language) ?? {};
  const mayCall = (base: string): boolean =>
    shapes.find(({ name }) => base.startsWith(`${name}.`))?.hooks?.test(member.name) ?? true;
  return [owner.key, ...basesOf(db, owner.key)].some((key) => libraryCallsFrom(db, key).some(mayCall));
}

/**
 * - `runtime`: the language or a server calls it.
 * - `framework`: it is decorated.
 * - `library`: it may override a member of a library's type.
 * - `interface`: it may meet a library's interface without saying so.
 */
export type UnseenCaller = "runtime" | "framework" | "library" | "interface";

/** Who may call a symbol without leaving an edge. Without `db`, the bases of its type are not looked at. */
export function unseenCallersOf(node: GraphNode, db?: Database): UnseenCaller[] {
  const { kind, language } = node;
  const callers = [
    (kind === "route" || isEntryPoint(node) || conventionsOf(language).isCalledByRuntime(node)) && "runtime",
    has(node, "Decorated") && "framework",
    (has(node, "Override") || (db !== undefined && mayOverrideLibrary(db, node))) && "library",
    kind === "method" && has(node, "Exported") && rulesFor(language)?.implicitInterfaces === true && "interface",
  ] as const;
  return callers.filter((caller) => caller !== false);
}

/** What the walk has read already. */
interface Known {
  /** Those into the symbol. */
  edges: Edge[];
  nodeOf(key: number): GraphNode | undefined;
  /** A list that many symbols share is given only while its name is new. */
  isNew(list: string): boolean;
}

/** Gives the keys of what may run a symbol. */
type ImplicitRule = (db: Database, node: GraphNode, known: Known) => number[];

const fileKeyOf = (key: number): number => firstKeyOf(fileIdOf(key));

const importers: ImplicitRule = (db, { kind, key }) =>
  kind === "file" ? edgesInto(db, key, ["imports"]).map(({ source }) => fileKeyOf(source)) : [];

/** The files that cannot load without this one, though they do not import it. */
const neighbours: ImplicitRule = (db, { kind, path, language }, { isNew }) => {
  if (kind !== "file") return [];
  const { loadsForFolder, folderIsPackage } = conventionsOf(language);
  const [folder, isAbove, isTest] = [folderOf(path), loadsForFolder?.test(path), roleOf(path) === "test"];
  if (!(isAbove || folderIsPackage) || !isNew(`files ${language} ${isTest} ${folder}`)) return [];
  const sharesPackage = (other: string): boolean => folderOf(other) === folder && (!isTest || roleOf(other) === "test");
  return filesWithin(db, folder)
    .filter((file) => file.language === language && (isAbove || sharesPackage(file.path)))
    .map(({ id }) => firstKeyOf(id));
};

/** A decorator, and what a top-level value calls, run as their file loads. */
const loadingFiles: ImplicitRule = (_db, _node, { edges, nodeOf }) =>
  edges.flatMap(({ source, kind }) => {
    const user = CALLS.includes(kind) ? nodeOf(source) : undefined;
    const runsOnLoad = kind === "decorates" || user?.kind === "variable" || user?.kind === "constant";
    return user && runsOnLoad && !has(user, "Nested") ? fileKeyOf(source) : [];
  });

/** The functions that ask for a fixture by a parameter of its name. */
const injected: ImplicitRule = (db, node) => {
  const scope = conventionsOf(node.language).injectedWithin?.(node);
  if (scope === undefined) return [];
  const keys = scope === node.path ? keyRangeOf(fileIdOf(node.key)) : [0, Number.MAX_SAFE_INTEGER];
  const where = `s.name = ? COLLATE NOCASE AND s.key BETWEEN ? AND ? AND s.kind = ${kindCodes(["parameter"])}`;
  const users = selectNodes(db, where, node.name, ...keys).filter(({ path }) => isWithin(scope, path));
  // One that nothing asks for by name is used automatically, or is a hook.
  return users.length > 0 ? users.map(({ key }) => key) : [fileKeyOf(node.key)];
};

export const isTestMember = (node: GraphNode): boolean =>
  node.kind === "method" && !has(node, "Static") && roleOf(node.path) === "test";

/** Its decorator only offers it to templates, whose uses of it are edges. */
const isTemplateHelper = (db: Database, { key }: GraphNode): boolean =>
  edgesInto(db, key, ["calls"]).some(({ source, basis }) => basis === "string" && source === fileKeyOf(source));

/** Whoever holds the owner, if that can set the member off without a call of its name. */
const owner: ImplicitRule = (db, node, { nodeOf }) => {
  const holder = ownerOf(db, node, nodeOf(node.parent ?? -1));
  if (!holder) return [];
  const runsWithIt =
    holder.kind === "file"
      ? (has(node, "Decorated") && roleOf(node.path) !== "test" && !isTemplateHelper(db, node)) ||
        conventionsOf(node.language).isCalledByRuntime(node)
      : !isCallable(node.kind) ||
        !(isType(holder.kind) || holder.kind === "namespace") ||
        has(node, "Constructor") ||
        isTestMember(node) ||
        unseenCallersOf(node, db).length > 0;
  return runsWithIt ? [holder.key] : [];
};

export const IMPLICIT_RULES: readonly ImplicitRule[] = [importers, neighbours, loadingFiles, injected, owner];
