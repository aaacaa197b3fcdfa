import { DeclFlag, DeclKind, type ExprId, Op } from "../../model/facts.ts";
import { NONE, type Node } from "../../syntax/tree.ts";
import type { Language } from "../language.ts";
import { type Builder, UNKNOWN } from "../lowering/builder.ts";
import { block, each, identifier } from "../lowering/common.ts";
import { apply, define, findableFile, findByPath, includeFile, unquoted } from "../lowering/scoped.ts";

/** The files below a package's `src` are included into one module, and its tests use that module. */
const packageOf = (path: string): string | undefined => /^(|.*?\/)(?:src|test|ext)\//.exec(path)?.[1];

/** The call in a definition's head, through `where` and a result's type. */
function headOf({ tree }: Builder, node: Node): Node {
  let head = node;
  while (/^(signature|where_expression|typed_expression)$/.test(tree.type(head))) head = tree.first(head);
  return head;
}

function firstName({ tree }: Builder, node: Node): string {
  let name = node;
  while (tree.first(name)) name = tree.first(name);
  return tree.text(name);
}

function defineFunction(b: Builder, node: Node): void {
  const { tree } = b;
  const [stated = NONE, ...body] = tree.children(node);
  const head = headOf(b, stated);
  const target = tree.first(head) || head;
  const prefix = tree.type(node) === "macro_definition" ? "@" : "";
  const walk = (): undefined => {
    for (const parameter of tree.children(tree.child(head, "argument_list")))
      if (!tree.text(parameter).startsWith("::")) b.scopes.bind(firstName(b, parameter), UNKNOWN);
    for (const statement of body) b.visit(statement);
  };
  // `Base.show(…) = …` adds to another module's function.
  const isForeign = tree.type(target) === "field_expression";
  const name = prefix + (isForeign ? tree.text(tree.last(target)) : firstName(b, target));
  define(b, {
    name,
    place: isForeign ? "anonymous" : undefined,
    symbol: { kind: "function", node, body: tree.next(stated) },
    walk,
  });
}

const access = (b: Builder, node: Node): ExprId =>
  b.member(b.visitField(node, "value"), b.tree.text(b.tree.last(node)));

export const julia: Language = {
  name: "julia",
  extensions: [".jl"],
  interpreters: ["julia"],
  grammar: "julia",
  hoistsLocals: true,
  rules: { findModule: findByPath, library: "" },
  handlers: {
    ...each("function_definition macro_definition", defineFunction),
    ...each("let_statement for_statement do_clause", block),
    ...each("struct_definition abstract_definition", (b, node) => {
      const symbol = {
        kind: b.tree.type(node) === "struct_definition" ? "struct" : "interface",
        node,
        body: b.tree.next(b.tree.first(node)),
      } as const;
      const id = b.declare({ name: firstName(b, node), kind: DeclKind.Class, flags: DeclFlag.Exported, symbol });
      const base = /<:\s*(\w+)[^}]*$/.exec(b.tree.text(b.tree.first(node)))?.[1];
      if (base) b.inside(id, () => b.base("extends", node, () => b.instance(b.name(base))));
    }),
    ...each("using_statement import_statement", (b, node) => {
      for (const one of b.tree.children(node))
        b.importOf(firstName(b, one), node, b.expr(Op.Import, firstName(b, one)));
    }),
    identifier,
    field_expression: (b, node) => b.mention(access(b, node), node),
    macro_identifier: (b, node) => apply(b, b.name(b.tree.text(node)), node),
    source_file(b, node) {
      const root = packageOf(b.path);
      if (root !== undefined && b.path.startsWith(`${root}test/`)) b.open(b.expr(Op.Package, `julia:${root}`));
      else if (root !== undefined) b.decl(0).package = `julia:${root}`;
      findableFile(b, node);
    },
    module_definition(b, node) {
      const name = b.tree.field(node, "name");
      b.addSymbol(b.tree.text(name), { kind: "module", node, body: b.tree.next(name) });
      const own = b.decl(0).package;
      b.declare({
        name: b.tree.text(name),
        kind: DeclKind.Alias,
        flags: DeclFlag.Exported,
        value: own ? b.expr(Op.Package, own) : b.reference(0),
      });
      for (const child of b.tree.children(node)) if (child !== name) b.visit(child);
    },
    assignment(b, node) {
      const { tree } = b;
      const target = headOf(b, tree.first(node));
      if (tree.type(target) === "call_expression") return defineFunction(b, node);
      const value = b.visit(tree.last(node));
      if (tree.type(target) !== "identifier") return void b.visit(target);
      if (tree.type(tree.parent(node)) !== "const_statement") return b.scopes.bind(tree.text(target), value);
      return void b.declare({
        name: tree.text(target),
        kind: DeclKind.Variable,
        flags: DeclFlag.Exported,
        value,
        symbol: { kind: "constant", node: tree.parent(node) },
      });
    },
    call_expression(b, node) {
      const [target = NONE, ...args] = b.tree.children(node);
      const type = b.tree.type(target);
      if (b.tree.text(target) === "include")
        return void includeFile(b, unquoted(b, b.tree.first(args[0] ?? NONE)), node);
      return void apply(
        b,
        type === "identifier"
          ? b.name(b.tree.text(target))
          : type === "field_expression"
            ? access(b, target)
            : b.visit(target),
        target,
        args,
      );
    },
  },
};
