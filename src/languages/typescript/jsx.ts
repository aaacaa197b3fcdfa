import { type ExprId, Op } from "../../model/facts.ts";
import { SymbolFlag } from "../../model/kinds.ts";
import { type Node, ROOT } from "../../syntax/tree.ts";
import type { Handlers } from "../language.ts";
import { type Builder, UNKNOWN } from "../lowering/builder.ts";
import { each, memberPath } from "../lowering/common.ts";
import { CONFIGURED_JSX_RUNTIME } from "./modules.ts";
import { stateOf } from "./state.ts";

/** Where a library declares `JSX.IntrinsicElements`, a project adds to it through types of such names. */
const TAG_TYPES = /Elements$|TagNameMap$/;
const ATTRIBUTE_TYPES = /Attributes$|Props$/;
const PRAGMA = /@jsxImportSource\s+([^\s*]+)/;

/** A capitalised function or class that renders JSX is a component. */
function markComponent(b: Builder): void {
  const holder = b.symbols[b.frame.symbol];
  const owner = holder?.name === "render" ? b.symbols[holder.parent] : holder;
  const isCode = owner && /^(function|class|constant)$/.test(owner.kind) && !(owner.flags & SymbolFlag.TestCallback);
  if (isCode && /^[A-Z]+[a-z]/.test(owner.name) && (owner.kind !== "constant" || b.frame.nested))
    owner.kind = "component";
}

/** The type whose members are the lower-case tags: that of the file's JSX runtime, else the one in scope. */
function intrinsicElements(b: Builder): ExprId {
  const { tree } = b;
  const source = PRAGMA.exec(tree.source.slice(0, tree.start(tree.first(ROOT))))?.[1];
  const runtime = b.expr(Op.Import, source ? `${source}/jsx-runtime` : CONFIGURED_JSX_RUNTIME);
  const within = (namespace: ExprId): ExprId => b.instance(b.member(namespace, "IntrinsicElements"));
  return b.first(within(b.member(runtime, "JSX")), within(b.name("JSX", Op.TypeName)));
}

/** Notes a lower-case tag, and gives the type of its attributes. */
function noteTag(b: Builder, name: Node): ExprId {
  const state = stateOf(b);
  state.intrinsicElements ??= intrinsicElements(b);
  b.noteKey(state.intrinsicElements, b.tree.text(name), name, name, TAG_TYPES);
  return b.member(state.intrinsicElements, b.tree.text(name));
}

function element(b: Builder, node: Node): void {
  const { tree } = b;
  const name = tree.field(node, "name");
  markComponent(b);
  const component = name && !/^[a-z][^.]*$/.test(tree.text(name)) ? b.visit(name) : UNKNOWN;
  const props = component && b.expr(Op.Parameter, 0, component);
  const attributes = name && !component ? noteTag(b, name) : UNKNOWN;
  for (const attribute of tree.fields(node, "attribute")) {
    const isNamed = tree.type(attribute) === "jsx_attribute";
    const key = tree.first(attribute);
    if (isNamed && component) b.noteKey(props, tree.text(key), key);
    else if (isNamed) b.noteKey(attributes, tree.text(key), key, key, ATTRIBUTE_TYPES);
    b.visit(isNamed ? tree.last(attribute) : attribute, isNamed && props ? b.member(props, tree.text(key)) : UNKNOWN);
  }
}

export const jsxHandlers: Handlers = {
  ...each("jsx_opening_element jsx_self_closing_element", element),
  jsx_closing_element(b, node) {
    const name = b.tree.field(node, "name");
    const [root = "", ...members] = b.tree.text(name).split(".");
    if (members.length === 0 && /^[a-z]/.test(root)) noteTag(b, name);
    else if (name) b.note(memberPath(b, b.name(root), members), name);
  },
};
