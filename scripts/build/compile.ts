import { mkdirSync, renameSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { BunPlugin } from "bun";
import { compressGrammars } from "./compress-grammars.ts";
import { type Platform, runtimeFor } from "./platforms.ts";

export const ROOT = join(import.meta.dir, "../..");

/** What a folder adds to the build, from the default export of its `*.build.ts`. The program never loads that file. */
export type BuildPart = (platform: Platform) => BuildAdditions | Promise<BuildAdditions>;

export interface BuildAdditions {
  plugins?: BunPlugin[];
  /** Files to embed as modules of their own, besides every `worker.ts` and `*.worker.ts`. */
  entrypoints?: string[];
  define?: Record<string, string>;
  external?: string[];
}

/**
 * Leaves out the parts of Bun that the program never names, which halves the download. Every build does it, so that
 * the tests run what is shipped. Bun calls it experimental: KIROGRAPH_NO_TRIM=1 shows whether it causes a fault.
 */
const TRIM = { trim: !process.env.KIROGRAPH_NO_TRIM };

const filesMatching = (pattern: string): string[] =>
  [...new Bun.Glob(pattern).scanSync({ cwd: ROOT, absolute: true, onlyFiles: false })].sort();

/** Whether anything that goes into the executable is newer than it. A folder's time covers deletions. */
export function isStale(outfile: string): boolean {
  const built = statSync(outfile, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const inputs = ["{src,grammars}/**", "scripts/build/*", "{src,build.ts,package.json,bun.lock}"].flatMap(
    filesMatching,
  );
  return inputs.some((path) => statSync(path).mtimeMs >= built);
}

/** Returns the files that went in. */
export async function compile({ outfile, platform }: { outfile: string; platform: Platform }): Promise<string[]> {
  const load = async (path: string): Promise<BuildAdditions> => ((await import(path)).default as BuildPart)(platform);
  const parts = await Promise.all(filesMatching("{src,grammars}/**/*.build.ts").map(load));
  const workers = filesMatching("src/**/{worker,*.worker}.ts");
  // A running executable cannot be written to, but it can be replaced.
  const draft = join(dirname(outfile), `.${process.pid}-${basename(outfile)}`);
  mkdirSync(dirname(outfile), { recursive: true });
  const { metafile } = await Bun.build({
    entrypoints: [join(ROOT, "src/main.ts"), ...workers, ...parts.flatMap((part) => part.entrypoints ?? [])],
    root: join(ROOT, "src"),
    plugins: [compressGrammars, ...parts.flatMap((part) => part.plugins ?? [])],
    external: parts.flatMap((part) => part.external ?? []),
    define: Object.assign({ KIROGRAPH_COMPILED: "true" }, ...parts.map((part) => part.define)),
    format: "esm",
    splitting: true,
    bytecode: true,
    minify: true,
    metafile: true,
    // Left on, these would run the bunfig.toml and load the .env of whatever folder the user is in.
    compile: { ...runtimeFor(platform), outfile: draft, autoloadBunfig: false, autoloadDotenv: false, ...TRIM },
  });
  renameSync(draft, outfile);
  // A plugin's namespace stands before the path.
  return Object.keys(metafile?.inputs ?? {}).map((path) => resolve(path.replace(/^[\w-]{2,}:/, "")));
}
