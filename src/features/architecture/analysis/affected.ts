import type { Database } from "bun:sqlite";
import { roleOf } from "../../../base/file-roles.ts";
import { baseName, childPath, folderOf, isWithin } from "../../../base/paths.ts";
import {
  comparePaths,
  edgesInto,
  fileIdOf,
  firstKeyOf,
  type GraphNode,
  isCallable,
  isType,
  keyRangeOf,
  kindCodes,
  liftMinor,
  nodeByKey,
  overriddenBy,
  possibleCallersOf,
  selectNodes,
} from "../../../graph/index.ts";
import { SymbolFlag } from "../../../model/kinds.ts";
import { codesOf, has, isCalledByRuntime, mayOverrideLibrary, RUNS, USES } from "./uses.ts";

export interface Reached {
  node: GraphNode;
  /** `possible` if the way to it has a step that is no edge: an unknown receiver, a framework, or loading a file. */
  certainty: "resolved" | "possible";
  depth: number;
  /** The next step towards the change. */
  via?: Reached;
}

export interface Affected {
  /** The changed symbols first. */
  reached: Reached[];
  routes: Reached[];
  /** For each test file that a runner takes, its symbol with the best evidence. */
  tests: Reached[];
  /** False if `depth` ended the walk. */
  complete: boolean;
}

const TEST_NAME = /(^test_|[._-](tests?|spec|cy)\.\w+$|^tests?\.\w+$|(Tests?|Spec|IT|TestCase)\.\w+$|^Test[A-Z])/;

/** A file with tests in it, as opposed to their helpers and fixtures. */
function holdsTests(db: Database, { key, path, language, scopedName }: GraphNode): boolean {
  if (language === "rust") return /(^|\/)tests\/[^/]+$/.test(path) || /^tests?[.:]/.test(scopedName);
  if (roleOf(path) !== "test") return false;
  const callbacks = db.query(`SELECT 1 FROM symbols WHERE key BETWEEN ? AND ? AND flags & ${SymbolFlag.TestCallback}`);
  return TEST_NAME.test(baseName(path)) || callbacks.get(...keyRangeOf(fileIdOf(key))) !== null;
}

function filesIn(db: Database, folder: string, language: string): { id: number; path: string }[] {
  return db
    .query<{ id: number; path: string }, [string, string]>(
      "SELECT id, path FROM files WHERE path > ?1 AND path < ?1 || char(1114111) AND language = ?2",
    )
    .all(childPath(folder, ""), language);
}

/** The files that cannot load without this one. */
function loadersOf(db: Database, file: GraphNode): number[] {
  const folder = folderOf(file.path);
  const importers = edgesInto(db, file.key, ["imports"]).map(({ source }) => firstKeyOf(fileIdOf(source)));
  const isAbove = /^(__init__|conftest)\.py$/.test(baseName(file.path));
  if (!isAbove && file.language !== "go") return importers;
  const others = filesIn(db, folder, file.language).filter(
    ({ path }) =>
      isAbove || (folderOf(path) === folder && (!file.path.endsWith("_test.go") || path.endsWith("_test.go"))),
  );
  return [...importers, ...others.map(({ id }) => firstKeyOf(id))];
}

/** pytest hands a fixture to the functions that have a parameter of its name. */
function fixtureUsersOf(db: Database, node: GraphNode): number[] {
  if (node.language !== "python" || !has(node, "Decorated") || roleOf(node.path) !== "test") return [];
  const scope = baseName(node.path) === "conftest.py" ? folderOf(node.path) : node.path;
  const users = selectNodes(db, `s.name = ? COLLATE NOCASE AND s.kind = ${kindCodes(["parameter"])}`, node.name)
    .filter(({ path }) => isWithin(scope, path))
    .map(({ key }) => key);
  // One that no test asks for by name is used automatically, or is a hook.
  return users.length > 0 ? users : [firstKeyOf(fileIdOf(node.key))];
}

/** The type of a member, also where it is declared apart from it, as in Go. */
function ownerOf(db: Database, node: GraphNode): GraphNode | undefined {
  const parent = nodeByKey(db, node.parent ?? -1);
  if (parent?.kind !== "file" || node.kind !== "method") return parent;
  const name = node.scopedName.slice(0, -node.name.length - 1);
  const types = selectNodes(db, "s.name = ? COLLATE NOCASE AND s.scoped_name = ?", name, name);
  return types.find(({ path }) => folderOf(path) === folderOf(node.path)) ?? parent;
}

/** Whether whoever holds the owner can set a member off without a call of its name. */
function runsWithOwner(db: Database, node: GraphNode, owner: GraphNode): boolean {
  if (owner.kind === "file") return has(node, "Decorated") && roleOf(node.path) !== "test";
  if (!isCallable(node.kind) || (!isType(owner.kind) && owner.kind !== "namespace")) return true;
  if (has(node, "Decorated") || has(node, "Override") || has(node, "Constructor") || isCalledByRuntime(node))
    return true;
  // A Go type meets a library's interface without saying so.
  return node.language === "go" ? has(node, "Exported") : mayOverrideLibrary(db, node, owner);
}

function resolvedUsersOf(db: Database, { node, depth }: Reached): number[] {
  // A type annotation does not run, so only a change of the type itself reaches it.
  const direct = edgesInto(db, node.key, depth === 0 ? [...USES, "overrides"] : [...RUNS, "extends"]);
  const dispatched = overriddenBy(db, node.key).flatMap((key) => edgesInto(db, key, RUNS));
  return [...direct, ...dispatched].map(({ source }) => source);
}

/** What a top-level value calls, and a decorator, run as their file loads. */
const RUN_ON_LOAD = `SELECT l.source FROM links l CROSS JOIN symbols s ON s.key = l.source
  WHERE l.target = ? AND s.flags & ${SymbolFlag.Nested} = 0 AND (l.kind = ${codesOf(["decorates"])}
    OR l.kind IN (${codesOf(["calls", "instantiates"])}) AND s.kind IN (${kindCodes(["variable", "constant"])}))`;

function possibleUsersOf(db: Database, { node }: Reached): number[] {
  if (node.kind === "file") return loadersOf(db, node);
  const owner = ownerOf(db, node);
  const onLoad = db.query<{ source: number }, [number]>(RUN_ON_LOAD).all(node.key);
  return [
    ...possibleCallersOf(db, node).map(({ source }) => source),
    ...fixtureUsersOf(db, node),
    ...onLoad.map(({ source }) => firstKeyOf(fileIdOf(source))),
    ...(owner && runsWithOwner(db, node, owner) ? [owner.key] : []),
  ];
}

/** All that can run the changed symbols. It errs towards too much, since a missed test costs more than a spare one. */
export function affectedBy(
  db: Database,
  changed: readonly GraphNode[],
  { depth = Infinity, possible = true } = {},
): Affected {
  const found = new Map<number, Reached>(changed.map((node) => [node.key, { node, certainty: "resolved", depth: 0 }]));
  let complete = true;
  const walk = (certainty: Reached["certainty"], usersOf: (step: Reached) => number[]): void => {
    for (const via of found.values()) {
      for (const key of usersOf(via)) {
        const user = found.has(key) ? undefined : nodeByKey(db, key);
        const node = user && liftMinor(db, user);
        if (!node || found.has(node.key)) continue;
        if (via.depth >= depth) complete = false;
        else found.set(node.key, { node, certainty, depth: via.depth + 1, via });
      }
    }
  };
  walk("resolved", (step) => resolvedUsersOf(db, step));
  if (possible)
    walk("possible", (step) => [
      ...(step.certainty === "resolved" ? [] : resolvedUsersOf(db, step)),
      ...possibleUsersOf(db, step),
    ]);

  const reached = [...found.values()];
  const tests = [...Map.groupBy(reached, ({ node }) => node.path).values()].flatMap(
    (inFile) =>
      (inFile[0]?.node.language === "rust" ? inFile : inFile.slice(0, 1)).find(({ node }) => holdsTests(db, node)) ??
      [],
  );
  return {
    reached,
    routes: reached.filter(({ node }) => node.kind === "route"),
    tests: tests.sort((a, b) => comparePaths(a.node.path, b.node.path)),
    complete,
  };
}
