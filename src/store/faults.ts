import { codeOf, messageOf, UserError } from "../base/errors.ts";

/** Stored data that SQLite can read but that makes no sense. */
export class DamagedIndexError extends Error {}

/** It may come from any database, so `Connections.isDamaged` has the last word. */
export const looksLikeDamage = (error: unknown): boolean =>
  error instanceof DamagedIndexError ||
  /^SQLITE_(CORRUPT|NOTADB|IOERR_SHORT_READ)/.test(codeOf(error) ?? "") ||
  /^(database disk image is malformed|malformed database schema|file is not a database|no such table)/.test(
    messageOf(error),
  );

export const isBusy = (error: unknown): boolean => /^SQLITE_(BUSY|PROTOCOL)/.test(codeOf(error) ?? "");

/** Turns a failure of the disk into one line that names its cause. Other errors stay as they are. */
export function explainFault(error: unknown, path: string): unknown {
  const code = codeOf(error) ?? "";
  const explained = (cause: string) => new UserError(`cannot update the index ${path}: ${cause}`, { cause: error });
  if (/^(SQLITE_FULL|SQLITE_IOERR_SHMSIZE|ENOSPC|EDQUOT|EFBIG)$/.test(code)) {
    return explained("the disk is full. Free some space and try again");
  }
  if (code.startsWith("SQLITE_IOERR")) return explained("a read or write failed. The disk may be full");
  if (/^(SQLITE_(READONLY|CANTOPEN|PERM)|EROFS|EACCES|EPERM)/.test(code)) {
    return explained(`it or its folder cannot be written (${messageOf(error)})`);
  }
  return isBusy(error) ? explained("another program keeps it locked") : error;
}
