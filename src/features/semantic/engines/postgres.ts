import { SQL } from "bun";
import { type Engine, requireSetting } from "./engine.ts";
import { createTable, pgvectorStore, tableOf } from "./pgvector.ts";

/** pgvector's limit for an index. Wider vectors are scanned. */
const MAX_INDEXED_DIMENSIONS = 2000;
/** Candidates that HNSW keeps while it searches, which is also the most that it can return. */
const SEARCH_BREADTH = 200;

const postgres: Engine = async (space) => {
  const { timeoutSeconds, dimensions } = space;
  const table = tableOf(space);
  const sql = new SQL(requireSetting(space, "postgresUrl"), {
    adapter: "postgres",
    max: 2,
    connectionTimeout: timeoutSeconds,
  });
  // Set for each transaction, as a connection pooler keeps nothing longer.
  const limits = `SET LOCAL hnsw.ef_search = ${SEARCH_BREADTH}; SET LOCAL statement_timeout = ${Math.ceil(timeoutSeconds * 1000)}`;
  const query = (text: string, values: string[] = []): Promise<unknown[]> =>
    sql
      .begin(async (transaction) => {
        await transaction.unsafe(limits);
        return { rows: await transaction.unsafe(text, values) };
      })
      .then(({ rows }) => rows);
  const close = (): Promise<void> => sql.close({ timeout: 1 });
  try {
    if ((await query("SELECT 1 WHERE to_regclass($1) IS NULL", [table])).length > 0) {
      const graph = `CREATE INDEX IF NOT EXISTS ${table}_hnsw ON ${table} USING hnsw (embedding vector_cosine_ops)`;
      // Two sessions that create the extension at once would collide.
      const turn = "SELECT pg_advisory_xact_lock(hashtext('kirograph'))";
      await query([turn, ...createTable(space), dimensions <= MAX_INDEXED_DIMENSIONS ? graph : ""].join(";"));
    }
  } catch (error) {
    await close();
    throw error;
  }
  return pgvectorStore(space, { query, close });
};

export default postgres;
