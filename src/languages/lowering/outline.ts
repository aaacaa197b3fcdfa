/** Limits for files that have structure but no code. Past them a file is data, and is found by its text alone. */
import type { SymbolRecord } from "../../model/extraction.ts";
import type { LanguageRules } from "../../model/rules.ts";
import type { OutlineEntry } from "../language.ts";

export const MAX_OUTLINE_LENGTH = 100_000;
export const MAX_OUTLINE_SYMBOLS = 200;

export const NO_MODULES: LanguageRules = { findModule: (specifier) => ({ library: specifier }), library: "" };

export function addOutline(symbols: SymbolRecord[], text: string, entries: OutlineEntry[]): void {
  let line = 1;
  let next = text.indexOf("\n");
  const lineAt = (offset: number): number => {
    for (; next >= 0 && next < offset; next = text.indexOf("\n", next + 1)) line++;
    return line;
  };
  for (const { name, kind, signature, start, end } of entries) {
    const [startLine, endLine] = [lineAt(start), lineAt(end - 1)];
    symbols.push({
      id: "",
      name,
      scopedName: name,
      kind,
      flags: 0,
      parent: 0,
      startLine,
      endLine,
      signature,
      docstring: null,
    });
  }
}
