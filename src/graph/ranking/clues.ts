// What a task points at outright: symbols by name, lines by path, handlers by route.

import type { Database } from "bun:sqlite";
import { isInstalled } from "../../base/files/file-roles.ts";
import { baseName } from "../../base/files/paths.ts";
import { basesOf, edgesFrom } from "../edges.ts";
import { findFiles, findSymbols } from "../lookup.ts";
import { fileIdByPath, fileIdOf, type GraphNode, isKey, isType, nodesByKeys, roleRankOf } from "../nodes.ts";
import { routesAt } from "../routes.ts";
import { nodesNamed } from "../search.ts";
import type { Name, Task } from "./task.ts";
import { LIMITS } from "./weights.ts";
import type { Zone } from "./zones.ts";

export interface Clue {
  /**
   * `named` and `mentioned` are for a name in the title and in prose, `used` for one in code or a plain word.
   * `located` is for a place in the title, in a bare trace or of a route, `cited` for one in a report.
   */
  signal: "named" | "mentioned" | "used" | "located" | "cited";
  fileId: number;
  /** Up to 1; what is ambiguous shares it. */
  strength: number;
  node?: GraphNode;
  line?: number;
}

const MAX_NAMESAKES = 30;
/** How fast the frames of a trace count less, from the innermost outwards. */
const FADE = { alone: 2, inReport: 0.5 };

function definitionsOf(db: Database, { name, isWord }: Name, task: Task): GraphNode[] {
  let found = findSymbols(db, name).filter(({ kind }) => kind !== "file");
  // `user.getName` names a variable, then a member. `env` in `process.env.HOME` is no key of a config file.
  if (!found.length)
    found = name
      .split(/[.#]|::|->/)
      .slice(-2)
      .flatMap((part) => (part === name ? [] : findSymbols(db, part).filter((node) => !isKey(node))));
  if (!found.length && (isWord || /.\p{Lu}|_/u.test(name))) found = nodesNamed(db, name, undefined, MAX_NAMESAKES + 1);
  const inProduct = found.filter(({ path }) => roleRankOf(path) === 0);
  // A test's `User` is not what a sentence means by that word, but its `makeUserFixture` is.
  const isDistinctive = task.isBare || task.roles.length > 0 || (found.length < 3 && /\p{Ll}\p{Lu}|._./u.test(name));
  return inProduct.length || !isDistinctive || isWord ? inProduct : found;
}

const SIGNALS: Record<Zone, Clue["signal"]> = { title: "named", prose: "mentioned", code: "used", output: "used" };

function nameClues(db: Database, task: Task): Clue[] {
  const found = task.names.map((name) => ({ ...name, nodes: definitionsOf(db, name, task) }));
  const types = new Set(
    found
      .flatMap(({ nodes }) => (nodes.length > 3 ? [] : nodes.filter(({ kind }) => isType(kind))))
      .flatMap(({ key }) => [key, ...basesOf(db, key, ["extends"])]),
  );
  return found.flatMap(({ nodes: all, zone, isWord }) => {
    // Of many members of one name, those of the types that the task names are meant.
    const members = task.isBare ? [] : all.filter(({ parent }) => parent !== null && types.has(parent));
    const nodes = members.length ? [...members, ...all.filter(({ scopedName, name }) => scopedName === name)] : all;
    if (nodes.length > MAX_NAMESAKES && !task.isBare) return [];
    const strength = 1 / new Set(nodes.map(({ path }) => path)).size;
    const signal = isWord ? "used" : SIGNALS[zone];
    return nodes.slice(0, MAX_NAMESAKES).map((node): Clue => ({ signal, fileId: fileIdOf(node.key), strength, node }));
  });
}

/** A trace from another machine, or from an installed copy, shares only the end of each path with the project. */
function filesAt(db: Database, path: string): number[] {
  const parts = path.split(/[/\\]/);
  const own = isInstalled(path) ? [] : findFiles(db, path);
  if (own.length) return own;
  for (let length = Math.min(4, parts.length - 1); length >= 2; length--) {
    const found = findFiles(db, parts.slice(-length).join("/"), { allowShorter: false });
    if (found.length) return found;
  }
  return [];
}

/** Where folders do not follow packages, or a frame has no path, its member tells the file. */
function filesWith(db: Database, member: string, path: string): number[] {
  const nodes = findSymbols(db, member).filter((node) => !path || baseName(node.path) === baseName(path));
  return [...new Set(nodes.map(({ key }) => fileIdOf(key)))];
}

function placeClues(db: Database, { places, isTrace }: Task): Clue[] {
  const clues: Clue[] = [];
  let frames = 0;
  for (const { path, line, member, name, isFrame, inTitle } of places) {
    const atPath = path ? filesAt(db, path) : [];
    const fileIds = member && atPath.length === 0 ? filesWith(db, member, path) : atPath;
    if (fileIds.length === 0 || fileIds.length > MAX_NAMESAKES) continue;
    const strength = 1 / fileIds.length / (isFrame ? 1 + frames++ * (isTrace ? FADE.alone : FADE.inReport) : 1);
    for (const fileId of fileIds) {
      // The trace may come from another version, in which case the name outlives the line.
      const named = name ? nodesNamed(db, name) : member && !line ? findSymbols(db, member) : [];
      const namesakes = named.filter(({ key }) => fileIdOf(key) === fileId);
      const hasMoved =
        namesakes.length > 0 && !namesakes.some((node) => line && node.startLine <= line && line <= node.endLine);
      clues.push({
        signal: (isFrame ? isTrace : inTitle) ? "located" : "cited",
        fileId,
        strength,
        ...(hasMoved ? { node: namesakes[0] } : { line }),
      });
    }
    if (clues.length >= LIMITS.places) break;
  }
  return clues;
}

/** Routes are named like `GET /orders/:id`; the task may fill the parameters in. */
function routeClues(db: Database, { method, path }: Task["routes"][number]): Clue[] {
  const routes = routesAt(db, path, method).slice(0, MAX_NAMESAKES);
  return routes.flatMap((route) => {
    const handlers = nodesByKeys(
      db,
      edgesFrom(db, route.key, ["references"]).map(({ target }) => target),
    );
    const strength = 1 / routes.length;
    return [
      ...handlers.map(
        (node): Clue => ({ signal: "located", fileId: fileIdOf(node.key), strength: 1.5 * strength, node }),
      ),
      {
        signal: "located",
        fileId: fileIdOf(route.key),
        strength: strength / (handlers.length ? 2 : 1),
        line: route.startLine,
      },
    ];
  });
}

/** A line that is known to concern the task. */
export interface Pointer {
  path: string;
  line: number;
}

export const pointerClues = (db: Database, pointers: readonly Pointer[]): Clue[] =>
  pointers.flatMap(({ path, line }, i) => {
    const fileId = fileIdByPath(db, path);
    return fileId === undefined ? [] : [{ signal: "located", fileId, line, strength: 1 + 2 / (2 + i) }];
  });

export const cluesOf = (db: Database, task: Task): Clue[] => [
  ...placeClues(db, task),
  ...task.routes.flatMap((route) => routeClues(db, route)),
  ...nameClues(db, task),
];
