/** Finds where a name is written, and binds each place. The index keeps nothing for this. */

import type { Database } from "bun:sqlite";
import { identifiersOf, termsOf } from "../../base/text/words.ts";
import { ROUTE_RETENTION } from "../../frameworks/retention.ts";
import type { Workspace } from "../../indexer/index.ts";
import { extractFile, rulesFor, traceFile } from "../../languages/index.ts";
import type { Extraction } from "../../model/extraction.ts";
import { DeclFlag } from "../../model/facts.ts";
import type { Occurrence, Place, TracedFile } from "../../model/occurrences.ts";
import type { FileFacts } from "../../model/packed-facts.ts";
import { Binder, type Binding } from "../../resolve/binding.ts";
import type { Decl } from "../../resolve/declarations.ts";
import { type Entity, entityWithOwner } from "../../resolve/entities.ts";
import { Evaluator } from "../../resolve/evaluator.ts";
import { Project } from "../../resolve/project.ts";
import { FactStore, keyOf } from "../../store/fact-store.ts";
import { storedTables } from "../../store/fact-tables.ts";
import { hashTerm } from "../../store/text-format.ts";
import { filesWithoutAllTerms, readPostings, scanPostings } from "../../store/text-reader.ts";
import type { FileRecord } from "../files.ts";
import { fileIdByPath, firstKeyOf, type GraphNode } from "../nodes.ts";
import { excerptOf, grafted } from "./excerpt.ts";

export type ScannedFile = Pick<FileRecord, "id" | "path" | "language" | "skipped">;

export interface BoundOccurrence extends Occurrence {
  path: string;
  /** The whole line. */
  text: string;
  /** One for each sense. */
  bindings: Binding[];
}

const WORD_CHARACTER = /[\p{L}\p{N}\p{M}_]/u;

/** Each place where one of the names stands as a whole word, in order. */
export function placesOf(text: string, names: Iterable<string>): Place[] {
  const isWordAt = (at: number): boolean => WORD_CHARACTER.test(text[at] ?? "");
  const found: Place[] = [];
  for (const name of new Set(names)) {
    for (let at = name ? text.indexOf(name) : -1; at >= 0; at = text.indexOf(name, at + 1)) {
      const end = at + name.length;
      if (!(isWordAt(at) && isWordAt(at - 1)) && !(isWordAt(end - 1) && isWordAt(end)))
        found.push({ name, offset: at, line: 0, column: 0 });
    }
  }
  return located(text, found);
}

/** Puts places in order, and gives each its line and column. */
export function located(text: string, found: Place[]): Place[] {
  let line = 1;
  let start = 0;
  let next = text.indexOf("\n");
  for (const place of found.sort((a, b) => a.offset - b.offset)) {
    for (; next >= 0 && next < place.offset; next = text.indexOf("\n", start), line++) start = next + 1;
    place.line = line;
    place.column = place.offset - start;
  }
  return found;
}

export const namesOn = (line: string): string[] => [...identifiersOf(line), ...(line.match(/[#$@]\w+/g) ?? [])];

/** The places as text, with no parse. */
export const asText = (path: string, text: string, places: Place[]): BoundOccurrence[] =>
  places.map((place) => {
    const { name, offset, line, column } = place;
    return { name, offset, line, column, path, text: lineAt(text, place), form: "string", senses: [], bindings: [] };
  });

export const filesByIds = (db: Database, ids: Iterable<number>): ScannedFile[] =>
  db
    .query<ScannedFile, [string]>(
      "SELECT id, path, language, skipped FROM files WHERE id IN (SELECT value FROM json_each(?)) AND hash IS NOT NULL AND skipped IS NOT 'binary'",
    )
    .all(JSON.stringify([...ids]));

/** What a server keeps between questions about one state of the index. */
interface Kept {
  generation: number;
  facts: FactStore;
  /** The files that are candidates for every name. */
  unlisted?: number[];
  /** Of the skipped files among them, unmasked. */
  texts: Map<string, string>;
  textLength: number;
}

const MAX_KEPT_TEXT = 2 ** 24;
const kept = new WeakMap<Database, Kept>();

function keptFor({ db, generation }: Workspace): Kept {
  if (kept.get(db)?.generation !== generation)
    kept.set(db, { generation, facts: new FactStore(storedTables(db)), texts: new Map(), textLength: 0 });
  return kept.get(db) as Kept;
}

function candidateFiles(workspace: Workspace, name: string): number[] {
  const { db } = workspace;
  let ids: Set<number> | undefined;
  for (const term of new Set(termsOf(name))) {
    const holders = new Set<number>();
    scanPostings(readPostings(db, hashTerm("body", term)), (fileId) => holders.add(fileId));
    ids = ids?.intersection(holders) ?? holders;
  }
  // A single letter is no term.
  if (!ids) return db.query("SELECT id FROM files WHERE skipped IS NOT 'binary'").values().flat() as number[];
  const known = keptFor(workspace);
  known.unlisted ??= filesWithoutAllTerms(db);
  return [...ids, ...known.unlisted];
}

/** A file as an edit would leave it. */
interface Draft {
  text: string;
  before: Extraction;
  after: Extraction;
}

export class NameScanner {
  private readonly stored: FactStore;
  private readonly project: Project;
  private readonly lines = new Map<string, string[]>();
  private traced: { path: string; facts: FileFacts } | undefined;

  constructor(
    readonly workspace: Workspace,
    private readonly drafts: ReadonlyMap<string, Draft> = new Map(),
  ) {
    this.stored = keptFor(workspace).facts;
    this.project = this.newProject();
  }

  /** A scanner of the project as it would be if these files had these texts. */
  async withTexts(texts: Map<string, string>): Promise<{ scanner: NameScanner; extractions: Map<string, Draft> }> {
    const drafts = new Map<string, Draft>();
    for (const [path, text] of texts) {
      const options = {
        symbols: true,
        docstrings: false,
        retention: ROUTE_RETENTION,
        language: this.factsOf(path)?.language,
      };
      const before = await extractFile(path, this.textOf(path), options);
      drafts.set(path, { text, before, after: await extractFile(path, text, options) });
    }
    return { scanner: new NameScanner(this.workspace, drafts), extractions: drafts };
  }

  textOf(path: string): string {
    return this.drafts.get(path)?.text ?? this.workspace.readSource(path);
  }

  /** Kept for as long as the scanner, so only for the few files that are read again and again. */
  linesOf(path: string): string[] {
    return this.lines.getOrInsertComputed(path, () => this.textOf(path).split("\n"));
  }

  /** A lockfile is a candidate for every name, and masking its secrets is slow. */
  lacksAll({ path, skipped }: ScannedFile, names: Iterable<string>): boolean {
    if (!skipped) return false;
    const known = keptFor(this.workspace);
    const text = known.texts.get(path) ?? this.workspace.readSource(path, { raw: true });
    if (!known.texts.has(path) && known.textLength + text.length <= MAX_KEPT_TEXT) {
      known.texts.set(path, text);
      known.textLength += text.length;
    }
    return [...names].every((name) => !text.includes(name) || placesOf(text, [name]).length === 0);
  }

  /** The ids of all files that may hold the name. */
  candidatesFor(name: string): number[] {
    const { db } = this.workspace;
    return [
      ...candidateFiles(this.workspace, name),
      ...[...this.drafts.keys()].flatMap((path) => fileIdByPath(db, path) ?? []),
    ];
  }

  /** Each place where the name is written, as text. */
  spellings(name: string, accepts: (path: string) => boolean = () => true): BoundOccurrence[] {
    return filesByIds(this.workspace.db, this.candidatesFor(name)).flatMap((file) => {
      const { path } = file;
      const text = accepts(path) && !this.lacksAll(file, [name]) ? this.textOf(path) : "";
      return asText(path, text, placesOf(text, [name]));
    });
  }

  /** What the declarations behind a node declare. */
  entitiesOf({ path, key }: GraphNode): Entity[] {
    const [binder, linked] = [this.binderOf(path), this.stored.file(path)];
    if (!binder || !linked || key === firstKeyOf(linked.id)) return [];
    const { ev, file } = binder;
    return file.decls.flatMap((decl) =>
      decl.symbol >= 0 && !decl.has(DeclFlag.Conventional) && keyOf(linked, decl.symbol) === key
        ? entityWithOwner(ev, decl)
        : [],
    );
  }

  /** The key of a declaration's node, if it has one. */
  keyOf({ file, symbol }: Decl): number | undefined {
    const linked = symbol < 0 || file.isLibrary ? undefined : this.stored.file(file.path);
    return linked && keyOf(linked, symbol);
  }

  /** Places that are not among the `wanted` may be left out. */
  async bind(file: ScannedFile, text: string, places: Place[], wanted = places): Promise<BoundOccurrence[]> {
    return this.withBinder(file, text, places, (occurrences) => occurrences, wanted);
  }

  /** `read` gets the binder too. */
  async withBinder<T>(
    file: ScannedFile,
    text: string,
    places: Place[],
    read: (occurrences: BoundOccurrence[], binder?: Binder) => T,
    wanted = places,
  ): Promise<T> {
    const { path } = file;
    const traced = file.skipped || places.length === 0 ? undefined : await this.trace(file, text, places, wanted);
    if (!traced) return read(asText(path, text, places));
    const binder = this.binderOf(path, traced.facts);
    const occurrences = traced.occurrences.map((occurrence): BoundOccurrence => {
      const { name, offset, line, column, form, senses, shorthand } = occurrence;
      const bindings = binder ? senses.map((sense) => binder.bind(sense, name)) : [];
      if (senses[0] && "isGuess" in senses[0] && !bindings[0]?.entities.length) senses.length = bindings.length = 0;
      return { name, offset, line, column, path, text: lineAt(text, occurrence), form, senses, bindings, shorthand };
    });
    return read(occurrences, binder);
  }

  /** Of a file's stored facts, or of traced ones in their place. It is good only until the next is made. */
  binderOf(path: string, facts?: FileFacts): Binder | undefined {
    this.stored.trim();
    this.traced = facts && { path, facts };
    this.project.startLink();
    const source = this.project.file(path);
    return source && new Binder(new Evaluator(this.project), source);
  }

  private async trace(
    { id, path, language }: ScannedFile,
    text: string,
    places: Place[],
    wanted: Place[],
  ): Promise<TracedFile | undefined> {
    const stored = this.factsOf(path);
    if (!stored) return undefined;
    const excerpt = this.drafts.has(path) ? undefined : excerptOf(this.workspace.db, id, stored, text, places, wanted);
    const part = excerpt && (await traceFile(path, excerpt.text, excerpt.places, ROUTE_RETENTION, language));
    const countIn = (source: string): number => placesOf(source, part?.sharedVariables ?? []).length;
    const quick = part && countIn(excerpt.text) === countIn(text) && grafted(stored, part, excerpt);
    if (quick) return quick;
    const whole = await traceFile(path, text, places, ROUTE_RETENTION, language);
    // A language that is turned off has no stored declarations to agree with.
    if (whole?.facts.decls.length !== stored.decls.length) return undefined;
    return { ...whole, facts: { ...whole.facts, manifest: stored.manifest } };
  }

  private factsOf(path: string): FileFacts | undefined {
    return this.drafts.get(path)?.after.facts ?? this.stored.facts(path);
  }

  private publishersOf(name: string): readonly string[] {
    const stored = this.stored.publishers(name);
    if (this.drafts.size === 0) return stored;
    const drafted = [...this.drafts].flatMap(([path, { after }]) => (after.publishes.includes(name) ? path : []));
    return [...stored.filter((path) => !this.drafts.has(path)), ...drafted].sort();
  }

  private newProject(): Project {
    const source = {
      facts: (path: string) => (path === this.traced?.path ? this.traced.facts : this.factsOf(path)),
      publishers: (name: string) => this.publishersOf(name),
    };
    return new Project(source, rulesFor);
  }
}

function lineAt(text: string, { offset, column }: Place): string {
  const end = text.indexOf("\n", offset);
  return text.slice(offset - column, end < 0 ? undefined : end);
}
