import { DeclFlag, DeclKind, type ExprId, Op } from "../../model/facts.ts";
import { NONE, type Node } from "../../syntax/tree.ts";
import type { Language } from "../language.ts";
import { type Builder, UNKNOWN } from "../lowering/builder.ts";
import { block, each } from "../lowering/common.ts";
import { apply, define, findByName } from "../lowering/scoped.ts";

const PREFIX = "elm:";

/** A module may be named like a type or a constructor. */
const qualifier = (name: string): string => `${name}.`;

/** The modules imported with `exposing (Type(..))`. */
const variantSources = (): ExprId[] => [];

function named(b: Builder, node: Node): ExprId {
  const text = b.tree.text(node);
  const dot = text.lastIndexOf(".");
  if (dot >= 0) return b.member(b.name(qualifier(text.slice(0, dot))), text.slice(dot + 1));
  const variants = /^[A-Z]/.test(text) ? b.state(variantSources).map((module) => b.member(module, text)) : [];
  return variants.length > 0 ? b.list(Op.First, [...variants, b.name(text)]) : b.name(text);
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
      const name = b.tree.fieldText(node, "name");
      // Only a record's alias makes values; a union's are made by its variants.
      if (kind === "enum") b.addSymbol(name, { kind, node }, DeclFlag.Exported);
      else b.declare({ name, kind: DeclKind.Class, flags: DeclFlag.Exported, symbol: { kind, node } });
      for (const variant of b.tree.fields(node, "unionVariant")) {
        const symbol = { kind: "enum_member", node: variant } as const;
        define(b, { name: b.tree.fieldText(variant, "name"), symbol, walk: () => undefined });
      }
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
        name: qualifier(tree.fieldText(tree.field(node, "asClause"), "name") || specifier),
        kind: DeclKind.Alias,
        value: module,
      });
      if (tree.has(exposed, "double_dot")) b.open(module);
      else if (tree.text(exposed).includes("(..)")) b.state(variantSources).push(module);
      for (const one of tree.childrenOfType(exposed, "exposed_value"))
        b.alias(tree.text(one), b.member(module, tree.text(one)), one);
    },
  },
};
