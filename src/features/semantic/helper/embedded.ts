import type { AssetGroup } from "./asset-list.ts";

/** Compressed files by their names, and a version that changes with them. `semantic.build.ts` fills it in. */
export const EMBEDDED: Partial<Record<AssetGroup, { version: string; files: Record<string, string> }>> = {};
