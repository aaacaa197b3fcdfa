/** Class names, and types in code and in doc comments. */
import { type ExprId, Op } from "../../model/facts.ts";
import type { Node } from "../../syntax/tree.ts";
import { type Builder, NOTHING, UNKNOWN } from "../lowering/builder.ts";
import { commentsAbove } from "../lowering/comments.ts";
import { currentPackage } from "../lowering/shapes.ts";
import { lowerTypeText } from "../lowering/type-text.ts";

export const ROOT = "php";

const createState = (): Map<string, string[]> => new Map();
/** The full path of each imported name, since an import may be the start of a longer name. */
export const importedPaths = (b: Builder): Map<string, string[]> => b.state(createState);

export const absolute = (b: Builder, parts: string[]): ExprId =>
  b.member(b.expr(Op.Package, [ROOT, ...parts.slice(0, -1)].join(".")), parts.at(-1) ?? "");

export function nameOf(
  b: Builder,
  text: string,
  op: typeof Op.TypeName | typeof Op.FunctionName | typeof Op.Name = Op.TypeName,
): ExprId {
  if (text === "self" || text === "static" || text === "$this") return b.expr(Op.TypeOf, 0, b.self());
  if (text === "parent") return b.self(Op.Super);
  const [first = "", ...rest] = text.split("\\");
  if (rest.length === 0) return b.name(first, op);
  return absolute(b, [
    ...(first ? (importedPaths(b).get(first) ?? [...currentPackage(b).split(".").slice(1), first]) : []),
    ...rest,
  ]);
}

export function namedType(b: Builder, text: string, at: Node, args: ExprId[] = []): ExprId {
  if (/^(null|void|never|false)$/.test(text)) return NOTHING;
  if (/^(mixed|object|callable|resource)$/.test(text)) return UNKNOWN;
  if (/^(array|list|iterable|\\?(Traversable|Iterator|Generator))$/.test(text))
    return b.library("array", args.at(-1) ?? UNKNOWN);
  if (text === "class_string") return b.expr(Op.TypeOf, 0, args[0] ?? UNKNOWN);
  return /^(string|int|float|bool)$/.test(text) ? b.library(text) : b.instance(b.mention(nameOf(b, text), at), args);
}

/** The type that the comment above `node` gives after a tag such as `@var`, for `subject` if one is named. */
export function documentedType(b: Builder, node: Node, tag: string, subject = ""): (() => ExprId) | undefined {
  const tags = commentsAbove(b.tree, node).matchAll(
    /@(?:phpstan-|psalm-)?(\w+)[ \t]+((?:[^\s<$]|\$this|<[^\n$]{0,200}>)+)(?:[ \t]+(?:\.\.\.)?(\$\w+))?/g,
  );
  const text = tags.find(([, found, , name]) => found === tag && (!subject || (name ?? subject) === subject))?.[2];
  if (!text) return undefined;
  // The shared notation has no backslashes or hyphens in its names.
  const plain = text
    .replaceAll("\\", "$")
    .replace(/non-empty-/g, "")
    .replaceAll("-", "_");
  return () =>
    lowerTypeText(b, plain, {
      array: (element) => b.library("array", element),
      named: ([name = ""], args) => namedType(b, name === "$this" ? name : name.replaceAll("$", "\\"), node, args),
    });
}

/** A stated type, unless it is a bare `array` of which the comment says more. */
export function typeFor(b: Builder, stated: Node, documented: (() => ExprId) | undefined): (() => ExprId) | undefined {
  const isVague = /^\??(array|iterable|mixed|object|callable|)$/.test(b.tree.text(stated));
  return (isVague && documented) || (stated ? () => b.visit(stated) : undefined);
}
