import { afterAll } from "bun:test";
import { downloaded, runWithDownloads } from "../support/models.ts";
import { POSTGRES_URL } from "../support/postgres.ts";
import { API_KEY, qdrantStandIn, typesenseStandIn } from "./stand-ins.ts";

const hasLancedb = await downloaded("packages/lancedb-0.40.0", () =>
  runWithDownloads("embeddings", "install", "lancedb"),
);

export const canRun = (engine) => ({ lancedb: hasLancedb, postgres: Boolean(POSTGRES_URL) })[engine] ?? true;

/** The settings that lead to the servers. KIROGRAPH_TEST_QDRANT and KIROGRAPH_TEST_TYPESENSE name real ones. */
export function startServers() {
  const [qdrant, typesense] = [qdrantStandIn(), typesenseStandIn()];
  afterAll(() => [qdrant, typesense].map((server) => server[Symbol.dispose]()));
  return {
    postgresUrl: POSTGRES_URL,
    qdrantUrl: process.env.KIROGRAPH_TEST_QDRANT ?? qdrant.url,
    qdrantApiKey: API_KEY,
    typesenseUrl: process.env.KIROGRAPH_TEST_TYPESENSE ?? typesense.url,
    typesenseApiKey: API_KEY,
  };
}
