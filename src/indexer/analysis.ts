// Until src/languages and src/resolve exist, every file gets its own node and nothing else.
import { countLines } from "../base/decode.ts";
import { baseName, extensionOf } from "../base/paths.ts";
import type { Extraction, ExtractOptions } from "../model/extraction.ts";
import type { FactSource, FileLinks } from "../model/links.ts";

export const EXTRACTOR_VERSION = 0;
export const rulesFor = undefined;
export const languageOf = (path: string, _text?: string): string => extensionOf(path) || "text";

export async function extractFile(path: string, text: string, _options: ExtractOptions): Promise<Extraction> {
  const place = { parent: -1, startLine: 1, endLine: countLines(text), signature: null, docstring: null };
  const file = { id: Bun.randomUUIDv5(path, "url"), name: baseName(path), scopedName: "", flags: 0, ...place };
  const language = languageOf(path);
  const rest = { publishes: [], surface: new Uint32Array(), hasSyntaxErrors: false };
  return { language, symbols: [{ ...file, kind: "file" }], facts: { language } as Extraction["facts"], ...rest };
}

export function createLinker(_source: FactSource, _rules: unknown): { link(path: string): FileLinks } {
  const callSites = { resolved: 0, external: 0, unknown: 0 };
  return { link: () => ({ links: [], unresolved: [], libraryCalls: [], imports: [], callSites, reads: [] }) };
}
