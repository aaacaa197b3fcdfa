/** Finds modules as Node, bundlers and tsc do, in a tree that is neither installed nor built. */

import { folderOf } from "../../base/files/paths.ts";
import { isRecord } from "../../base/parsing/param.ts";
import type { ModuleTarget, ProjectFiles } from "../../model/rules.ts";
import { foldersUpFrom, joinPath, nearestTo } from "../lowering/paths.ts";
import { type PackageJson, packageKey } from "./manifests.ts";
import { importMapsFor, optionsFor, splitSpecifier } from "./tsconfig.ts";

const EXTENSIONS = [".ts", ".tsx", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs", ".d.ts", ".vue", ".svelte", ".astro"];
/** React Native's bundler tries these with no config. */
const PLATFORM_SUFFIXES = ["", ".native", ".ios", ".android", ".web"];
const EMITTED = /(\.d)?\.[cm]?[jt]sx?$/;
const OUTPUT_FOLDERS = /^(?:\.\/)?(?:dist|lib|build|out|esm|cjs|types)\/(?:(?:esm|cjs|es|types|lib|src)\/)?/;
/** What bundlers' configs usually map to `src`. No npm package can be named so. */
const SOURCE_ALIAS = /^(?:[@~#]\/|\$(?=lib\b))/;
/** As a specifier: the module that a tsconfig's `jsxImportSource` leads to. */
export const CONFIGURED_JSX_RUNTIME = "[jsx-runtime]";

export function findModule(specifier: string, fromPath: string, project: ProjectFiles): ModuleTarget {
  const folder = folderOf(fromPath);
  if (specifier === CONFIGURED_JSX_RUNTIME) {
    const source = optionsFor(folder, project).find((options) => options.jsxImportSource)?.jsxImportSource;
    return source ? findModule(`${source}/jsx-runtime`, fromPath, project) : { missing: true };
  }
  const isRelative = /^\.\.?(\/|$)/.test(specifier);
  const file = isRelative
    ? findFile(joinPath(folder, specifier), project, /(^|\/)\.{0,2}$/.test(specifier))
    : project.shared(`module ${folder}\n${specifier}`, () => findBare(specifier, folder, project));
  if (file !== undefined) return { file };
  return isRelative || SOURCE_ALIAS.test(specifier) || specifier.startsWith("#")
    ? { missing: true }
    : { library: specifier };
}

function findFile(path: string, project: ProjectFiles, isFolder = false): string | undefined {
  return project.shared(`file ${isFolder} ${path}`, () => {
    const entries = (): string[] => packageAt(path, project)?.entries ?? [];
    const withSuffix = (suffixes: readonly string[]): string | undefined =>
      firstOf([...(isFolder ? [] : [path]), joinPath(path, "index")], (base) =>
        firstOf(suffixes, (suffix) => withExtension(suffix ? base.replace(EMITTED, "") + suffix : base, project)),
      );
    const stated = optionsFor(folderOf(path), project).find((options) => options.moduleSuffixes)?.moduleSuffixes;
    return (
      withSuffix(stated ?? [""]) ??
      firstOf(entries(), (entry) => findSource(path, entry, project)) ??
      withSuffix(PLATFORM_SUFFIXES)
    );
  });
}

function withExtension(path: string, project: ProjectFiles): string | undefined {
  const bare = path.replace(EMITTED, "");
  // Code that imports `a.js` means `a.ts` where there is one.
  const sources = bare === path ? [] : [path.replace(/js(x?)$/, "ts$1")];
  const guesses = EXTENSIONS.map((extension) => bare + extension);
  return (bare === path ? [...guesses, path] : [...sources, path, ...guesses]).find((one) => project.has(one));
}

function firstOf<T>(items: readonly T[], find: (item: T) => string | undefined): string | undefined {
  for (const item of items) {
    const found = find(item);
    if (found !== undefined) return found;
  }
  return undefined;
}

const packageAt = (folder: string, project: ProjectFiles): PackageJson | undefined =>
  project.manifest(joinPath(folder, "package.json")) as PackageJson | undefined;

function findBare(specifier: string, folder: string, project: ProjectFiles): string | undefined {
  const configured = firstOf(
    [...optionsFor(folder, project), ...importMapsFor(folder, project)],
    ({ paths, baseUrl }) => {
      const base = baseUrl ?? paths?.folder ?? "";
      const mapped = paths ? matchPattern(paths.patterns, specifier) : [];
      const direct = baseUrl === undefined ? [] : [specifier];
      return firstOf([...mapped, ...direct], (target) => findFile(joinPath(base, target), project));
    },
  );
  if (configured !== undefined) return configured;

  const owner = foldersUpFrom(folder).find((above) => packageAt(above, project)) ?? "";
  if (specifier.startsWith("#")) {
    const targets = matchPattern(packageAt(owner, project)?.imports, specifier);
    const found = firstOf(targets, (target) => findSource(owner, target, project));
    if (found !== undefined) return found;
  }
  if (SOURCE_ALIAS.test(specifier)) {
    return firstOf(["src", ""], (root) =>
      findFile(joinPath(joinPath(owner, root), specifier.replace(SOURCE_ALIAS, "")), project),
    );
  }
  const [name, subpath] = splitSpecifier(specifier);
  const aliasIn = (above: string): string | undefined => {
    const { aliases = {} } = packageAt(above, project) ?? {};
    return Object.hasOwn(aliases, name) ? aliases[name] : undefined;
  };
  const dependant = foldersUpFrom(folder).find(aliasIn) ?? "";
  const meant = aliasIn(dependant) ?? name;
  const manifest = meant.startsWith(".")
    ? joinPath(joinPath(dependant, meant), "package.json")
    : nearestTo(`${folder}/`, project.publishers(packageKey(meant)));
  return manifest === undefined ? undefined : inWorkspacePackage(manifest, subpath, project);
}

function inWorkspacePackage(manifest: string, subpath: string, project: ProjectFiles): string | undefined {
  const folder = folderOf(manifest);
  const { exports, entries = [] } = (project.manifest(manifest) ?? {}) as Partial<PackageJson>;
  const hasSubpaths = isRecord(exports) && Object.keys(exports).some((key) => key.startsWith("."));
  const exported = matchPattern(hasSubpaths ? exports : { ".": exports }, subpath);
  const conventional = subpath === "." ? [...entries, "src/index", "index"] : [subpath, `src/${subpath}`];
  return firstOf([...exported, ...conventional], (target) => findSource(folder, target, project));
}

/** The source behind an entry point, which often names output that has not been built. */
function findSource(folder: string, entry: string, project: ProjectFiles): string | undefined {
  const path = joinPath(folder, entry);
  const configured = optionsFor(folder, project).flatMap(({ outDir, rootDir }) =>
    outDir !== undefined && path.startsWith(`${outDir}/`)
      ? joinPath(rootDir ?? joinPath(folder, "src"), path.slice(outDir.length + 1))
      : [],
  );
  const conventional = OUTPUT_FOLDERS.test(entry)
    ? ["src/", "source/", ""].map((root) => joinPath(folder, entry.replace(OUTPUT_FOLDERS, root)))
    : [];
  const isDeclaration = /\.d\.[cm]?ts$/.test(entry);
  const candidates = isDeclaration ? [...configured, ...conventional, path] : [...configured, path, ...conventional];
  return firstOf(candidates, (one) => withExtension(one, project) ?? withExtension(joinPath(one, "index"), project));
}

/** The targets for `specifier` in `paths`, `exports` or `imports`: by its exact key, else the longest prefix before `*`. */
function matchPattern(patterns: unknown, specifier: string): string[] {
  if (!isRecord(patterns)) return [];
  if (Object.hasOwn(patterns, specifier)) return targetsOf(patterns[specifier]);
  let best: { key: string; prefix: string; suffix: string } | undefined;
  for (const key of Object.keys(patterns)) {
    const [prefix = "", suffix] = key.split("*");
    const fits =
      suffix !== undefined && specifier.startsWith(prefix) && specifier.slice(prefix.length).endsWith(suffix);
    if (fits && (!best || prefix.length > best.prefix.length)) best = { key, prefix, suffix };
  }
  if (!best) return [];
  const middle = specifier.slice(best.prefix.length, specifier.length - best.suffix.length);
  return targetsOf(patterns[best.key]).map((target) => target.split("*").join(middle));
}

/** Every path under any condition, declaration files last. */
function targetsOf(target: unknown): string[] {
  if (typeof target === "string") return [target];
  const all = (Array.isArray(target) ? target : isRecord(target) ? Object.values(target) : []).flatMap(targetsOf);
  return all.toSorted((a, b) => Number(a.includes(".d.")) - Number(b.includes(".d.")));
}
