/** Follows the key of a literal that has no type, through the variables that hold it, to where a type is expected. */
import { type ExprId, Special } from "../../model/facts.ts";
import { SymbolFlag } from "../../model/kinds.ts";
import type { Flow } from "../../model/occurrences.ts";
import type { Node } from "../../syntax/tree.ts";
import { UNKNOWN } from "./builder.ts";
import { memberPath } from "./common.ts";
import type { Tracer } from "./tracer.ts";

/** Past this many, the value counts as lost. */
const MAX_STEPS = 400;
/** Their value may be that of a child. */
const PASSES_ON = /^(parenthesized|as|non_null|ternary|await)_expression$/;

export class FlowFinder {
  readonly flows: Flow[] = [];
  /** The names by which the variables' users read or write the key. */
  readonly accesses: Node[] = [];
  private steps = 0;

  /** `shared` gains the variables on the way that are no locals. */
  constructor(
    private readonly b: Tracer,
    private readonly shared: Set<string>,
    private keys: string[] | undefined,
  ) {}

  /** `path` leads from the value of `node` to the key. */
  follow(node: Node, path: string[]): void {
    const { b } = this;
    const { tree } = b;
    const expected = b.expectedAt[node] as ExprId;
    const parent = tree.parent(node);
    const type = tree.type(parent);
    if (path.length === 1 && (type === "spread_element" || tree.has(node, "spread_element"))) this.keys = undefined;
    // Its methods may pass the value on through `this`.
    if (path.length > 1 && tree.has(node, "method_definition") && expected === UNKNOWN)
      this.arrive(node, path, UNKNOWN);
    if (expected !== UNKNOWN || ++this.steps > MAX_STEPS) this.arrive(node, path, expected);
    else if (PASSES_ON.test(type)) this.follow(parent, path);
    else if (type === "spread_element" && tree.type(tree.parent(parent)) !== "arguments")
      this.follow(tree.parent(parent), path);
    else if (type === "array") this.follow(parent, [Special.Element, ...path]);
    else if (type === "object") this.follow(parent, [tree.text(node), ...path]);
    else if (type === "pair")
      this.follow(tree.parent(parent), [tree.fieldText(parent, "key").replace(/^["']|["']$/g, ""), ...path]);
    else if (type === "member_expression" && path[0] !== Special.Element) this.throughMember(parent, path);
    else if (type === "variable_declarator") this.throughVariable(parent, path);
    else this.arrive(node, path, UNKNOWN);
  }

  private arrive(node: Node, path: string[], expected: ExprId): void {
    const { b } = this;
    this.flows.push({
      line: b.tree.line(node),
      expected,
      key: expected && memberPath(b, expected, path),
      keys: this.keys,
    });
  }

  private throughMember(access: Node, [first, ...rest]: string[]): void {
    const name = this.b.tree.field(access, "property");
    if (this.b.tree.text(name) !== first) return;
    if (rest.length > 0) this.follow(access, rest);
    else this.accesses.push(name);
  }

  private throughVariable(declarator: Node, path: string[]): void {
    const { b } = this;
    const name = b.tree.fieldText(declarator, "name");
    const variable = b.variableAt(declarator, name);
    const local = variable && "local" in variable ? variable.local : undefined;
    const symbol = variable && "decl" in variable ? b.symbols[b.decl(variable.decl).symbol ?? -1] : undefined;
    if (!variable || (symbol?.flags ?? 0) & SymbolFlag.Exported) this.arrive(declarator, path, UNKNOWN);
    if (!variable) return;
    if (!local) this.shared.add(name);
    for (const { node, expr } of b.mentionsOf.get(name) ?? []) {
      const mention = b.expressions.mentionOf(expr);
      if (mention && b.scopes.localAt(name, mention) === local) this.follow(node, path);
      if (this.steps > MAX_STEPS) return;
    }
  }
}
