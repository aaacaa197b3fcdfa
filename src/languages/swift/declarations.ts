import { DeclFlag, DeclKind, type ExprId, Op, Special } from "../../model/facts.ts";
import { type NodeKind, SymbolFlag } from "../../model/kinds.ts";
import { NONE, type Node } from "../../syntax/tree.ts";
import type { Handlers } from "../language.ts";
import { type Builder, UNKNOWN } from "../lowering/builder.ts";
import { decorate, each, skip } from "../lowering/common.ts";
import {
  bindParameter,
  declareBounded,
  inExtension,
  lazily,
  lowerCallable,
  lowerVariable,
  type NodeShape,
  outsideClass,
} from "../lowering/shapes.ts";
import { bindPattern, typeIn } from "./expressions.ts";

/** All modules share one namespace; of namesakes, the nearest file's is meant. */
const PACKAGE = "swift:";
const COMPILER_ATTRIBUTES =
  /^(available|discardableResult|inlinable|inline|usableFromInline|frozen|escaping|_\w+|MainActor|Sendable|preconcurrency)$/;

function shapeOf(b: Builder, node: Node, name: string, kind: NodeKind, body: Node): NodeShape {
  const { tree } = b;
  const list = tree.child(node, "modifiers");
  const modifiers = tree.children(list).map((one) => tree.text(one));
  const has = (...words: string[]): boolean => words.some((word) => modifiers.includes(word));
  const attribute = tree.childrenOfType(list, "attribute").at(-1);
  const isPrivate = has("private", "fileprivate");
  const isStatic = has("static", "class") || (tree.has(node, "class") && kind === "method");
  return {
    name,
    flags:
      (isPrivate ? DeclFlag.FileLocal : has("public", "open") ? DeclFlag.Exported : 0) |
      (isStatic ? DeclFlag.Static : 0),
    symbol: {
      kind,
      node,
      head: attribute ? tree.next(attribute) || tree.next(list) : node,
      body,
      flags: (isPrivate ? SymbolFlag.Private : 0) | (has("override") ? SymbolFlag.Override : 0),
    },
  };
}

function applyAttributes(b: Builder, node: Node): void {
  const { tree } = b;
  for (const attribute of tree.childrenOfType(tree.child(node, "modifiers"), "attribute")) {
    const [type = NONE, ...args] = tree.children(attribute);
    const values = args.filter((arg) => tree.type(tree.next(arg)) !== ":");
    if (!COMPILER_ATTRIBUTES.test(tree.text(type)))
      decorate(b, b.name(tree.text(tree.first(type)), Op.TypeName), attribute, values);
  }
}

function declareGenerics(b: Builder, node: Node): void {
  const { tree } = b;
  const constraints = tree
    .childrenOfType(tree.child(node, "type_constraints"), "type_constraint")
    .map((one) => tree.first(one));
  const parameters = tree.childrenOfType(tree.child(node, "type_parameters"), "type_parameter").map((one) => {
    const name = tree.text(tree.first(one));
    const stated = [one, ...constraints.filter((constraint) => tree.text(tree.first(constraint)) === name)];
    return { name, bounds: () => stated.map((holder) => b.visit(typeIn(b, holder))) };
  });
  declareBounded(b, parameters);
}

function lowerMembers(b: Builder, node: Node, isClass: boolean): void {
  const self = b.expr(Op.TypeOf, 0, b.self());
  b.scopes.bindType("Self", self);
  b.scopes.bindFixed("Self", self);
  outsideClass(b, () => {
    b.tree.childrenOfType(node, "inheritance_specifier").forEach((base, i) => {
      b.base(isClass && i === 0 ? "extends" : "implements", base, () => b.visit(b.tree.first(base)));
    });
  });
  b.visitChildren(b.tree.field(node, "body"));
}

function typeDeclaration(b: Builder, node: Node): void {
  const { tree } = b;
  const name = tree.field(node, "name");
  if (tree.has(node, "extension")) {
    const simple =
      { array_type: "Array", dictionary_type: "Dictionary" }[tree.type(name)] ??
      tree.text(tree.childrenOfType(name, "type_identifier").at(-1) ?? name);
    inExtension(
      b,
      simple,
      () => b.visit(name),
      () => lowerMembers(b, node, false),
    );
    return;
  }
  const kind = (["protocol", "enum", "struct"] as const).find((keyword) => tree.has(node, keyword)) ?? "class";
  const shape = shapeOf(b, node, tree.text(name), kind, tree.field(node, "body"));
  const id = b.declare({
    ...shape,
    kind: DeclKind.Class,
    flags: shape.flags | DeclFlag.Lexical | (kind === "protocol" ? DeclFlag.Interface : 0),
  });
  b.inside(id, () => {
    applyAttributes(b, node);
    declareGenerics(b, node);
    lowerMembers(b, node, kind === "class" || kind === "protocol");
  });
}

/** A parameter's declaration goes by its label, which is what calls name. */
function lowerParameters(b: Builder, node: Node): void {
  const { tree } = b;
  for (const one of tree.childrenOfType(node, "parameter")) {
    const names = tree.childrenOfType(one, "simple_identifier");
    const label = tree.text(names[0] ?? NONE);
    const isOptional = tree.type(tree.next(one)) === "=";
    const flags =
      (isOptional ? DeclFlag.Optional : 0) |
      (tree.has(one, "...") ? DeclFlag.Rest : 0) |
      (label === "_" ? 0 : DeclFlag.Labelled);
    const type = bindParameter(
      b,
      { name: names.at(-1) ?? NONE, node: one, flags, type: lazily(b, typeIn(b, one)) },
      "Array",
    );
    b.decl(b.decl(b.frame.decl).parameters?.at(-1) ?? 0).name = label;
    if (isOptional) b.visit(tree.next(tree.next(one)), type);
  }
}

function functionDeclaration(b: Builder, node: Node): void {
  const { tree } = b;
  const body = tree.field(node, "body");
  const isConstructor = tree.type(node) === "init_declaration";
  const name = isConstructor
    ? "init"
    : tree.type(node) === "deinit_declaration"
      ? "deinit"
      : tree.fieldText(node, "name");
  const shape = shapeOf(b, node, name, b.inContainer && b.frame.owner ? "method" : "function", body);
  const symbol = {
    ...shape.symbol,
    name,
    flags: (shape.symbol.flags ?? 0) | (isConstructor ? SymbolFlag.Constructor : 0),
  };
  lowerCallable(
    b,
    { name: isConstructor ? Special.New : name, flags: shape.flags | (body ? 0 : DeclFlag.Abstract), symbol },
    {
      header() {
        applyAttributes(b, node);
        declareGenerics(b, node);
        lowerParameters(b, node);
      },
      result: () => (isConstructor ? b.self() : b.visit(typeIn(b, node))),
      body: (result) => b.visit(tree.first(body), result),
    },
  );
}

function propertyDeclaration(b: Builder, node: Node): void {
  const { tree } = b;
  const children = tree.children(node);
  const patterns = tree.childrenOfType(node, "pattern");
  patterns.forEach((pattern, i) => {
    const own = children.filter((child) => child > pattern && child < (patterns[i + 1] ?? tree.after(node)));
    const annotation = own.find((child) => tree.type(child) === "type_annotation") ?? NONE;
    const rest = own.filter((child) => child !== annotation);
    const value = (type: ExprId): ExprId => rest.map((child) => b.visit(child, type))[0] ?? UNKNOWN;
    if (!b.inContainer) {
      const type = b.visit(annotation);
      bindPattern(b, pattern, b.first(type, value(type)));
      return;
    }
    const kind = b.frame.owner
      ? "property"
      : tree.text(tree.child(node, "value_binding_pattern")) === "let"
        ? "constant"
        : "variable";
    const shape = shapeOf(b, node, tree.text(tree.last(pattern)), kind, rest[0] ?? NONE);
    lowerVariable(b, shape, { header: () => applyAttributes(b, node), type: lazily(b, annotation), value });
  });
}

export const declarationHandlers: Handlers = {
  ...each("class_declaration protocol_declaration", typeDeclaration),
  ...each(
    "function_declaration protocol_function_declaration init_declaration deinit_declaration",
    functionDeclaration,
  ),
  ...each("property_declaration protocol_property_declaration", propertyDeclaration),
  ...each("typealias_declaration associatedtype_declaration", (b, node) => {
    const id = b.declare({
      ...shapeOf(b, node, b.tree.fieldText(node, "name"), "type_alias", NONE),
      kind: DeclKind.TypeAlias,
    });
    b.inside(id, () => {
      declareGenerics(b, node);
      b.decl(id).value = b.visit(typeIn(b, node));
    });
  }),
  ...each("modifiers attribute directive", skip),
  source_file(b, node) {
    b.decl(0).package = PACKAGE;
    b.visitChildren(node);
  },
  import_declaration(b, node) {
    const name = b.tree.text(b.tree.last(node));
    b.importOf(name, node, b.expr(Op.Import, name));
  },
  subscript_declaration(b, node) {
    const body = b.tree.child(node, "computed_property");
    const { symbol } = shapeOf(b, node, "", "method", body);
    const parts = {
      header: () => lowerParameters(b, node),
      result: () => b.visit(typeIn(b, node)),
      body: () => b.visit(body),
    };
    b.decl(lowerCallable(b, { name: Special.Index, symbol: { ...symbol, name: "subscript" } }, parts)).kind =
      DeclKind.Variable;
  },
  enum_entry(b, node) {
    const { tree } = b;
    const value = b.instance(b.reference(b.frame.owner));
    for (const name of tree.fields(node, "name")) {
      const payload = tree.type(tree.next(name)) === "enum_type_parameters" ? tree.next(name) : NONE;
      const shape = { ...shapeOf(b, node, tree.text(name), "enum_member", NONE), flags: DeclFlag.Static };
      const types = tree.children(payload).filter((one) => tree.type(one).endsWith("_type"));
      if (!payload) {
        lowerVariable(b, shape, { value: () => value });
        continue;
      }
      const header = (): void => {
        for (const type of types) {
          const label = tree.type(tree.previous(type)) === ":" ? tree.previous(tree.previous(type)) : NONE;
          b.parameter({ name: label, node: type, type: () => b.visit(type), flags: DeclFlag.Optional });
        }
      };
      lowerCallable(b, shape, { header, result: () => value });
      // Patterns read a case's payload from here.
      b.declare({
        name: `[case]${shape.name}`,
        kind: DeclKind.Variable,
        value: b.list(
          Op.Tuple,
          types.map((type) => b.visit(type)),
        ),
      });
    }
  },
};
