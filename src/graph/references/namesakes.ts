/** Says what the occurrences are that an account leaves out. */
import { baseName } from "../../base/files/paths.ts";
import { rulesFor } from "../../languages/index.ts";
import type { Entity } from "../../resolve/entities.ts";
import type { Account } from "./account.ts";
import type { BoundOccurrence } from "./scan.ts";
import type { Subject } from "./subject.ts";

export interface NamesakeGroup {
  kind: "symbol" | "local" | "untyped key" | "typed key" | "unbound" | "outside" | "syntax";
  /** It follows the word "of". */
  label: string;
  count: number;
  /** Those of the files with sure uses that use these too, most first: a reader would look there for more. */
  files: string[];
}

/** A type that is called as the subject's own is told from it by its file. */
function memberLabel({ home, name, path }: Entity, ownHomes: Set<string | undefined>): string {
  if (!home) return "unnamed types";
  return ownHomes.has(home) ? `another ${home}.${name} in ${baseName(path)}` : `${home}.${name}`;
}

type Group = Pick<NamesakeGroup, "kind" | "label">;

function groupOf(
  { name, senses, bindings }: BoundOccurrence,
  isStatic: boolean,
  ownHomes: Set<string | undefined>,
): Group {
  const entities = bindings.flatMap((binding) => binding.entities);
  const member = entities.find(({ owner }) => owner !== undefined);
  const key = senses.find((sense) => sense.is === "key");
  if (member) return { kind: "symbol", label: memberLabel(member, ownHomes) };
  if (key?.literal?.isTypeExpected === false) return { kind: "untyped key", label: "untyped literals that do not fit" };
  if (key) return { kind: "typed key", label: "other types' keys" };
  const [entity] = entities;
  if (entity?.sort === "local") return { kind: "local", label: "locals" };
  if (entity) return { kind: "symbol", label: `${name} in ${baseName(entity.path)}` };
  if (bindings.length === 0) return { kind: "syntax", label: "keywords or paths" };
  return bindings.some(({ doubt }) => doubt)
    ? { kind: "unbound", label: "unbound names that cannot reach it" }
    : { kind: "outside", label: isStatic ? "libraries" : "libraries or plain objects" };
}

function filesUsing({ kind }: Group, occurrences: BoundOccurrence[], withUses: Set<string>): string[] {
  if (kind === "local" || kind === "syntax") return [];
  const uses = occurrences.filter(
    ({ path, bindings }) => withUses.has(path) && bindings.every(({ role }) => role !== "declaration"),
  );
  return [...Map.groupBy(uses, ({ path }) => path)].sort(([, a], [, b]) => b.length - a.length).map(([path]) => path);
}

/** The largest group first. */
export function namesakesIn({ references, elsewhere }: Account, subjects: Subject[]): NamesakeGroup[] {
  const isStatic = subjects.every(({ language }) => rulesFor(language)?.staticallyTyped);
  const ownHomes = new Set(subjects.flatMap(({ entities }) => entities.map(({ home }) => home)));
  const uses = references.filter(({ certainty, role }) => certainty === "sure" && role !== "declaration");
  const withUses = new Set(uses.map(({ occurrence }) => occurrence.path));
  const groups = new Map<string, Group & { members: BoundOccurrence[] }>();
  for (const occurrence of elsewhere) {
    const group = groupOf(occurrence, isStatic, ownHomes);
    groups.getOrInsert(group.label, { ...group, members: [] }).members.push(occurrence);
  }
  return [...groups.values()]
    .map(({ members, ...group }) => ({ ...group, count: members.length, files: filesUsing(group, members, withUses) }))
    .sort((a, b) => b.count - a.count);
}
