import { type ExprId, Op, Special } from "../../model/facts.ts";
import { NONE, type Node } from "../../syntax/tree.ts";
import type { Handlers } from "../language.ts";
import { type Builder, NOTHING, UNKNOWN } from "../lowering/builder.ts";
import { block, each, elementType, identifier, inner, literal, memberPath } from "../lowering/common.ts";
import { bindParameter, functionType, lazily, lowerLambda } from "../lowering/shapes.ts";

export const typeIn = ({ tree }: Builder, node: Node): Node =>
  tree.children(node).findLast((child) => tree.type(child).endsWith("_type")) ?? NONE;

export function bindPattern(b: Builder, pattern: Node, value: ExprId): void {
  const { tree } = b;
  const parts = tree.childrenOfType(pattern, "pattern");
  const name = tree.childrenOfType(pattern, "simple_identifier").at(-1) ?? NONE;
  const stated = tree.has(pattern, "as") || tree.has(pattern, "is") ? b.visit(typeIn(b, pattern)) : undefined;
  if (tree.has(pattern, ".")) {
    b.mention(b.member(value, tree.text(name)), name);
    const payload = b.member(value, `[case]${tree.text(name)}`);
    parts.forEach((part, i) => void b.descend(() => bindPattern(b, part, b.member(payload, String(i)))));
  } else if (parts.length > 0) {
    parts.forEach(
      (part, i) =>
        void b.descend(() => bindPattern(b, part, stated ?? (parts.length > 1 ? b.member(value, String(i)) : value))),
    );
  } else if (name) b.scopes.bindFixed(tree.text(name), stated ?? value);
  else b.visitChildren(pattern);
}

/** The conditions of `if`, `guard` and `while` lie flat among their children. */
function conditions(b: Builder, node: Node): void {
  const { tree } = b;
  let name = NONE;
  let stated = UNKNOWN;
  let matched: { name: string; parts: Node[] } | undefined;
  for (const child of tree.children(node)) {
    const type = tree.type(child);
    const before = tree.type(tree.previous(child));
    if (before === "value_binding_pattern" && type === "simple_identifier") name = child;
    else if (type === "type_annotation") stated = b.visit(child);
    else if (before === "." && type === "simple_identifier") matched = { name: tree.text(child), parts: [] };
    else if (type === "pattern" && matched) matched.parts.push(child);
    else if (type === "pattern") bindPattern(b, child, UNKNOWN);
    else if (before === "=" && matched) {
      const payload = b.member(b.visit(child), `[case]${matched.name}`);
      matched.parts.forEach((part, i) => void bindPattern(b, part, b.member(payload, String(i))));
      matched = undefined;
      name = NONE;
    } else if (before === "=" && name) {
      b.scopes.bindFixed(tree.text(name), b.first(stated, b.visit(child)));
      name = NONE;
      stated = UNKNOWN;
    } else b.visit(child);
  }
}

function navigation(b: Builder, node: Node, expected: ExprId): { member: ExprId; at: Node } {
  const { tree } = b;
  const isImplicit = tree.type(node) === "prefix_expression";
  const at = isImplicit ? tree.last(node) : tree.last(tree.field(node, "suffix"));
  const target = tree.field(node, "target");
  const object = isImplicit
    ? b.expr(Op.TypeOf, 0, expected)
    : tree.type(target).endsWith("_type")
      ? b.expr(Op.TypeOf, 0, b.visit(target))
      : b.visit(target, expected);
  const name = tree.text(at);
  return { member: name === "self" ? object : b.member(object, name === "init" ? Special.New : name), at };
}

function call(b: Builder, node: Node, expected: ExprId): ExprId {
  const { tree } = b;
  const stated = tree.first(node);
  const suffix = tree.last(node);
  const list = tree.child(suffix, "value_arguments");
  if (tree.has(list, "[")) {
    b.visit(list);
    return b.expr(Op.Index, "", b.visit(stated));
  }
  const args = [...tree.children(list), ...tree.childrenOfType(suffix, "lambda_literal")];
  const labelOf = (arg: Node): string =>
    tree.type(arg) === "lambda_literal" ? Special.Trailing : tree.text(tree.child(arg, "value_argument_label"));
  const apply = (op: typeof Op.Call | typeof Op.New, callee: ExprId, at: Node): ExprId => {
    // `.member` takes its type from the call, which must then be chosen by its labels alone.
    const byLabels = b.expr(op, 0, callee);
    for (const arg of args) b.append(byLabels, labelOf(arg) ? b.expr(Op.Named, labelOf(arg), UNKNOWN) : UNKNOWN);
    return b.call(op, callee, at, args, [], (arg, wanted) => {
      if (tree.type(arg) === "lambda_literal") return b.expr(Op.Named, Special.Trailing, b.visit(arg, wanted));
      const isImplicit = /^\[?\s*\./.test(tree.fieldText(arg, "value").slice(0, 40));
      return b.visit(arg, isImplicit ? b.expr(Op.Argument, b.expressions.draft(wanted)[1], byLabels) : wanted);
    });
  };
  // `a + f(x)` and `!f(x)` are read as a call of the whole operation.
  let target = stated;
  while (
    /^(additive|multiplicative)_expression$/.test(tree.type(target)) ||
    (tree.type(target) === "prefix_expression" && !tree.has(target, "."))
  ) {
    if (tree.field(target, "lhs")) b.visitField(target, "lhs");
    target = tree.last(target);
  }
  const type = tree.type(target);
  if (type.endsWith("_type")) return apply(Op.New, b.expr(Op.TypeOf, 0, b.visit(target)), target);
  if (type !== "navigation_expression" && type !== "prefix_expression") {
    return apply(Op.Call, type === "simple_identifier" ? b.name(tree.text(target)) : b.visit(target), target);
  }
  const { member, at } = navigation(b, target, expected);
  return apply(Op.Call, member, at);
}

export const expressionHandlers: Handlers = {
  ...each("optional_type opaque_type existential_type type_annotation postfix_expression", inner),
  ...each("try_expression await_expression tuple_type_item", (b, node, expected) =>
    b.visit(b.tree.last(node), expected),
  ),
  ...each("line_string_literal multi_line_string_literal", literal("String")),
  ...each("call_expression constructor_expression", call),
  ...each("if_statement while_statement", (b, node) => b.block(() => conditions(b, node))),
  ...each("do_statement catch_block", block),
  ...each("tuple_type tuple_expression", (b, node, expected) => {
    const items = b.tree.children(node).filter((item) => b.tree.type(b.tree.next(item)) !== ":");
    return items.length === 1
      ? b.visit(items[0] ?? NONE, expected)
      : b.list(
          Op.Tuple,
          items.map((item) => b.visit(item)),
        );
  }),
  ...each("navigation_expression prefix_expression", (b, node, expected) => {
    if (b.tree.type(node) === "prefix_expression" && !b.tree.has(node, ".")) return b.visit(b.tree.last(node));
    const { member, at } = navigation(b, node, expected);
    return b.mention(member, at);
  }),
  simple_identifier: identifier,
  guard_statement: conditions,
  integer_literal: literal("Int"),
  real_literal: literal("Double"),
  boolean_literal: literal("Bool"),
  self_expression: (b) => b.self(),
  super_expression: (b) => b.self(Op.Super),
  directly_assignable_expression: inner,
  protocol_composition_type: (b, node) => b.union(b.visitEach(node)),
  array_type: (b, node) => b.library("Array", ...b.visitEach(node)),
  dictionary_type: (b, node) => b.library("Dictionary", ...b.visitEach(node)),
  function_type: (b, node) => functionType(b, b.tree.children(b.tree.first(node)), () => b.visit(b.tree.last(node))),
  user_type(b, node) {
    const [root = "", ...rest] = b.tree.childrenOfType(node, "type_identifier").map((part) => b.tree.text(part));
    if (root === "Void" || root === "Any") return root === "Void" ? NOTHING : UNKNOWN;
    const isMetatype = rest.at(-1) === "Type";
    const name = memberPath(b, b.name(root, Op.TypeName), isMetatype ? rest.slice(0, -1) : rest);
    const type = b.instance(b.mention(name, node), b.visitEach(b.tree.child(node, "type_arguments")));
    return isMetatype ? b.expr(Op.TypeOf, 0, type) : type;
  },
  value_argument(b, node, expected) {
    const label = b.tree.text(b.tree.child(node, "value_argument_label"));
    const value = b.visitField(node, "value", expected);
    return label ? b.expr(Op.Named, label, value) : value;
  },
  array_literal(b, node, expected) {
    const wanted = expected && b.member(expected, Special.Element);
    return b.library("Array", elementType(b, [UNKNOWN, ...b.tree.children(node).map((item) => b.visit(item, wanted))]));
  },
  as_expression: (b, node) => b.visitEach(node).at(-1) ?? UNKNOWN,
  nil_coalescing_expression: (b, node) => b.list(Op.First, b.visitEach(node)),
  ternary_expression: (b, node) => b.list(Op.First, b.visitEach(node).slice(1)),
  additive_expression: (b, node) => b.visitEach(node)[0] ?? UNKNOWN,
  assignment: (b, node) => void b.visitField(node, "result", b.visitField(node, "target")),
  statements(b, node, expected) {
    const statements = b.tree.children(node);
    return b.block(
      () => statements.map((one) => b.visit(one, statements.length === 1 ? expected : UNKNOWN)).at(-1) ?? UNKNOWN,
    );
  },
  computed_property(b, node, expected) {
    b.scopes.bindFixed("newValue", expected);
    for (const child of b.tree.children(node)) b.visit(child, expected);
  },
  lambda_literal(b, node, expected) {
    const { tree } = b;
    const parameters = tree
      .children(tree.first(tree.field(node, "type")))
      .filter((one) => tree.type(one) === "lambda_parameter");
    const header = (): void => {
      for (const one of parameters)
        bindParameter(
          b,
          {
            name: tree.childrenOfType(one, "simple_identifier").at(-1) ?? NONE,
            node: one,
            type: lazily(b, typeIn(b, one)),
          },
          "Array",
        );
      if (parameters.length === 0)
        for (const i of [0, 1]) b.scopes.bindFixed(`$${i}`, b.expr(Op.Parameter, i, expected));
    };
    return lowerLambda(b, { expected, header, body: () => b.visit(tree.child(node, "statements")) });
  },
  for_statement(b, node) {
    const collection = b.tree.field(node, "collection");
    const element = b.member(b.visit(collection), Special.Element);
    b.block(() => {
      bindPattern(b, b.tree.field(node, "item"), element);
      for (const child of b.tree.children(node)) if (child > collection) b.visit(child);
    });
  },
  switch_statement(b, node) {
    const value = b.visitField(node, "expr");
    for (const entry of b.tree.childrenOfType(node, "switch_entry")) {
      b.block(() => {
        for (const child of b.tree.children(entry)) {
          if (b.tree.type(child) === "switch_pattern") bindPattern(b, b.tree.first(child), value);
          else b.visit(child);
        }
      });
    }
  },
  control_transfer_statement(b, node) {
    const isReturn = b.tree.has(node, "return");
    const value = b.visit(b.tree.last(node), isReturn ? b.decl(b.frame.decl).value : UNKNOWN);
    if (isReturn) b.frame.returns.push(value);
    return NOTHING;
  },
};
