/** Spares a parse for the places of a name that the index, and a look at the line, explain. */
import type { Database } from "bun:sqlite";
import { rulesFor } from "../../languages/index.ts";
import { Op } from "../../model/facts.ts";
import type { EdgeKind } from "../../model/kinds.ts";
import type { Place, Role } from "../../model/occurrences.ts";
import { unpackUses } from "../../model/uses.ts";
import type { Binding } from "../../resolve/binding.ts";
import type { Entity } from "../../resolve/entities.ts";
import {
  basesOf,
  CALLS,
  type Edge,
  edgesFrom,
  edgesInto,
  INHERITS,
  isImport,
  overriddenBy,
  overridersOf,
  possibleCallsOf,
  reachable,
} from "../edges.ts";
import {
  fileIdOf,
  type GraphNode,
  IS_MAJOR,
  isCallable,
  isContainer,
  isType,
  nodeByKey,
  ownerOf,
  selectNodes,
} from "../nodes.ts";
import { asText, type BoundOccurrence, type NameScanner, type ScannedFile } from "./scan.ts";
import type { Subject } from "./subject.ts";
import { after, before, endsPath, textFormOf } from "./text.ts";

export const ROLES: Partial<Record<EdgeKind, Role>> = {
  calls: "call",
  decorates: "call",
  instantiates: "call",
  imports: "import",
  exports: "import",
  references: "read",
};

/** A declaration's name stands within this many lines of its first annotation. */
const HEAD_LINES = 12;

/**
 * A prototype, a part, or the same name in another build. Where each file is a module, all lie in one.
 * A type that is opened again may be named there by any path.
 */
function mayBeTwins(one: GraphNode, other: GraphNode): boolean {
  const { namesNeedImports, staticallyTyped } = rulesFor(one.language) ?? {};
  const mayBeApart = !namesNeedImports || staticallyTyped;
  const mayBeOne =
    one.scopedName === other.scopedName || (!namesNeedImports && isContainer(one.kind) && isContainer(other.kind));
  return one.key !== other.key && mayBeOne && (mayBeApart || one.path === other.path);
}

const mayWrite = ({ text }: BoundOccurrence): boolean => /=|\+\+|--/.test(text);

/** Of what `StoredUses.bind` gives: whether it waits for a parse. */
export const isOpen = ({ form, bindings }: BoundOccurrence): boolean => form === "code" && bindings.length === 0;

/** The bases and the subtypes of a type. */
const lineageOf = (db: Database, type: number): Set<number | null> =>
  new Set([
    ...basesOf(db, type),
    ...reachable(type, (key) => edgesInto(db, key, INHERITS).map(({ source }) => source)),
  ]);

/** Enough of an entity to say what a namesake is, without its file's facts. */
function namesakeOf(db: Database, node: GraphNode): Entity {
  const { key, name, path, kind } = node;
  const around = ownerOf(db, node);
  const owner = around && isType(around.kind) ? around.name : undefined;
  const sort = isContainer(kind) ? "type" : isCallable(kind) ? "function" : "value";
  return { key: `node ${key}`, name, path, sort, owner, home: owner };
}

/** What the index knows of one name: its declarations, and the edges into them. */
export class StoredUses {
  private readonly nodes: Map<number, GraphNode>;
  private readonly declared: Map<number, GraphNode[]>;
  private readonly edges: Map<number, Edge[]>;
  private readonly doubtful: Set<number>;
  /** The subjects, with their bases, overrides and twins. */
  private readonly kin: Set<number>;
  /** Those whose declarations must be parsed to tell how they are related. */
  private readonly twins: Set<number>;
  private kinKeys: Set<string> | undefined;
  private readonly entities = new Map<number, Entity[]>();

  /** Undefined where edges tell too little: none leads to a local, or to a field of a type without a name. */
  static of(scanner: NameScanner, subjects: Subject[], edges: Edge[]): StoredUses | undefined {
    const nodes = subjects.flatMap(({ node, entities }) =>
      node && entities.length > 0 && entities.every(({ sort }) => sort !== "local") ? node : [],
    );
    const isOneName = nodes.length === subjects.length && new Set(nodes.map(({ name }) => name)).size === 1;
    const hasMembers = subjects.some(({ entities }) => entities.some(({ owner }) => owner !== undefined));
    return isOneName ? new StoredUses(scanner, nodes, edges, hasMembers) : undefined;
  }

  private constructor(
    private readonly scanner: NameScanner,
    subjects: GraphNode[],
    intoSubjects: Edge[],
    private readonly isMember: boolean,
  ) {
    const { db } = scanner.workspace;
    const name = subjects[0]?.name ?? "";
    const named = selectNodes(db, `s.name = ?1 COLLATE NOCASE AND s.name = ?1 AND ${IS_MAJOR}`, name);
    const namesakes = named.filter(({ key }) => !subjects.some((one) => one.key === key));
    const edges = [...intoSubjects, ...namesakes.flatMap(({ key }) => edgesInto(db, key))].filter(
      ({ kind }) => kind !== "overrides",
    );
    this.nodes = new Map([...named, ...subjects].map((node) => [node.key, node]));
    this.declared = Map.groupBy(named, ({ key }) => fileIdOf(key));
    this.edges = Map.groupBy(edges, ({ source }) => fileIdOf(source));
    this.doubtful = new Set(
      subjects
        .slice(0, 1)
        .flatMap((one) => possibleCallsOf(db, one))
        .map(({ source }) => fileIdOf(source)),
    );
    const pairs = subjects.flatMap((one) => {
      const lineage = isMember && one.parent !== null ? lineageOf(db, one.parent) : new Set();
      // No edge says that a field is declared again.
      const isInherited = (other: GraphNode): boolean =>
        lineage.has(other.parent) && (one.kind !== "method" || other.kind !== "method");
      return named.flatMap((other) => (mayBeTwins(one, other) || isInherited(other) ? [one, other] : []));
    });
    this.twins = new Set(pairs.map(({ key }) => key));
    const own = [...subjects.map(({ key }) => key), ...this.twins];
    this.kin = new Set(own.flatMap((key) => [key, ...overriddenBy(db, key), ...overridersOf(db, key)]));
  }

  /** A place that only a parse can explain is left as code without bindings. Undefined if that holds for the file. */
  bind({ id, path }: ScannedFile, source: string, places: Place[]): BoundOccurrence[] | undefined {
    const edges = this.edges.get(id) ?? [];
    if (edges.some(({ basis }) => basis)) return undefined;
    const edgesOn = new Map<number, Edge[]>();
    for (const edge of edges) for (const line of edge.lines) edgesOn.getOrInsert(line, []).push(edge);
    const occurrences = asText(path, source, places);
    const code = occurrences.filter((place) => {
      const isPath = endsPath(place) && edgesOn.get(place.line)?.some(({ kind }) => isImport(kind));
      const form = isPath ? "other" : textFormOf(source, place);
      place.form = form ?? "code";
      return !form;
    });
    const unclaimed = Map.groupBy(code, ({ line }) => line);
    // A use that does not spell the name is one under an alias.
    if (edges.some(({ lines, target }) => this.kin.has(target) && !lines.every((line) => unclaimed.has(line))))
      return undefined;

    for (const node of this.declared.get(id) ?? []) {
      const last = Math.min(node.endLine, node.startLine + HEAD_LINES);
      const head = code.filter(({ line }) => node.startLine <= line && line <= last);
      const [place, next] = head;
      if (!place) return undefined;
      const isAlone =
        next?.line !== place.line && (edgesOn.get(place.line) ?? []).every(({ kind }) => kind === "exports");
      const binding = isAlone && unclaimed.has(place.line) ? this.declarationOf(node) : undefined;
      place.bindings = binding ? [binding] : [];
      for (const { line } of binding ? [place] : head) unclaimed.delete(line);
    }
    // An export may give it another name.
    const mayAlias = ({ kind, target, lines }: Edge): boolean =>
      kind === "exports" && this.kin.has(target) && lines.some((line) => unclaimed.has(line));
    if (edges.some(mayAlias)) return undefined;
    const rest = [...unclaimed.values()].flat();
    for (const place of this.doubtful.has(id) ? [] : rest) {
      const binding = this.useOf(place, edgesOn.get(place.line) ?? [], unclaimed.get(place.line)?.length ?? 0);
      if (binding) place.bindings = [binding];
    }
    this.bindAccesses(
      path,
      rest.filter((place) => isOpen(place) && place.text[place.column - 1] === "."),
    );
    return occurrences;
  }

  /** Evaluates the stored use that starts at each place, which also tells of those that made no edge. */
  private bindAccesses(path: string, places: BoundOccurrence[]): void {
    if (places.length === 0) return;
    this.kinKeys ??= new Set([...this.kin].flatMap((key) => this.entitiesOf(key)).map(({ key }) => key));
    const binder = this.scanner.binderOf(path);
    if (!binder) return;
    const { exprs, facts } = binder.file;
    const lines = new Set(places.map(({ line }) => line));
    const usesOn = Map.groupBy(
      unpackUses(facts.uses).filter(({ line }) => lines.has(line)),
      ({ line, column }) => `${line}:${column}`,
    );
    for (const place of places) {
      const [use, other] = usesOn.get(`${place.line}:${place.column}`) ?? [];
      if (!use || other || (use.kind !== "calls" && use.kind !== "references")) continue;
      const call = use.kind === "calls" ? use.expr : undefined;
      const expr = call ? exprs.first(call) : use.expr;
      if (exprs.op(expr) !== Op.Member || exprs.text(expr) !== place.name) continue;
      const binding = binder.bind({ is: "expression", role: call ? "call" : "read", expr, call }, place.name);
      const isListed = binding.doubt || binding.entities.some(({ key }) => this.kinKeys?.has(key));
      if (call || !isListed || !mayWrite(place)) place.bindings = [binding];
    }
  }

  private entitiesOf(key: number): Entity[] {
    const node = this.nodes.get(key);
    if (!node) return [];
    return this.entities.getOrInsertComputed(key, () =>
      this.kin.has(key) ? this.scanner.entitiesOf(node) : [namesakeOf(this.scanner.workspace.db, node)],
    );
  }

  private declarationOf(node: GraphNode): Binding | undefined {
    const { db } = this.scanner.workspace;
    const owner = node.parent === null ? undefined : nodeByKey(db, node.parent);
    const isInType = owner !== undefined && isType(owner.kind);
    // A literal's method may fill a member. Other declarations of one symbol, and constructors, need the syntax too.
    const isPlain = this.isMember
      ? isInType && (node.kind === "method" || node.kind === "property" || node.kind === "field")
      : !isInType;
    if (!isPlain || this.twins.has(node.key)) return undefined;
    const bases = this.kin.has(node.key) ? edgesFrom(db, node.key, ["overrides"]) : [];
    const overridden = bases.flatMap(({ target }) => this.entitiesOf(target));
    return {
      role: "declaration",
      entities: this.entitiesOf(node.key),
      kin: { twins: [], overridden, library: undefined },
    };
  }

  private useOf(place: BoundOccurrence, edges: Edge[], placesOnLine: number): Binding | undefined {
    const [edge] = edges;
    if (!edge || edges.some(({ target }) => target !== edge.target)) return undefined;
    const isKin = this.kin.has(edge.target);
    const isCalled =
      this.nodes.get(edge.target)?.kind === "function" || edges.every(({ kind }) => CALLS.includes(kind));
    // The index does not keep that a value which is only read is partly unknown.
    if (this.isMember && !isCalled) return undefined;
    const isBare = !/[."'`]$/.test(before(place)) && !/^\??:/.test(after(place));
    if (placesOnLine > 1 && (isKin || this.isMember || !isBare)) return undefined;
    const target = this.nodes.get(edge.target) as GraphNode;
    const role = edge.kind === "references" && isType(target.kind) ? "type" : (ROLES[edge.kind] ?? "type");
    // Only the syntax tells a literal from a call, and a write from a read.
    const mayHaveOtherRole =
      (edge.kind === "instantiates" && !after(place).startsWith("(")) ||
      (role === "read" && !isCallable(target.kind) && mayWrite(place));
    if (isKin && mayHaveOtherRole) return undefined;
    return { role, entities: this.entitiesOf(edge.target) };
  }
}
