// What this feature keeps in the index.
import type { Database } from "bun:sqlite";
import type { Workspace } from "../../indexer/index.ts";
import { ensureTables, readDerivation } from "../../store/derived.ts";
import { VECTOR_TABLES } from "./engines/table.ts";
import type { EngineName } from "./settings.ts";

/** Raise it with any change to the tables, to a row format or to the text of a symbol. */
const VERSION = "1";

const TABLES = `${VECTOR_TABLES}
CREATE TABLE vector_collections (name TEXT PRIMARY KEY, state TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE vector_files (file INTEGER PRIMARY KEY, generation INTEGER NOT NULL);
CREATE TABLE vector_symbols (file INTEGER NOT NULL, node TEXT NOT NULL, id TEXT NOT NULL, text TEXT NOT NULL);
CREATE INDEX vector_symbols_by_file ON vector_symbols (file);
CREATE INDEX vector_symbols_by_id ON vector_symbols (id);`;

/** How far a collection's last run came. */
export interface CollectionState {
  engine: EngineName;
  /** The id of the model. */
  model: string;
  /** Undefined until the model has loaded. */
  space?: { name: string; dimensions: number };
  stored: number;
  wanted: number;
  /** Of the ids, once all are stored. */
  digest?: string;
  /** Why it stopped. */
  problem?: string;
}

export const hasTables = (db: Database): boolean => readDerivation(db, "semantic")?.version === VERSION;

export async function makeTables(workspace: Workspace): Promise<void> {
  if (!hasTables(workspace.db)) await workspace.write((db) => ensureTables(db, "semantic", VERSION, TABLES));
}

export function readCollections(db: Database): Map<string, CollectionState> {
  const rows = hasTables(db)
    ? (db.query("SELECT name, state FROM vector_collections").values() as [string, string][])
    : [];
  return new Map(rows.map(([name, state]) => [name, JSON.parse(state)]));
}

export async function writeCollection(workspace: Workspace, name: string, state: CollectionState): Promise<void> {
  await workspace.write((db) => db.run("REPLACE INTO vector_collections VALUES (?, ?)", [name, JSON.stringify(state)]));
}
