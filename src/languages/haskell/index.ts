import { DeclFlag, DeclKind, type ExprId, Op } from "../../model/facts.ts";
import { NONE, type Node } from "../../syntax/tree.ts";
import type { Language } from "../language.ts";
import type { Builder } from "../lowering/builder.ts";
import { block, each, skip } from "../lowering/common.ts";
import { apply, bindNames, define, findByName } from "../lowering/scoped.ts";

const PREFIX = "haskell:";
const isName = ({ tree }: Builder, node: Node): boolean => /^(variable|qualified)$/.test(tree.type(node));

function named(b: Builder, node: Node): ExprId {
  const qualifier = b.tree.fieldText(node, "module").replace(/\.$/, "");
  return qualifier ? b.member(b.name(qualifier), b.tree.fieldText(node, "id")) : b.name(b.tree.text(node));
}

function equation(b: Builder, node: Node): void {
  const { tree } = b;
  const name = tree.fieldText(node, "name");
  const above = tree.previous(node);
  const from = tree.type(above) === "signature" && tree.fieldText(above, "name") === name ? above : node;
  const walk = (): undefined => {
    bindNames(b, tree.field(node, "patterns"), "variable");
    for (const part of [tree.field(node, "binds"), ...tree.fields(node, "match"), tree.field(node, "expression")])
      b.visit(part);
  };
  if (!name || (tree.type(node) === "bind" && b.frame.nested)) {
    walk();
    bindNames(b, tree.field(node, "name") || tree.field(node, "pattern"), "variable");
    return;
  }
  // An instance's equations implement the class's method, which is what calls name.
  const isInstance = tree.type(tree.parent(node)) === "instance_declarations";
  const symbol = {
    kind: isInstance ? "method" : "function",
    node,
    from,
    head: from,
    body: from === node ? tree.field(node, "match") : node,
  } as const;
  define(b, { name, symbol, walk, place: isInstance ? "anonymous" : undefined });
}

export const haskell: Language = {
  name: "haskell",
  extensions: [".hs"],
  grammar: "haskell",
  hoistsLocals: true,
  hasClauses: true,
  rules: { findModule: findByName(PREFIX), library: "" },
  handlers: {
    ...each("function bind", equation),
    ...each("variable qualified", (b, node) => b.mention(named(b, node), node)),
    ...each("let_in do", block),
    ...each("data_type newtype type_synomym", (b, node) => {
      const kind = b.tree.type(node) === "type_synomym" ? "type_alias" : "struct";
      b.declare({
        name: b.tree.fieldText(node, "name"),
        kind: DeclKind.Class,
        flags: DeclFlag.Exported,
        symbol: { kind, node },
      });
    }),
    ...each("lambda alternative", (b, node) =>
      b.block(() => {
        const [patterns = NONE, ...rest] = b.tree.children(node);
        bindNames(b, patterns, "variable");
        for (const part of rest) b.visit(part);
      }),
    ),
    signature: skip,
    header: (b, node) => b.publish(PREFIX + b.tree.fieldText(node, "module")),
    instance: (b, node) => void b.visitField(node, "declarations"),
    class(b, node) {
      const body = b.tree.field(node, "declarations");
      b.addSymbol(b.tree.fieldText(node, "name"), { kind: "interface", node, body });
      for (const one of b.tree.childrenOfType(body, "signature")) {
        b.declare({
          name: b.tree.fieldText(one, "name"),
          kind: DeclKind.Function,
          flags: DeclFlag.Exported | DeclFlag.Abstract,
          symbol: { kind: "method", node: one },
        });
      }
      b.visit(body);
    },
    import(b, node) {
      const { tree } = b;
      const specifier = tree.fieldText(node, "module");
      const module = b.expr(Op.Import, specifier);
      const names = tree.has(node, "hiding") ? [] : tree.children(tree.field(node, "names"));
      b.importOf(specifier, node, module);
      b.declare({ name: tree.fieldText(node, "alias") || specifier, kind: DeclKind.Alias, value: module });
      if (tree.has(node, "qualified")) return;
      if (names.length === 0 || names.some((one) => tree.text(one).includes(".."))) b.open(module);
      for (const one of names) b.alias(tree.text(tree.first(one)), b.member(module, tree.text(tree.first(one))), one);
    },
    apply(b, node) {
      const target = b.tree.field(node, "function");
      if (isName(b, target)) apply(b, named(b, target), target, [b.tree.field(node, "argument")]);
      else b.visitChildren(node);
    },
    infix(b, node) {
      const [left = NONE, operator = NONE, right = NONE] = b.tree.children(node);
      if (isName(b, b.tree.first(operator))) apply(b, named(b, b.tree.first(operator)), operator, [left, right]);
      else if (b.tree.text(operator) === "$" && isName(b, left)) apply(b, named(b, left), left, [right]);
      else b.visitChildren(node);
    },
  },
};
