/** Accounts for every occurrence of a name: it is sure, bound elsewhere, possible, or text. */
import type { Database } from "bun:sqlite";
import { roleOf } from "../../base/files/file-roles.ts";
import { folderOf } from "../../base/files/paths.ts";
import { isKeyFile, isSparseCheckout, type Workspace } from "../../indexer/index.ts";
import { conventionsOf, familyOf, rulesFor } from "../../languages/index.ts";
import { SymbolFlag } from "../../model/kinds.ts";
import type { Literal, Role } from "../../model/occurrences.ts";
import type { Binding } from "../../resolve/binding.ts";
import type { Destination } from "../../resolve/destinations.ts";
import type { Entity } from "../../resolve/entities.ts";
import { loadedWith } from "../imports.ts";
import { comparePaths, fileIdByPath, languageOfFile, roleRankOf } from "../nodes.ts";
import { type GatherOptions, gather } from "./gather.ts";
import { Kinship, type Relation } from "./kinship.ts";
import { filledTogether, ofLikeShape } from "./lookalikes.ts";
import { Lookups } from "./lookups.ts";
import type { BoundOccurrence, NameScanner } from "./scan.ts";
import type { Subject } from "./subject.ts";
import { isLikeCode, isWholeString } from "./text.ts";
import { possiblyUnspelt, unspelt } from "./unspelt.ts";

export interface Reference {
  occurrence: BoundOccurrence;
  role: Role;
  certainty: "sure" | "possible";
  /** Of a sure one: which subject it belongs to, and by which of its bindings. */
  subject?: Subject;
  binding?: Binding;
  relation?: Relation;
  /** Of text that a rename may break. */
  likeCode?: true;
  /** The line that looks such text up, or to which a key's literal goes. */
  leadsTo?: Pick<Destination, "line" | "type">;
  /** Its literal has no type, and goes there as one that has the subject. */
  handedOn?: true;
  /** For a rename: all of its bindings that are the subject's. */
  renamed?: Binding[];
}

export interface Account {
  /** Sure, then possible, then text; within each, product code first. */
  references: Reference[];
  /** Occurrences that are bound to something else. */
  elsewhere: BoundOccurrence[];
  unsearched: { files: { path: string; reason: string }[]; isSparse: boolean };
}

const LEAST_SHARE = 0.75;

/**
 * A literal of no type is the subject's only by its shape, and may have keys to spare.
 * One of an unknown type may have any number of a subtype's keys.
 */
function mayFill({ keys, isTypeExpected, typeNames }: Literal, { owner = "", ownerMembers }: Entity): boolean {
  if (typeNames) return typeNames.test(owner);
  if (isTypeExpected || !ownerMembers) return true;
  const shared = keys.filter((key) => ownerMembers.has(key)).length;
  const hasAll = shared > 1 && shared === ownerMembers.size;
  return hasAll || shared >= LEAST_SHARE * keys.length;
}

/** The key fills another member there, or the types there are no bases of the subject's. */
const rulesOut = ({ entities, shapes }: Destination, { ownerMembers }: Entity): boolean =>
  !!shapes && (entities.length > 0 || (!!ownerMembers && !shapes.some((shape) => shape.isSubsetOf(ownerMembers))));

/** Whether what is doubtful about a binding leaves room for the subject. */
function mayBe(
  { doubt, entities: bound, destinations = [] }: Binding,
  occurrence: BoundOccurrence,
  { entities, node, path, language }: Subject,
): boolean {
  const [entity] = entities;
  if (!entity || !doubt || doubt === "overload") return false;
  if (entity.sort === "local") return doubt === "key" && occurrence.senses[0]?.is === "label";
  // A name that its package declares can otherwise only be that package's in another build.
  if (doubt === "name" && bound[0] && conventionsOf(language).folderIsPackage)
    return entity.owner === undefined && folderOf(bound[0].path) === folderOf(path);
  const isStatic = rulesFor(language)?.staticallyTyped;
  const flags = node?.flags ?? 0;
  const isSealed = flags & SymbolFlag.Private && (isStatic || entity.name.startsWith("#"));
  if (isSealed && occurrence.path !== path) return false;
  if (doubt === "key" && destinations.length > 0 && destinations.every((one) => rulesOut(one, entity))) return false;
  const literals = occurrence.senses.flatMap((sense) => (sense.is === "key" && sense.literal) || []);
  if (doubt === "key") return entity.owner !== undefined && literals.every((literal) => mayFill(literal, entity));
  if (entity.owner !== undefined) return doubt === "receiver" || !rulesFor(language)?.namesNeedImports;
  // A value of unknown type may be a module.
  return doubt === "name" || (doubt === "receiver" && !isStatic && (flags & SymbolFlag.Exported) !== 0);
}

class Judge {
  private readonly kinships: Kinship[];
  private readonly names: Set<string>;
  /** Those that count as the subject, the nearest first. */
  private readonly relations: Relation[] = ["same", "base", "override"];

  private readonly db: Database;
  private readonly lookups: Lookups;
  private readonly loaded = new Map<string, Set<string>>();

  constructor(
    scanner: NameScanner,
    private readonly subjects: Subject[],
    occurrences: BoundOccurrence[],
    private readonly isForRename: boolean,
  ) {
    this.db = scanner.workspace.db;
    this.lookups = new Lookups(scanner, subjects);
    this.kinships = subjects.map(({ entities }) => new Kinship(entities, occurrences));
    if (isForRename) this.relations.push("sibling");
    this.names = new Set(subjects.map(({ name }) => name));
  }

  /** Undefined for an alias's namesake, which is no occurrence of the name. */
  judge(occurrence: BoundOccurrence): Reference | "elsewhere" | undefined {
    const { bindings, form, name, path } = occurrence;
    const bound = this.boundToSubject(occurrence);
    const hasKin = ({ entities }: Pick<Binding, "entities">): boolean =>
      entities.some(({ key }) =>
        this.kinships.some((kinship) => this.relations.some((one) => one === kinship.relationOf(key))),
      );
    if (bound?.certainty === "sure" && this.isForRename) return { ...bound, renamed: bindings.filter(hasKin) };
    if (bound || !this.names.has(name)) return bound;
    const possible = (role: Role): Reference => ({ occurrence, role, certainty: "possible" });
    for (const { role, destinations } of bindings) {
      const leadsTo = destinations?.find(hasKin);
      if (leadsTo) return { ...possible(role), leadsTo, handedOn: true };
    }
    const doubtful = bindings.find((binding) =>
      this.subjects.some(
        (subject) => mayBe(binding, occurrence, subject) && this.mayMeet(binding, occurrence, subject),
      ),
    );
    const leadsTo = doubtful?.destinations?.find(({ line }) => line > occurrence.line);
    if (doubtful) return { ...possible(doubtful.role), leadsTo };
    if (form === "broken") return possible(bindings[0]?.role ?? "read");
    if (bindings.length > 0 || form === "other") return "elsewhere";
    if (form === "code") return possible("read");
    if (roleOf(path) === "docs") occurrence.form = "prose";
    if (this.isForRename && this.mayNameMember(occurrence)) return possible("read");
    if (!isLikeCode(occurrence)) return possible("text");
    return { ...possible("text"), ...(this.isForRename ? { likeCode: true } : this.lookups.judge(occurrence)) };
  }

  /** A string that is a member's name and nothing else may be a key, as for `keyof` and `getattr`. */
  private mayNameMember(occurrence: BoundOccurrence): boolean {
    const isMemberThere = ({ entities, language }: Subject): boolean =>
      entities[0]?.owner !== undefined && familyOf(language).includes(languageOfFile(this.db, occurrence.path));
    return isWholeString(occurrence) && this.subjects.some(isMemberThere);
  }

  /** A literal becomes the subject's only by flowing to its type, so some program must load both. */
  private mayMeet({ doubt }: Binding, { senses, path }: BoundOccurrence, subject: Subject): boolean {
    const rules = rulesFor(subject.language);
    const isLiteralKey = doubt === "key" && senses.some(({ is }) => is === "key");
    if (!isLiteralKey || !rules?.namesNeedImports || rules.staticallyTyped) return true;
    const loaded = this.loaded.getOrInsertComputed(subject.path, (home) =>
      loadedWith(this.db, fileIdByPath(this.db, home) ?? 0),
    );
    // Types in a file that nothing imports may be global.
    return loaded.size <= 1 || loaded.has(path);
  }

  private boundToSubject(occurrence: BoundOccurrence): Reference | undefined {
    for (const wanted of this.relations) {
      for (const [i, subject] of this.subjects.entries()) {
        for (const binding of occurrence.bindings) {
          const entity = binding.entities.find(({ key }) => this.kinships[i]?.relationOf(key) === wanted);
          const isBorrowed = binding.throughKey && (entity?.owner !== undefined || occurrence.name !== subject.name);
          if (!entity || isBorrowed) continue;
          const role = binding.role === "read" && entity.sort === "type" ? "type" : binding.role;
          if (binding.doubt === "overload") return { occurrence, role, certainty: "possible" };
          return { occurrence, role, certainty: "sure", subject, binding, relation: wanted };
        }
      }
    }
    return undefined;
  }
}

const rankOf = ({ role, certainty, occurrence, likeCode }: Reference): number =>
  role === "text" ? (likeCode ? 2 : occurrence.form === "prose" ? 4 : 3) : Number(certainty === "possible");

function inOrder(a: Reference, b: Reference): number {
  const [one, other] = [a.occurrence, b.occurrence];
  return (
    rankOf(a) - rankOf(b) ||
    roleRankOf(one.path) - roleRankOf(other.path) ||
    comparePaths(one.path, other.path) ||
    one.line - other.line ||
    one.column - other.column
  );
}

export async function accountFor(
  scanner: NameScanner,
  subjects: Subject[],
  options: GatherOptions = {},
): Promise<Account> {
  const { isForRename = false } = options;
  const { edges, occurrences } = await gather(scanner, subjects, options);
  const judge = new Judge(scanner, subjects, occurrences, isForRename);
  const references: Reference[] = [];
  const elsewhere: BoundOccurrence[] = [];
  for (const occurrence of occurrences) {
    const verdict = judge.judge(occurrence);
    if (verdict === "elsewhere") elsewhere.push(occurrence);
    else if (verdict) references.push(verdict);
  }
  const twins = new Set([
    ...filledTogether(references, elsewhere),
    ...(isForRename ? subjects.flatMap((subject) => ofLikeShape(subject, elsewhere)) : []),
  ]);
  const all = references.concat(
    [...twins].map((occurrence): Reference => ({ occurrence, role: "declaration", certainty: "possible" })),
    subjects.flatMap((subject) => unspelt(scanner, subject, edges, references, isForRename)),
    possiblyUnspelt(scanner, subjects, occurrences),
  );
  return {
    references: all.sort(inOrder),
    elsewhere: elsewhere.filter((one) => !twins.has(one)),
    unsearched: unsearchedIn(scanner.workspace),
  };
}

export function unsearchedIn({ db, root }: Workspace): Account["unsearched"] {
  const files = db
    .query<{ path: string; reason: string }, []>(
      "SELECT path, skipped AS reason FROM files WHERE hash IS NULL AND skipped != 'binary' ORDER BY path",
    )
    .all()
    .filter(({ path }) => !isKeyFile(path));
  return { files, isSparse: isSparseCheckout(root) };
}
