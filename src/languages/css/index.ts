import { DeclFlag, DeclKind, Op } from "../../model/facts.ts";
import type { LanguageRules } from "../../model/rules.ts";
import type { Handlers, Language } from "../language.ts";
import { each } from "../lowering/common.ts";
import { MAX_OUTLINE_SYMBOLS } from "../lowering/outline.ts";
import { apply, define, findableFile, findByPath, includeFile, unquoted } from "../lowering/scoped.ts";

const handlers: Handlers = {
  ...each("import_statement use_statement forward_statement", (b, node) =>
    includeFile(b, unquoted(b, b.tree.first(node)).replace(/^url\(|\)$/g, ""), node),
  ),
  ...each("mixin_statement function_statement", (b, node) => {
    const body = b.tree.last(node);
    define(b, {
      name: b.tree.text(b.tree.first(node)),
      symbol: { kind: "function", node, body },
      walk: () => void b.visit(body),
    });
  }),
  ...each("include_statement call_expression", (b, node) => {
    const [name = 0, ...rest] = b.tree.children(node);
    if (b.language.name === "scss")
      apply(b, b.name(b.tree.text(name).replace(/^.*\./, ""), Op.FunctionName), name, rest);
  }),
  stylesheet: findableFile,
  rule_set(b, node) {
    const selectors = b.tree.text(b.tree.first(node));
    const body = b.tree.last(node);
    const isNamed = /^[.#][\w-]+$/.test(selectors) && b.symbols.length < MAX_OUTLINE_SYMBOLS;
    if (!isNamed) return b.visitChildren(body);
    return b.inside(
      b.declare({
        name: selectors,
        kind: DeclKind.Variable,
        place: "anonymous",
        symbol: { kind: "property", node, body },
      }),
      () => b.visitChildren(body),
    );
  },
  declaration(b, node) {
    const name = b.tree.text(b.tree.first(node));
    const isVariable = b.inContainer && /^(\$|--)/.test(name) && b.symbols.length < MAX_OUTLINE_SYMBOLS;
    if (isVariable)
      b.declare({ name, kind: DeclKind.Variable, flags: DeclFlag.Exported, symbol: { kind: "variable", node } });
    if (b.language.name === "scss") b.visitChildren(node);
  },
  variable_value: (b, node) => b.mention(b.name(b.tree.text(node)), node),
};

const rules: LanguageRules = {
  findModule(specifier, fromPath, project) {
    const partial = specifier.replace(/[^/]*$/, "_$&");
    const paths = [specifier, `${specifier}.scss`, `${partial}.scss`, `${specifier}/_index.scss`];
    return (
      paths.map((path) => findByPath(path, fromPath, project)).find((found) => "file" in found) ?? {
        library: specifier,
      }
    );
  },
  library: "",
};

export const css: Language = { name: "css", extensions: [".css"], grammar: "css", isOutline: true, handlers, rules };
export const scss: Language = {
  name: "scss",
  extensions: [".scss"],
  grammar: "scss",
  isOutline: true,
  handlers,
  rules,
};
