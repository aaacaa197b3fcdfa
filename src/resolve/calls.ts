/** What a call gives, and what it expects. */
import { DeclFlag, DeclKind, type ExprId, Op, Special } from "../model/facts.ts";
import { argumentsOf, type CallSite, isNew, parameterFor, typeCountOf } from "./arguments.ts";
import { fittingCallee, inScopesOfArguments } from "./candidates.ts";
import type { Decl } from "./declarations.ts";
import { declOf, type Evaluator } from "./evaluator.ts";
import { lastName } from "./fit.ts";
import { infer } from "./inference.ts";
import { asShaped } from "./library-shapes.ts";
import { findMember } from "./members.ts";
import { moduleMember, typeWithArity } from "./names.ts";
import { chooseOverload } from "./overloads.ts";
import { substitute } from "./substitution.ts";
import { ancestryOf, boundOf, instanceOf, openInstance, typeParametersOf, withArity } from "./types.ts";
import {
  alternativesOf,
  areFunctions,
  type Declared,
  type Found,
  hasVariables,
  type Instance,
  isKnown,
  type Meaning,
  mapAlternatives,
  mayHoldProjectValue,
  NOTHING,
  OPAQUE,
  UNKNOWN,
  union,
  unknownFor,
  type Value,
} from "./values.ts";

const FROM_LIBRARY = unknownFor("libraryResult");

const isCallableAsItIs = (group: Found[]): boolean => group.length === 1 || areFunctions(group);

/** Of namesakes, those that a call means: functions, else classes, else what there is. */
export function preferCallables(group: Found[], forNew: boolean, typeCount = 0): Found[] {
  if (isCallableAsItIs(group)) return group;
  const applied = forNew ? [] : group.filter(({ decl }) => decl.has(DeclFlag.Singleton) && hasCallMember(decl));
  if (applied.length > 0) return applied;
  const order = forNew ? [DeclKind.Class, DeclKind.Function] : [DeclKind.Function, DeclKind.Class];
  for (const kind of [...order, DeclKind.Variable]) {
    const ofKind = group.filter(({ decl }) => decl.kind === kind && !decl.has(DeclFlag.Interface));
    if (ofKind.length > 0) return kind === DeclKind.Class && ofKind.length > 1 ? withArity(ofKind, typeCount) : ofKind;
  }
  return group;
}

/** Whether an object's own body declares the member that calling it runs. */
function hasCallMember({ file, value }: Decl): boolean {
  return declOf(file, file.exprs.first(value)).members.has(file.rules.specialMembers?.call ?? Special.Call);
}

/** What a call's callee is bound to. Calling a module calls the value that it stands for. */
export function calleeOf(ev: Evaluator, site: CallSite): Meaning {
  const { file, expr } = site;
  let named = typeWithArity(ev, file, file.exprs.first(expr), typeCountOf(site));
  if (named.is === "external" && file.rules.argumentsLendScopes) named = inScopesOfArguments(ev, site) ?? named;
  if (named.is === "declared" && file.rules.skipsUnfit && file.exprs.op(expr) === Op.Call) {
    const key = ev.keyOf(file, expr);
    const chosen = ev.callees;
    // While the arguments are looked at, one that asks what is expected of it gets the nearest namesake.
    if (!chosen.has(key)) chosen.set(key, named).set(key, fittingCallee(ev, site, named));
    named = chosen.get(key) as Meaning;
  }
  const callee = (named.is === "module" && moduleMember(ev, named.decl, Special.ModuleValue)) || named;
  return callee.is !== "declared" || callee.groups.every(isCallableAsItIs) ? callee : withCallables(callee, site);
}

const withCallables = (callee: Declared, site: CallSite): Declared => ({
  ...callee,
  groups: callee.groups.map((group) => preferCallables(group, isNew(site), typeCountOf(site))),
});

/** The functions that calling a value may run. */
export const signaturesOf = (ev: Evaluator, value: Value): Found[] =>
  value.is === "function" ? value.overloads : signaturesBehind(ev, value);

function signaturesBehind(ev: Evaluator, value: Value): Found[] {
  if (value.is === "union") return value.members.flatMap((member) => signaturesOf(ev, member));
  if (value.is === "variable") return ev.bounded(() => signaturesOf(ev, boundOf(ev, value.decl)), []);
  if (value.is !== "instance") return [];
  const { rules } = value.decl.file;
  const name = rules.specialMembers?.call ?? Special.Call;
  const own = findMember(ev, value, name) ?? (rules.functionalInterfaces ? abstractMethod(ev, value) : undefined);
  if (own) return ev.bounded(() => signaturesOf(ev, ev.valueOf(own)), []);
  const base = ancestryOf(ev, value.decl).others.find(({ is }) => is === "function");
  return base ? signaturesOf(ev, substitute(base, value.bindings)) : [];
}

function abstractMethod(ev: Evaluator, type: Instance): Meaning | undefined {
  for (const { decl } of ancestryOf(ev, type.decl).classes) {
    for (const [name, members] of decl.members) {
      if (members.some((member) => member.has(DeclFlag.Abstract))) return findMember(ev, type, name);
    }
  }
  return undefined;
}

export function constructorsOf(ev: Evaluator, type: Value): Found[] {
  if (type.is !== "instance" && type.is !== "variable") return [];
  const found = findMember(ev, type, type.decl.file.rules.specialMembers?.construct ?? Special.New);
  return found?.is === "declared" ? (found.groups[0] ?? []).filter(({ decl }) => decl.kind === DeclKind.Function) : [];
}

const typeArgumentsOf = (ev: Evaluator, site: CallSite): Value[] =>
  ev.values(site.file, site.expr, 1, 1 + typeCountOf(site));

/** Binds a function's variables from a call. Lambdas from `until` on are left out: their types depend on the result. */
function bindCall(ev: Evaluator, callee: Found, site: CallSite, until = Number.POSITIVE_INFINITY): Map<Decl, Value> {
  const bindings = new Map<Decl, Value>();
  const { typeParameters, name, file } = callee.decl;
  const isConstructor = name === (file.rules.specialMembers?.construct ?? Special.New);
  typeArgumentsOf(ev, site).forEach((type, i) => {
    const variable = typeParameters[i];
    if (variable) bindings.set(variable, type);
  });
  const args = argumentsOf(site);
  for (let position = 0; position < args.length; position++) {
    const id = args[position] as ExprId;
    const parameter = position === until ? undefined : parameterFor(callee.decl, site, id, position);
    if (!parameter || site.file.exprs.op(id) === Op.Spread) continue;
    const pattern: Value = parameter.value
      ? ev.heldBy({ decl: parameter, bindings: callee.bindings })
      : { is: "variable", decl: parameter };
    if (!hasVariables(pattern)) continue;
    const given = ev.value(site.file, id);
    if (position < until || (given.is !== "function" && given.is !== "object")) infer(ev, pattern, given, bindings);
  }
  // What the receiver fixed, or the code around left open, is not this call's to bind.
  const isOwn = (variable: Decl): boolean => {
    const { outer } = variable;
    const isOfClass = isConstructor && outer?.kind === DeclKind.Class;
    return (
      !outer ||
      outer === callee.decl ||
      outer.kind === DeclKind.Namespace ||
      isOfClass ||
      typeParameters.includes(variable)
    );
  };
  for (const variable of bindings.keys()) if (!isOwn(variable)) bindings.delete(variable);
  for (const variable of typeParameters) {
    if (variable.defaultType && !bindings.has(variable)) {
      const fallback = substitute(ev.value(variable.file, variable.defaultType), callee.bindings);
      if (isKnown(fallback)) bindings.set(variable, substitute(fallback, bindings));
    }
  }
  return bindings;
}

function apply(ev: Evaluator, overloads: Found[], site: CallSite): Value {
  const { found } = chooseOverload(ev, overloads, site);
  const stated = ev.value(found.decl.file, found.decl.value);
  const result = substitute(stated, found.bindings);
  const mayBind = found.decl.parameters.length > 0 || found.decl.typeParameters.length > 0;
  return mayBind && hasVariables(result) ? substitute(result, bindCall(ev, found, site)) : result;
}

function construct(ev: Evaluator, type: Value, site: CallSite): Value {
  if (type.is !== "instance" || type.bindings.size > 0) return type;
  const stated = typeArgumentsOf(ev, site);
  if (stated.length > 0) return instanceOf(ev, { is: "class", of: type }, stated);
  const variables = typeParametersOf(ev, type.decl);
  if (variables.length === 0) return type;
  const constructors = constructorsOf(ev, openInstance(ev, type.decl));
  const bound = constructors.length > 0 ? bindCall(ev, chooseOverload(ev, constructors, site).found, site) : undefined;
  const defaultOf = (variable: Decl): Value => ev.value(variable.file, variable.defaultType);
  return instanceOf(
    ev,
    { is: "class", of: type },
    variables.map((variable) => bound?.get(variable) ?? defaultOf(variable)),
  );
}

export function resultOfCall(ev: Evaluator, site: CallSite): Value {
  return mapAlternatives(ev.valueOf(calleeOf(ev, site)), (named) => {
    const callee = asShaped(ev, named);
    if (callee.is === "class") return mapAlternatives(callee.of, (type) => construct(ev, type, site));
    if (callee.is === "external" || callee.is === "package") return resultOfLibraryCall(ev, callee, site);
    const overloads = isNew(site) ? constructorsOf(ev, callee) : signaturesOf(ev, callee);
    if (overloads.length > 0) return apply(ev, overloads, site);
    return callee.is === "unknown" ? callee : isNew(site) ? instanceOf(ev, callee, []) : UNKNOWN;
  });
}

function resultOfLibraryCall(ev: Evaluator, callee: Value, site: CallSite): Value {
  const { file, expr } = site;
  const given = (): boolean => ev.values(file, expr, 1).some((value) => mayHoldProjectValue(value));
  const isTypeName =
    (callee.is === "external" || callee.is === "package") && file.rules.constructorNames?.test(callee.name);
  const [, owner, factory = ""] = (callee.is === "external" && /^(.*)\.(\w+)$/.exec(callee.name)) || [];
  const isFactory = owner && file.rules.factoryNames?.test(factory) && /^\p{Lu}/u.test(lastName(owner));
  if (isNew(site) || isTypeName || isFactory) {
    const made = instanceOf(ev, isFactory && callee.is === "external" ? { ...callee, name: owner } : callee, []);
    return made.is === "external" ? { ...made, holdsProjectValue: given() } : made;
  }
  const holds = callee.is === "external" && callee.holdsProjectValue;
  const isPlain = callee.is === "external" && !holds && typeCountOf(site) === 0;
  const mayBeGeneric = !(isPlain && file.rules.modulesWithoutGenerics?.test(callee.module));
  if (!file.rules.staticallyTyped || holds || (mayBeGeneric && given())) return FROM_LIBRARY;
  return callee.is === "external" ? { ...OPAQUE, module: callee.module } : OPAQUE;
}

export const resultWithoutArguments = (ev: Evaluator, callee: Value): Value =>
  mapAlternatives(callee, (one) => {
    const signature = signaturesOf(ev, one)[0];
    return signature ? ev.heldBy(signature) : UNKNOWN;
  });

export function chosenSignature(ev: Evaluator, site: CallSite): Found | undefined {
  if (site.file.exprs.op(site.expr) !== Op.Call && !isNew(site)) return undefined;
  for (const named of alternativesOf(ev.valueOf(calleeOf(ev, site)))) {
    const callee = asShaped(ev, named);
    const made = callee.is === "class" ? callee.of : undefined;
    const type = made?.is === "instance" && typeCountOf(site) !== 0 ? construct(ev, made, site) : made;
    const overloads = type ? constructorsOf(ev, type) : signaturesOf(ev, callee);
    if (overloads.length > 0) return chooseOverload(ev, overloads, site).found;
  }
  return undefined;
}

export function expectedArgument(ev: Evaluator, site: CallSite, position: number): Value {
  const callee = chosenSignature(ev, site);
  const parameter = callee && parameterFor(callee.decl, site, argumentsOf(site)[position] ?? 0, position);
  if (!callee || !parameter) return UNKNOWN;
  const type = ev.heldBy({ decl: parameter, bindings: callee.bindings });
  return substitute(type, bindCall(ev, callee, site, position));
}

export function parameterOf(ev: Evaluator, callable: Value, position: number): Value {
  return union(
    alternativesOf(callable).map((one) => {
      const signature = signaturesOf(ev, one)[0];
      if (signature && position < 0)
        return substitute(ev.value(signature.decl.file, signature.decl.receiver), signature.bindings);
      const parameters = signature?.decl.parameters ?? [];
      const decl = parameters[position] ?? parameters.findLast((parameter) => parameter.has(DeclFlag.Rest));
      if (signature && decl) return ev.heldBy({ decl, bindings: signature.bindings });
      // An alternative that cannot be called so says nothing of the parameter.
      return one === callable || one.is === "external" ? UNKNOWN : NOTHING;
    }),
  );
}

/** The type that a call says its first argument has, if its callee has that flag: `Guard` or `Assertion`. */
export function guardedType(ev: Evaluator, site: CallSite, flag: number): Value | undefined {
  const hasFlag = ({ decl }: Found): boolean => decl.has(flag);
  // Most callees are no guards, which is cheaper to see than which overload is meant.
  if (!signaturesOf(ev, ev.valueOf(calleeOf(ev, site))).some(hasFlag)) return undefined;
  const callee = chosenSignature(ev, site);
  if (!callee || !hasFlag(callee)) return undefined;
  const type = substitute(ev.value(callee.decl.file, callee.decl.asserted), callee.bindings);
  return hasVariables(type) ? substitute(type, bindCall(ev, callee, site)) : type;
}
