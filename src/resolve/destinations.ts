/** What the key of a literal with no type fills, where that literal is handed on. */
import { DeclFlag, DeclKind, Op, Special } from "../model/facts.ts";
import type { Flow } from "../model/occurrences.ts";
import type { Decl, SourceFile } from "./declarations.ts";
import { type Entity, entityOf } from "./entities.ts";
import type { Evaluator } from "./evaluator.ts";
import { nameOfExpected } from "./explanation.ts";
import { findMember } from "./members.ts";
import { ancestryOf, boundOf } from "./types.ts";
import { alternativesOf, foundIn, mapAlternatives, typeArgumentsIn, type Value } from "./values.ts";

export interface Destination {
  line: number;
  /** As it is declared there. */
  type?: string;
  entities: Entity[];
  /** The members of each type that the literal may have there. Absent unless all are known. */
  shapes?: Set<string>[];
}

const MAX_DEPTH = 4;

interface Candidate {
  /** Absent where it takes any key, or is not the project's. */
  members?: Map<string, Decl[]>;
  filled: Decl[];
}

function candidateOf(ev: Evaluator, type: Value, name: string): Candidate {
  const member = findMember(ev, type, name);
  const decls = member?.is === "declared" && !member.throughKey ? foundIn(member).map(({ decl }) => decl) : [];
  const filled = decls.filter(({ file }) => !file.isLibrary);
  if (type.is !== "instance" || type.decl.file.isLibrary || findMember(ev, type, Special.Index)) return { filled };
  const { classes, others } = ancestryOf(ev, type.decl);
  const members = new Map(classes.toReversed().flatMap(({ decl }) => [...decl.members]));
  return others.length > 0 ? { filled } : { members, filled };
}

const lacksRequired = ({ members = new Map() }: Candidate, keys: string[]): boolean =>
  [...members].some(([name, [decl]]) => !keys.includes(name) && !decl?.has(DeclFlag.Optional));

/** Of a union's types, one is not meant if another takes the same keys of the literal and more. */
function bestFitting(all: Candidate[], keys: string[]): Candidate[] {
  // Only a literal that is not of them all shows that they are no intersection.
  if (!all.some((one) => lacksRequired(one, keys))) return all;
  const taken = all.map(({ members }) => members && new Set(keys.filter((key) => members.has(key))));
  const isOutdone = (own?: Set<string>): boolean =>
    taken.some((other) => own && other && own.size < other.size && own.isSubsetOf(other));
  return all.filter((_, i) => !isOutdone(taken[i]));
}

function holds(type: Value, variable: Decl, depth = 0): boolean {
  const has = (parts: readonly Value[]): boolean =>
    depth < MAX_DEPTH && parts.some((part) => holds(part, variable, depth + 1));
  if (type.is === "variable") return type.decl === variable;
  if (type.is === "union") return has(type.members);
  if (type.is === "tuple") return has(type.items);
  if (type.is === "instance") return type.decl.outer === variable.outer || has(typeArgumentsIn(type));
  return type.is === "object" || type.is === "function";
}

/** Whether a value of a type parameter may leave its function or class again, with all its keys. */
function isHandedBack(ev: Evaluator, variable: Decl): boolean {
  const { outer } = variable;
  return outer?.kind !== DeclKind.Function || holds(ev.value(outer.file, outer.value), variable);
}

export function destinationOf(ev: Evaluator, file: SourceFile, { line, expected, key, keys }: Flow): Destination {
  if (file.exprs.op(key) !== Op.Member) return { line, entities: [] };
  ev.startUse();
  const stated = ev.value(file, file.exprs.first(key));
  const type = mapAlternatives(stated, (one) => (one.is === "variable" ? boundOf(ev, one.decl) : one));
  const all = alternativesOf(type).map((one) => candidateOf(ev, one, file.exprs.text(key)));
  const meant = keys ? bestFitting(all, keys) : all;
  const shapes = meant.flatMap(({ members }) => (members ? new Set(members.keys()) : []));
  const mayComeBack = alternativesOf(stated).some((one) => one.is === "variable" && isHandedBack(ev, one.decl));
  return {
    line,
    type: nameOfExpected(ev, file, expected),
    entities: meant.flatMap(({ filled }) => filled.map((decl) => entityOf(ev, decl))),
    shapes: !type.partial && !mayComeBack && shapes.length === meant.length ? shapes : undefined,
  };
}
