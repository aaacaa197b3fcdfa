import { DeclFlag, type DeclId, type ExprId } from "../../model/facts.ts";
import type { Node } from "../../syntax/tree.ts";
import type { Builder, SymbolSpec } from "../lowering/builder.ts";

const createState = () => ({
  /** The last declaration without a body, which the next one of its name continues. */
  overload: undefined as { name: string; within: DeclId; symbol: number; flags: number } | undefined,
  /** Callbacks of test functions, noted at the call. */
  tests: new Map<Node, SymbolSpec & { name: string }>(),
  /** Calls that may be type guards. */
  guards: new Map<Node, ExprId>(),
  /** Top-level declarations by name. */
  topLevel: new Map<string, DeclId>(),
  /** The classes that hold what is assigned to a function's prototype or to an object. */
  expandos: new Map<string, DeclId>(),
  /** The names of each class's members; the declaration too, where assignments to `this` give its value. */
  fields: new Map<DeclId, Map<string, DeclId | undefined>>(),
  /** Names that an export mentions. */
  exported: new Set<string>(),
  /** Those of them that keep their name, with the clause that exports them. */
  exportedAsIs: new Map<string, Node>(),
  /** Top-level variables whose values come from assignments. */
  untyped: new Set<DeclId>(),
  /** Whether the file imports or exports anything; if not, its declarations are global. */
  isModule: false as boolean,
  /** Inside `declare`, where everything is exported. */
  isAmbient: false as boolean,
  intrinsicElements: undefined as ExprId | undefined,
  prototypeOwners: undefined as Set<string> | undefined,
});

export const stateOf = (b: Builder): ReturnType<typeof createState> => b.state(createState);

/** Directly in a file or namespace, and in no block. */
export const atTopLevel = (b: Builder): boolean => b.inContainer && b.scopes.current.body === b.scopes.current;

/** The statement around a declaration, `export` and `declare` included, and whether it is exported. */
export function statementOf(b: Builder, node: Node): { from: Node; flags: number } {
  const { tree } = b;
  let from = node;
  if (tree.type(tree.parent(from)) === "ambient_declaration") from = tree.parent(from);
  if (tree.type(tree.parent(from)) === "export_statement") return { from: tree.parent(from), flags: DeclFlag.Exported };
  return { from, flags: stateOf(b).isAmbient && b.frame.decl !== 0 ? DeclFlag.Exported : 0 };
}

export function noteTopLevel(b: Builder, id: DeclId): void {
  const { name, parent } = b.decl(id);
  if (parent === 0) stateOf(b).topLevel.set(name, id);
}

export const placeOf = (b: Builder): "local" | undefined => (atTopLevel(b) ? undefined : "local");

export function stringValue(b: Builder, node: Node): string | undefined {
  const type = b.tree.type(node);
  const isPlain = type === "string" || (type === "template_string" && !b.tree.has(node, "template_substitution"));
  return isPlain ? b.tree.text(node).slice(1, -1) : undefined;
}

/** A property's name; a computed one keeps its brackets, so that no plain access finds it. */
export function keyText(b: Builder, node: Node): string {
  return (stringValue(b, node) ?? b.tree.text(node)).slice(0, 200);
}
