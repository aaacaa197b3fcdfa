import type { Cell } from "../model.ts";
import type { Hints } from "../settings.ts";

/** One table of a file, as its reader finds it. */
export interface Source {
  sheet?: string;
  /** The columns, if the format names them; else the header is among the rows. It may grow while rows are read. */
  names?: string[];
  /** Columns that the format declares as text, which is then taken as it stands. */
  verbatim?: ReadonlySet<number>;
  /** The decimal mark to assume where the values allow both. */
  likelyDecimal?: ".";
  /** The rows in batches, from the start each time. */
  batches(): Iterable<Cell[][]> | AsyncIterable<Cell[][]>;
  /** Both are read after the rows. */
  notes: Set<string>;
  warnings: Set<string>;
}

/** Returns no source for a file that holds no table, and throws a UserError for one that cannot be read. */
export type Reader = (path: string, hints: Hints) => Source[] | Promise<Source[]>;

export const BATCH_ROWS = 2000;

export const nestedAsJson = (value: unknown): string =>
  JSON.stringify(value, (_, item) => (typeof item === "bigint" ? exactNumber(String(item)) : item));

/** Digits that `JSON.stringify` writes as they are. */
const exactNumber = (JSON as unknown as { rawJSON(text: string): unknown }).rawJSON;
