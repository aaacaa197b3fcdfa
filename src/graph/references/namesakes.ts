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
}

/** A type that is called as the subject's own is told from it by its file. */
function memberLabel({ home, name, path }: Entity, ownHomes: Set<string | undefined>): string {
  if (!home) return "unnamed types";
  return ownHomes.has(home) ? `another ${home}.${name} in ${baseName(path)}` : `${home}.${name}`;
}

function groupOf(
  { name, senses, bindings }: BoundOccurrence,
  isStatic: boolean,
  ownHomes: Set<string | undefined>,
): Omit<NamesakeGroup, "count"> {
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

/** The largest group first. */
export function namesakesIn({ elsewhere }: Account, subjects: Subject[]): NamesakeGroup[] {
  const isStatic = subjects.every(({ language }) => rulesFor(language)?.staticallyTyped);
  const ownHomes = new Set(subjects.flatMap(({ entities }) => entities.map(({ home }) => home)));
  const groups = new Map<string, NamesakeGroup>();
  for (const group of elsewhere.map((one) => groupOf(one, isStatic, ownHomes)))
    groups.getOrInsert(group.label, { ...group, count: 0 }).count++;
  return [...groups.values()].sort((a, b) => b.count - a.count);
}
