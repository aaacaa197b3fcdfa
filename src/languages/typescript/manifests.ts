import { baseName, folderOf } from "../../base/files/paths.ts";
import { entries } from "../../base/parsing/loose.ts";
import { manifestData } from "../../base/parsing/manifests.ts";
import { isRecord } from "../../base/parsing/param.ts";
import type { ProjectFiles } from "../../model/rules.ts";
import type { Manifest } from "../language.ts";

export interface PackageJson {
  name?: unknown;
  exports?: unknown;
  imports?: unknown;
  /** `source`, `types`, `module` and `main`, as far as they are given. */
  entries: string[];
  /** The dependencies that stand for a folder, which starts with a dot, or for a package of another name. */
  aliases: Record<string, string>;
}

/** What Deno's or SvelteKit's config maps specifiers to, as a tsconfig's `paths` would. */
export interface ImportMap {
  patterns: Record<string, string[]>;
  /** A file that holds more of it. */
  importMap?: string;
}

export interface TsConfig {
  extends: string[];
  references: string[];
  baseUrl?: string;
  paths?: Record<string, string[]>;
  outDir?: string;
  rootDir?: string;
  moduleSuffixes?: string[];
  jsxImportSource?: string;
}

export const packageKey = (name: string): string => `npm:${name}`;
const dependencyKey = (folder: string, name: string): string => `npm-dependency:${folder} ${name}`;

/** Dependencies are published one by one, so that a new one relinks only the files that asked for it. */
export const dependsOn = (project: ProjectFiles, folder: string, names: readonly string[]): boolean =>
  names.some((name) => project.publishers(dependencyKey(folder, name)).length > 0);

const textOf = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);
const textsOf = (value: unknown): string[] => [value].flat().filter((item) => typeof item === "string");

function aliasOf(version: unknown): string | undefined {
  const [, protocol, rest = ""] = /^(workspace|file|link|portal|npm):(.+)/.exec(textOf(version) ?? "") ?? [];
  if (protocol !== "workspace" && protocol !== "npm") return protocol && `./${rest}`;
  return rest.startsWith(".") ? rest : /^(?:@[^/@]+\/)?[a-z][^@]*/.exec(rest)?.[0];
}

/** A key stands for itself, and as a prefix for all below it. */
function patternsOf(entries: [string, unknown][]): ImportMap["patterns"] {
  const bare = (path: string): string => path.replace(/\/\*?$/, "");
  const local = entries.flatMap(([key, to]) =>
    typeof to === "string" && !/^\w+:/.test(to) ? [[key, to] as const] : [],
  );
  return Object.fromEntries(
    local.flatMap(([key, to]) => [
      [bare(key), [bare(to)]],
      [`${bare(key)}/*`, [`${bare(to)}/*`]],
    ]),
  );
}

/** The config is code, of which only literal paths are read. */
function readSvelteConfig(text: string): ImportMap {
  const block = /\balias\s*:\s*\{([^{}]*)\}/.exec(text)?.[1] ?? "";
  const aliases = block.matchAll(/["']?([^\s"':,]+)["']?\s*:\s*(?:[\w.]+\((?:__dirname, *)?)?["']([^"']+)["']/g);
  const library = /\bfiles\s*:\s*\{[^{}]*\blib\s*:\s*["']([^"']+)/.exec(text)?.[1] ?? "src/lib";
  return {
    patterns: patternsOf([
      ["$lib", library],
      ...Array.from(aliases, ([, key = "", to]): [string, unknown] => [key, to]),
    ]),
  };
}

function readDenoConfig(path: string, text: string): Manifest {
  const { name, exports, imports, importMap } = manifestData(path.replace(/c$/, ""), text);
  const data: ImportMap & Pick<PackageJson, "exports"> = {
    patterns: patternsOf(entries(imports)),
    importMap: textOf(importMap),
    exports,
  };
  return { data, publishes: typeof name === "string" ? [packageKey(name)] : [] };
}

export function readManifest(path: string, text: string): Manifest | undefined {
  if (/^svelte\.config\.[cm]?[jt]s$/.test(baseName(path))) return { data: readSvelteConfig(text) };
  if (/^(?:deno\.jsonc?|import[_-]?map\.json)$/i.test(baseName(path))) return readDenoConfig(path, text);
  if (!path.endsWith(".json")) return undefined;
  if (baseName(path) === "package.json") {
    const { name, exports, imports, source, types, typings, module, main, dependencies, devDependencies } =
      manifestData(path, text);
    const needed = [dependencies, devDependencies].flatMap(entries);
    const data: PackageJson = {
      name,
      exports,
      imports,
      entries: textsOf([source, types, typings, module, main]),
      aliases: Object.fromEntries(
        needed.flatMap(([name, version]) => textsOf(aliasOf(version)).map((to) => [name, to])),
      ),
    };
    const publishes = needed.map(([name]) => dependencyKey(folderOf(path), name));
    return { data, publishes: typeof name === "string" ? [packageKey(name), ...publishes] : publishes };
  }
  // A tsconfig may extend a file of any name.
  if (!/^[tj]sconfig/.test(baseName(path)) && !text.includes('"compilerOptions"')) return undefined;
  const json = manifestData(path, text);
  const { baseUrl, paths, outDir, rootDir, moduleSuffixes, jsxImportSource } = isRecord(json.compilerOptions)
    ? json.compilerOptions
    : ({} as Record<string, unknown>);
  const data: TsConfig = {
    extends: textsOf(json.extends),
    references: textsOf([json.references].flat().map((reference) => isRecord(reference) && reference.path)),
    baseUrl: textOf(baseUrl),
    paths: isRecord(paths)
      ? Object.fromEntries(Object.entries(paths).map(([key, to]) => [key, textsOf(to)]))
      : undefined,
    outDir: textOf(outDir),
    rootDir: textOf(rootDir),
    moduleSuffixes: Array.isArray(moduleSuffixes) ? textsOf(moduleSuffixes) : undefined,
    jsxImportSource: textOf(jsxImportSource),
  };
  return { data };
}
