import { UserError } from "../../../base/errors.ts";
import { type Identifier, idOf, parseIdentifier, sameName } from "../identifier.ts";
import type { Registry } from "./database.ts";

/** One branch of one repository. */
export interface Registration extends Required<Identifier> {
  /** A URL or an absolute path. It is never shown to a client. */
  source: string;
}

/** Each repository's branches in the order in which they were added. */
export const listRegistrations = (registry: Registry): Promise<Registration[]> =>
  registry.query("SELECT name, branch, source FROM kirograph_repositories ORDER BY folded_name, added_at, branch");

/** Registering a branch again gives it the new source. */
export async function register(registry: Registry, { name, branch, source }: Registration): Promise<void> {
  await registry.query(
    `INSERT INTO kirograph_repositories VALUES ($1, $2, $3, $4, $5)
     ON CONFLICT (folded_name, branch) DO UPDATE SET source = excluded.source`,
    name.toLowerCase(),
    branch,
    name,
    source,
    new Date().toISOString(),
  );
}

export async function unregister(registry: Registry, { name, branch }: Registration): Promise<void> {
  await registry.query(
    "DELETE FROM kirograph_repositories WHERE folded_name = $1 AND branch = $2",
    name.toLowerCase(),
    branch,
  );
}

/** The named branch, or without one all of the repository's. */
export function requireRegistered(all: readonly Registration[], typed: string): Registration[] {
  const wanted = parseIdentifier(typed);
  const found = all.filter(({ name, branch }) => sameName(name, wanted.name) && (wanted.branch ?? branch) === branch);
  if (found.length === 0) throw new UserError(`${idOf(wanted)} is not registered. See \`kirograph repo list\`.`);
  return found;
}

export const withoutCredentials = (text: string): string => text.replace(/(https?:\/\/)[^\s/]*@/g, "$1***@");
