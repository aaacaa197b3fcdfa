import { dig, entries, keys, type Table, table, tables, text } from "../loose.ts";
import { expect, type Format, type Listing, pinned, type Source } from "./format.ts";
import { readAbove } from "./jvm.ts";

/** A bare version is a minimum, and NuGet takes the lowest that fits. */
const EXACT = /^\[?(\d[\w.+-]*)\]?$/;

const projectOf = (xml = "<Project/>"): Table => table(dig(Bun.XML.parse(xml.trimStart()), "Project"));
const itemsOf = (project: Table, kind: string): Table[] =>
  tables(project.ItemGroup).flatMap((group) => tables(group[kind]));
const setting = (item: Table | undefined, name: string): string => text(item?.[`@${name}`] ?? item?.[name]).trim();

function projectFile(source: Source): Listing {
  const projects = [
    readAbove(source, "Directory.Build.props"),
    readAbove(source, "Directory.Packages.props"),
    source.text,
  ].map(projectOf);
  const properties = new Map(projects.flatMap((project) => tables(project.PropertyGroup).flatMap(entries)));
  const nameOf = (item: Table): string => setting(item, "Include");
  const central = new Map(
    projects.flatMap((project) => itemsOf(project, "PackageVersion")).map((item) => [nameOf(item).toLowerCase(), item]),
  );
  const references = projects.flatMap((project) => itemsOf(project, "PackageReference")).filter(nameOf);
  const isTestProject = references.some((item) => nameOf(item) === "Microsoft.NET.Test.Sdk");
  return {
    entries: references.map((item) => {
      const wanted =
        setting(item, "VersionOverride") ||
        setting(item, "Version") ||
        setting(central.get(nameOf(item).toLowerCase()), "Version");
      return {
        name: nameOf(item),
        ...pinned(
          wanted.replace(/\$\((\w+)\)/g, (whole, name) => text(properties.get(name)) || whole),
          EXACT,
        ),
        dev: isTestProject || setting(item, "PrivateAssets").toLowerCase() === "all",
      };
    }),
  };
}

function packagesConfig({ text: xml }: Source): Listing {
  return {
    entries: tables(dig(Bun.XML.parse(xml.trimStart()), "packages", "package")).map((item) => ({
      name: setting(item, "id"),
      ...pinned(setting(item, "version"), EXACT),
      dev: setting(item, "developmentDependency") === "true",
    })),
  };
}

function lock({ text: json }: Source): Listing {
  const data = table(JSON.parse(json));
  expect(data.dependencies, "dependencies");
  return {
    entries: entries(data.dependencies).flatMap(([framework, packages]) =>
      entries(packages).flatMap(([name, info]) => {
        const { type, resolved, dependencies } = table(info);
        const keyOf = (other: string): string => `${framework} ${other.toLowerCase()}`;
        const entry = {
          name,
          version: text(resolved),
          keys: [keyOf(name)],
          needs: keys(dependencies).map(keyOf),
          direct: type === "Direct",
        };
        return type === "Project" ? [] : [entry];
      }),
    ),
  };
}

export const NUGET_FORMATS: Format[] = [
  { ecosystem: "NuGet", role: "manifest", pattern: /\.(cs|fs|vb)proj$/, parse: projectFile },
  { ecosystem: "NuGet", role: "pins", pattern: /(^|\/)packages\.config$/, parse: packagesConfig },
  { ecosystem: "NuGet", role: "lock", pattern: /(^|\/)packages\.lock\.json$/, parse: lock },
];
