import { baseName, extensionOf } from "../base/files/paths.ts";
import type { Extraction, ExtractOptions, Retention, SymbolRecord } from "../model/extraction.ts";
import { type DraftFacts, Op, rootDecl } from "../model/facts.ts";
import type { Place, TracedFile } from "../model/occurrences.ts";
import { packFacts } from "../model/packed-facts.ts";
import type { LanguageRules } from "../model/rules.ts";
import type { GrammarName } from "../syntax/parser.ts";
import type { SyntaxTree } from "../syntax/tree.ts";
import { type Conventions, USUAL_CONVENTIONS } from "./conventions.ts";
import type { Language, TextLanguage } from "./language.ts";
import { classify, interpreterOf } from "./linguist.ts";
import { LANGUAGES, TEXT_LANGUAGES } from "./list.ts";
import { Builder } from "./lowering/builder.ts";
import { factsOf } from "./lowering/finish.ts";
import { assignIds } from "./lowering/ids.ts";
import { addOutline, MAX_OUTLINE_LENGTH } from "./lowering/outline.ts";
import { readTree } from "./lowering/reading.ts";
import { surfaceOf } from "./lowering/surface.ts";
import { addTemplate } from "./templates/index.ts";

/** Raise it with any change to what is extracted or how it links; an index of another version rebuilds itself. */
export const EXTRACTOR_VERSION = 28;

let parser: typeof import("../syntax/parser.ts") | undefined;

const byName = new Map(LANGUAGES.map((language) => [language.name, language]));
const byExtension = new Map(
  [...LANGUAGES, ...TEXT_LANGUAGES].flatMap((language) =>
    language.extensions.map((extension) => [extension, language]),
  ),
);
const readers = new Map([...LANGUAGES, ...TEXT_LANGUAGES].map((language) => [language.name, language]));
const manifestReaders = LANGUAGES.flatMap(({ readManifest }) => readManifest ?? []);
const claimants = LANGUAGES.filter((language) => language.claims);

function knownLanguageOf(path: string, text: string): Language | TextLanguage | undefined {
  const name = baseName(path);
  const interpreter = name.includes(".") ? undefined : interpreterOf(text);
  return (
    claimants.find((language) => language.claims?.(path, text)) ??
    byExtension.get(name.slice(name.lastIndexOf(".")).toLowerCase()) ??
    (interpreter === undefined ? undefined : LANGUAGES.find((language) => language.interpreters?.includes(interpreter)))
  );
}

/** The lower-case name of a file's language; `text` where nothing names one. */
export const languageOf = (path: string, text = ""): string =>
  knownLanguageOf(path, text)?.name ?? classify(path, text);

/** Whether its extension alone says that a file gets symbols. */
export const looksReadable = (path: string): boolean => byExtension.has(`.${extensionOf(path)}`);

/** The grammar that a file most likely needs. */
export function likelyGrammarOf(path: string): GrammarName | undefined {
  const language = byExtension.get(`.${extensionOf(path)}`);
  if (!language || "outline" in language) return undefined;
  return typeof language.grammar === "string" ? language.grammar : language.grammar(path, "");
}

/** The names of the languages that get symbols. */
export const readableLanguages = (): string[] => [...readers.keys()];

export const rulesFor = (language: string): LanguageRules | undefined => byName.get(language)?.rules;

const conventions = new Map<string, Conventions>();

export const conventionsOf = (language: string): Conventions =>
  conventions.getOrInsertComputed(language, () => ({ ...USUAL_CONVENTIONS, ...byName.get(language)?.conventions }));

/** The languages whose code can call this one's, itself among them. */
export function familyOf(language: string): string[] {
  const { family } = conventionsOf(language);
  return family ? LANGUAGES.filter((one) => one.conventions?.family === family).map(({ name }) => name) : [language];
}

/** The index's name for a language that someone typed. */
export const languageNamed = (typed: string): string =>
  LANGUAGES.find((language) => language.conventions?.aliases?.includes(typed))?.name ?? typed;

export const isOutlined = (language: string): boolean => byName.get(language)?.isOutline === true;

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

const emptyFacts = (language: string): DraftFacts => ({
  language,
  exprs: [[Op.Unknown, 0]],
  decls: [rootDecl()],
  uses: [],
  imports: [],
  symbolLines: [1],
  published: [],
});

function addManifest(facts: DraftFacts, path: string, text: string): void {
  for (const read of manifestReaders) {
    const manifest = read(path, text);
    if (!manifest) continue;
    facts.manifest = manifest.data;
    for (const name of manifest.publishes ?? []) facts.published.push([name]);
    return;
  }
}

/** Whether a file holds its code within another format, as a notebook does. */
export const embedsCode = (path: string): boolean => {
  const language = knownLanguageOf(path, "");
  return language !== undefined && "embedded" in language;
};

/** From the lines of embedded code to those of its file. */
function moveLines({ symbols, uses, imports }: Builder, lines: number[]): void {
  const moved = (line: number): number => lines[line - 1] ?? 1;
  for (const symbol of symbols.slice(1))
    Object.assign(symbol, { startLine: moved(symbol.startLine), endLine: moved(symbol.endLine) });
  for (const placed of [...uses, ...imports]) placed.line = moved(placed.line);
}

/** The tree is good until the next parse, so nothing may be awaited between the two. */
export async function parserFor(language: Language, path: string, text: string): Promise<() => SyntaxTree> {
  parser ??= await import("../syntax/parser.ts");
  const grammar = await parser.loadGrammar(
    typeof language.grammar === "string" ? language.grammar : language.grammar(path, text),
  );
  return () => readTree(grammar, language, text);
}

/** Lowers a file again, and says what stands at some places in it. Undefined for a file that holds no code. */
export async function traceFile(
  path: string,
  text: string,
  places: readonly Place[],
  retention: Retention,
  name = languageOf(path, text),
): Promise<TracedFile | undefined> {
  const language = readers.get(name);
  if (!language || "outline" in language || language.isOutline || language.embedded) return undefined;
  const { Tracer, traced } = await import("./lowering/senses.ts");
  const tree = (await parserFor(language, path, text))();
  const tracer = new Tracer(path, tree, language, [fileSymbol(path, text)], false, retention);
  tracer.run();
  return traced(tracer, places);
}

/** For each character of a file, its position in `TOKENS`. Undefined where there is no grammar. */
export async function tokensOf(path: string, text: string): Promise<Uint8Array | undefined> {
  const language = knownLanguageOf(path, text);
  if (!language || "outline" in language) return undefined;
  const { tokensIn } = await import("./lowering/forms.ts");
  return tokensIn((await parserFor(language, path, text))());
}

/** Reads one text file. Throws a UserError with the reason when it cannot be parsed. */
export async function extractFile(path: string, text: string, options: ExtractOptions): Promise<Extraction> {
  const name = options.language ?? languageOf(path, text);
  const language = options.symbols ? readers.get(name) : undefined;
  const symbols = [fileSymbol(path, text)];
  let facts = emptyFacts(name);
  let hasSyntaxErrors = false;
  if (language && "outline" in language) addOutline(symbols, facts, text, language.outline(text));
  else if (language && !(language.isOutline && text.length > MAX_OUTLINE_LENGTH)) {
    const embedded = language.embedded?.(text);
    const code = embedded?.code ?? text;
    const tree = (await parserFor(language, path, code))();
    const builder = new Builder(path, tree, language, symbols, options.docstrings, options.retention);
    builder.run();
    if (embedded) moveLines(builder, embedded.lines);
    facts = factsOf(builder);
    // Templates and dialects make errors in such files normal.
    hasSyntaxErrors = tree.hasErrors && !language.isOutline;
  }
  if (options.symbols) addTemplate(facts, path, text);
  addManifest(facts, path, text);
  assignIds(path, symbols);
  const publishes = facts.published.map(([name]) => name);
  const packed = packFacts(facts);
  return {
    language: facts.language,
    symbols,
    facts: packed,
    publishes,
    surface: surfaceOf(path, packed, symbols),
    hasSyntaxErrors,
  };
}
