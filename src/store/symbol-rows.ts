import type { SymbolRecord } from "../model/extraction.ts";
import { NODE_KINDS } from "../model/kinds.ts";

/** A symbol's columns in the order of `SYMBOL_COLUMNS`, without its key and with its parent as an index. */
export type SymbolRow = [id: string, parent: number, ...rest: (string | number | null)[]];

export const SYMBOL_COLUMNS = "key id parent kind flags name scoped_name start_line end_line signature docstring".split(
  " ",
);

const KIND_CODES = new Map(NODE_KINDS.map((kind, code) => [kind, code]));

/** One string crosses between threads far more cheaply than many objects do. */
export function packSymbols(symbols: readonly SymbolRecord[]): string {
  const rows = symbols.map(
    (s): SymbolRow => [
      s.id,
      s.parent,
      KIND_CODES.get(s.kind) as number,
      s.flags,
      s.name,
      s.scopedName,
      s.startLine,
      s.endLine,
      s.signature,
      s.docstring,
    ],
  );
  return JSON.stringify(rows);
}

export const unpackSymbols = (packed: string): SymbolRow[] => JSON.parse(packed);

/** Symbols that stay keep their slots. New ones take the lowest that were free before. */
export function assignSlots(rows: readonly SymbolRow[], before: ReadonlyMap<string, number>): Uint32Array {
  const taken = new Set(before.values());
  let next = 0;
  return Uint32Array.from(rows, ([id]) => {
    const kept = before.get(id);
    if (kept !== undefined) return kept;
    while (taken.has(next)) next++;
    return next++;
  });
}
