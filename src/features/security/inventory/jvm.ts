import { posix } from "node:path";
import { folderOf } from "../../../base/paths.ts";
import { dig, entries, type Table, table, tables, text } from "../loose.ts";
import { type Entry, expect, type Format, type Listing, pinned, type Source } from "./format.ts";

const EXACT = /^\[?(?!latest\.|LATEST$|RELEASE$)(\w[\w.-]*(?:\+\w[\w.-]*)?)\]?(?:!!)?$/;
const field = (holder: unknown, ...path: string[]): string => text(dig(holder, ...path)).trim();

/** A POM, and those of its ancestors that lie in the project. */
function lineageOf({ path, text: xml, read }: Source, depth = 0): Table[] {
  const pom = table(dig(Bun.XML.parse(xml.trimStart()), "project"));
  expect(pom.artifactId, "artifactId");
  const relative = field(pom, "parent", "relativePath") || "..";
  const above = posix.join(folderOf(path), relative, relative.endsWith(".xml") ? "" : "pom.xml");
  const parent = pom.parent && depth < 20 ? read(above) : undefined;
  const ancestors = parent === undefined ? [] : lineageOf({ path: above, text: parent, read }, depth + 1);
  return field(ancestors[0], "artifactId") === field(pom, "parent", "artifactId") ? [pom, ...ancestors] : [pom];
}

function pom(source: Source): Listing {
  const lineage = lineageOf(source);
  const [own] = lineage;
  const property = (name: string): string => {
    const path = /^(?:project|pom)\.(.*)/.exec(name)?.[1]?.split(".");
    const declared = lineage.map((one) => field(one, "properties", name)).find(Boolean);
    return declared ?? (path ? field(own, ...path) || field(own, "parent", ...path) : "");
  };
  const expand = (value: string, depth = 0): string =>
    value.replace(
      /\$\{([^}]+)\}/g,
      (whole, name) => (depth < 5 && value.length < 200 && expand(property(name), depth + 1)) || whole,
    );
  const nameOf = (dependency: unknown): string =>
    expand(`${field(dependency, "groupId")}:${field(dependency, "artifactId")}`);
  const listed = (...path: string[]): Map<string, Table> =>
    new Map(
      lineage
        .toReversed()
        .flatMap((one) => tables(dig(one, ...path, "dependencies", "dependency")).map((item) => [nameOf(item), item])),
    );
  const managed = listed("dependencyManagement");
  const inProfiles = tables(dig(own, "profiles", "profile")).flatMap((profile) =>
    tables(dig(profile, "dependencies", "dependency")),
  );
  return {
    own: `${property("project.groupId")}:${field(own, "artifactId")}`,
    entries: [...listed().values(), ...inProfiles].map((dependency) => {
      const name = nameOf(dependency);
      const setting = (key: string): string => expand(field(dependency, key) || field(managed.get(name), key));
      return {
        name,
        ...pinned(setting("version") || "set by a parent or BOM", EXACT),
        dev: setting("scope") === "test",
      };
    }),
  };
}

const isForTests = (configuration: string): boolean => /^test|Test/.test(configuration);

function gradleLock({ text: lock }: Source): Listing {
  const lines = lock
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line && !/^(#|empty=)/.test(line));
  return {
    entries: lines.map((line) => {
      const [, name, version, configurations = ""] = /^([^:\s]+:[^:\s]+):([^=\s]+)(?:=(.*))?$/.exec(line) ?? [];
      expect(name, `coordinates in "${line.slice(0, 60)}"`);
      return { name, version, dev: configurations.split(",").every(isForTests) };
    }),
  };
}

/** The nearest file of this name at or above a path. */
export function readAbove({ path, read }: Source, name: string): string | undefined {
  for (let folder = folderOf(path); ; folder = folderOf(folder)) {
    const found = read(posix.join(folder, name));
    if (found !== undefined || folder === "") return found;
  }
}

/** The coordinates behind each `libs.…` of a version catalog. */
function catalogOf(source: Source): Map<string, string[]> {
  const data = table(Bun.TOML.parse(readAbove(source, "gradle/libs.versions.toml") ?? ""));
  const accessor = (alias: string): string => `libs.${alias.replace(/[-_]/g, ".")}`;
  const versionOf = (value: unknown): string => text(value) || field(value, "strictly") || field(value, "require");
  const catalog = new Map<string, string[]>();
  for (const [alias, library] of entries(data.libraries)) {
    const module = field(library, "module") || `${field(library, "group")}:${field(library, "name")}`;
    const version =
      versionOf(dig(library, "version")) || versionOf(dig(data, "versions", field(library, "version", "ref")));
    catalog.set(accessor(alias), [text(library) || `${module}:${version}`]);
  }
  for (const [alias, members] of entries(data.bundles)) {
    catalog.set(
      accessor(`bundles.${alias}`),
      [members].flat().flatMap((member) => catalog.get(accessor(text(member))) ?? []),
    );
  }
  return catalog;
}

const DECLARATION =
  /\b(\w*(?:[iI]mplementation|[aA]pi|[cC]ompile(?:Only)?|[rR]untime(?:Only)?|[aA]nnotationProcessor)|kapt|ksp)[\s(]+(?:\w*[pP]latform\s*\(\s*)?(?:["']([^"'\s]+:[^"'\s]+)["']|(libs\.[\w.]+)|group\s*[:=]\s*["']([^"']+)["'],\s*name\s*[:=]\s*["']([^"']+)["'](?:,\s*version\s*[:=]\s*["']([^"']+))?)/g;

/** A build script is a program, and none of it is run: this finds what it states plainly. */
function gradleScript(source: Source): Listing {
  const script = source.text.replace(/^\s*\/\/.*|^\s*\/\*[\s\S]*?\*\//gm, "");
  const assignments = `${readAbove(source, "gradle.properties") ?? ""}\n${script}`.matchAll(
    /(\w+)\s*=\s*["']?(\d[\w.-]*)["']?\s*$/gm,
  );
  const variables = new Map([...assignments].map(([, name, value]) => [name, value]));
  const catalog = catalogOf(source);
  const found = [...script.matchAll(DECLARATION)].flatMap(
    ([, configuration = "", plain, alias, group, name, version = ""]) =>
      (alias ? (catalog.get(alias) ?? []) : [plain ?? `${group}:${name}:${version}`]).map((coordinates): Entry => {
        const [owner, artifact, wanted] = coordinates
          .replace(/\$\{?(\w+)\}?/g, (whole, key) => variables.get(key) ?? whole)
          .split(/[:@]/);
        return {
          name: `${owner}:${artifact}`,
          ...pinned(wanted || "set by a platform", EXACT),
          dev: isForTests(configuration),
        };
      }),
  );
  return { entries: found };
}

export const JVM_FORMATS: Format[] = [
  { ecosystem: "Maven", role: "manifest", pattern: /(^|\/)pom\.xml$/, parse: pom },
  { ecosystem: "Maven", role: "manifest", pattern: /(^|\/)build\.gradle(\.kts)?$/, parse: gradleScript },
  { ecosystem: "Maven", role: "lock", pattern: /(^|\/)(buildscript-)?gradle\.lockfile$/, parse: gradleLock },
];
