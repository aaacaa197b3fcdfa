import { DeclKind, type ExprId } from "../model/facts.ts";
import type { Decl, SourceFile } from "./declarations.ts";

/** What type variables stand for. A class, as a key, stands for its `this` type. */
export type Bindings = ReadonlyMap<Decl, Value>;

/** A declaration as seen through a receiver. */
export interface Found {
  decl: Decl;
  bindings: Bindings;
}

export interface Instance extends Found {
  is: "instance";
}

export interface External {
  is: "external";
  /** Empty for the language's own globals. */
  module: string;
  name: string;
  /** Whether `name` is its type, and not just the way it was reached. */
  typed: boolean;
  /** Whether it may hold values of the project. */
  holdsOurs: boolean;
}

export interface ObjectLiteral {
  is: "object";
  file: SourceFile;
  expr: ExprId;
  bindings: Bindings;
}

export type Value =
  | { is: "unknown" }
  | { is: "nothing" }
  | External
  | Instance
  | ObjectLiteral
  /** The class whose values are `of`. */
  | { is: "class"; of: Value }
  | { is: "function"; overloads: Found[] }
  /** A file, or a namespace within one. */
  | { is: "module"; decl: Decl }
  | { is: "package"; name: string; from: SourceFile }
  | { is: "tuple"; items: Value[]; from: SourceFile }
  | { is: "union"; members: Value[] }
  /** A type parameter, an untyped parameter, or a class's `this`. */
  | { is: "variable"; decl: Decl }
  /** The bases of `decl`, seen from `self`. */
  | { is: "super"; decl: Decl; self: Value };

/** What a name is bound to: one group of namesakes for each type that the receiver may have. */
export interface Declared {
  is: "declared";
  groups: Found[][];
  /** Whether it took a type to get here. */
  inferred: boolean;
  /** Whether a namesake was passed over that another build would choose. */
  partial: boolean;
}

export type Meaning = Value | Declared;

export const UNKNOWN: Value = { is: "unknown" };
export const NOTHING: Value = { is: "nothing" };
export const NO_BINDINGS: Bindings = new Map();
/** Some value of a library. */
export const OPAQUE: External = { is: "external", module: "", name: "", typed: false, holdsOurs: false };

const MAX_UNION = 24;
/** Substitution stops here, so that a type that wraps itself stays small. */
const MAX_TYPE_DEPTH = 6;

export const external = (module: string, name: string): External => ({ ...OPAQUE, module, name });

export const instance = (decl: Decl, bindings: Bindings = NO_BINDINGS): Instance => ({
  is: "instance",
  decl,
  bindings,
});

export const declared = (decls: readonly Decl[], bindings: Bindings = NO_BINDINGS, inferred = false): Declared => ({
  is: "declared",
  groups: [decls.map((decl) => ({ decl, bindings }))],
  inferred,
  partial: false,
});

export const isKnown = (meaning: Meaning): boolean => meaning.is !== "unknown" && meaning.is !== "nothing";

export const alternativesOf = (value: Value): readonly Value[] => (value.is === "union" ? value.members : [value]);

/** What is known outweighs what is not. */
export function union(values: readonly Value[]): Value {
  if (values.length === 1) return values[0] as Value;
  const members: Value[] = [];
  for (const value of values) {
    for (const member of alternativesOf(value)) {
      if (isKnown(member) && members.length < MAX_UNION && !members.some((other) => same(other, member, 0))) {
        members.push(member);
      }
    }
  }
  if (members.length === 0) return values.some(({ is }) => is === "unknown") ? UNKNOWN : NOTHING;
  return members.length === 1 ? (members[0] as Value) : { is: "union", members };
}

export const mapAlternatives = (value: Value, map: (one: Value) => Value): Value =>
  value.is === "union" ? union(value.members.map(map)) : map(value);

export function same(a: Value, b: Value, depth: number): boolean {
  if (a === b) return true;
  if (a.is === "variable" && b.is === "variable") return a.decl === b.decl;
  if (a.is === "external" && b.is === "external") return a.name === b.name && a.module === b.module;
  if (a.is === "class" && b.is === "class") return same(a.of, b.of, depth);
  if (a.is === "function" && b.is === "function") return a.overloads[0]?.decl === b.overloads[0]?.decl;
  if (a.is !== "instance" || b.is !== "instance" || a.decl !== b.decl) return false;
  if (depth >= 2) return true;
  for (const [variable, value] of a.bindings) {
    if (!same(value, b.bindings.get(variable) ?? UNKNOWN, depth + 1)) return false;
  }
  return a.bindings.size === b.bindings.size;
}

export function substitute(value: Value, bindings: Bindings, depth = 0): Value {
  if (bindings.size === 0 || depth > MAX_TYPE_DEPTH) return value;
  const inner = (part: Value): Value => substitute(part, bindings, depth + 1);
  switch (value.is) {
    case "variable":
      return bindings.get(value.decl) ?? value;
    case "instance": {
      const composed = compose(value.bindings, bindings, value.decl.capturesVariables, depth);
      return composed === value.bindings ? value : instance(value.decl, composed);
    }
    case "object":
      return { ...value, bindings: compose(value.bindings, bindings, true, depth) };
    case "function":
      return { is: "function", overloads: value.overloads.map((found) => rebind(found, bindings, depth)) };
    case "class":
      return { is: "class", of: inner(value.of) };
    case "tuple":
      return { ...value, items: value.items.map(inner) };
    case "union":
      return union(value.members.map(inner));
    default:
      return value;
  }
}

export const rebind = ({ decl, bindings }: Found, outer: Bindings, depth = 0): Found => ({
  decl,
  bindings: compose(bindings, outer, decl.kind !== DeclKind.Class || decl.capturesVariables, depth),
});

/** `own` with `outer` applied to it. Something that can mention outer variables keeps their bindings too. */
function compose(own: Bindings, outer: Bindings, captures: boolean, depth: number): Bindings {
  if (own.size === 0) return captures ? outer : own;
  if (outer.size === 0) return own;
  const composed = new Map(captures ? outer : undefined);
  for (const [variable, value] of own) composed.set(variable, substitute(value, outer, depth + 1));
  return composed;
}

/** Whether substitution could change it. */
export function hasVariables(value: Value, depth = 0): boolean {
  const inner = (part: Value): boolean => depth < MAX_TYPE_DEPTH && hasVariables(part, depth + 1);
  switch (value.is) {
    case "variable":
    case "object":
    case "function":
      return true;
    case "instance":
      return value.decl.capturesVariables || value.bindings.values().some(inner);
    case "class":
      return inner(value.of);
    case "tuple":
      return value.items.some(inner);
    case "union":
      return value.members.some(inner);
    default:
      return false;
  }
}

/** Whether it is, or may hold, a value of a type of the project. */
export function isOurs(value: Value, depth = 0): boolean {
  const inner = (part: Value): boolean => depth < 3 && isOurs(part, depth + 1);
  switch (value.is) {
    case "nothing":
      return false;
    case "external":
      return value.holdsOurs;
    case "instance":
      return !value.decl.file.isLibrary || value.bindings.values().some(inner);
    case "union":
      return value.members.some(inner);
    default:
      return true;
  }
}
