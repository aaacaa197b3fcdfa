import type { Database } from "bun:sqlite";

export function readMeta<T extends string | number>(db: Database, key: string): T | undefined {
  return db.query<{ value: T }, [string]>("SELECT value FROM meta WHERE key = ?").get(key)?.value;
}

export function writeMeta(db: Database, key: string, value: string | number): void {
  db.query("INSERT OR REPLACE INTO meta (key, value) VALUES (?, ?)").run(key, value);
}

export interface IndexState {
  /** The versions and settings that it was built with. Undefined until a first sync has committed. */
  recipe: string | undefined;
  /** The time of the last change in milliseconds, so that it also grows across a deleted database. */
  generation: number;
}

export function readState(db: Database): IndexState {
  const columns = db.query("SELECT name FROM pragma_table_info('meta')").values().join();
  if (columns !== "key,value") return { recipe: undefined, generation: 0 };
  return { recipe: readMeta(db, "recipe"), generation: Number(readMeta(db, "generation")) || 0 };
}

export const nextGeneration = (generation: number): number => Math.max(generation + 1, Date.now());

export function writeState(db: Database, recipe: string, generation: number): void {
  writeMeta(db, "recipe", recipe);
  writeMeta(db, "generation", generation);
}

/** Virtual tables come first, because each takes its own tables with it. */
export function listTables(db: Database): string[] {
  const sql = `SELECT name FROM sqlite_schema WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite!_%' ESCAPE '!'
    ORDER BY sql LIKE 'CREATE VIRTUAL%' DESC`;
  return db.query(sql).values().flat() as string[];
}

export function dropTables(db: Database, names: readonly string[]): void {
  for (const name of names) {
    const found = db.query<{ type: string }, [string]>("SELECT type FROM sqlite_schema WHERE name = ?").get(name);
    if (found) db.run(`DROP ${found.type} "${name.replaceAll('"', '""')}"`);
  }
}
