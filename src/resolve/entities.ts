/** Which declarations are one thing to a reader, and which must keep one name between them. */
import { DeclFlag, DeclKind, Special } from "../model/facts.ts";
import type { Decl } from "./declarations.ts";
import type { Evaluator } from "./evaluator.ts";
import { basesFor, hasSameParameters, overriddenIn } from "./hierarchy.ts";
import { findMember } from "./members.ts";
import { packageMember } from "./names.ts";
import { ancestryOf, isType, openInstance, partsOf } from "./types.ts";
import type { Value } from "./values.ts";

/** A thing with a name. It need not be a node: a field of an inline type is none. */
export interface Entity {
  /** Equal for all declarations of it in one container, such as a getter and its setter. */
  key: string;
  name: string;
  path: string;
  sort: "type" | "function" | "value" | "local";
  /** No other file can name it. A parameter is not, since a label can. */
  isLocal?: true;
  /** A module or a package lists it. */
  isTopLevel?: boolean;
  /** The type that it is a member of; empty where that has no name. */
  owner?: string;
  /** Of a member: its type, or the nearest thing around that which has a name. */
  home?: string;
  /** The names of all members of that type. Only for a declaration. */
  ownerMembers?: Set<string>;
}

const ownerOf = (decl: Decl): Decl | undefined =>
  decl.has(DeclFlag.Key) || decl.parent?.kind === DeclKind.Class || decl.parent?.kind === DeclKind.Extension
    ? decl.outer
    : undefined;

const nearestName = (decl?: Decl): string | undefined => decl && (decl.name || nearestName(decl.outer));

export function entityOf(ev: Evaluator, given: Decl): Entity {
  const decl = given.kind === DeclKind.Class ? (partsOf(ev, given)[0] ?? given) : given;
  const { file, parent, name, kind, symbol } = decl;
  const isLocal = kind === DeclKind.Parameter || (kind === DeclKind.TypeParameter && !parent);
  const isFunction = kind === DeclKind.Function;
  const sort = isLocal
    ? "local"
    : isType(decl) || kind === DeclKind.Namespace
      ? "type"
      : isFunction
        ? "function"
        : "value";
  const side = file.rules.staticallyTyped ? sort : decl.has(DeclFlag.Static);
  const standsAlone = !parent || name.startsWith("[") || (isFunction && file.rules.distinctOverloads);
  const identity = standsAlone
    ? symbol < 0 || isLocal
      ? `d${decl.id}`
      : `s${symbol}`
    : `${parent.id} ${name} ${side}`;
  return {
    key: `${file.path} ${identity}`,
    name: file.rules.wordOf?.(name) ?? name,
    path: file.path,
    sort,
    isTopLevel: parent?.kind === DeclKind.Namespace,
    owner: ownerOf(decl)?.name,
    home: nearestName(ownerOf(decl)),
  };
}

/** A declaration's parent, or the type that its parent extends. */
export function typeAround(ev: Evaluator, { parent, file }: Decl): Decl | undefined {
  const extended = parent?.kind === DeclKind.Extension ? ev.value(file, parent.value) : undefined;
  return extended?.is === "instance" ? extended.decl : parent;
}

/** As `entityOf`, with the names beside it in its type. */
export function entityWithOwner(ev: Evaluator, decl: Decl): Entity {
  const type = typeAround(ev, decl);
  const owner = type?.kind === DeclKind.Class ? ancestryOf(ev, type).classes : [];
  return { ...entityOf(ev, decl), ownerMembers: new Set(owner.flatMap((one) => [...one.decl.members.keys()])) };
}

export interface Kin {
  /** The definition behind a prototype, and the same name in another build. */
  twins: Decl[];
  /** The members of the project's bases that it overrides or declares again. */
  overridden: Decl[];
  /** A type outside the project that has such a member, or may have. */
  library?: { name: string; isSure: boolean };
}

function twinsOf(ev: Evaluator, decl: Decl): Decl[] {
  const { parent, file, name } = decl;
  if (!parent) return [];
  // A record's accessor is its component.
  const siblings = parent.members.get(name)?.filter(({ symbol }) => symbol >= 0 && symbol === decl.symbol) ?? [];
  if (!decl.has(DeclFlag.Prototype | DeclFlag.Fallback)) return siblings;
  const self = parent.kind === DeclKind.Class ? openInstance(ev, parent) : ev.value(file, parent.value);
  const found =
    parent.kind === DeclKind.Namespace
      ? packageMember(ev, parent.package ?? "", name, file)
      : findMember(ev, self, name, file);
  const isOverload = decl.kind === DeclKind.Function && file.rules.distinctOverloads;
  const fitting = (found?.is === "declared" ? found.groups.flat() : []).filter(
    (one) => one.decl.kind === decl.kind && (!isOverload || hasSameParameters(ev, decl, one, false)),
  );
  return [...siblings, ...fitting.map((one) => one.decl)];
}

function libraryBases(ev: Evaluator, base: Value): string[] {
  const others = base.is === "instance" ? ancestryOf(ev, base.decl).others : [base];
  return others.flatMap((other) => (other.is === "external" ? other.name : []));
}

export function kinOf(ev: Evaluator, decl: Decl): Kin {
  const { parent, name, file } = decl;
  const twins = twinsOf(ev, decl).filter((twin) => !twin.file.isLibrary);
  const isField = decl.kind === DeclKind.Variable;
  const isInherited = (isField && !file.rules.fieldsHide) || decl.kind === DeclKind.Function;
  const isOwn = /^[#[]/.test(name) || name === (file.rules.specialMembers?.construct ?? Special.New);
  if (!parent || !ownerOf(decl) || !isInherited || isOwn) return { twins, overridden: [] };
  const bases = basesFor(ev, parent);
  const inherited = bases.flatMap((base) => overriddenIn(ev, decl, base, isField));
  const shaped = inherited.find((one) => one.file.isLibrary)?.parent?.name;
  const opaque = bases.flatMap((base) => libraryBases(ev, base)).find((one) => !file.rules.markerTypes?.test(one));
  const library = shaped ?? opaque;
  return {
    twins,
    overridden: inherited.filter((one) => !one.file.isLibrary),
    library: library === undefined ? undefined : { name: library, isSure: shaped !== undefined },
  };
}
