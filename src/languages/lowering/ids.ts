import type { SymbolRecord } from "../../model/extraction.ts";

const hex = (text: string, seed: bigint): string => Bun.hash.xxHash64(text, seed).toString(16).padStart(16, "0");

/** A version 8 UUID. */
function uuidOf(text: string): string {
  const high = hex(text, 1n);
  const low = hex(text, 2n);
  return `${high.slice(0, 8)}-${high.slice(8, 12)}-8${high.slice(13)}-a${low.slice(1, 4)}-${low.slice(4)}`;
}

/** The id of the `ordinal`-th symbol of one name and kind in a file. */
export const symbolId = (path: string, scopedName: string, kind: string, ordinal: number): string =>
  uuidOf(`${path}\n${scopedName}\n${kind}\n${ordinal}`);

/** Equals are numbered by signature, so that reordering overloads changes no id. */
export function assignIds(path: string, symbols: SymbolRecord[]): void {
  const orderOf = (symbol: SymbolRecord): string => `${symbol.signature}\n${symbols[symbol.parent]?.signature}`;
  for (const equals of Map.groupBy(symbols, ({ kind, scopedName }) => `${kind} ${scopedName}`).values()) {
    if (equals.length > 1) equals.sort((a, b) => (orderOf(a) < orderOf(b) ? -1 : orderOf(a) > orderOf(b) ? 1 : 0));
    equals.forEach((symbol, ordinal) => {
      symbol.id = symbolId(path, symbol.scopedName, symbol.kind, ordinal);
    });
  }
}
