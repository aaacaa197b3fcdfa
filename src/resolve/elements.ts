/** What a value holds: what awaiting, unwrapping or a subscript takes out of it. */
import { Special } from "../model/facts.ts";
import { resultWithoutArguments } from "./calls.ts";
import type { SourceFile } from "./declarations.ts";
import type { Evaluator } from "./evaluator.ts";
import { findMember } from "./members.ts";
import { isKnown, type Meaning, mapAlternatives, NOTHING, OPAQUE, UNKNOWN, union, type Value } from "./values.ts";

/** An object's subscript is any of its first values. */
const MAX_ENTRIES = 16;

export function unwrap(ev: Evaluator, value: Value, name: string): Value {
  return mapAlternatives(value, (one) => {
    // What is awaited or unwrapped depends on what the variable is bound to later.
    const found = one.is === "instance" || one.is === "variable" ? findMember(ev, one, name) : undefined;
    if (!found || found.is === "external") return one.is === "external" && one.holdsProjectValue ? UNKNOWN : one;
    const held = ev.valueOf(found);
    return name === Special.Await && held !== one ? ev.bounded(() => unwrap(ev, held, name), UNKNOWN) : held;
  });
}

/** `value[key]`; the key is empty unless it is a literal. */
export function indexInto(ev: Evaluator, value: Value, key: string, from: SourceFile): Meaning {
  const method = from.rules.specialMembers?.index;
  // There the key only picks one of several results, which is the library's as the whole is.
  const isPosition = value.is === "external" && from.rules.staticallyTyped;
  const named = key && !isPosition && (value.is === "tuple" || !method) ? findMember(ev, value, key) : undefined;
  if (named && (named.is !== "external" || value.is !== "tuple")) return named.is === "external" ? UNKNOWN : named;
  return mapAlternatives(value, (one) => elementAt(ev, one, method));
}

function elementAt(ev: Evaluator, value: Value, method: string | undefined): Value {
  if (value.is === "nothing") return NOTHING;
  // A subscript of a class or function gives it type arguments.
  if (value.is === "function" || (value.is === "class" && method !== undefined)) return value;
  if (value.is === "object")
    return union(ev.values(value.file, value.expr, 0, Math.min(MAX_ENTRIES, value.file.exprs.count(value.expr))));
  const element = findMember(ev, value, Special.Index);
  if (element && element.is !== "external") return ev.valueOf(element);
  const getter = method === undefined ? undefined : findMember(ev, value, method);
  const result = getter ? resultWithoutArguments(ev, ev.valueOf(getter)) : UNKNOWN;
  return isKnown(result) && result.is !== "external"
    ? result
    : value.is === "external" && !value.holdsProjectValue && method === undefined
      ? OPAQUE
      : result;
}
