import { DeclFlag, DeclKind, type ExprId, Op } from "../../model/facts.ts";
import { NONE, type Node } from "../../syntax/tree.ts";
import type { Language } from "../language.ts";
import { type Builder, UNKNOWN } from "../lowering/builder.ts";
import { block, each } from "../lowering/common.ts";
import { apply, define, findByName } from "../lowering/scoped.ts";

const PREFIX = "elm:";

function named(b: Builder, node: Node): ExprId {
  const text = b.tree.text(node);
  const dot = text.lastIndexOf(".");
  return dot < 0 ? b.name(text) : b.member(b.name(text.slice(0, dot)), text.slice(dot + 1));
}

export const elm: Language = {
  name: "elm",
  extensions: [".elm"],
  grammar: "elm",
  hoistsLocals: true,
  rules: { findModule: findByName(PREFIX), library: "" },
  handlers: {
    ...each("let_in_expr case_of_branch anonymous_function_expr", block),
    ...each("type_declaration type_alias_declaration", (b, node) => {
      const kind = b.tree.type(node) === "type_declaration" ? "enum" : "type_alias";
      b.declare({
        name: b.tree.fieldText(node, "name"),
        kind: DeclKind.Class,
        flags: DeclFlag.Exported,
        symbol: { kind, node },
      });
    }),
    module_declaration: (b, node) => b.publish(PREFIX + b.tree.fieldText(node, "name")),
    lower_pattern: (b, node) => b.scopes.bind(b.tree.text(node), UNKNOWN),
    value_expr(b, node) {
      const isPiped = /^(\|>|<\|)$/.test(b.tree.text(b.tree.previous(node))) || b.tree.text(b.tree.next(node)) === "<|";
      return isPiped ? apply(b, named(b, node), node) : b.mention(named(b, node), node);
    },
    function_call_expr(b, node) {
      const [target = NONE, ...args] = b.tree.children(node);
      return apply(b, b.tree.type(target) === "value_expr" ? named(b, target) : b.visit(target), target, args);
    },
    value_declaration(b, node) {
      const { tree } = b;
      const left = tree.field(node, "functionDeclarationLeft");
      if (!left) return b.visitChildren(node);
      const from = tree.type(tree.previous(node)) === "type_annotation" ? tree.previous(node) : node;
      const symbol = {
        kind: "function",
        node,
        from,
        head: from,
        body: from === node ? tree.field(node, "body") : node,
      } as const;
      return void define(b, { name: tree.text(tree.first(left)), symbol, walk: () => void b.visitChildren(node) });
    },
    import_clause(b, node) {
      const { tree } = b;
      const specifier = tree.fieldText(node, "moduleName");
      const module = b.expr(Op.Import, specifier);
      const exposed = tree.field(node, "exposing");
      b.importOf(specifier, node, module);
      b.declare({
        name: tree.fieldText(tree.field(node, "asClause"), "name") || specifier,
        kind: DeclKind.Alias,
        value: module,
      });
      if (tree.has(exposed, "double_dot")) b.open(module);
      for (const one of tree.childrenOfType(exposed, "exposed_value"))
        b.alias(tree.text(one), b.member(module, tree.text(one)), one);
    },
  },
};
