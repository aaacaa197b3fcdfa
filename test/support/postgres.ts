import { SQL } from "bun";

/** A PostgreSQL with pgvector, which `.ci/run` starts through `scripts/with-postgres`. Without one, skip the test. */
export const POSTGRES_URL = process.env.KIROGRAPH_TEST_POSTGRES;

/** An empty database on that server. Declare it with `await using`. */
export async function testDatabase() {
  const name = `test_${crypto.randomUUID().replaceAll("-", "")}`;
  const server = new SQL(POSTGRES_URL, { max: 1 });
  await server.unsafe(`CREATE DATABASE ${name}`);
  const url = new URL(POSTGRES_URL);
  url.pathname = name;
  return {
    url: url.href,
    async [Symbol.asyncDispose]() {
      await server.unsafe(`DROP DATABASE ${name} WITH (FORCE)`);
      await server.close();
    },
  };
}
