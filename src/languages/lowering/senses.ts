/** Matches what a `Tracer` noted with the places where a name is written. */
import { type DeclId, DeclKind, type ExprId, Op } from "../../model/facts.ts";
import {
  type Occurrence,
  type Place,
  type Role,
  renumber,
  type Sense,
  type TracedFile,
} from "../../model/occurrences.ts";
import { packFacts } from "../../model/packed-facts.ts";
import { NONE, type Node } from "../../syntax/tree.ts";
import { factsOf } from "./finish.ts";
import { FlowFinder } from "./flows.ts";
import { formOf, isWritten, nodeAround, shorthandOf } from "./forms.ts";
import { guessedSenses } from "./guesses.ts";
import type { Local } from "./scopes.ts";
import { type Declared, type Site, Tracer } from "./tracer.ts";

export { Tracer };

const SITE_ROLES: Partial<Record<Site["kind"], Role>> = {
  calls: "call",
  decorates: "call",
  imports: "import",
  exports: "import",
  extends: "type",
  implements: "type",
  instantiates: "type",
  type_of: "type",
  returns: "type",
  label: "write",
  key: "write",
};
const MAX_CHAIN = 64;

interface Spot extends Occurrence {
  node: Node;
  /** Its name, as `wordOf` gives it. */
  word: string;
}

/** A name within an expression. */
interface Named {
  name: string;
  expr: ExprId;
  call?: ExprId;
}

class Matcher {
  readonly sharedVariables = new Set<string>();
  private readonly spots: Spot[];
  private readonly names: Set<string>;
  private readonly placed = new Set<ExprId>();
  private readonly locals = new Map<Local, number>();
  private readonly bound = new Set<Local>();
  private readonly imported: Set<ExprId>;

  constructor(
    private readonly b: Tracer,
    places: readonly Place[],
  ) {
    this.spots = places.map((place) => {
      const node = nodeAround(b.tree, place.offset);
      return {
        ...place,
        node,
        word: this.wordOf(place.name),
        form: formOf(b.tree, node, place),
        senses: [],
        shorthand: shorthandOf(b.tree, node),
      };
    });
    this.names = new Set(this.spots.map(({ word }) => word));
    this.imported = new Set(b.sites.filter(({ kind }) => kind === "imports").map(({ expr }) => expr));
  }

  match(): Occurrence[] {
    const { b } = this;
    const sites = b.sites.filter(({ start, end }) => (this.spots[this.firstFrom(start)]?.offset ?? end) < end);
    for (const site of sites.sort((one, other) => one.end - one.start - (other.end - other.start)))
      this.placeSite(site);
    for (const site of sites) if (site.untyped) this.placeFlows(site, site.untyped);
    const declared = b.declared.filter(({ name }) => this.names.has(this.wordOf(name)));
    for (const one of declared) if ("decl" in one) this.placeDeclaration(one, one.decl);
    for (const one of declared) if ("local" in one) this.placeLocal(one, one.local);
    for (const { specifier, node } of b.importNodes) {
      for (const spot of this.within(b.tree.start(node), b.tree.end(node)))
        if (spot.senses.length === 0 && spot.form !== "prose" && specifier.includes(spot.name)) spot.form = "other";
    }
    const unread = this.spots.filter(({ form, senses }) => form === "code" && senses.length === 0);
    const locals = new Set(unread.length > 0 ? b.declared.flatMap((one) => ("local" in one ? one.name : [])) : []);
    for (const spot of unread) spot.senses = guessedSenses(b, spot, b.containers[this.handlerOf(spot)] ?? 0, locals);
    return this.spots;
  }

  private wordOf(name: string): string {
    return this.b.language.rules.wordOf?.(name) ?? name;
  }

  private handlerOf({ node }: Spot): Node {
    let handler = node;
    while (handler !== NONE && !this.b.wasVisited[handler]) handler = this.b.tree.parent(handler);
    return handler;
  }

  private firstFrom(offset: number): number {
    let low = 0;
    for (let high = this.spots.length; low < high; ) {
      const middle = (low + high) >> 1;
      if ((this.spots[middle] as Spot).offset < offset) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  private within(start: number, end: number): Spot[] {
    return this.spots.slice(this.firstFrom(start), this.firstFrom(end));
  }

  /** The names along an expression's spine, from the last written to the first. */
  private namesIn(id: ExprId): Named[] {
    const found: Named[] = [];
    let call: ExprId | undefined;
    let choice: ExprId | undefined;
    for (let expr = id, steps = 0; expr > 1 && steps < MAX_CHAIN; steps++) {
      const [op, payload, operand = 0, second = 0] = this.b.expressions.draft(expr);
      if (op === Op.Call || op === Op.New) call ??= expr;
      else if (op === Op.First || op === Op.Union || op === Op.Callable) choice ??= expr;
      else if (op !== Op.Instance && op !== Op.TypeOf && op !== Op.ReadOnly) {
        const name = op === Op.Decl ? this.b.decl(payload as DeclId).name : payload;
        if (typeof name !== "string" || op === Op.Import || op === Op.Package || op === Op.Library || op === Op.Text)
          break;
        found.push({ name, expr: choice ?? expr, call });
        if (op !== Op.Member) break;
        call = choice = undefined;
      }
      expr = operand || (op === Op.First ? second : 0);
    }
    return found;
  }

  private placeSite(site: Site): void {
    const all = this.within(site.start, site.end);
    const named = this.namesIn(site.expr).filter(
      ({ name, expr }) => this.names.has(this.wordOf(name)) && !this.placed.has(expr),
    );
    for (const [word, parts] of Map.groupBy(named, ({ name }) => this.wordOf(name))) {
      const isExact = site.end - site.start === word.length;
      const free = all.filter((spot) => spot.word === word && (isExact || spot.senses.length === 0));
      const code = free.filter(({ form }) => form === "code" || form === "broken");
      const quoted = free.filter(({ form }) => form === "string" || (form === "other" && isExact));
      // An import's own string is a path, whatever the import names.
      const spots = code.length > 0 ? code : site.kind === "imports" && !isExact ? [] : quoted;
      parts
        .slice(0, spots.length)
        .reverse()
        .forEach((part, i) => {
          const spot = spots[i] as Spot;
          this.placed.add(part.expr);
          spot.senses.push(this.senseOf(site, part, spot, part === named[0]));
        });
    }
  }

  private placeFlows({ start, end, literal }: Site, node: Node): void {
    const { tree } = this.b;
    const [spot] = this.within(start, end);
    const key = spot?.senses.find(({ is }) => is === "key");
    if (!spot || !key) return;
    const finder = new FlowFinder(this.b, this.sharedVariables, literal?.keys);
    finder.follow(node, [spot.name]);
    key.flows = finder.flows;
    for (const { senses } of finder.accesses.flatMap((name) => this.within(tree.start(name), tree.end(name))))
      for (const sense of senses) sense.flows ??= finder.flows;
  }

  private senseOf({ kind, literal }: Site, { name, expr, call }: Named, spot: Spot, isLast: boolean): Sense {
    const { expressions, scopes, tree } = this.b;
    const [op, , ...operands] = expressions.draft(expr);
    const stated = isLast || kind === "imports" ? SITE_ROLES[kind] : undefined;
    const role = stated ?? (op === Op.TypeName ? "type" : isWritten(tree, spot.node) ? "write" : "read");
    if (kind === "label") return { is: "label", role, call: operands[0] as ExprId };
    if (kind === "key") return { is: "key", role, expr, literal };
    if (op === Op.Callable) {
      const near = this.senseOf({ kind } as Site, { name, expr: operands[0] as ExprId, call }, spot, isLast);
      return { is: "expression", role, expr, call, local: near.is === "local" ? near.local : undefined };
    }
    const mention = op === Op.Name ? expressions.mentionOf(expr) : undefined;
    if (!mention) return { is: "expression", role, expr, call };
    const local = scopes.localAt(name, mention);
    // A name that is merely narrowed here is still the one outside.
    if (!local) return { is: "expression", role, expr: this.b.expr(op, name, ...operands), call };
    const meant = local.versions.find(({ value }) => this.imported.has(value) || this.declares(value, name));
    if (meant) return { is: "expression", role, expr: meant.value, call };
    return { is: "local", role, local: this.numberOf(local), value: expr };
  }

  private declares(id: ExprId, name: string): boolean {
    const [op, payload] = this.b.expressions.draft(id);
    const decl = op === Op.Decl ? this.b.decl(payload as DeclId) : undefined;
    return decl?.name === name && decl.kind !== DeclKind.Parameter;
  }

  private numberOf(local: Local): number {
    if (!this.locals.has(local)) this.locals.set(local, this.locals.size);
    return this.locals.get(local) as number;
  }

  /** The places of a name that the handler of a node dealt with itself, and not through another handler. */
  private handledBy({ name, visited }: Declared): Spot[] {
    const { tree } = this.b;
    return this.within(tree.start(visited), tree.end(visited)).filter(
      (spot) => spot.word === this.wordOf(name) && this.handlerOf(spot) === visited,
    );
  }

  private placeDeclaration(declared: Declared, decl: DeclId): void {
    const { tree } = this.b;
    const { name, node } = declared;
    const isAlias = this.b.decl(decl).kind === DeclKind.Alias;
    const nameNode = tree.field(node, "name");
    const near = tree.text(nameNode) === name ? nameNode : node;
    const all = near ? this.within(tree.start(near), tree.end(near)) : this.handledBy(declared);
    const spots = all.filter(
      (spot) => spot.word === this.wordOf(name) && spot.form !== "prose" && !(isAlias && spot.form === "string"),
    );
    // The export of a declaration spans it, and has taken its name.
    for (const spot of near === nameNode && !isAlias ? spots : [])
      spot.senses = spot.senses.filter(({ is, role }) => is !== "expression" || role !== "import");
    const isFree = ({ senses, node: leaf }: Spot): boolean =>
      (!isAlias && tree.type(leaf).includes("shorthand")) ||
      senses.every(
        (sense) =>
          sense.is === "key" ||
          // One word may declare a reader and a writer.
          (sense.is === "declaration" && (near !== NONE || this.b.decl(sense.decl).name !== name)) ||
          (sense.role === "write" && !isAlias),
      );
    const free = spots.filter(isFree);
    const spot = free.find(({ form }) => form === "code" || form === "broken") ?? (near ? free[0] : undefined);
    spot?.senses.unshift({ is: "declaration", role: isAlias ? "import" : "declaration", decl });
  }

  private placeLocal(declared: Declared, local: Local): void {
    const { tree } = this.b;
    const isFree = ({ senses, form, node }: Spot): boolean =>
      form !== "prose" &&
      form !== "string" &&
      senses.every((sense) => {
        if (sense.is === "declaration") return this.b.decl(sense.decl).kind === DeclKind.Parameter || senses.length > 1;
        return tree.type(node).includes("shorthand");
      });
    const spot = this.handledBy(declared).find(isFree);
    const isAgain = this.bound.has(local);
    this.bound.add(local);
    spot?.senses.push({
      is: "local",
      role: isAgain ? "write" : "declaration",
      local: this.numberOf(local),
      value: local.versions[0]?.value ?? 0,
    });
  }
}

/** `places` ascend. */
export function traced(b: Tracer, places: readonly Place[]): TracedFile {
  const matcher = new Matcher(b, places);
  const drafts = matcher.match();
  const facts = factsOf(b);
  const finish = (id: ExprId): ExprId => b.expressions.finish(id);
  const occurrences = drafts.map(({ name, offset, line, column, form, senses, shorthand }) => {
    for (const sense of senses) renumber(sense, finish);
    return { name, offset, line, column, form, senses, shorthand };
  });
  const sharedVariables = [...matcher.sharedVariables];
  return { facts: packFacts(facts), occurrences, hasSyntaxErrors: b.tree.hasErrors, sharedVariables };
}
