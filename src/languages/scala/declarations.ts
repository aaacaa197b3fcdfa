import { DeclFlag, type DeclId, DeclKind, type ExprId, Op, Special } from "../../model/facts.ts";
import { ANY_TYPE } from "../../model/keys.ts";
import { type NodeKind, SymbolFlag } from "../../model/kinds.ts";
import { NONE, type Node } from "../../syntax/tree.ts";
import type { Handlers } from "../language.ts";
import { type Builder, type Declaration, UNKNOWN } from "../lowering/builder.ts";
import { decorate, each, skip } from "../lowering/common.ts";
import {
  bindParameter,
  declareBounded,
  importDotted,
  inExtension,
  inNamespace,
  lazily,
  lowerCallable,
  lowerLambda,
  lowerVariable,
  type NodeShape,
  outsideClass,
  primaryConstructor,
} from "../lowering/shapes.ts";
import { bindPattern } from "./expressions.ts";

const hasModifier = ({ tree }: Builder, node: Node, word: string): boolean =>
  tree.text(tree.child(node, "modifiers")).includes(word);

function shapeOf(b: Builder, node: Node, name: string, kind: NodeKind, body: Node): NodeShape {
  const isPrivate = hasModifier(b, node, "private");
  const annotation = b.tree.childrenOfType(node, "annotation").at(-1);
  const marks = (isPrivate ? SymbolFlag.Private : 0) | (hasModifier(b, node, "override") ? SymbolFlag.Override : 0);
  return {
    name,
    flags: isPrivate ? 0 : DeclFlag.Exported,
    symbol: { kind, node, head: annotation ? b.tree.next(annotation) : node, body, name, flags: marks },
  };
}

function header(b: Builder, node: Node): void {
  const { tree } = b;
  for (const annotation of tree.childrenOfType(node, "annotation")) {
    const name = tree.fieldText(annotation, "name");
    if (/^[A-Z]/.test(name))
      decorate(b, b.name(name, Op.TypeName), annotation, tree.children(tree.field(annotation, "arguments")));
  }
  const list = tree.child(node, "type_parameters");
  const variables = tree
    .children(list)
    .flatMap((one) =>
      tree.type(one) === "identifier" ? one : tree.type(one).endsWith("_type_parameter") ? tree.first(one) : [],
    );
  const boundOf = (name: Node): ExprId[] =>
    tree.type(tree.next(name)) === "upper_bound" ? b.visitEach(tree.next(name)) : [];
  declareBounded(
    b,
    variables.map((name) => ({ name: tree.text(name), bounds: () => boundOf(name) })),
  );
}

function lowerParameters(b: Builder, list: Node): ExprId[] {
  const { tree } = b;
  return tree.children(list).map((node) => {
    const type = tree.field(node, "type");
    const flags =
      (tree.type(type) === "repeated_parameter_type" ? DeclFlag.Rest : 0) |
      (tree.field(node, "default_value") ? DeclFlag.Optional : 0);
    b.visitField(node, "default_value");
    return bindParameter(b, { name: tree.field(node, "name"), node, flags, type: lazily(b, type) }, "Seq");
  });
}

const isImplicit = ({ tree }: Builder, list: Node): boolean => tree.has(list, "implicit") || tree.has(list, "using");

export function lowerTemplate(b: Builder, node: Node, body: Node): void {
  const { tree } = b;
  const clause = tree.field(node, "extend");
  outsideClass(b, () => {
    // Traits that are mixed in later come first.
    for (const base of tree.fields(clause, "type").reverse())
      b.base(base === tree.first(clause) ? "extends" : "implements", base, () => b.visit(base));
  });
  for (const args of tree.fields(clause, "arguments")) b.visit(args);
  b.scopes.bindFixed("this", b.self());
  b.visitChildren(body);
}

function declareClass(b: Builder, node: Node, shape: Omit<Declaration, "kind">): DeclId {
  const { tree } = b;
  const id = b.declare({
    ...shape,
    kind: DeclKind.Class,
    flags: (shape.flags ?? 0) | DeclFlag.Lexical | (tree.type(node) === "trait_definition" ? DeclFlag.Interface : 0),
  });
  b.inside(id, () => {
    header(b, node);
    const isCase = tree.has(node, "case") || tree.type(node) === "full_enum_case";
    tree.fields(node, "class_parameters").forEach((list, position) => {
      const values = primaryConstructor(b, () => lowerParameters(b, list));
      tree.children(list).forEach((one, i) => {
        const name = tree.fieldText(one, "name");
        const isField = isCase || tree.has(one, "val") || tree.has(one, "var");
        b.declare({
          ...(isField ? shapeOf(b, one, name, "field", NONE) : { name }),
          kind: DeclKind.Variable,
          value: values[i],
        });
        if (isCase && position === 0) b.declare({ name: String(i), kind: DeclKind.Variable, value: values[i] });
      });
    });
    if (isCase) b.declare({ name: "copy", kind: DeclKind.Function, value: b.self() });
    if (tree.type(node) === "full_enum_case") b.decl(id).bases = [b.instance(b.reference(b.frame.outer?.owner ?? 0))];
    lowerTemplate(b, node, tree.field(node, "body"));
  });
  return id;
}

function classDefinition(b: Builder, node: Node): void {
  const { tree } = b;
  const kind =
    ({ trait_definition: "trait", enum_definition: "enum", full_enum_case: "enum_member" } as const)[tree.type(node)] ??
    "class";
  const shape = shapeOf(b, node, tree.fieldText(node, "name"), kind, tree.field(node, "body"));
  const id = declareClass(b, node, shape);
  if (!hasModifier(b, node, "implicit")) return;
  // An implicit class lends its members to the type of its parameter.
  const type = tree.field(tree.first(tree.field(node, "class_parameters")), "type");
  const members = b.decls.filter((decl) => decl.parent === id && decl.symbol !== undefined);
  inExtension(
    b,
    extendedName(b, node, type),
    () => b.member(b.instance(b.reference(id)), tree.fieldText(tree.parent(type), "name")),
    (extension) => {
      for (const member of members) b.decls.push({ ...member, parent: extension });
    },
  );
}

function extendedName({ tree }: Builder, owner: Node, type: Node): string {
  const name = /(\w+)(?:\[.*)?$/s.exec(tree.text(type))?.[1] ?? "";
  return new RegExp(`\\b${name}\\b`).test(tree.text(tree.child(owner, "type_parameters"))) ? ANY_TYPE : name;
}

/** An object is a value, whose class has no name: that may belong to its companion. */
function objectDefinition(b: Builder, node: Node): void {
  const shape = shapeOf(b, node, b.tree.fieldText(node, "name"), "module", b.tree.field(node, "body"));
  const id = b.declare({
    ...shape,
    kind: DeclKind.Variable,
    flags: shape.flags | DeclFlag.Singleton,
    place: b.inContainer ? undefined : "anonymous",
  });
  if (!b.inContainer) b.scopes.bind(shape.name, b.reference(id));
  b.decl(id).value = b.instance(
    b.reference(declareClass(b, node, { name: "", place: "anonymous", symbol: b.decl(id).symbol })),
  );
}

function functionDefinition(b: Builder, node: Node): void {
  const { tree } = b;
  const name = tree.fieldText(node, "name");
  const body = tree.field(node, "body");
  const lists = tree.childrenOfType(node, "parameters");
  const [first, ...further] = lists.filter((list) => !isImplicit(b, list));
  const shape = shapeOf(b, node, name, b.inContainer && b.frame.owner ? "method" : "function", body);
  const stated = tree.field(node, "return_type");
  // Each further list of parameters belongs to a function that the one before returns.
  const rest = ([list, ...others]: Node[]): ExprId => {
    if (list) return lowerLambda(b, { header: () => void lowerParameters(b, list), body: () => rest(others) });
    for (const one of lists.filter((other) => isImplicit(b, other)).flatMap((other) => tree.children(other))) {
      b.scopes.bindFixed(tree.fieldText(one, "name"), b.visitField(one, "type"));
    }
    const type = b.resultType(() => b.visit(stated));
    const value = b.visit(body, type);
    return stated ? type : value;
  };
  const flags = shape.flags | (body ? 0 : DeclFlag.Abstract) | (first ? 0 : DeclFlag.Computed);
  const id = lowerCallable(
    b,
    { ...shape, flags, name: name === "this" ? Special.New : name },
    {
      header() {
        header(b, node);
        lowerParameters(b, first ?? NONE);
      },
      body: () => rest(further),
    },
  );
  if (!first) b.decl(id).kind = DeclKind.Variable;
}

function valueDefinition(b: Builder, node: Node): void {
  const { tree } = b;
  const pattern = tree.field(node, "pattern") || tree.field(node, "name");
  const value = tree.field(node, "value");
  if (!b.inContainer || tree.type(pattern) !== "identifier") {
    const type = b.visitField(node, "type");
    bindPattern(b, pattern, b.first(type, b.visit(value, type)), true);
    return;
  }
  const shape = shapeOf(b, node, tree.text(pattern), b.frame.owner ? "field" : "variable", value);
  lowerVariable(b, shape, {
    header: () => header(b, node),
    type: lazily(b, tree.field(node, "type")),
    value: (type) => b.visit(value, type),
  });
}

function importDeclaration(b: Builder, node: Node): void {
  const { tree } = b;
  let path: string[] = [];
  const select = (one: Node): void => {
    const type = tree.type(one);
    if (type.endsWith("wildcard")) importDotted(b, path, node);
    else
      importDotted(
        b,
        [...path, tree.text(tree.field(one, "name") || one)],
        node,
        tree.text(tree.field(one, "alias") || one),
      );
  };
  for (const part of tree.children(node)) {
    if (tree.type(tree.next(part)) === ".") path.push(tree.text(part));
    else {
      for (const one of tree.type(part) === "namespace_selectors" ? tree.children(part) : [part]) select(one);
      path = [];
    }
  }
}

export const declarationHandlers: Handlers = {
  ...each("class_definition trait_definition enum_definition full_enum_case", classDefinition),
  ...each("function_definition function_declaration", functionDefinition),
  ...each("val_definition var_definition val_declaration var_declaration", valueDefinition),
  ...each("package_clause package_object", (b, node) => {
    const body = b.tree.field(node, "body");
    if (body) inNamespace(b, b.tree.fieldText(node, "name").split("."), undefined, () => b.visitChildren(body));
  }),
  ...each("modifiers annotation", skip),
  object_definition: objectDefinition,
  import_declaration: importDeclaration,
  compilation_unit(b, node) {
    const clauses = b.tree.childrenOfType(node, "package_clause").filter((clause) => !b.tree.field(clause, "body"));
    const names = clauses.map((clause) => b.tree.fieldText(clause, "name"));
    b.decl(0).package = names.join(".");
    // Of chained clauses, each opens its own package.
    for (let count = names.length - 1; count > 0; count--) b.open(b.expr(Op.Package, names.slice(0, count).join(".")));
    b.visitChildren(node);
  },
  simple_enum_case(b, node) {
    b.declare({
      ...shapeOf(b, node, b.tree.fieldText(node, "name"), "enum_member", NONE),
      kind: DeclKind.Variable,
      value: b.instance(b.reference(b.frame.owner)),
    });
  },
  type_definition(b, node) {
    const id = b.declare({
      ...shapeOf(b, node, b.tree.fieldText(node, "name"), "type_alias", NONE),
      kind: DeclKind.TypeAlias,
    });
    b.inside(id, () => {
      header(b, node);
      b.decl(id).value = b.visitField(node, "type");
    });
  },
  extension_definition(b, node) {
    const receiver = b.tree.first(b.tree.field(node, "parameters"));
    const type = (): ExprId => {
      header(b, node);
      return b.visitField(receiver, "type") || UNKNOWN;
    };
    inExtension(
      b,
      extendedName(b, node, b.tree.field(receiver, "type")),
      type,
      () => {
        b.scopes.bindFixed(b.tree.fieldText(receiver, "name"), b.self());
        for (const member of b.tree.fields(node, "body")) b.visit(member);
      },
      0,
    );
  },
};
