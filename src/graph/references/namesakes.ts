/** Says what the occurrences are that an account leaves out. */
import { baseName } from "../../base/files/paths.ts";
import { rulesFor } from "../../languages/index.ts";
import type { Account } from "./account.ts";
import type { BoundOccurrence } from "./scan.ts";
import type { Subject } from "./subject.ts";

export interface NamesakeGroup {
  kind: "symbol" | "local" | "untyped key" | "typed key" | "unbound" | "outside" | "syntax";
  /** It follows the word "of". */
  label: string;
  count: number;
}

function groupOf({ name, senses, bindings }: BoundOccurrence, isStatic: boolean): Omit<NamesakeGroup, "count"> {
  const entities = bindings.flatMap((binding) => binding.entities);
  const member = entities.find(({ owner }) => owner !== undefined);
  const key = senses.find((sense) => sense.is === "key");
  if (member) return { kind: "symbol", label: member.home ? `${member.home}.${name}` : "unnamed types" };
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
  const groups = new Map<string, NamesakeGroup>();
  for (const group of elsewhere.map((one) => groupOf(one, isStatic)))
    groups.getOrInsert(group.label, { ...group, count: 0 }).count++;
  return [...groups.values()].sort((a, b) => b.count - a.count);
}
