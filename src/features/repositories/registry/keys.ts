import { randomBytes } from "node:crypto";
import { UserError } from "../../../base/errors.ts";
import { type Identifier, idOf, parseIdentifier, sameName } from "../identifier.ts";
import type { Registry } from "./database.ts";

export interface ApiKey {
  id: string;
  label: string;
  /** Each is `owner/repo`, `owner/repo:branch`, `owner/*` or `*`. */
  scopes: string[];
  createdAt: string;
  revokedAt: string | null;
}

/** A key is 256 random bits, so a slow hash would add nothing. */
const hashOf = (secret: string): string => Bun.CryptoHasher.hash("sha256", secret, "hex");

async function selectKeys(registry: Registry, rest: string, ...values: string[]): Promise<ApiKey[]> {
  const rows = await registry.query<Omit<ApiKey, "scopes"> & { scopes: string }>(
    `SELECT id, label, scopes, created_at AS "createdAt", revoked_at AS "revokedAt" FROM kirograph_keys ${rest}`,
    ...values,
  );
  return rows.map((row) => ({ ...row, scopes: row.scopes.split(" ") }));
}

export const listKeys = (registry: Registry): Promise<ApiKey[]> => selectKeys(registry, "ORDER BY created_at");

export const findKey = async (registry: Registry, secret: string): Promise<ApiKey | undefined> =>
  (await selectKeys(registry, "WHERE hash = $1 AND revoked_at IS NULL", hashOf(secret)))[0];

export async function createKey(
  registry: Registry,
  label: string,
  typedScopes: readonly string[],
): Promise<{ id: string; key: string; scopes: string[] }> {
  const scopes = typedScopes.map((scope) =>
    /^(?:\w[\w.-]*\/)?\*$/.test(scope) ? scope : idOf(parseIdentifier(scope)),
  );
  const id = randomBytes(6).toString("hex");
  const key = `kg_${id}_${randomBytes(32).toString("hex")}`;
  await registry.query(
    "INSERT INTO kirograph_keys VALUES ($1, $2, $3, $4, $5, NULL)",
    id,
    hashOf(key),
    label,
    scopes.join(" "),
    new Date().toISOString(),
  );
  return { id, key, scopes };
}

export async function revokeKey(registry: Registry, id: string): Promise<void> {
  const sql = "UPDATE kirograph_keys SET revoked_at = coalesce(revoked_at, $1) WHERE id = $2 RETURNING id";
  const rows = await registry.query(sql, new Date().toISOString(), id);
  if (rows.length === 0) throw new UserError("No key has this id. See `kirograph key list`.");
}

export function isInScope({ scopes }: ApiKey, { name, branch }: Identifier): boolean {
  return scopes.some((scope) => {
    const [pattern = "", only = branch] = scope.split(":");
    return only === branch && ["*", name.replace(/\/.*/, "/*"), name].some((form) => sameName(form, pattern));
  });
}
