import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { BunPlugin } from "bun";
import { writeAtomically } from "../../src/base/atomic-write.ts";

const CACHE = join(import.meta.dir, "../../node_modules/.cache/kirograph");
const LEVEL = 12;

/** Grammars are parse tables, which shrink more than tenfold. The loader knows zstd by its first bytes. */
export const compressGrammars: BunPlugin = {
  name: "compress grammars",
  setup(build) {
    build.onLoad({ filter: /tree-sitter-[^/\\]*\.wasm$/ }, async ({ path }) => {
      const bytes = readFileSync(path);
      const cached = join(CACHE, `${Bun.hash(bytes).toString(16)}-${LEVEL}.zst`);
      if (!existsSync(cached)) writeAtomically(cached, await Bun.zstdCompress(bytes, { level: LEVEL }));
      return { contents: readFileSync(cached), loader: "file" };
    });
  },
};
