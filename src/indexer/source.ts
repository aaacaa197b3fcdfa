import type { Database } from "bun:sqlite";
import { decodeText } from "../base/decode.ts";
import { UserError } from "../base/errors.ts";
import { StaleSourceError } from "./api.ts";
import { hashOf, readBytes } from "./read-file.ts";

interface Row {
  size: number;
  hash: string | null;
  skipped: string | null;
}

export class ChangedFileError extends StaleSourceError {
  constructor(readonly path: string) {
    super(`${path} keeps changing while it is read. Try again.`);
  }
}

/** The text of the very bytes that `db` has indexed. */
export function readIndexedText(root: string, db: Database, path: string): string {
  const row = db.query<Row, [string]>("SELECT size, hash, skipped FROM files WHERE path = ?").get(path);
  if (!row) throw new UserError(`${path} is not in the index.`);
  if (!row.hash) throw new UserError(`${path} was skipped: ${row.skipped}.`);
  let bytes: Uint8Array;
  try {
    bytes = readBytes(`${root}/${path}`, row.size);
  } catch {
    throw new ChangedFileError(path);
  }
  if (hashOf(bytes) !== row.hash) throw new ChangedFileError(path);
  const text = decodeText(bytes);
  if (text === undefined) throw new UserError(`${path} was skipped: ${row.skipped}.`);
  return text;
}
