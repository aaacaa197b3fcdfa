import { posix } from "node:path";
import { folderOf } from "../../../base/paths.ts";
import { dig, entries, keys, list, type Table, table, tables, text, texts } from "../loose.ts";
import { canonicalName } from "../model.ts";
import { type Entry, expect, type Format, type Listing, pinned, type Source } from "./format.ts";

const EXACT = /^===?\s*(\d[\w.!+-]*)$/;
const REQUIREMENTS = /(^|\/)([^/]*requirements[^/]*|requirements\/[^/]+)\.txt$/;
const FOR_DEVELOPMENT = /(^|[^a-z])(dev|develop|development|tests?|testing|docs?|lint|typing|ci)([^a-z]|$)/;

const keyOf = (name: string): string => canonicalName("PyPI", name);

/** A requirement as PEP 508 writes it. */
function requirementOf(line: string, dev: boolean): Entry | undefined {
  const [, name, rest = ""] =
    /^\s*([a-z\d][\w.-]*)\s*(?:\[[^\]]*\])?\s*((?:[(<>=!~@][^;]*)?)(?:;.*)?$/is.exec(line) ?? [];
  return name
    ? { name, ...pinned(rest.replace(/^\(|\)\s*$/g, "").trim(), EXACT), dev, keys: [keyOf(name)] }
    : undefined;
}

function requirements({ path, text: content, read }: Source, seen = new Set([path])): Listing {
  const found: Entry[] = [];
  const limits: string[] = [];
  const parents = new Map<Entry, string[]>();
  for (const line of content.replace(/\\\n/g, " ").split("\n")) {
    const code = line
      .replace(/(^|\s)#.*/, "")
      .replace(/\s--(hash|config-settings)\b.*/, "")
      .trim();
    const included = /^(?:-r|--requirement)[\s=]*(\S+)/.exec(code)?.[1];
    const entry = requirementOf(code, FOR_DEVELOPMENT.test(path));
    if (entry) found.push(entry);
    else if (included) {
      const other = posix.join(folderOf(path), included);
      const inner = read(other);
      if (inner === undefined) limits.push(`includes ${included}, which is not in the index`);
      else if (!REQUIREMENTS.test(other) && !seen.has(other)) {
        const more = requirements({ path: other, text: inner, read }, seen.add(other));
        found.push(...more.entries);
        limits.push(...(more.limits ?? []));
      }
    } else if (code && !/^(-e\s*|--editable[\s=]*)?(\.|file:)|^-(?!e\b|-editable)/.test(code)) {
      limits.push(`has a line that names no package: ${code.slice(0, 120)}`);
    }
    // Compiled files say, in comments, what asked for each package.
    const last = found.at(-1);
    const via =
      /#\s+via\b(.*)/.exec(line)?.[1] ?? (last && parents.has(last) ? /^\s+#\s{3}(.*)/.exec(line)?.[1] : undefined);
    if (last && via !== undefined)
      parents.getOrInsert(last, []).push(
        ...via
          .split(",")
          .map((name) => name.trim())
          .filter(Boolean),
      );
  }
  const byKey = Map.groupBy(found, ({ name }) => keyOf(name));
  for (const [entry, names] of parents) {
    entry.direct = names.some((name) => !name.startsWith("-c") && !byKey.has(keyOf(name)));
    for (const parent of names.flatMap((name) => byKey.get(keyOf(name)) ?? []))
      parent.needs = [...(parent.needs ?? []), keyOf(entry.name)];
  }
  return { entries: found, limits };
}

function poetryEntries(declared: unknown, dev: boolean): Entry[] {
  return entries(declared).flatMap(([name, value]) => {
    const first = list(value)[0];
    const requirement = text(first) || text(table(first).version ?? table(first).git ?? table(first).url);
    return name === "python" || table(first).path
      ? []
      : [{ name, ...pinned(requirement, /^(?:==\s*)?(\d[\w.!+-]*)$/), dev }];
  });
}

function pyproject({ text: toml }: Source): Listing {
  const data = Bun.TOML.parse(toml);
  const poetry = table(dig(data, "tool", "poetry"));
  const standard = (lines: unknown, dev: boolean): Entry[] =>
    texts(lines).flatMap((line) => requirementOf(line, dev) ?? []);
  const isDynamic = texts(dig(data, "project", "dynamic")).includes("dependencies") && !poetry.dependencies;
  return {
    own: text(dig(data, "project", "name") ?? poetry.name),
    entries: [
      ...standard(dig(data, "project", "dependencies"), false),
      ...entries(dig(data, "project", "optional-dependencies")).flatMap(([extra, lines]) =>
        standard(lines, FOR_DEVELOPMENT.test(extra)),
      ),
      ...entries(dig(data, "dependency-groups")).flatMap(([, lines]) => standard(lines, true)),
      ...standard(dig(data, "tool", "uv", "dev-dependencies"), true),
      ...poetryEntries(poetry.dependencies, false),
      ...poetryEntries(poetry["dev-dependencies"], true),
      ...entries(poetry.group).flatMap(([group, value]) => poetryEntries(table(value).dependencies, group !== "main")),
    ],
    limits: isDynamic ? ["leaves its dependencies to the build"] : [],
  };
}

function poetryLock({ text: toml }: Source): Listing {
  const data = table(Bun.TOML.parse(toml));
  expect(data.metadata, "[metadata]");
  return {
    entries: tables(data.package).flatMap(({ name, version, source, dependencies }) => {
      const { type, url } = table(source);
      const release = type === "git" || type === "url" ? { requirement: text(url) } : { version: text(version) };
      return type === "directory"
        ? []
        : [{ name: text(name), ...release, keys: [keyOf(text(name))], needs: keys(dependencies).map(keyOf) }];
    }),
  };
}

function uvLock({ text: toml }: Source): Listing {
  const data = table(Bun.TOML.parse(toml));
  expect(data.version, "version");
  const packages = tables(data.package);
  const byName = Map.groupBy(packages, ({ name }) => name);
  const folderOfMember = ({ source }: Table): string =>
    text(table(source).editable ?? table(source).virtual ?? table(source).directory);
  const reference = ({ name, version }: Table): string => (version ? `${text(name)}@${text(version)}` : text(name));
  /** What a list asks for, with the extras that it turns on. */
  const wanted = (needs: unknown, seen = new Set<unknown>()): string[] =>
    tables(needs).flatMap((need) => {
      const extras = (byName.get(need.name) ?? []).flatMap((one) =>
        texts(need.extra).map((extra) => dig(one, "optional-dependencies", extra)),
      );
      return [
        reference(need),
        ...extras.filter((extra) => !seen.has(extra)).flatMap((extra) => wanted(extra, seen.add(extra))),
      ];
    });
  const members = packages.filter(folderOfMember);
  const groupsOf = (member: Table) => [
    { needs: member.dependencies, dev: false },
    ...entries(member["optional-dependencies"]).map(([extra, needs]) => ({ needs, dev: FOR_DEVELOPMENT.test(extra) })),
    ...entries(member["dev-dependencies"]).map(([, needs]) => ({ needs, dev: true })),
  ];
  return {
    entries: packages
      .filter((one) => !folderOfMember(one))
      .map((one) => ({
        name: text(one.name),
        ...(dig(one, "source", "registry")
          ? { version: text(one.version) }
          : { requirement: texts(Object.values(table(one.source)))[0] }),
        keys: [text(one.name), reference(one)],
        needs: wanted(one.dependencies),
      })),
    members: ["", ...members.map(folderOfMember)],
    roots: members.flatMap(groupsOf).flatMap(({ needs, dev }) => wanted(needs).map((key) => ({ key, dev }))),
  };
}

function pipfileLock({ text: json }: Source): Listing {
  const data = table(JSON.parse(json));
  expect(data._meta, "_meta");
  return {
    entries: ["default", "develop"].flatMap((group) =>
      entries(data[group]).map(([name, info]) => ({
        name,
        ...pinned(text(table(info).version), EXACT),
        dev: group === "develop",
      })),
    ),
  };
}

export const PYTHON_FORMATS: Format[] = [
  { ecosystem: "PyPI", role: "pins", pattern: REQUIREMENTS, parse: requirements },
  { ecosystem: "PyPI", role: "manifest", pattern: /(^|\/)pyproject\.toml$/, parse: pyproject },
  { ecosystem: "PyPI", role: "lock", pattern: /(^|\/)poetry\.lock$/, parse: poetryLock },
  { ecosystem: "PyPI", role: "lock", pattern: /(^|\/)uv\.lock$/, parse: uvLock },
  { ecosystem: "PyPI", role: "lock", pattern: /(^|\/)Pipfile\.lock$/, parse: pipfileLock },
];
