// Stores that keep a row for each point in the index's `vectors` table, and scan a copy of the rows in memory.
import type { Database } from "bun:sqlite";
import { highest } from "../vectors.ts";
import type { Local, Space, Store } from "./engine.ts";

export const VECTOR_TABLES = `
CREATE TABLE vectors (space TEXT NOT NULL, id TEXT NOT NULL, embedding BLOB NOT NULL, UNIQUE (space, id));
CREATE TABLE vector_revisions (space TEXT PRIMARY KEY, revision TEXT NOT NULL) WITHOUT ROWID;`;

export interface Scanner {
  /** Room for the rows, one after another. */
  rows: Uint8Array;
  /** The likeness of each row to the query. */
  scan(query: Float32Array): Float32Array;
}

export interface RowFormat {
  bytes: number;
  encode(vector: Float32Array): Uint8Array;
  scannerFor(count: number): Scanner;
}

export function tableStore({ name }: Space, { index }: Local, format: RowFormat): Store {
  let loaded: { revision: unknown; ids: string[]; scanner: Scanner } | undefined;

  const change = (action: (db: Database) => unknown): Promise<void> =>
    index.write((db) => {
      db.run("REPLACE INTO vector_revisions VALUES (?, ?)", [name, crypto.randomUUID()]);
      action(db);
    });

  function load(db: Database): NonNullable<typeof loaded> {
    const revision = db.query("SELECT revision FROM vector_revisions WHERE space = ?").values(name)[0]?.[0];
    if (loaded && loaded.revision === revision) return loaded;
    const count = db.query("SELECT count(*) FROM vectors WHERE space = ?").values(name)[0]?.[0] as number;
    const scanner = format.scannerFor(count);
    const ids: string[] = [];
    // The plus reads the table in its own order, not in that of the ids.
    const rows = db.query<{ id: string; embedding: Uint8Array }, [string]>(
      "SELECT id, embedding FROM vectors WHERE +space = ?",
    );
    for (const { id, embedding } of rows.iterate(name)) scanner.rows.set(embedding, (ids.push(id) - 1) * format.bytes);
    return { revision, ids, scanner };
  }

  return {
    ids: async () => index.db.query("SELECT id FROM vectors WHERE space = ?").values(name).flat() as string[],
    add(points) {
      const rows = points.map(({ id, vector }) => [name, id, format.encode(vector)]);
      return change((db) => rows.map((row) => db.query("INSERT OR IGNORE INTO vectors VALUES (?, ?, ?)").run(...row)));
    },
    remove: (ids) =>
      change((db) => ids.map((id) => db.query("DELETE FROM vectors WHERE space = ? AND id = ?").run(name, id))),
    async search({ vector, limit }) {
      const { db } = index;
      loaded = db.transaction(load)(db);
      const { ids, scanner } = loaded;
      const scores = scanner.scan(vector);
      return highest(scores, limit).map((row) => ({ id: ids[row] as string, score: scores[row] as number }));
    },
    drop: () =>
      change((db) =>
        ["vectors", "vector_revisions"].map((table) => db.run(`DELETE FROM ${table} WHERE space = ?`, [name])),
      ),
  };
}
