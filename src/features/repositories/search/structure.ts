import { UsageError } from "../../../base/errors.ts";
import { edgesFrom, type GraphNode, INHERITS, isType, nodesByKeys, symbolsOfFile } from "../../../graph/index.ts";
import { conventionsOf, languageNamed } from "../../../languages/index.ts";
import { LANGUAGES } from "../../../languages/list.ts";
import type { NodeKind } from "../../../model/kinds.ts";
import type { GrammarName } from "../../../syntax/parser.ts";
import type { SyntaxQuery } from "../../../syntax/query.ts";
import { brief, symbolOf } from "../envelope.ts";
import type { View } from "../view.ts";
import { type FileFilters, filesOf } from "./filters.ts";
import type { Parts } from "./span.ts";

export interface Pattern {
  kind?: NodeKind;
  name?: string;
  decorator?: string;
  base_class?: string;
}

const MAX_DECORATOR_LINES = 60;
const QUERY_MS_PER_FILE = 2000;
const MAX_CAPTURES = 20;

/** `route` and `app.route` both name `app.route`. */
const endsWithName = (written: string, wanted: string): boolean =>
  `.${written.replaceAll("::", ".")}`.endsWith(`.${wanted.replaceAll("::", ".")}`);

/** Read from the source, since a library's decorator has no node. */
function decoratorsOf({ name, startLine, endLine }: GraphNode, lines: readonly string[]): string[] {
  let rest = lines.slice(startLine - 1, Math.min(endLine, startLine + MAX_DECORATOR_LINES)).join("\n");
  rest = rest.replace(/"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\/\*[\s\S]*?\*\/|\/\/.*|#(?!\[).*/g, "");
  const names: string[] = [];
  let depth = 0;
  let list = false;
  for (const [token] of rest.matchAll(/[()[\]]|@?[\w$]+(?:(?:\.|::)[\w$]+)*/g)) {
    if (token === "(" || token === ")") depth += token === "(" ? 1 : -1;
    else if (depth > 0) continue;
    else if (token === "[" || token === "]") list = token === "[";
    else if (token.startsWith("@") || list) names.push(token.replace("@", ""));
    else if (token === name) break;
  }
  return names;
}

/** Those that edges lead to, and those that are only written, as a library's are. */
function basesOf({ db }: View, node: GraphNode): string[] {
  const linked = nodesByKeys(
    db,
    edgesFrom(db, node.key, INHERITS).map(({ target }) => target),
  );
  let written =
    node.signature
      ?.split(new RegExp(`\\b${RegExp.escape(node.name)}\\b`))
      .slice(1)
      .join(node.name) ?? "";
  const typeArguments = /<[^<>]*>|\[[^[\]]*\]|\w+=[\w.]+|\b(?:permits|where)\b.*/gs;
  while (written !== written.replace(typeArguments, "")) written = written.replace(typeArguments, "");
  if (!conventionsOf(node.language).basesInBrackets) written = written.replace(/\([^()]*\)/g, "");
  return [...linked.map(({ name }) => name), ...(written.match(/[\w$]+(?:(?:\.|::)[\w$]+)*/g) ?? [])];
}

export function symbolParts(
  view: View,
  filters: FileFilters,
  { kind, name = "*", decorator, base_class }: Pattern,
): (() => GraphNode[])[] {
  const wanted = decorator?.replace(/^@|\(.*/g, "");
  return filesOf(view.db, filters).map(({ id, path, hasText }) => () => {
    let nodes = symbolsOfFile(view.db, id, kind && [kind], name);
    if (base_class)
      nodes = nodes.filter(
        (node) => isType(node.kind) && basesOf(view, node).some((base) => endsWithName(base, base_class)),
      );
    if (!wanted || nodes.length === 0) return nodes;
    const source = hasText ? view.read(path) : "";
    const lines = source.includes(wanted) ? source.split("\n") : [];
    return nodes.filter((node) => decoratorsOf(node, lines).some((each) => endsWithName(each, wanted)));
  });
}

export const describedParts = (parts: (() => GraphNode[])[]): Parts => parts.map((part) => () => part().map(symbolOf));

/** A tree-sitter query, compiled for each grammar of a language as its files come up. */
export class TreeSearch implements Disposable {
  private readonly queries = new Map<GrammarName, SyntaxQuery>();
  private readonly grammarOf: (path: string) => GrammarName;

  constructor(
    private readonly text: string,
    private readonly filters: FileFilters,
  ) {
    const grammar = LANGUAGES.find(({ name }) => name === languageNamed(filters.language_filter))?.grammar;
    if (!grammar)
      throw new UsageError(
        `A tree-sitter query needs language_filter to be one of ${LANGUAGES.map(({ name }) => name).join(", ")}.`,
      );
    this.grammarOf = typeof grammar === "string" ? () => grammar : grammar;
  }

  parts({ db, read }: View, notes: Set<string>): Parts {
    return filesOf(db, this.filters)
      .filter(({ hasText }) => hasText)
      .map(({ path, language }) => async () => {
        const grammar = this.grammarOf(path);
        const query =
          this.queries.get(grammar) ??
          (await (await import("../../../syntax/query.ts")).compileQuery(grammar, this.text));
        this.queries.set(grammar, query);
        const matches = query.run(read(path), QUERY_MS_PER_FILE);
        if (!matches) notes.add(`${path} took too long, and was left out.`);
        return (matches ?? [])
          .filter(({ length }) => length > 0)
          .map((captures) => ({
            file_path: path,
            line_start: captures.reduce((first, { startLine }) => Math.min(first, startLine), Infinity),
            line_end: captures.reduce((last, { endLine }) => Math.max(last, endLine), 0),
            language,
            captures: captures
              .slice(0, MAX_CAPTURES)
              .map(({ name, startLine, text }) => ({ name, line: startLine, text: brief(text, 200) })),
          }));
      });
  }

  [Symbol.dispose](): void {
    for (const query of this.queries.values()) query[Symbol.dispose]();
  }
}
