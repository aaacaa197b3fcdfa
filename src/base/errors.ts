/** A failure that the user can act on. Its message is shown as one line, with no stack trace. */
export class UserError extends Error {}

/** A wrong command, flag or argument. The CLI exits with 2. */
export class UsageError extends UserError {}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The `code` of a system or SQLite error. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}
