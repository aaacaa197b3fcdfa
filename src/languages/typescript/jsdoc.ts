/** Types that JavaScript states in comments. */
import { type ExprId, Op } from "../../model/facts.ts";
import type { Node } from "../../syntax/tree.ts";
import type { Builder } from "../lowering/builder.ts";
import { commentsAbove } from "../lowering/comments.ts";
import { memberPath } from "../lowering/common.ts";
import { lowerTypeText } from "../lowering/type-text.ts";
import { namedType, primitiveType } from "./types.ts";

export const jsDocOf = (b: Builder, node: Node): string =>
  b.language.name === "typescript" ? "" : commentsAbove(b.tree, node);

function lower(b: Builder, text: string, at: Node): ExprId {
  return lowerTypeText(b, text, {
    array: (element) => b.library("Array", element),
    named([root = "", ...members], typeArguments) {
      const primitive = members.length === 0 ? primitiveType(b, root) : undefined;
      if (primitive !== undefined) return primitive;
      if (root === "Object" && typeArguments.length === 2) return b.library("Record", ...typeArguments);
      const start = root.startsWith("import(")
        ? b.expr(Op.Import, root.slice(8, -2))
        : b.name(root, members.length ? Op.Name : Op.TypeName);
      return namedType(b, root, b.mention(memberPath(b, start, members), at), typeArguments);
    },
  });
}

/** Lowers the type of the first tag that `tag` matches, followed by `name` if one is given. */
export function jsDocType(b: Builder, doc: string, tag: string, at: Node, name?: string): (() => ExprId) | undefined {
  if (!doc.includes("@")) return undefined;
  for (const [, found = "", type = "", subject] of doc.matchAll(/@(\w+)\s*\{([^\n{}]{1,500})\}[ \t]*\[?([\w$.]*)/g)) {
    if (found.startsWith(tag) && (name === undefined || name === subject)) return () => lower(b, type, at);
  }
  return undefined;
}

/** `@typedef {import("./a").A} A` and `@import { A } from "./a"` name types for the rest of their scope. */
export function declareJsDocTypes(b: Builder, comment: Node): void {
  const text = b.tree.text(comment);
  for (const [, type = "", name = ""] of text.matchAll(/@typedef\s*\{([^\n{}]{1,500})\}\s*([\w$]+)/g)) {
    b.scopes.bindType(name, b.expr(Op.TypeOf, 0, lower(b, type, comment)));
  }
  for (const [, names = "", specifier = ""] of text.matchAll(/@import\s*\{([^{}]{1,2000})\}\s*from\s*["']([^"']+)/g)) {
    for (const [, name = "", alias] of names.matchAll(/([\w$]+)(?:\s+as\s+([\w$]+))?/g)) {
      b.scopes.bindType(alias ?? name, b.member(b.expr(Op.Import, specifier), name));
    }
  }
}
