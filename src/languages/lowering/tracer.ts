/** Lowers a file as the index does, and notes meanwhile where each name, declaration and local is written. */
import { type DeclId, DeclKind, type ExprId, Op } from "../../model/facts.ts";
import type { EdgeKind } from "../../model/kinds.ts";
import type { Literal } from "../../model/occurrences.ts";
import { NONE, type Node } from "../../syntax/tree.ts";
import { Builder, type Declaration, type ParameterSpec, UNKNOWN } from "./builder.ts";
import type { Local } from "./scopes.ts";
import type { LowerArgument } from "./walker.ts";

/** An expression, and the part of the text in which its names stand. */
export interface Site {
  kind: EdgeKind | "key" | "label";
  expr: ExprId;
  start: number;
  end: number;
  literal?: Literal;
  /** The literal, where nothing is expected of it. */
  untyped?: Node;
}

/** A name that the handler of `visited` declared. `node` is where, as nearly as the handler said. */
export type Declared = { name: string; visited: Node; node: Node } & ({ decl: DeclId } | { local: Local });

export class Tracer extends Builder {
  readonly sites: Site[] = [];
  readonly declared: Declared[] = [];
  readonly importNodes: { specifier: string; node: Node }[] = [];
  /** 1 for each node that a handler was asked about. */
  readonly wasVisited = new Uint8Array(this.tree.after(1));
  /** For each of those, the container whose members are in scope there. */
  readonly containers = new Int32Array(this.tree.after(1));
  /** What is expected of each node that was visited. */
  readonly expectedAt = new Int32Array(this.tree.after(1));
  /** The words that stand alone as values, by their names. */
  readonly mentionsOf = new Map<string, { node: Node; expr: ExprId }[]>();
  private declaredAt: Map<Node, Declared[]> | undefined;
  private readonly literals = new Map<Node, Literal>();
  private visited: Node = NONE;
  private lineStarts: number[] | undefined;

  override run(): void {
    this.scopes.onBind = (name, local) => this.declared.push({ name, local, visited: this.visited, node: NONE });
    super.run();
  }

  override visit(this: Tracer, node: Node, expected: ExprId = UNKNOWN): ExprId {
    const outer = this.visited;
    this.visited = node;
    this.wasVisited[node] = 1;
    this.containers[node] = this.frame.container;
    const value = super.visit(node, expected);
    this.visited = outer;
    this.expectedAt[node] = expected;
    const [op, name] = this.expressions.draft(value);
    if (op === Op.Name && this.tree.after(node) === node + 1)
      this.mentionsOf.getOrInsert(name as string, []).push({ node, expr: value });
    return value;
  }

  /** What the handler of a node declared under that name. For after the walk. */
  variableAt(node: Node, name: string): Declared | undefined {
    this.declaredAt ??= Map.groupBy(this.declared, ({ visited }) => visited);
    return this.declaredAt.get(node)?.find((one) => one.name === name);
  }

  override use(kind: EdgeKind, expr: ExprId, node: Node, source?: number): void {
    super.use(kind, expr, node, source);
    this.addSite(kind, expr, node);
  }

  override useOnLine(kind: EdgeKind, expr: ExprId, source: number, line: number): void {
    super.useOnLine(kind, expr, source, line);
    // The export of a declaration has no name of its own.
    if (kind === "exports") return;
    const text = this.tree.source;
    this.lineStarts ??= [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
    this.sites.push({ kind, expr, start: this.lineStarts[line - 1] ?? 0, end: this.lineStarts[line] ?? text.length });
  }

  override note(expr: ExprId, node: Node): void {
    this.addSite("references", expr, node);
  }

  override noteKey(type: ExprId, name: string, node: Node, whole: Node = NONE, typeNames?: RegExp): void {
    const literal = whole
      ? this.literals.getOrInsert(whole, { keys: [], isTypeExpected: type !== UNKNOWN, typeNames })
      : undefined;
    literal?.keys.push(name);
    const untyped = type === UNKNOWN && !typeNames ? whole : NONE;
    this.addSite("key", this.member(type, name), node, { literal, untyped });
  }

  override declare(declaration: Declaration): DeclId {
    const decl = super.declare(declaration);
    const { name, symbol, kind } = declaration;
    const spec = typeof symbol === "object" ? symbol : undefined;
    const label = typeof symbol === "number" && name.startsWith("[") ? this.symbols[symbol]?.name : spec?.name;
    // A signature may stand beside its body, and not within one node with it.
    const { node = NONE, head = node } = spec ?? {};
    const near = this.tree.end(head) <= this.tree.start(node) ? head : node;
    if (kind !== DeclKind.Extension && kind !== DeclKind.Parameter)
      this.declared.push({ name: label ?? name, decl, visited: this.visited, node: near });
    return decl;
  }

  override parameter(spec: ParameterSpec): ExprId {
    const decl = this.decls.length;
    if (spec.name)
      this.declared.push({ name: this.tree.text(spec.name), decl, visited: this.visited, node: spec.name });
    return super.parameter(spec);
  }

  override importOf(specifier: string, node: Node, target: ExprId, typeOnly?: boolean): void {
    super.importOf(specifier, node, target, typeOnly);
    this.importNodes.push({ specifier, node });
    this.addSite("imports", target, node);
  }

  override callWithoutUse(
    this: Tracer,
    op: typeof Op.Call | typeof Op.New,
    callee: ExprId,
    args: Node[],
    types: ExprId[] = [],
    lower?: LowerArgument,
  ): ExprId {
    const call = super.callWithoutUse(op, callee, args, types, lower);
    const given = this.expressions.draft(call).slice(3 + types.length) as ExprId[];
    args.forEach((node, i) => {
      this.expectedAt[node] ||= this.expr(Op.Argument, i, call);
      const [argument, label] = this.expressions.draft(given[i] ?? UNKNOWN);
      if (argument === Op.Named) this.addSite("label", this.expr(Op.Named, label, call), node);
    });
    return call;
  }

  private addSite(kind: Site["kind"], expr: ExprId, node: Node, ofKey?: Pick<Site, "literal" | "untyped">): void {
    this.sites.push({ kind, expr, start: this.tree.start(node), end: this.tree.end(node), ...ofKey });
  }
}
