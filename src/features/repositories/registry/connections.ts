// What `repository_context` set for an HTTP connection. It is in the registry, so any replica can take the next call.
import type { Registry } from "./database.ts";

/** A client may leave without saying so. */
const LIFETIME_MS = 7 * 86_400_000;

export async function defaultOfConnection(registry: Registry, keyId: string, id: string): Promise<string | undefined> {
  const sql = "SELECT repository FROM kirograph_connections WHERE key_id = $1 AND id = $2";
  return (await registry.query<{ repository: string }>(sql, keyId, id))[0]?.repository;
}

export async function setDefaultOfConnection(
  registry: Registry,
  keyId: string,
  id: string,
  repository: string,
): Promise<void> {
  await registry.query(
    "DELETE FROM kirograph_connections WHERE set_at < $1",
    new Date(Date.now() - LIFETIME_MS).toISOString(),
  );
  await registry.query(
    `INSERT INTO kirograph_connections VALUES ($1, $2, $3, $4)
     ON CONFLICT (key_id, id) DO UPDATE SET repository = excluded.repository, set_at = excluded.set_at`,
    keyId,
    id,
    repository,
    new Date().toISOString(),
  );
}

export async function forgetConnection(registry: Registry, keyId: string, id: string): Promise<void> {
  await registry.query("DELETE FROM kirograph_connections WHERE key_id = $1 AND id = $2", keyId, id);
}
