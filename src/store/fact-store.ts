import type { Database } from "bun:sqlite";
import { FACT_CACHE_BYTES } from "../base/limits.ts";
import type { FileFacts } from "../model/facts.ts";
import type { FactSource } from "../model/links.ts";
import { DamagedIndexError } from "./faults.ts";
import { firstKeyOf, numbersOf } from "./keys.ts";

export const packFacts = (facts: FileFacts): Uint8Array => Bun.zstdCompressSync(JSON.stringify(facts), { level: 1 });

/** A file that has facts. */
export interface LinkedFile {
  readonly id: number;
  readonly slots: Uint32Array | null;
}

interface Entry extends LinkedFile {
  facts: FileFacts | undefined;
  bytes: number;
  lastUse: number;
}

const MAX_REMEMBERED_PATHS = 300_000;
const decoder = new TextDecoder();

/** The key of the symbol at `index` in a file's extraction. */
export const keyOf = (file: LinkedFile, index: number): number => firstKeyOf(file.id) + (file.slots?.[index] ?? index);

/** The stored facts, behind a cache of those used last. */
export class FactStore implements FactSource {
  /** Null for a path that is known to have no facts. */
  private readonly entries = new Map<string, Entry | null>();
  private readonly publishersOf = new Map<string, string[]>();
  private bytes = 0;
  private clock = 0;
  /** Whether `entries` holds every file, so that a miss needs no query. */
  private complete = false;

  constructor(
    private readonly db: Database,
    private readonly maxBytes = FACT_CACHE_BYTES,
  ) {}

  facts(path: string): FileFacts | undefined {
    const entry = this.entry(path);
    if (!entry) return undefined;
    entry.lastUse = this.clock;
    return entry.facts ?? this.load(entry);
  }

  publishers(name: string): readonly string[] {
    let paths = this.publishersOf.get(name);
    if (!paths) {
      const sql = "SELECT path FROM published JOIN files ON id = file WHERE name = ?";
      paths = (this.db.query(sql).values(name).flat() as string[]).sort();
      this.publishersOf.set(name, paths);
    }
    return paths;
  }

  file(path: string): LinkedFile | undefined {
    return this.entry(path);
  }

  /** Worth its cost before most files are linked. */
  learnAllPaths(): void {
    const rows = this.db.query("SELECT path, id, slots FROM files JOIN facts ON file = id").values();
    for (const [path, id, slots] of rows as [string, number, Uint8Array | null][]) {
      if (!this.entries.get(path)) this.entries.set(path, newEntry(id, slots));
    }
    this.complete = true;
  }

  /** Call for each file that was added, changed or removed. */
  forget(path: string): void {
    this.bytes -= this.entries.get(path)?.bytes ?? 0;
    this.entries.delete(path);
    this.publishersOf.clear();
    this.complete = false;
  }

  /**
   * Call between files, never while one is linked: the linker compares facts by identity.
   * True if facts were dropped, after which a linker that has seen them must not be used.
   */
  trim(): boolean {
    this.clock++;
    if (!this.complete && this.entries.size > MAX_REMEMBERED_PATHS) {
      for (const [path, entry] of this.entries) if (!entry) this.entries.delete(path);
    }
    if (this.bytes <= this.maxBytes) return false;
    const loaded = [...this.entries.values()].filter((entry): entry is Entry => entry?.facts !== undefined);
    for (const entry of loaded.sort((a, b) => a.lastUse - b.lastUse)) {
      if (this.bytes <= this.maxBytes / 2) break;
      this.bytes -= entry.bytes;
      entry.bytes = 0;
      entry.facts = undefined;
    }
    return true;
  }

  private entry(path: string): Entry | undefined {
    let entry = this.entries.get(path);
    if (entry === undefined && !this.complete) {
      const sql = "SELECT id, slots FROM files JOIN facts ON file = id WHERE path = ?";
      const row = this.db.query<{ id: number; slots: Uint8Array | null }, [string]>(sql).get(path);
      entry = row && newEntry(row.id, row.slots);
      this.entries.set(path, entry);
    }
    return entry ?? undefined;
  }

  private load(entry: Entry): FileFacts {
    const row = this.db.query<{ facts: Uint8Array }, [number]>("SELECT facts FROM facts WHERE file = ?").get(entry.id);
    try {
      const json = Bun.zstdDecompressSync(row?.facts ?? "");
      entry.facts = JSON.parse(decoder.decode(json)) as FileFacts;
      entry.bytes = json.length;
    } catch (error) {
      throw new DamagedIndexError(`the facts of file ${entry.id} cannot be read`, { cause: error });
    }
    this.bytes += entry.bytes;
    return entry.facts;
  }
}

function newEntry(id: number, slots: Uint8Array | null): Entry {
  return { id, slots: slots && numbersOf(slots), facts: undefined, bytes: 0, lastUse: 0 };
}
