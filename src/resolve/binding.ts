/** Binds the occurrences of a name in one file, on demand. */
import { DeclKind, type ExprId, Op, Special } from "../model/facts.ts";
import type { Role, Sense } from "../model/occurrences.ts";
import { argumentsOf } from "./arguments.ts";
import { calleeOf, chosenSignature, preferCallables } from "./calls.ts";
import { calledOperand } from "./candidates.ts";
import type { Decl, SourceFile } from "./declarations.ts";
import { type Destination, destinationOf } from "./destinations.ts";
import { type Entity, entityOf, entityWithOwner, type Kin, kinOf, typeAround } from "./entities.ts";
import { type Evaluator, preferValues } from "./evaluator.ts";
import { findMember } from "./members.ts";
import { moduleMember } from "./names.ts";
import { chooseOverload } from "./overloads.ts";
import { isType } from "./types.ts";
import { alternativesOf, type Declared, type Found, type Meaning, mayHoldProjectValue, type Value } from "./values.ts";

/**
 * What else an occurrence may stand for:
 * - `receiver`: any member of that name, since the type before the dot is unknown;
 * - `key`: any field of that name, since the type that the literal or the call fills is unknown;
 * - `name`: anything that needs no import;
 * - `overload`: any one of its entities, but not all.
 */
export type Doubt = "receiver" | "key" | "name" | "overload";

export interface Binding {
  role: Role;
  entities: Entity[];
  doubt?: Doubt;
  /** It names a key that holds the entity, as `api.get` does after `api = { get }`. */
  throughKey?: boolean;
  /** It declares a parameter of a named function, which a framework may fill by that name. */
  isInjected?: boolean;
  /** Of a key whose literal has no type, and of an access to it. */
  destinations?: Destination[];
  /** Of a declaration. */
  kin?: { twins: Entity[]; overridden: Entity[]; library: Kin["library"] };
}

type Bound = Omit<Binding, "role">;

const ELSEWHERE: Bound = { entities: [] };
const doubted = (doubt: Doubt): Bound => ({ entities: [], doubt });

const isKnown = (meaning: Meaning): boolean => meaning.is !== "unknown" && !meaning.partial;

export class Binder {
  private named: Decl[] | undefined;

  constructor(
    readonly ev: Evaluator,
    readonly file: SourceFile,
  ) {}

  bind(sense: Sense, name: string): Binding {
    this.ev.startUse();
    const binding: Binding = { role: sense.role, ...this.bound(sense, name) };
    if (sense.flows) binding.destinations = sense.flows.map((flow) => destinationOf(this.ev, this.file, flow));
    return binding;
  }

  /** The declarations behind the entities of a binding. */
  declarationsOf(sense: Sense, name: string): Decl[] {
    this.named = [];
    this.bind(sense, name);
    const { named } = this;
    this.named = undefined;
    const own = sense.is === "declaration" ? this.file.decl(sense.decl) : undefined;
    return own && own.kind !== DeclKind.Alias ? [own] : named;
  }

  private bound(sense: Sense, name: string): Bound {
    const { path } = this.file;
    switch (sense.is) {
      case "local":
        return { entities: [{ key: `${path} local ${sense.local}`, name, path, sort: "local", isLocal: true }] };
      case "declaration":
        return this.declaration(this.file.decl(sense.decl), name);
      case "label":
        return this.label(sense.call, name);
      case "key": {
        const bound = this.expression(sense.expr, "read");
        if (bound.throughKey) return ELSEWHERE;
        // The project may add to such a type of a library.
        if (sense.literal?.typeNames && bound.entities.length === 0) return doubted("key");
        return { ...bound, doubt: bound.doubt && !this.fillsKnownType(sense.expr) ? "key" : undefined };
      }
      default: {
        const { role, expr, call, local } = sense;
        const isLocal = local !== undefined && calledOperand(this.ev, this.file, expr) === this.file.exprs.first(expr);
        return isLocal
          ? this.bound({ is: "local", role, local, value: expr }, name)
          : this.expression(expr, role, call);
      }
    }
  }

  /** A literal is of the very type that is expected of it, never of a subtype. */
  private fillsKnownType(key: ExprId): boolean {
    const { ev, file } = this;
    const [op, , type = 0] = file.expr(key);
    if (op !== Op.Member) return false;
    const expected = ev.value(file, type);
    const isTyped = (one: Value): boolean => one.is === "instance" || (one.is === "external" && one.typed);
    return isKnown(ev.meaning(file, key)) && !expected.partial && alternativesOf(expected).every(isTyped);
  }

  private entities(decls: readonly Decl[]): Entity[] {
    this.named?.push(...decls);
    return decls.filter(({ file }) => !file.isLibrary).map((decl) => entityOf(this.ev, decl));
  }

  private declaration(decl: Decl, name: string): Bound {
    if (decl.kind === DeclKind.Alias) return this.expression(decl.value, "import");
    // A constructor that bears its class's name.
    if (decl.name !== name && decl.parent?.name === name)
      return { entities: this.entities([typeAround(this.ev, decl) ?? decl.parent]) };
    const { twins, overridden, library } = kinOf(this.ev, decl);
    return {
      entities: [entityWithOwner(this.ev, decl)],
      isInjected: decl.kind === DeclKind.Parameter && !!decl.outer?.name,
      kin: { twins: this.entities(twins), overridden: this.entities(overridden), library },
    };
  }

  private expression(id: ExprId, role: Role, call?: ExprId): Bound {
    const { ev, file } = this;
    const [op, name, ...operands] = file.expr(id);
    if (op === Op.First || op === Op.Union) return this.firstBound(operands, role, call);
    const isChosenByCall = call && file.rules.skipsUnfit && file.exprs.first(call) === id;
    const meaning = isChosenByCall ? calleeOf(ev, { file, expr: call }) : ev.meaning(file, id);
    if (meaning.is === "declared") {
      const bound = this.declared(meaning, role, call);
      return bound.doubt === "receiver" && op !== Op.Member ? { ...bound, doubt: "name" } : bound;
    }
    if (meaning.is === "module") {
      const whole = moduleMember(ev, meaning.decl, Special.ModuleValue);
      return whole?.is === "declared" ? this.declared(whole, role) : { entities: this.entities([meaning.decl]) };
    }
    if (op === Op.Member || op === Op.Index) {
      const receiver = ev.value(file, operands[0] ?? 0);
      const mayHaveIt = alternativesOf(receiver).some((one) => this.mayHave(one, name as string));
      const mayBeExtension = meaning.is === "unknown" ? meaning.why === "libraryBases" : meaning.partial;
      const isEntry =
        isKnown(meaning) && alternativesOf(receiver).every((one) => one.is === "instance" && one.decl.file.isLibrary);
      return receiver.partial || (mayHaveIt && !isEntry) || mayBeExtension ? doubted("receiver") : ELSEWHERE;
    }
    if (id === 0) return doubted("receiver");
    const isUnbound = meaning.is === "package" || (meaning.is === "external" && meaning.module === "");
    return meaning.is === "unknown" || (isUnbound && !file.rules.namesNeedImports) ? doubted("name") : ELSEWHERE;
  }

  private firstBound(choices: ExprId[], role: Role, call?: ExprId): Bound {
    let doubt: Doubt | undefined;
    for (const choice of choices) {
      const bound = this.expression(choice, role, call);
      if (bound.entities.length > 0) return bound;
      const meaning = this.ev.meaning(this.file, choice);
      // The member of a library's type.
      if (meaning.is === "external" && meaning.module !== "") return bound;
      doubt ??= bound.doubt;
    }
    return { entities: [], doubt };
  }

  /** Whether a value on which the member was not found could still be one of the project's that has it. */
  private mayHave(receiver: Value, name: string): boolean {
    const { ev, file } = this;
    switch (receiver.is) {
      case "external":
        // A library's value may be anything that the project gave it, as `request.user` is.
        return (
          receiver.holdsProjectValue ||
          (!file.rules.staticallyTyped && !receiver.typed && this.isForeignValue(receiver))
        );
      case "instance":
        return !receiver.decl.file.isLibrary || findMember(ev, receiver, Special.Index) !== undefined
          ? findMember(ev, receiver, Special.Element) === undefined || !receiver.decl.file.isLibrary
          : false;
      case "object":
        return findMember(ev, receiver, name) === undefined;
      case "class":
        return alternativesOf(receiver.of).some((one) => this.mayHave(one, name));
      case "package":
      case "tuple":
      case "function":
        return false;
      default:
        return true;
    }
  }

  private isForeignValue({ module, name }: Value & { is: "external" }): boolean {
    return module !== "" && name !== "" && !this.file.rules.standardModules?.test(module);
  }

  private declared(meaning: Declared, role: Role, call?: ExprId): Bound {
    let doubt: Doubt | undefined = meaning.partial ? "receiver" : undefined;
    const decls = meaning.groups.flatMap((all) => {
      const group = this.meant(all, role, call);
      const isOverloaded = group.length > 1 && group[0]?.decl.kind === DeclKind.Function;
      if (!isOverloaded || !this.file.rules.distinctOverloads || role === "import") return group;
      const choice = call ? chooseOverload(this.ev, group, { file: this.file, expr: call }) : undefined;
      if (choice?.certain) return choice.found;
      doubt = "overload";
      return group;
    });
    return { entities: this.entities(decls.map(({ decl }) => decl)), doubt, throughKey: meaning.throughKey };
  }

  private meant(group: Found[], role: Role, call?: ExprId): Found[] {
    if (group.length === 1 || role === "import") return group;
    if (call) return preferCallables(group, this.file.exprs.op(call) === Op.New);
    const types = role === "type" ? group.filter(({ decl }) => isType(decl)) : [];
    return types.length > 0 ? types : preferValues(group);
  }

  /** A label names a parameter; failing that, a field of what the call makes. */
  private label(call: ExprId, name: string): Bound {
    const { ev, file } = this;
    const site = { file, expr: call };
    const signature = chosenSignature(ev, site)?.decl;
    const parameter = signature?.parameters.find((one) => (file.rules.wordOf?.(one.name) ?? one.name) === name);
    if (parameter) return { entities: this.entities([parameter]) };
    const callee = ev.valueOf(calleeOf(ev, site));
    const member: Meaning | undefined = callee.is === "class" ? findMember(ev, callee.of, name, file) : undefined;
    if (member?.is === "declared") return this.declared(member, "write");
    // A library's function may copy a value with some fields changed.
    if (signature?.file.isLibrary) return findMember(ev, ev.value(file, call), name) ? doubted("key") : ELSEWHERE;
    if (callee.is !== "external" || callee.holdsProjectValue) return doubted("key");
    const isGivenProjectValue = argumentsOf(site).some(
      (id) => file.exprs.op(id) !== Op.Named && mayHoldProjectValue(ev.value(file, id)),
    );
    return callee.module !== "" && isGivenProjectValue ? doubted("key") : ELSEWHERE;
  }
}
