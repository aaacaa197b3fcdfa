import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Engine } from "./engine.ts";
import { requireInstalled } from "./lancedb-package.ts";

// The parts of the library that are used. It is not there to take types from.
interface Selection {
  select(columns: string[]): Selection;
  limit(count: number): Selection;
  distanceType(type: "cosine"): Selection;
  nprobes(count: number): Selection;
  toArray(): Promise<{ id: string; _distance: number }[]>;
}
interface Table {
  query(): Selection;
  vectorSearch(vector: Float32Array): Selection;
  mergeInsert(key: string): { whenNotMatchedInsertAll(): { execute(rows: object[]): Promise<unknown> } };
  delete(condition: string): Promise<unknown>;
  countRows(): Promise<number>;
  listIndices(): Promise<unknown[]>;
  createIndex(column: string, options: object): Promise<void>;
  optimize(options: { cleanupOlderThan: Date }): Promise<unknown>;
  close(): void;
}
interface Library {
  connect(
    path: string,
    options: object,
  ): Promise<{ createEmptyTable(name: string, schema: object, options: object): Promise<Table> }>;
  makeArrowTable(rows: object[]): { schema: object };
  Index: { ivfFlat(options: object): object };
}

/** Below this a scan is as quick as an index. */
const INDEX_FROM_ROWS = 20_000;
const PROBES = 40;
/** A reader in another process may still be on an older version. */
const KEEP_VERSIONS_MILLISECONDS = 60_000;

const lancedb: Engine = async ({ folder, name, dimensions }) => {
  const { connect, makeArrowTable, Index } = requireInstalled<Library>("@lancedb/lancedb");
  const path = join(folder, `lancedb-${name}`);
  const { schema } = makeArrowTable([{ id: "", vector: Array(dimensions).fill(0.5) }]);
  const db = await connect(path, { readConsistencyInterval: 0 });
  const table = await db.createEmptyTable("points", schema, { existOk: true });
  return {
    ids: async () => (await table.query().select(["id"]).toArray()).map(({ id }) => id),
    async add(points) {
      const rows = points.map(({ id, vector }) => ({ id, vector: Array.from(vector) }));
      await table.mergeInsert("id").whenNotMatchedInsertAll().execute(rows);
    },
    // Ids are hex digits.
    remove: async (ids) => void (await table.delete(`id IN ('${ids.join("', '")}')`)),
    async commit() {
      await table.optimize({ cleanupOlderThan: new Date(Date.now() - KEEP_VERSIONS_MILLISECONDS) });
      if ((await table.countRows()) < INDEX_FROM_ROWS || (await table.listIndices()).length > 0) return;
      await table.createIndex("vector", { config: Index.ivfFlat({ distanceType: "cosine", numPartitions: 128 }) });
    },
    async search({ vector, limit }) {
      const nearest = table.vectorSearch(vector).distanceType("cosine").nprobes(PROBES).select(["id", "_distance"]);
      return (await nearest.limit(limit).toArray()).map(({ id, _distance }) => ({ id, score: 1 - _distance }));
    },
    async drop() {
      table.close();
      rmSync(path, { recursive: true, force: true });
    },
    close: async () => table.close(),
  };
};

export default lancedb;
