import { DeclFlag, DeclKind, type ExprId, Op, Special } from "../../model/facts.ts";
import { SymbolFlag } from "../../model/kinds.ts";
import { NONE, type Node } from "../../syntax/tree.ts";
import type { Handlers } from "../language.ts";
import { type Builder, type SymbolSpec, UNKNOWN } from "../lowering/builder.ts";
import { each, elementType, identifier, inner, literal, narrow, nothing } from "../lowering/common.ts";
import { addend, interpolated, sumIfText } from "../lowering/strings.ts";
import { declareByAssignment, requiredModule } from "./commonjs.ts";
import { isFunctionValue, lowerFunction } from "./functions.ts";
import { importModule } from "./imports.ts";
import { PASS_THROUGH } from "./libraries/index.ts";
import { optionsPartAt, takerOf } from "./options-object.ts";
import { destructure } from "./patterns.ts";
import { keyText, stateOf, stringValue } from "./state.ts";
import { branch } from "./statements.ts";
import { typeArgumentsOf } from "./types.ts";

const TEST_CALL =
  /^(?:Deno\.|t\.)?(?:[fx]?describe|[fx]?it|test|suite|context|specify|bench|(?:before|after)(?:Each|All)?)(?=[.(])/;
const MAX_TITLE = 80;
/** Past this many, an object is data, and only its functions are kept. */
const MAX_PROPERTIES = 64;
const SHORT_TUPLE = 4;
const LITERAL = /^(string|template_string|number|true|false|regex|unary_expression|binary_expression)$/;

function noteTestCallback(b: Builder, call: Node, args: Node[]): void {
  const { tree } = b;
  const callback = args.find((arg) => isFunctionValue(b, arg));
  const runner = callback && TEST_CALL.exec(tree.source.slice(tree.start(call), tree.start(call) + 20))?.[0];
  if (!callback || !runner) return;
  const [first = NONE] = args;
  const isTitled = tree.type(first) === "string" || tree.type(first) === "template_string";
  if (!isTitled && !/^(before|after)/.test(runner)) return;
  const name =
    (isTitled && tree.text(first).slice(1, -1).slice(0, MAX_TITLE).toWellFormed().replace(/\s+/g, " ")) || runner;
  const body = tree.field(callback, "body");
  stateOf(b).tests.set(callback, {
    kind: "function",
    name,
    node: callback,
    from: first,
    body,
    flags: SymbolFlag.TestCallback,
    docstring: null,
  });
}

/** A callee, which is no mention: the call makes its own edge. */
export function calleeOf(b: Builder, node: Node): ExprId {
  const { tree } = b;
  switch (tree.type(node)) {
    case "identifier":
      return b.name(tree.text(node));
    case "member_expression":
      return b.member(b.visitField(node, "object"), tree.fieldText(node, "property"));
    case "non_null_expression":
      return tree.type(tree.first(node)) === "non_null_expression" ? b.visit(node) : calleeOf(b, tree.first(node));
    case "super":
      return b.member(b.self(Op.Super), Special.New);
    default:
      return b.visit(node);
  }
}

function call(b: Builder, node: Node, expected: ExprId): ExprId {
  const { tree } = b;
  const stated = tree.field(node, "function");
  // The grammar reads `await f<T>()` as `(await f)<T>()`, and `!f<T>()` likewise.
  const isAwaited = tree.type(stated) === "await_expression";
  const target = isAwaited || tree.type(stated) === "unary_expression" ? tree.last(stated) : stated;
  const list = tree.field(node, "arguments");
  const args = tree.type(list) === "arguments" ? tree.children(list) : [list];

  const specifier = tree.type(target) === "import" ? stringValue(b, args[0] ?? NONE) : requiredModule(b, node);
  if (specifier !== undefined) {
    const isType = tree.type(target) === "import" && b.inAnnotation;
    const module = importModule(b, specifier, node, isType);
    const holder =
      tree.type(tree.parent(node)) === "await_expression" ? tree.parent(tree.parent(node)) : tree.parent(node);
    // Whoever is handed `() => import("./Page")` uses its default export, as lazy components and routes do.
    if (tree.type(target) === "import" && tree.type(holder) === "arrow_function")
      b.mention(b.member(module, "default"), node);
    return tree.type(target) === "import" && !isType ? b.library("Promise", module) : module;
  }

  const at = tree.type(target) === "member_expression" ? tree.field(target, "property") : target;
  const name = tree.after(at) === at + 1 ? tree.text(at) : "";
  if (args.length > 0) noteTestCallback(b, node, args);
  const receiver = at === target ? NONE : tree.field(target, "object");
  const isMethodOfFunction = name === "bind" || name === "call" || name === "apply";
  if (isMethodOfFunction && receiver && tree.type(args[0] ?? NONE) === "this")
    return callThroughFunction(b, name, receiver, at, args);

  const lower =
    expected && PASS_THROUGH.has(name)
      ? (arg: Node, own: ExprId) => b.visit(arg, arg === args[0] ? expected : own)
      : undefined;
  const result = b.call(Op.Call, calleeOf(b, target), at, args, typeArgumentsOf(b, node), lower);
  const [subject = NONE] = args;
  if (tree.type(subject) === "identifier" || tree.type(subject) === "member_expression") {
    const isStatement = tree.type(tree.parent(node)) === "expression_statement";
    if (isStatement) narrow(b, subject, (current) => b.expr(Op.Guarded, DeclFlag.Assertion, result, current));
    else stateOf(b).guards.set(node, result);
  }
  return isAwaited ? b.expr(Op.Unwrap, Special.Await, result) : result;
}

/** `f.call(this, …)` and `f.apply(this, …)` call `f`; `f.bind(this)` is `f`. */
function callThroughFunction(b: Builder, method: string, target: Node, at: Node, args: Node[]): ExprId {
  if (method !== "bind") return b.call(Op.Call, calleeOf(b, target), at, args.slice(1));
  const bound = b.visit(target);
  for (const arg of args) b.visit(arg);
  return bound;
}

/** Whether a literal is the whole value of a constant at the top of a file, which has no other type. */
function isConstantTable(b: Builder, node: Node): boolean {
  const { tree } = b;
  let holder = tree.parent(node);
  const isFrozen =
    tree.type(holder) === "arguments" && tree.fieldText(tree.parent(holder), "function") === "Object.freeze";
  if (isFrozen) holder = tree.parent(tree.parent(holder));
  if (tree.type(holder) === "as_expression") holder = tree.parent(holder);
  return (
    tree.type(holder) === "variable_declarator" && b.symbols[b.frame.symbol]?.kind === "constant" && !b.frame.nested
  );
}

function constantKey(b: Builder, name: string, entry: Node, value: Node): ExprId {
  const symbol: SymbolSpec = { kind: "property", node: entry };
  const held = b.visit(value);
  return b.reference(
    b.declare({ name, kind: DeclKind.Variable, flags: DeclFlag.Key, place: "anonymous", value: held, symbol }),
  );
}

function object(b: Builder, node: Node, expected: ExprId): ExprId {
  const { tree } = b;
  const self = b.expr(Op.Object, 0);
  const isTable = !expected && isConstantTable(b, node);
  const options = optionsPartAt(b, node, self);
  let count = 0;
  for (const entry of tree.children(node)) {
    const type = tree.type(entry);
    const key = tree.field(entry, "key") || tree.field(entry, "name") || entry;
    if (type === "spread_element" || type === "ERROR") {
      b.append(self, b.expr(Op.Spread, 0, b.visit(tree.first(entry), expected)));
      continue;
    }
    if (tree.type(key) === "computed_property_name") b.visit(key);
    const name = keyText(b, key);
    b.noteKey(expected, name, key, node);
    const value = tree.field(entry, "value") || entry;
    const wanted = expected && tree.after(value) > value + 1 ? b.member(expected, name) : UNKNOWN;
    const isMethod = type === "method_definition" || isFunctionValue(b, value);
    if (!isMethod) {
      const isNode = isTable && count < MAX_PROPERTIES && LITERAL.test(tree.type(value));
      const held = isNode ? constantKey(b, name, entry, value) : b.visit(value, wanted);
      if (++count <= MAX_PROPERTIES || type !== "pair") b.append(self, b.expr(Op.Named, name, held));
      continue;
    }
    const isGetter = tree.has(entry, "get");
    const symbol: SymbolSpec = { kind: isGetter ? "property" : "method", node: entry, body: tree.field(value, "body") };
    const id = lowerFunction(b, value, {
      name,
      flags: DeclFlag.Key,
      place: "anonymous",
      symbol,
      // A getter is handed its store's state.
      expected: options?.isComputed ? takerOf(b, options.self) : wanted,
      self: () => options?.self ?? self,
      documented: entry,
    });
    if (isGetter || options?.isComputed) b.decl(id).kind = DeclKind.Variable;
    if (!tree.has(entry, "set")) b.append(self, b.expr(Op.Named, name, b.reference(id)));
  }
  return self;
}

function array(b: Builder, node: Node, expected: ExprId): ExprId {
  const { tree } = b;
  const wanted = expected && b.member(expected, Special.Element);
  const nodes = tree.children(node);
  const hasSpread = nodes.some((item) => tree.type(item) === "spread_element");
  const items = nodes.map((item) =>
    tree.type(item) === "spread_element" ? b.member(b.visit(tree.first(item)), Special.Element) : b.visit(item, wanted),
  );
  const isTuple = !hasSpread && items.length > 1 && items.length <= SHORT_TUPLE;
  return isTuple ? b.list(Op.Tuple, items) : b.library("Array", items.length > 0 ? elementType(b, items) : UNKNOWN);
}

function binary(b: Builder, node: Node, expected: ExprId): ExprId {
  const { tree } = b;
  const operator = tree.type(tree.field(node, "operator"));
  const left = tree.field(node, "left");
  if (operator === "+")
    return sumIfText(b, b.library("string"), addend(b, left, expected), addend(b, tree.field(node, "right"), expected));
  const first = b.visit(left, expected);
  if (operator === "&&") return branch(b, left, true, tree.field(node, "right"), expected);
  if (operator === "||") return b.union([first, branch(b, left, false, tree.field(node, "right"), expected)]);
  const second = b.visitField(node, "right", expected);
  if (operator === "??") return b.union([first, second]);
  return b.library(/^[=!<>i]/.test(operator) ? "boolean" : "number");
}

function assignName(b: Builder, node: Node, value: ExprId): void {
  const name = b.tree.text(node);
  if (b.scopes.assign(name, value)) return;
  b.visit(node);
  const { topLevel, untyped } = stateOf(b);
  const id = topLevel.get(name);
  if (id !== undefined && untyped.has(id)) b.decl(id).value = b.union([b.decl(id).value ?? UNKNOWN, value]);
}

function assignment(b: Builder, node: Node): ExprId {
  const { tree } = b;
  const left = tree.field(node, "left");
  const right = tree.field(node, "right");
  const operator = tree.type(tree.field(node, "operator"));
  const declared = operator ? undefined : declareByAssignment(b, node, left, right);
  if (declared !== undefined) return declared;
  const isTarget = tree.type(left) === "identifier" || tree.type(left).endsWith("_pattern");
  const current = tree.type(left) === "identifier" ? b.name(tree.text(left)) : isTarget ? UNKNOWN : b.visit(left);
  if (operator && tree.type(left) === "identifier") b.mention(current, left);
  const value = b.visit(right, current);
  if (operator && !/^[?|&]{2}=$/.test(operator)) return current;
  const result = operator ? b.union([current, value]) : value;
  if (isTarget) destructure(b, left, result, (name, part) => assignName(b, name, part));
  return result;
}

function cast(b: Builder, node: Node, expected: ExprId): ExprId {
  const { tree } = b;
  const isPrefix = tree.type(node) === "type_assertion";
  const [first = NONE, second = NONE] = tree.children(node);
  const stated = isPrefix ? tree.first(first) : second;
  const type = b.visit(stated);
  const value = b.visit(isPrefix ? second : first, stated ? type : expected);
  return stated === NONE || tree.type(node) === "satisfies_expression" ? value : type;
}

export const expressionHandlers: Handlers = {
  ...each("identifier shorthand_property_identifier", (b, node) =>
    // The repair makes a name of some `import("…")` types.
    b.tree.source[b.tree.end(node) - 1] === ")"
      ? importModule(b, b.tree.text(node).slice(8, -2), node, true)
      : identifier(b, node),
  ),
  ...each("null undefined", nothing),
  ...each("true false", literal("boolean")),
  ...each("number update_expression", literal("number")),
  string: (b, node) => b.text(b.tree.text(node).slice(1, -1), "string"),
  ...each("non_null_expression jsx_expression instantiation_expression", inner),
  ...each("as_expression satisfies_expression type_assertion", cast),
  ...each("assignment_expression augmented_assignment_expression", assignment),
  ...each("member_expression nested_identifier", (b, node) => {
    const property = b.tree.field(node, "property");
    const member = b.mention(b.member(b.visitField(node, "object"), b.tree.text(property)), property);
    const isType =
      b.inAnnotation &&
      b.tree.type(b.tree.parent(node)) !== "type_query" &&
      b.tree.source.startsWith("import(", b.tree.start(node));
    return isType ? b.instance(member) : (b.narrowed(node) ?? member);
  }),
  template_string: (b, node) => interpolated(b, node, "string"),
  regex: (b) => b.library("RegExp"),
  this: (b) => b.name("this"),
  super: (b) => b.self(Op.Super),
  call_expression: call,
  object,
  array,
  binary_expression: binary,
  unary_expression: literal("boolean"),
  parenthesized_expression: inner,
  sequence_expression: (b, node) => b.visitEach(node).at(-1) ?? UNKNOWN,
  spread_element: (b, node) => b.expr(Op.Spread, 0, b.visit(b.tree.first(node))),
  await_expression: (b, node) => b.expr(Op.Unwrap, Special.Await, b.visit(b.tree.first(node))),
  new_expression(b, node) {
    const { tree } = b;
    const type = tree.field(node, "constructor");
    const at = tree.field(type, "property") || type;
    return b.call(
      Op.New,
      calleeOf(b, type),
      at,
      tree.children(tree.field(node, "arguments")),
      typeArgumentsOf(b, node),
    );
  },
  subscript_expression(b, node) {
    const key = b.tree.field(node, "index");
    const container = b.visitField(node, "object");
    b.visit(key);
    const name = stringValue(b, key);
    const element = b.expr(Op.Index, name ?? (b.tree.type(key) === "number" ? b.tree.text(key) : ""), container);
    if (name) b.note(b.member(container, name), key);
    return element;
  },
  ternary_expression(b, node, expected) {
    const condition = b.tree.field(node, "condition");
    b.visit(condition);
    const outcome = (holds: boolean, field: string): ExprId =>
      branch(b, condition, holds, b.tree.field(node, field), expected);
    return b.union([outcome(true, "consequence"), outcome(false, "alternative")]);
  },
};
