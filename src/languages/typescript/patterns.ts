import { type ExprId, Op, Special } from "../../model/facts.ts";
import type { Node } from "../../syntax/tree.ts";
import type { Builder } from "../lowering/builder.ts";
import { keyText } from "./state.ts";

export type Bind = (name: Node, value: ExprId) => void;

/** Takes a value apart as a pattern does, and hands each name its part. */
export function destructure(b: Builder, pattern: Node, value: ExprId, bind: Bind): void {
  const { tree } = b;
  const part = (inner: Node, partValue: ExprId): ExprId => b.descend(() => destructure(b, inner, partValue, bind));
  switch (tree.type(pattern)) {
    case "identifier":
    case "shorthand_property_identifier_pattern":
      bind(pattern, value);
      break;
    case "assignment_pattern":
    case "object_assignment_pattern":
      part(tree.field(pattern, "left"), b.first(value, b.visitField(pattern, "right")));
      break;
    case "rest_pattern":
      part(tree.first(pattern), value);
      break;
    case "object_pattern":
      for (const entry of tree.children(pattern)) {
        const key = tree.field(entry, "key") || tree.field(entry, "left") || entry;
        if (tree.type(key) === "computed_property_name") b.visit(key);
        const taken = tree.type(entry) === "rest_pattern" ? value : b.mention(b.member(value, keyText(b, key)), key);
        part(tree.field(entry, "value") || entry, taken);
      }
      break;
    case "array_pattern": {
      let position = 0;
      for (let item = pattern + 1; item < tree.after(pattern); item = tree.after(item)) {
        if (tree.type(item) === ",") position++;
        if (!tree.isCode(item)) continue;
        const isRest = tree.type(item) === "rest_pattern";
        part(
          item,
          isRest ? value : b.first(b.expr(Op.Index, String(position), value), b.member(value, Special.Element)),
        );
      }
      break;
    }
    default:
      b.visit(pattern);
  }
}
