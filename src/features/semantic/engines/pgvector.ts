// The SQL that `pglite` and `postgres` share. A store is a table, so no search can see another's rows.
import { type Hit, queryWordsOf, type Space, type Store, wordsOf } from "./engine.ts";

export interface Connection {
  query(sql: string, values?: string[]): Promise<unknown[]>;
  close(): Promise<void>;
}

export const tableOf = ({ name }: Space): string => `kirograph_${name}`;

export const createTable = (space: Space): string[] => [
  "CREATE EXTENSION IF NOT EXISTS vector",
  `CREATE TABLE IF NOT EXISTS ${tableOf(space)} (
    id text PRIMARY KEY, embedding vector(${space.dimensions}) NOT NULL, words tsvector NOT NULL)`,
  // Kept in the row, or a scan would fetch each vector from the TOAST table. A page holds 2,000 dimensions at most.
  ...(space.dimensions <= 1536 ? [`ALTER TABLE ${tableOf(space)} ALTER embedding SET STORAGE PLAIN`] : []),
  `CREATE INDEX IF NOT EXISTS ${tableOf(space)}_words ON ${tableOf(space)} USING gin (words)`,
];

const literalOf = (vector: Float32Array): string => `[${Array.from(vector, (value) => value.toPrecision(7)).join()}]`;

export function pgvectorStore(space: Space, { query, close }: Connection): Store {
  const table = tableOf(space);
  const distance = "embedding <=> $1::text::vector";
  const words = "to_tsquery('simple', $2)";
  const search = `SELECT id, 1 - (${distance}) + ts_rank(words, ${words}) AS score FROM ${table} WHERE id IN (
      (SELECT id FROM ${table} ORDER BY ${distance} LIMIT $3::text::int) UNION
      (SELECT id FROM ${table} WHERE words @@ ${words} ORDER BY ts_rank(words, ${words}) DESC LIMIT $3::text::int)
    ) ORDER BY score DESC LIMIT $3::text::int`;
  return {
    ids: async () => ((await query(`SELECT id FROM ${table}`)) as Hit[]).map(({ id }) => id),
    async add(points) {
      const rows = points.map(({ id, text, vector }) => ({
        id,
        vector: literalOf(vector),
        words: wordsOf(text).join(" "),
      }));
      await query(
        `INSERT INTO ${table} SELECT id, vector::vector, to_tsvector('simple', words)
         FROM json_to_recordset($1::text::json) AS point (id text, vector text, words text) ON CONFLICT DO NOTHING`,
        [JSON.stringify(rows)],
      );
    },
    remove: async (ids) =>
      void (await query(`DELETE FROM ${table} WHERE id = ANY (string_to_array($1, ','))`, [ids.join()])),
    search: async ({ vector, text, limit }) =>
      [...(await query(search, [literalOf(vector), queryWordsOf(text).join(" | "), String(limit)]))] as Hit[],
    async drop() {
      await query(`DROP TABLE IF EXISTS ${table}`);
      await close();
    },
    close,
  };
}
