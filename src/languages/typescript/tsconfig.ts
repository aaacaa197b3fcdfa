import { folderOf } from "../../base/files/paths.ts";
import type { ProjectFiles } from "../../model/rules.ts";
import { joinPath, nearestTo } from "../lowering/paths.ts";
import { type ImportMap, packageKey, type TsConfig } from "./manifests.ts";

/** A tsconfig with all that it extends applied. Folders are relative to the project's root. */
export interface Options {
  baseUrl?: string;
  paths?: { patterns: Record<string, string[]>; folder: string };
  outDir?: string;
  rootDir?: string;
  moduleSuffixes?: string[];
  jsxImportSource?: string;
}

const MAX_CHAIN = 16;
const CONFIGS = ["tsconfig.json", "jsconfig.json", "tsconfig.base.json"];

/** Splits `@scope/name/sub/path` into the package and `./sub/path`. */
export function splitSpecifier(specifier: string): [name: string, subpath: string] {
  const parts = specifier.split("/");
  const length = specifier.startsWith("@") ? 2 : 1;
  return [parts.slice(0, length).join("/"), [".", ...parts.slice(length)].join("/")];
}

function configAt(path: string, project: ProjectFiles): TsConfig | undefined {
  const config = project.manifest(path) as Partial<TsConfig> | undefined;
  return config?.extends && (config as TsConfig);
}

function findConfig(specifier: string, from: string, project: ProjectFiles): string | undefined {
  const [name, subpath] = splitSpecifier(specifier);
  const owner = specifier.startsWith(".") ? undefined : nearestTo(from, project.publishers(packageKey(name)));
  const base = owner === undefined ? joinPath(folderOf(from), specifier) : joinPath(folderOf(owner), subpath);
  return [base, `${base}.json`, joinPath(base, "tsconfig.json")].find((path) => configAt(path, project));
}

function optionsOf(path: string, project: ProjectFiles, seen = new Set<string>()): Options {
  const config = configAt(path, project);
  if (!config || seen.has(path) || seen.size > MAX_CHAIN) return {};
  seen.add(path);
  const options: Options = {};
  for (const specifier of config.extends) {
    const base = findConfig(specifier, path, project);
    if (base !== undefined) Object.assign(options, optionsOf(base, project, seen));
  }
  const folder = folderOf(path);
  for (const key of ["baseUrl", "outDir", "rootDir"] as const) {
    const value = config[key];
    if (value !== undefined) options[key] = joinPath(folder, value);
  }
  if (config.moduleSuffixes) options.moduleSuffixes = config.moduleSuffixes;
  if (config.jsxImportSource) options.jsxImportSource = config.jsxImportSource;
  if (config.paths) options.paths = { patterns: config.paths, folder };
  return options;
}

/** The options that may govern a folder, nearest first: each config above it, then those that it references. */
export function optionsFor(folder: string, project: ProjectFiles): Options[] {
  return project.shared(`tsconfig ${folder}`, () => {
    const above = folder ? optionsFor(folderOf(folder), project) : [];
    const path = CONFIGS.map((name) => joinPath(folder, name)).find((candidate) => configAt(candidate, project));
    if (path === undefined) return above;
    const referenced = configAt(path, project)?.references.flatMap((to) => findConfig(`./${to}`, path, project) ?? []);
    const beside = (referenced ?? []).filter((other) => folderOf(other) === folder);
    return [...[path, ...beside].map((one) => optionsOf(one, project)), ...above];
  });
}

const IMPORT_MAPS = [
  "deno.json",
  "deno.jsonc",
  "import_map.json",
  "svelte.config.js",
  "svelte.config.ts",
  "svelte.config.mjs",
];

/** The import maps above a folder, nearest first. */
export function importMapsFor(folder: string, project: ProjectFiles): Options[] {
  const read = (path: string): ImportMap | undefined => project.manifest(path) as ImportMap | undefined;
  return project.shared(`import maps ${folder}`, () => {
    const above = folder ? importMapsFor(folderOf(folder), project) : [];
    const own = IMPORT_MAPS.map((name) => joinPath(folder, name))
      .filter((path) => read(path))
      .flatMap((path) => {
        const other = read(path)?.importMap;
        return other ? [path, joinPath(folderOf(path), other)] : [path];
      })
      .flatMap((path) => {
        const patterns = read(path)?.patterns;
        return patterns ? { paths: { patterns, folder: folderOf(path) } } : [];
      });
    return [...own, ...above];
  });
}
