import { DeclFlag, type DeclId, DeclKind, type ExprId, Op } from "../../model/facts.ts";
import { Published } from "../../model/keys.ts";
import { NONE, type Node } from "../../syntax/tree.ts";
import type { Handlers } from "../language.ts";
import { type Builder, type SymbolSpec, UNKNOWN } from "../lowering/builder.ts";
import { each, inner } from "../lowering/common.ts";
import { flagsOf, lowerFunction } from "./declarations.ts";

/** What the name in a type refers to, through pointers and type arguments. */
export function typeName(b: Builder, node: Node): ExprId {
  const { tree } = b;
  const name = simpleName(b, node);
  const qualified = tree.parent(name);
  return tree.type(qualified) === "qualified_type"
    ? b.member(b.name(tree.fieldText(qualified, "package")), tree.text(name))
    : b.name(tree.text(name));
}

export function simpleName({ tree }: Builder, node: Node): Node {
  let name = node;
  while (name && tree.type(name) !== "type_identifier") name = tree.field(name, "name") || tree.first(name);
  return name;
}

export function declareTypeParameters(b: Builder, node: Node): void {
  const { tree } = b;
  const declared = tree.children(tree.field(node, "type_parameters")).map((one) => ({
    one,
    decls: tree.fields(one, "name").map((name) => b.typeParameter(tree.text(name), true)),
  }));
  for (const { one, decls } of declared) {
    const bound = b.visitField(one, "type");
    for (const decl of decls) decl.value = bound;
  }
}

function lowerFields(b: Builder, struct: Node, areNodes: boolean): void {
  const { tree } = b;
  for (const field of tree.children(tree.first(struct))) {
    const type = tree.field(field, "type");
    const names = tree.fields(field, "name");
    const isEmbedded = names.length === 0;
    let value: ExprId | undefined;
    for (const name of isEmbedded ? [simpleName(b, type)] : names) {
      const symbol: SymbolSpec | undefined = areNodes ? { kind: "field", node: field } : undefined;
      const decl = b.decl(
        b.declare({
          name: tree.text(name),
          kind: DeclKind.Variable,
          flags: flagsOf(b, tree.text(name)) & DeclFlag.Exported,
          symbol,
        }),
      );
      value ??= b.typeOf(decl.symbol, () => b.visit(type));
      decl.value = value;
    }
    if (isEmbedded) b.base("extends", type, () => value ?? UNKNOWN);
  }
}

function lowerInterface(b: Builder, node: Node, id: DeclId): void {
  const { tree } = b;
  const methods = tree.childrenOfType(node, "method_elem");
  for (const element of tree.childrenOfType(node, "type_elem")) {
    if (tree.children(element).length === 1) b.base("extends", element, () => b.visit(element));
    else b.visit(element);
  }
  for (const method of methods) {
    const name = tree.fieldText(method, "name");
    const symbol: SymbolSpec = { kind: "method", node: method };
    lowerFunction(b, method, { name, flags: DeclFlag.Abstract | (flagsOf(b, name) & DeclFlag.Exported), symbol });
  }
  if (b.decl(id).parent === 0 && (methods.length > 0 || b.decl(id).bases)) {
    b.publish(Published.interfaceWith(tree.fieldText(methods[0] ?? NONE, "name")), id);
  }
}

/** Fills a class from the type that defines it. */
export function lowerUnderlying(b: Builder, id: DeclId, type: Node): void {
  const decl = b.decl(id);
  const kind = b.tree.type(type);
  if (kind === "struct_type") lowerFields(b, type, decl.symbol !== undefined);
  else if (kind === "interface_type") {
    decl.flags = (decl.flags ?? 0) | DeclFlag.Interface;
    lowerInterface(b, type, id);
  } else decl.bases = [b.visit(type)];
}

export const typeHandlers: Handlers = {
  ...each("pointer_type parenthesized_type negated_type", inner),
  ...each("type_elem type_constraint", (b, node) => b.union(b.visitEach(node))),
  ...each("type_identifier qualified_type", (b, node) => b.instance(b.mention(typeName(b, node), node))),
  ...each("slice_type array_type implicit_length_array_type", (b, node) => {
    b.visitField(node, "length");
    return b.library("slice", b.visitField(node, "element"));
  }),
  ...each("struct_type interface_type", (b, node) => {
    if (b.tree.type(node) === "interface_type" && !b.tree.first(node)) return UNKNOWN;
    const id = b.declare({ name: "", kind: DeclKind.Class, place: "anonymous" });
    b.inside(id, () => lowerUnderlying(b, id, node));
    return b.instance(b.reference(id));
  }),
  generic_type: (b, node) =>
    b.instance(b.mention(typeName(b, node), node), b.visitEach(b.tree.field(node, "type_arguments"))),
  map_type: (b, node) => b.library("map", b.visitField(node, "key"), b.visitField(node, "value")),
  channel_type: (b, node) => b.library("chan", b.visitField(node, "value")),
  function_type: (b, node) => b.expr(Op.Decl, lowerFunction(b, node, { name: "", place: "anonymous" })),
};
