/** Classes, interfaces, enums and namespaces. */

import { DeclFlag, type DeclId, DeclKind, type ExprId, Op, Special } from "../../model/facts.ts";
import { SymbolFlag } from "../../model/kinds.ts";
import { NONE, type Node } from "../../syntax/tree.ts";
import type { Handlers } from "../language.ts";
import { type Builder, type Declaration, type SymbolSpec, UNKNOWN } from "../lowering/builder.ts";
import { each, skip } from "../lowering/common.ts";
import { spelt } from "../lowering/strings.ts";
import { isFunctionValue, lowerDecorators, lowerFunction, overloaded } from "./functions.ts";
import { jsDocOf, jsDocType } from "./jsdoc.ts";
import { keyText, noteTopLevel, placeOf, statementOf, stateOf } from "./state.ts";
import { declareTypeParameters, typeArgumentsOf, typeName } from "./types.ts";

export function lowerClass(b: Builder, node: Node, declaration: Omit<Declaration, "kind">): DeclId {
  const { tree } = b;
  const id = b.declare({ ...declaration, kind: DeclKind.Class });
  const body = tree.field(node, "body");
  noteTopLevel(b, id);
  b.inside(id, () => {
    if (tree.type(node) === "class" && tree.field(node, "name"))
      b.scopes.bind(tree.fieldText(node, "name"), b.reference(id));
    const exporter = tree.type(tree.parent(node)) === "export_statement" ? tree.parent(node) : NONE;
    lowerDecorators(b, [...tree.fields(exporter, "decorator"), ...tree.fields(node, "decorator")]);
    declareTypeParameters(b, node);
    for (const clause of tree.children(tree.child(node, "class_heritage"))) lowerHeritage(b, clause);
    for (const base of tree.children(tree.child(node, "extends_type_clause"))) lowerBase(b, "extends", base);
    if (b.language.name !== "typescript") {
      const names = tree
        .children(body)
        .map((member) => keyText(b, tree.field(member, "name") || tree.field(member, "property")));
      stateOf(b).fields.set(id, new Map(names.map((name) => [name, undefined])));
    }
    b.visitChildren(body);
  });
  return id;
}

function lowerHeritage(b: Builder, clause: Node): void {
  const { tree } = b;
  if (tree.type(clause) === "implements_clause") {
    for (const base of tree.children(clause)) lowerBase(b, "implements", base);
    return;
  }
  const base = tree.field(clause, "value") || clause;
  const value = tree.type(base) === "identifier" ? b.name(tree.text(base)) : b.visit(base);
  b.base("extends", base, () => b.instance(value, typeArgumentsOf(b, clause)));
}

function lowerBase(b: Builder, kind: "extends" | "implements", node: Node): void {
  const name = b.tree.type(node) === "generic_type" ? b.tree.field(node, "name") : node;
  b.base(kind, node, () => b.instance(typeName(b, name), typeArgumentsOf(b, node)));
}

function typeDeclaration(b: Builder, node: Node): void {
  const { from, flags } = statementOf(b, node);
  const isInterface = b.tree.type(node) === "interface_declaration";
  lowerClass(b, node, {
    name: b.tree.fieldText(node, "name"),
    flags: flags | (isInterface ? DeclFlag.Interface : 0),
    place: placeOf(b),
    symbol: {
      kind: isInterface ? "interface" : "class",
      node,
      from,
      head: headOf(b, node),
      body: b.tree.field(node, "body"),
    },
  });
}

/** The first child after any decorators. */
function headOf({ tree }: Builder, node: Node): Node {
  let head = node + 1;
  while ((tree.type(head) === "decorator" || tree.isExtra(head)) && tree.next(head)) head = tree.next(head);
  return head;
}

/** TypeScript's grammar puts a method's decorators before it, JavaScript's inside it. */
function decoratorsOf({ tree }: Builder, node: Node): Node[] {
  const before: Node[] = [];
  for (
    let above = tree.previous(node);
    tree.type(above) === "decorator" || tree.isExtra(above);
    above = tree.previous(above)
  ) {
    if (!tree.isExtra(above)) before.unshift(above);
  }
  return [...before, ...tree.fields(node, "decorator")];
}

function memberOf(
  b: Builder,
  node: Node,
): { name: string; flags: number; decorators: Node[]; spec: SymbolSpec | undefined } {
  const { tree } = b;
  const key = tree.field(node, "name") || tree.field(node, "property");
  if (tree.type(key) === "computed_property_name") b.visit(key);
  const name = keyText(b, key);
  const owner = b.decl(b.frame.decl);
  const decorators = decoratorsOf(b, node);
  const inInterface = ((owner.flags ?? 0) & DeclFlag.Interface) !== 0;
  const flags =
    (tree.has(node, "static") ? DeclFlag.Static : 0) |
    (inInterface || tree.has(node, "abstract") ? DeclFlag.Abstract : 0);
  const isPrivate = name.startsWith("#") || tree.text(tree.child(node, "accessibility_modifier")) === "private";
  const marks = (isPrivate ? SymbolFlag.Private : 0) | (tree.has(node, "override_modifier") ? SymbolFlag.Override : 0);
  const from = Math.min(decorators[0] ?? node, node);
  // The members of a type written in place, such as a parameter's, are no nodes.
  const isNode = inInterface || tree.type(tree.parent(node)) === "class_body";
  return {
    name,
    flags,
    decorators,
    spec: isNode ? { kind: "property", node, from, head: headOf(b, node), flags: marks } : undefined,
  };
}

const selfFor = (b: Builder, flags: number): ExprId =>
  flags & DeclFlag.Static ? b.expr(Op.TypeOf, 0, b.self()) : b.self();

function method(b: Builder, node: Node): void {
  const { tree } = b;
  const { name, flags, decorators, spec } = memberOf(b, node);
  const isSetter = tree.has(node, "set");
  const isAccessor = isSetter || tree.has(node, "get");
  const isConstructor = name === "constructor";
  const symbol: SymbolSpec | undefined = spec && {
    ...spec,
    name,
    kind: isAccessor ? "property" : "method",
    body: tree.field(node, "body"),
    flags: (spec.flags ?? 0) | (isConstructor ? SymbolFlag.Constructor : 0),
  };
  const id = lowerFunction(b, node, {
    name: isConstructor ? Special.New : name,
    ...(symbol && !isAccessor
      ? overloaded(b, name, symbol, flags)
      : { symbol, flags: flags | (isSetter ? DeclFlag.Prototype : 0) }),
    decorators,
    documented: spec?.from,
    self: () => selfFor(b, flags),
  });
  if (isAccessor) b.decl(id).kind = DeclKind.Variable;
  if (/^\[Symbol\.(asyncI|i)terator\]$/.test(name)) {
    b.declare({
      name: Special.Element,
      kind: DeclKind.Variable,
      value: b.member(b.decl(id).value ?? UNKNOWN, Special.Element),
    });
  }
}

function field(b: Builder, node: Node): void {
  const { tree } = b;
  const { name, flags, decorators, spec } = memberOf(b, node);
  const annotation = tree.field(node, "type");
  const initial = tree.field(node, "value");
  const isMethod = isFunctionValue(b, initial);
  const symbol: SymbolSpec | undefined =
    spec && isMethod
      ? { ...spec, kind: "method", body: tree.field(initial, "body") }
      : spec && { ...spec, body: initial };
  const optional = tree.has(node, "?") ? DeclFlag.Optional : 0;
  const id = b.declare({ name, kind: DeclKind.Variable, flags: flags | optional, symbol });
  const decl = b.decl(id);
  b.inside(id, () => {
    lowerDecorators(b, decorators);
    const stated = annotation ? (): ExprId => b.visit(annotation) : jsDocType(b, jsDocOf(b, node), "type", node);
    const type = stated ? b.typeOf(decl.symbol, stated) : UNKNOWN;
    if (initial) b.scopes.bindFixed("this", selfFor(b, flags));
    const value = isMethod
      ? b.reference(
          lowerFunction(b, initial, {
            name,
            place: "anonymous",
            symbol: decl.symbol,
            expected: type,
            documented: node,
          }),
        )
      : b.visit(initial, type);
    decl.value = stated && !isMethod ? spelt(b, type, value) : b.first(type, value);
    if (!stated) stateOf(b).fields.get(b.frame.owner)?.set(name, id);
  });
}

/** A field that a constructor's parameter or an assignment to `this` declares. */
export function declareField(
  b: Builder,
  name: string,
  node: Node,
  value: ExprId,
  owner: DeclId = b.frame.owner,
): DeclId {
  const body = b.tree.field(node, "right");
  return b.declare({
    name,
    kind: DeclKind.Variable,
    value,
    place: owner,
    symbol: { kind: "property", node, body, docstring: null },
  });
}

function enumDeclaration(b: Builder, node: Node): void {
  const { tree } = b;
  const { from, flags } = statementOf(b, node);
  const body = tree.field(node, "body");
  const symbol: SymbolSpec = { kind: "enum", node, from, body };
  const id = b.declare({ name: tree.fieldText(node, "name"), kind: DeclKind.Class, flags, place: placeOf(b), symbol });
  noteTopLevel(b, id);
  b.inside(id, () => {
    b.decl(id).bases = [b.library("string")];
    for (const member of tree.children(body)) {
      const name = keyText(b, tree.field(member, "name") || member);
      const initial = b.keepingWords(() => b.visitField(member, "value"));
      const value = spelt(b, b.instance(b.reference(id)), initial);
      b.declare({
        name,
        kind: DeclKind.Variable,
        flags: DeclFlag.Static,
        value,
        symbol: { kind: "enum_member", node: member },
      });
    }
  });
}

function namespace(b: Builder, node: Node): void {
  const { tree } = b;
  const statement = tree.type(tree.parent(node)) === "expression_statement" ? tree.parent(node) : node;
  const { from, flags } = statementOf(b, statement);
  const body = tree.field(node, "body");
  const name = tree.field(node, "name");
  const isModule = tree.type(name) === "string";
  const enter = ([first = "", ...rest]: string[], exported: number): void => {
    const symbol: SymbolSpec = { kind: isModule ? "module" : "namespace", node, from, body };
    const id = b.declare({
      name: first,
      kind: DeclKind.Namespace,
      flags: exported,
      place: isModule ? "anonymous" : placeOf(b),
      symbol,
    });
    b.inside(id, () => (rest.length > 0 ? enter(rest, DeclFlag.Exported) : b.visitChildren(body)));
  };
  enter(isModule ? [keyText(b, name)] : tree.text(name).split(".", 16), flags);
}

export const classHandlers: Handlers = {
  ...each("class_declaration abstract_class_declaration interface_declaration", typeDeclaration),
  ...each("method_definition method_signature abstract_method_signature", method),
  ...each("public_field_definition field_definition property_signature", field),
  ...each("internal_module module", namespace),
  decorator: skip,
  enum_declaration: enumDeclaration,
  class(b, node) {
    const name = b.tree.fieldText(node, "name");
    const symbol: SymbolSpec | undefined = name ? { kind: "class", node, body: b.tree.field(node, "body") } : undefined;
    return b.reference(lowerClass(b, node, { name, place: "anonymous", symbol }));
  },
  class_static_block(b, node) {
    b.block(() => {
      b.scopes.bindFixed("this", selfFor(b, DeclFlag.Static));
      b.visitChildren(node);
    });
  },
};
