import type { Extraction, ExtractOptions, SymbolRecord } from "../model/extraction.ts";
import { DeclKind, type FileFacts, Op } from "../model/facts.ts";
import type { LanguageRules } from "../model/rules.ts";
import type { Language } from "./language.ts";
import { LANGUAGES } from "./list.ts";
import { Builder } from "./lowering/builder.ts";
import { factsOf } from "./lowering/finish.ts";
import { assignIds } from "./lowering/ids.ts";
import { baseName } from "./lowering/paths.ts";
import { surfaceOf } from "./lowering/surface.ts";

/** Raise it with any change to what is extracted or how it links; an index of another version rebuilds itself. */
export const EXTRACTOR_VERSION = 2;

let parser: typeof import("../syntax/parser.ts") | undefined;

const byName = new Map(LANGUAGES.map((language) => [language.name, language]));
const byExtension = new Map(LANGUAGES.flatMap((language) => language.extensions.map((ext) => [ext, language])));

function parsedLanguageOf(path: string, text = ""): Language | undefined {
  const claimed = LANGUAGES.find((language) => language.claims?.(path, text));
  if (claimed) return claimed;
  const name = baseName(path);
  return byExtension.get(name.slice(name.lastIndexOf(".")).toLowerCase());
}

/** The lower-case name of a file's language. */
export function languageOf(path: string, text?: string): string {
  return parsedLanguageOf(path, text)?.name ?? "text";
}

export const rulesFor = (language: string): LanguageRules | undefined => byName.get(language)?.rules;

function fileSymbol(path: string, text: string): SymbolRecord {
  let lines = 1;
  for (let at = text.indexOf("\n"); at >= 0 && at < text.length - 1; at = text.indexOf("\n", at + 1)) lines++;
  return {
    id: "",
    name: baseName(path),
    scopedName: "",
    kind: "file",
    flags: 0,
    parent: -1,
    startLine: 1,
    endLine: lines,
    signature: null,
    docstring: null,
  };
}

const emptyFacts = (language: string): FileFacts => ({
  language,
  exprs: [[Op.Unknown, 0]],
  decls: [{ name: "", kind: DeclKind.Namespace, symbol: 0 }],
  uses: [],
  imports: [],
  symbolLines: [1],
  published: [],
});

function addManifest(facts: FileFacts, path: string, text: string): void {
  for (const language of LANGUAGES) {
    const manifest = language.readManifest?.(path, text);
    if (!manifest) continue;
    facts.manifest = manifest.data;
    for (const name of manifest.publishes ?? []) facts.published.push([name]);
    return;
  }
}

/** Reads one text file. Throws a UserError with the reason when it cannot be parsed. */
export async function extractFile(path: string, text: string, options: ExtractOptions): Promise<Extraction> {
  const language = options.symbols ? parsedLanguageOf(path, text) : undefined;
  const symbols = [fileSymbol(path, text)];
  let facts = emptyFacts(languageOf(path, text));
  let hasSyntaxErrors = false;
  if (language) {
    parser ??= await import("../syntax/parser.ts");
    const grammar = await parser.loadGrammar(
      typeof language.grammar === "string" ? language.grammar : language.grammar(path),
    );
    const tree = grammar.parse(text, language.repair?.(text));
    const builder = new Builder(path, tree, language, symbols, options.docstrings);
    builder.run();
    facts = factsOf(builder);
    hasSyntaxErrors = tree.hasErrors;
  }
  addManifest(facts, path, text);
  assignIds(path, symbols);
  const publishes = facts.published.map(([name]) => name);
  return {
    language: facts.language,
    symbols,
    facts,
    publishes,
    surface: surfaceOf(path, facts, symbols),
    hasSyntaxErrors,
  };
}
