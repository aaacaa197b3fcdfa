/** The grammar lists a declaration's annotations, signature and body as siblings. */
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
  lowerCallable,
  lowerVariable,
  type NodeShape,
  outsideClass,
} from "../lowering/shapes.ts";
import { isTypePart, lowerType, sequence, typesIn } from "./expressions.ts";

/** Under this name a library offers its parts all that it imports. */
const IMPORTS = "[imports]";

function annotationsOf({ tree }: Builder, node: Node): Node[] {
  const above: Node[] = [];
  for (let one = tree.previous(node); tree.type(one) === "annotation"; one = tree.previous(one)) above.unshift(one);
  return [...above, ...tree.childrenOfType(node, "annotation")];
}

function shapeOf(b: Builder, first: Node, last: Node, name: string, kind: NodeKind, body: Node): NodeShape {
  const annotations = annotationsOf(b, first);
  const overrides = annotations.some((one) => b.tree.text(one) === "@override");
  const marks = (name.startsWith("_") ? SymbolFlag.Private : 0) | (overrides ? SymbolFlag.Override : 0);
  const symbol = {
    kind,
    node: last,
    from: Math.min(annotations[0] ?? first, first),
    head: first,
    body,
    name,
    flags: marks,
  };
  return { name, flags: DeclFlag.Exported | (b.tree.has(first, "static") ? DeclFlag.Static : 0), symbol };
}

function annotate(b: Builder, node: Node): void {
  for (const annotation of annotationsOf(b, node)) {
    const name = b.tree.fieldText(annotation, "name");
    if (/^[A-Z]/.test(name))
      decorate(b, b.name(name.split(".")[0] ?? ""), annotation, b.tree.children(b.tree.child(annotation, "arguments")));
  }
}

function declareTypeParameters(b: Builder, node: Node): void {
  const parameters = b.tree.children(b.tree.child(node, "type_parameters"));
  declareBounded(
    b,
    parameters.map((one) => ({
      name: b.tree.text(b.tree.first(one)),
      bounds: () => typesIn(b, b.tree.child(one, "type_bound")),
    })),
  );
}

export function lowerParameters(b: Builder, list: Node, flags = 0): void {
  const { tree } = b;
  for (const one of tree.children(list)) {
    if (tree.type(one) === "optional_formal_parameters") lowerParameters(b, one, DeclFlag.Optional);
    else if (tree.type(one) !== "formal_parameter") b.visit(one);
    else {
      const forwarded = tree.child(one, "constructor_param") || tree.child(one, "super_formal_parameter");
      const name = tree.child(forwarded || one, "identifier");
      const stated = tree.children(one).filter((part) => isTypePart(b, part));
      const type = (): ExprId => (forwarded ? b.member(b.self(), tree.text(name)) : lowerType(b, stated));
      bindParameter(b, { name, node: one, flags, type: forwarded || stated.length > 0 ? type : undefined }, "List");
    }
  }
}

/** `holder` is the signature itself, or the member that wraps it. */
function callable(b: Builder, holder: Node, signature: Node): void {
  const { tree } = b;
  const type = tree.type(signature);
  const body = tree.type(tree.next(holder)) === "function_body" ? tree.next(holder) : NONE;
  const words = tree.childrenOfType(signature, "identifier").map((word) => tree.text(word));
  const isConstructor = type.includes("constructor");
  const isAccessor = type === "getter_signature" || type === "setter_signature";
  const name =
    (isConstructor ? (words[1] ?? words[0]) : words[0]) ??
    `operator ${tree.text(tree.child(signature, "binary_operator")) || "[]"}`;
  const kind = isAccessor ? "property" : b.inContainer && b.frame.owner ? "method" : "function";
  const shape = shapeOf(b, holder, body || holder, name, kind, tree.child(holder, "initializers") || body);
  if (isConstructor) shape.symbol.flags = (shape.symbol.flags ?? 0) | SymbolFlag.Constructor;
  const isNamed = isConstructor && words.length > 1;
  const flags =
    shape.flags |
    (isNamed ? DeclFlag.Static : 0) |
    (body || isConstructor ? 0 : DeclFlag.Abstract) |
    (type === "setter_signature" ? DeclFlag.Prototype : 0);
  const stated = tree.children(signature).filter((part) => isTypePart(b, part));
  const id = lowerCallable(
    b,
    { ...shape, flags, name: isConstructor && !isNamed ? Special.New : name },
    {
      header() {
        annotate(b, holder);
        declareTypeParameters(b, signature);
        lowerParameters(b, tree.child(signature, "formal_parameter_list"));
      },
      result: isConstructor
        ? () => b.instance(b.reference(b.frame.owner))
        : stated.length > 0
          ? () => lowerType(b, stated)
          : undefined,
      body(result) {
        for (const entry of [...tree.children(tree.child(holder, "initializers")), tree.child(holder, "redirection")])
          initializer(b, entry);
        return sequence(b, tree.children(body), result);
      },
    },
  );
  if (isAccessor) b.decl(id).kind = DeclKind.Variable;
}

function initializer(b: Builder, entry: Node): void {
  const { tree } = b;
  const args = tree.child(entry, "arguments");
  if (!args) sequence(b, tree.children(tree.first(entry)).slice(1));
  else
    b.call(
      Op.Call,
      b.member(
        b.self(tree.has(entry, "super") ? Op.Super : Op.Self),
        tree.text(tree.child(entry, "identifier")) || Special.New,
      ),
      entry,
      tree.children(args),
    );
}

/** The fields or top-level variables of a list, whose type stands before it. */
function variables(b: Builder, list: Node): void {
  const { tree } = b;
  const stated: Node[] = [];
  let first = list;
  while (
    isTypePart(b, tree.previous(first)) ||
    /_builtin$|^(\.|late|static|inferred_type)$/.test(tree.type(tree.previous(first)))
  ) {
    first = tree.previous(first);
    if (isTypePart(b, first)) stated.unshift(first);
  }
  const holder = tree.type(tree.parent(list)) === "declaration" ? tree.parent(list) : first;
  for (const one of tree.children(list)) {
    const [name = NONE, ...value] = tree.type(one) === "identifier" ? [one] : tree.children(one);
    const kind = b.frame.owner
      ? "field"
      : tree.type(list) === "static_final_declaration_list"
        ? "constant"
        : "variable";
    lowerVariable(b, shapeOf(b, holder, one, tree.text(name), kind, value[0] ?? NONE), {
      header: () => annotate(b, holder),
      type: stated.length > 0 ? () => lowerType(b, stated) : undefined,
      value: (type) => sequence(b, value, type),
    });
  }
}

function classDefinition(b: Builder, node: Node): void {
  const { tree } = b;
  const kind = ({ mixin_declaration: "trait", enum_declaration: "enum" } as const)[tree.type(node)] ?? "class";
  const body = tree.last(node);
  const shape = shapeOf(b, node, node, tree.text(tree.child(node, "identifier")), kind, body);
  b.inside(b.declare({ ...shape, kind: DeclKind.Class, flags: shape.flags | DeclFlag.Lexical }), () => {
    annotate(b, node);
    declareTypeParameters(b, node);
    const superclass = tree.child(node, "superclass");
    const clauses = [
      ["implements", tree.child(superclass, "mixins") || tree.child(node, "mixins")],
      ["extends", superclass || node],
      ["implements", tree.child(node, "interfaces")],
    ] as const;
    outsideClass(b, () => {
      for (const [edge, clause] of clauses) for (const base of typesIn(b, clause)) b.base(edge, clause, () => base);
    });
    b.visitChildren(body);
  });
}

function directive(b: Builder, node: Node): void {
  const { tree } = b;
  const text = tree.text(node);
  const specifier = /["']([^"']+)["']/.exec(text)?.[1];
  if (specifier === undefined) return;
  const module = b.expr(Op.Import, specifier);
  const prefix = /["']\s+(?:deferred\s+)?as\s+(\w+)/.exec(text)?.[1];
  if (tree.type(node) === "part_of_directive") {
    b.open(module);
    b.open(b.member(module, IMPORTS));
    return;
  }
  b.importOf(specifier, node, module);
  if (prefix) b.alias(prefix, module, node);
  else if (!tree.has(node, "library_export")) b.open(module);
  if (!tree.has(node, "library_import")) b.reexport(module);
}

export const declarationHandlers: Handlers = {
  ...each("class_definition mixin_declaration enum_declaration extension_type_declaration", classDefinition),
  ...each("import_or_export part_directive part_of_directive", directive),
  ...each("function_signature getter_signature setter_signature", (b, node) => callable(b, node, node)),
  ...each("static_final_declaration_list initialized_identifier_list identifier_list", variables),
  ...each("annotation function_body library_name", skip),
  ...each("method_signature declaration", (b, node) => {
    const signature = b.tree.children(node).find((child) => b.tree.type(child).endsWith("_signature"));
    if (signature) callable(b, node, signature);
    else b.visit(b.tree.last(node));
  }),
  program(b, node) {
    for (const child of b.tree.children(node)) if (!isTypePart(b, child)) b.visit(child);
    if (!b.tree.has(node, "part_directive")) return;
    b.decl(b.declare({ name: IMPORTS, kind: DeclKind.Namespace, flags: DeclFlag.Exported })).reexports = [
      ...(b.decl(0).opens ?? []),
    ];
  },
  local_function_declaration: (b, node) => void b.visit(b.tree.first(b.tree.last(node))),
  extension_declaration(b, node) {
    const type = (): ExprId => {
      declareTypeParameters(b, node);
      return typesIn(b, node)[0] ?? UNKNOWN;
    };
    inExtension(b, b.tree.text(b.tree.childrenOfType(node, "type_identifier").at(-1) ?? NONE), type, () =>
      b.visitChildren(b.tree.last(node)),
    );
  },
  enum_constant(b, node) {
    const shape = shapeOf(b, node, node, b.tree.fieldText(node, "name"), "enum_member", NONE);
    b.declare({
      ...shape,
      kind: DeclKind.Variable,
      flags: DeclFlag.Static,
      value: b.instance(b.reference(b.frame.owner)),
    });
  },
  type_alias(b, node) {
    const name = b.tree.child(node, "type_identifier");
    const id = b.declare({
      ...shapeOf(b, node, node, b.tree.text(name), "type_alias", NONE),
      kind: DeclKind.TypeAlias,
    });
    b.inside(id, () => {
      declareTypeParameters(b, node);
      if (b.tree.has(node, "="))
        b.decl(id).value = lowerType(
          b,
          b.tree.children(node).filter((part) => part > name && isTypePart(b, part)),
        );
    });
  },
};
