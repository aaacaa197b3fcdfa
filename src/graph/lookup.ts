import type { Database } from "bun:sqlite";
import { UserError } from "../base/errors.ts";
import { baseName } from "../base/files/paths.ts";
import { identifiersOf } from "../base/text/words.ts";
import { SymbolFlag } from "../model/kinds.ts";
import { basesOf } from "./edges.ts";
import {
  fileIdByPath,
  fileIdOf,
  firstKeyOf,
  type GraphNode,
  isKey,
  isType,
  keyRangeOf,
  membersOf,
  nodeAt,
  nodeById,
  nodesByKeys,
  productFirst,
  selectNodes,
} from "./nodes.ts";
import { routesAt } from "./routes.ts";
import { nodesNamed, searchNames } from "./search.ts";

const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;
const REQUEST = /^(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|ANY) +(\/\S*)$/i;
const SEPARATOR = /::|->|[.#\\/]/;

/** The files that a typed path means: one from the root, or those whose path ends with it, or with which it ends. */
export function findFiles(db: Database, typed: string, { allowShorter = true } = {}): number[] {
  const path = typed.replaceAll("\\", "/").replace(/^(\.\/)+/, "");
  const exact = fileIdByPath(db, path);
  if (exact !== undefined) return [exact];
  const namesakes = nodesNamed(db, baseName(path), "file");
  const longer = namesakes.filter((file) => file.path.endsWith(`/${path}`));
  const shorter = namesakes
    .filter((file) => path.endsWith(`/${file.path}`))
    .sort((a, b) => b.path.length - a.path.length);
  return (longer.length || !allowShorter ? longer : shorter.slice(0, 1)).map(({ key }) => fileIdOf(key));
}

const inFile = (db: Database, fileId: number, scopedName: string): GraphNode[] =>
  selectNodes(db, "s.key BETWEEN ? AND ? AND s.scoped_name = ?", ...keyRangeOf(fileId), scopedName);

/** An import or export statement can share its qualified name with the definition. */
function withoutStatements(nodes: GraphNode[]): GraphNode[] {
  const definitions = nodes.filter(({ kind }) => kind !== "import" && kind !== "export");
  return definitions.length ? definitions : nodes;
}

/** By `path::scopedName`, or by path for a file, exactly as the index spells it. */
export function findQualified(db: Database, qualifiedName: string): GraphNode[] {
  const split = qualifiedName.indexOf("::");
  const fileId = fileIdByPath(db, split < 0 ? qualifiedName : qualifiedName.slice(0, split));
  return fileId === undefined
    ? []
    : withoutStatements(inFile(db, fileId, split < 0 ? "" : qualifiedName.slice(split + 2)));
}

/** Whether `owners` are the scopes around a symbol, continued outwards by its module or package. */
function liesIn(node: GraphNode, owners: string[]): boolean {
  const scopes = node.scopedName.slice(0, -node.name.length).split(SEPARATOR).filter(Boolean);
  const folders = node.path.split("/").slice(0, -1);
  const file = baseName(node.path).replace(/\.\w+$/, "");
  return [
    [...folders, file, ...scopes],
    [...folders, ...scopes],
  ].some((chain) => `.${chain.join(".")}`.endsWith(`.${owners.join(".")}`));
}

/** By a name within its owners, or a private one without its `#`. */
function findMember(db: Database, name: string): GraphNode[] {
  // A private name keeps its `#`: `Cart.#total`.
  const [, path = "", hash = "", last = ""] = /^(.+?)(?:(?:::|->|[.\\])(#?)|#)([^.:#\\>]+)$/.exec(name) ?? [];
  if (!last) return nodesNamed(db, `#${name}`).filter((node) => node.name === `#${name}`);
  const owners = path
    .replace(/[(*)]/g, "")
    .split(SEPARATOR)
    .filter((owner) => owner && owner !== "prototype");
  const named = (member: string): GraphNode[] =>
    nodesNamed(db, member).filter((node) => node.name === member && liesIn(node, owners));
  const found = named(hash + last);
  if (found.length || hash) return found;
  const hidden = named(`#${last}`);
  return hidden.length ? hidden : findInherited(db, path, last);
}

/** The member that a type has from its nearest base. */
function findInherited(db: Database, type: string, name: string): GraphNode[] {
  const inherited = findByName(db, type).flatMap(({ key, kind }) => {
    for (const base of isType(kind) ? nodesByKeys(db, basesOf(db, key)) : []) {
      const members = membersOf(db, base).filter((member) => member.name === name);
      if (members.length) return members;
    }
    return [];
  });
  return [...new Map(inherited.map((node) => [node.key, node])).values()];
}

function findByName(db: Database, name: string): GraphNode[] {
  const whole = nodesNamed(db, name).filter((node) => node.name === name);
  return whole.every(isKey) ? [...whole, ...findMember(db, name)] : whole;
}

function find(db: Database, reference: string): GraphNode[] {
  if (UUID.test(reference)) return [nodeById(db, reference) ?? []].flat();
  const qualified = findQualified(db, reference);
  if (qualified.length) return qualified;

  const [, file, line] = /^(.+?):(\d+)(?:[-:]\d+)?$/.exec(reference) ?? [];
  if (file) return findFiles(db, file).flatMap((fileId) => nodeAt(db, fileId, Number(line)) ?? []);

  const [, path, name] = /^(.+?\.\w+)(?:::|:|#)(.+)$/.exec(reference) ?? [];
  const fileIds = path ? findFiles(db, path) : [];
  if (name && fileIds.length) {
    return findByName(db, name).filter(({ key }) => fileIds.includes(fileIdOf(key)));
  }
  const named = findByName(db, reference);
  const [, method, url] = (named.length === 0 && REQUEST.exec(reference)) || [];
  if (url) return routesAt(db, url, method);
  // Every manifest has a `build` and a `name`, so a plain name means the code if it can.
  const code = named.filter((node) => !isKey(node));
  if (code.length && !SEPARATOR.test(reference)) return code;
  return named.length ? named : nodesByKeys(db, findFiles(db, reference).map(firstKeyOf));
}

/**
 * Every definition that a reference names, product code first: `total`, `CartService.total`, `cart.CartService`,
 * `src/cart.ts::CartService.total`, `src/cart.ts:4`, a path, an id or a request such as `GET /orders/7`. It never guesses, not even at case.
 */
export function findSymbols(db: Database, reference: string): GraphNode[] {
  const found = find(
    db,
    reference
      .trim()
      .replace(/^`(.+)`$/, "$1")
      .replace(/(?<=.)\(\)$/, ""),
  );
  const keys = new Set(found.map(({ key }) => key));
  // Where a constructor bears its class's name, that name means the class.
  const isOwnConstructor = ({ flags, parent }: GraphNode): boolean =>
    !!(flags & SymbolFlag.Constructor) && keys.has(parent ?? -1);
  return found.filter((node) => !isOwnConstructor(node)).sort(productFirst);
}

/** Names that a reference which found nothing may have meant. */
export function suggestSymbols(db: Database, reference: string): string[] {
  const name = identifiersOf(reference.replace(/(\.\w+)?:\d+$/, "")).at(-1) ?? reference;
  const hits = searchNames(db, name.slice(0, 200), { limit: 5, similar: true });
  return [...new Set(hits.map(({ node }) => node.scopedName || node.path))];
}

/** As `findSymbols`, but finding nothing is an error with suggestions. */
export function requireSymbols(db: Database, reference: string, { qualified = false } = {}): GraphNode[] {
  const found = qualified ? findQualified(db, reference) : findSymbols(db, reference);
  if (found.length) return found;
  const loosely = qualified ? findSymbols(db, reference).slice(0, 5) : [];
  const suggestions = loosely.length ? loosely.map((node) => node.qualifiedName) : suggestSymbols(db, reference);
  const hint = suggestions.length ? `Did you mean ${suggestions.join(", ")}?` : "Try search with a part of the name.";
  throw new UserError(`Symbol not found: ${reference.slice(0, 200)}. ${hint}`);
}
