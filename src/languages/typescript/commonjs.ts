/** What JavaScript declares by assigning: exports, prototype methods and fields. */
import { DeclFlag, type DeclId, DeclKind, type ExprId, Op, Special } from "../../model/facts.ts";
import { NONE, type Node } from "../../syntax/tree.ts";
import { type Builder, type SymbolSpec, UNKNOWN } from "../lowering/builder.ts";
import { declareField } from "./classes.ts";
import { isFunctionValue, lowerFunction } from "./functions.ts";
import { exportValue } from "./imports.ts";
import { jsDocOf, jsDocType } from "./jsdoc.ts";
import { keyText, stateOf, stringValue } from "./state.ts";

/** The specifier of `require("x")`. */
export function requiredModule(b: Builder, node: Node): string | undefined {
  const { tree } = b;
  const isRequire = tree.type(node) === "call_expression" && tree.source.startsWith("require(", tree.start(node));
  return isRequire && tree.type(tree.field(node, "function")) === "identifier"
    ? stringValue(b, tree.first(tree.field(node, "arguments")))
    : undefined;
}

/** The class that gathers what is assigned to a top-level function or variable. */
function expandoOf(b: Builder, name: string, owner: DeclId): DeclId {
  const decl = b.decl(owner);
  if (decl.kind === DeclKind.Class) return owner;
  const { expandos, fields } = stateOf(b);
  const known = expandos.get(name);
  if (known !== undefined) return known;
  const id = b.declare({ name, kind: DeclKind.Class, flags: decl.flags, place: 0, symbol: decl.symbol });
  if (decl.kind === DeclKind.Variable) {
    // Only the variable goes by this name.
    b.decl(id).name = "";
    decl.value = b.union([b.instance(b.reference(id)), decl.value ?? UNKNOWN]);
  }
  expandos.set(name, id);
  fields.set(id, new Map());
  return id;
}

/** `this` in a top-level function whose prototype the file extends. */
export function prototypeClass(b: Builder, name: string, id: DeclId): ExprId {
  const state = stateOf(b);
  if (b.language.name === "typescript" || b.decl(id).parent !== 0) return UNKNOWN;
  state.prototypeOwners ??= new Set(
    Array.from(b.tree.source.matchAll(/(?<![\w$])([\w$]+)\.prototype\b/g), (match) => match[1] ?? ""),
  );
  return state.prototypeOwners.has(name) ? enterClass(b, expandoOf(b, name, id)) : UNKNOWN;
}

function enterClass(b: Builder, id: DeclId): ExprId {
  b.frame.owner = id;
  return b.self();
}

function addMember(b: Builder, owner: DeclId, name: string, node: Node, value: Node, flags: number): ExprId {
  const { tree } = b;
  const from = tree.type(tree.parent(node)) === "expression_statement" ? tree.parent(node) : node;
  const isMethod = isFunctionValue(b, value) || tree.type(value) === "method_definition";
  const symbol: SymbolSpec = {
    kind: isMethod ? "method" : "property",
    node,
    from,
    body: isMethod ? tree.field(value, "body") : value,
  };
  stateOf(b).fields.get(owner)?.set(name, undefined);
  if (isMethod) {
    const self = (): ExprId => (flags ? b.expr(Op.TypeOf, 0, enterClass(b, owner)) : enterClass(b, owner));
    return b.reference(lowerFunction(b, value, { name, flags, place: owner, symbol, self, documented: from }));
  }
  const id = b.declare({ name, kind: DeclKind.Variable, flags, place: owner, symbol });
  b.decl(id).value = b.inside(id, () => b.visit(value));
  return b.reference(id);
}

/** Lowers an assignment that declares something and returns its value; undefined for any other. */
export function declareByAssignment(b: Builder, node: Node, left: Node, right: Node): ExprId | undefined {
  const { tree } = b;
  if (tree.type(left) !== "member_expression" || tree.end(left) - tree.start(left) > 200) return undefined;
  if (tree.type(tree.field(left, "object")) === "this") return assignField(b, node, left, right);
  if (b.frame.nested || b.frame.container) return undefined;

  const path = tree
    .text(left)
    .replace(/^module\.exports\b/, "exports")
    .split(".");
  const [root = "", second, third] = path;
  if (root === "exports" && path.length <= 2) return exportValue(b, second ?? Special.ModuleValue, node, right);
  const owner = stateOf(b).topLevel.get(root);
  if (owner === undefined || second === undefined || b.scopes.isLocal(root)) return undefined;
  const isStatic = b.decl(owner).kind !== DeclKind.Variable;
  if (second !== "prototype") {
    const declares = path.length === 2 && (isFunctionValue(b, right) || tree.type(right) === "assignment_expression");
    return declares
      ? addMember(b, expandoOf(b, root, owner), second, node, right, isStatic ? DeclFlag.Static : 0)
      : undefined;
  }
  const target = expandoOf(b, root, owner);
  if (third !== undefined) return path.length === 3 ? addMember(b, target, third, node, right, 0) : undefined;
  if (tree.type(right) === "object") {
    for (const entry of tree.children(right)) {
      const key = tree.field(entry, "key") || tree.field(entry, "name");
      if (key) addMember(b, target, keyText(b, key), entry, tree.field(entry, "value") || entry, 0);
      else b.visit(entry);
    }
    return UNKNOWN;
  }
  const base = /^Object\.create\(([\w$]+)\.prototype\b/.exec(tree.text(right).slice(0, 200))?.[1];
  const value = b.visit(right);
  b.decl(target).bases = [base === undefined ? value : b.instance(b.name(base))];
  return value;
}

function assignField(b: Builder, node: Node, left: Node, right: Node): ExprId | undefined {
  const fields = stateOf(b).fields.get(b.frame.owner);
  if (!fields) return undefined;
  const name = b.tree.fieldText(left, "property");
  const stated = jsDocType(b, jsDocOf(b, b.tree.parent(node) || NONE), "type", node)?.();
  b.visit(left);
  const assigned = b.visit(right);
  const value = stated ?? assigned;
  const known = fields.get(name);
  if (known !== undefined) b.decl(known).value = b.union([b.decl(known).value ?? UNKNOWN, value]);
  else if (!fields.has(name)) {
    const id = declareField(b, name, node, b.first(value, b.member(b.self(Op.Super), name)));
    // An assignment does not hide an inherited method or a prototype's.
    b.decl(id).flags = DeclFlag.Prototype;
    fields.set(name, id);
  }
  return value;
}
