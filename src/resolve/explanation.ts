/** Says in words how an expression came by its meaning, or why it has none. */
import { DeclKind, type ExprId, Op } from "../model/facts.ts";
import { argumentsOf, parameterFor } from "./arguments.ts";
import { chosenSignature } from "./calls.ts";
import type { Decl, SourceFile } from "./declarations.ts";
import type { Evaluator } from "./evaluator.ts";
import { alternativesOf, isOpenParameter, type Meaning, type Reason, typeArgumentsIn, type Value } from "./values.ts";

export interface Step {
  /** What is done, such as `.total` or `call`. */
  step: string;
  result: string;
}

const MAX_STEPS = 12;
/** How many declarations an unknown value is followed through. */
const MAX_DETOURS = 4;

const REASONS: Record<Reason, string> = {
  cycle: "its value depends on itself",
  limit: "the chain of declarations is too long",
  missingModule: "the imported module is not in the project",
  libraryResult: "a library returns it, and its type is not known",
  libraryBases: "an extension may apply, but the bases of a library's type are not known",
  noSuchMember: "that type declares no such member",
  untypedParameter: "it comes from a parameter that has no type",
};

const KINDS: Record<DeclKind, string> = {
  [DeclKind.Namespace]: "module",
  [DeclKind.Class]: "type",
  [DeclKind.Function]: "function",
  [DeclKind.Variable]: "variable",
  [DeclKind.Parameter]: "parameter",
  [DeclKind.TypeParameter]: "type parameter",
  [DeclKind.TypeAlias]: "type alias",
  [DeclKind.Alias]: "import",
  [DeclKind.Extension]: "extension",
};

/** The steps that go on from their first operand. */
const STEPS: Partial<Record<Op, string>> = {
  [Op.Call]: "call",
  [Op.New]: "new",
  [Op.Index]: "subscript",
  [Op.Unwrap]: "unwrap",
  [Op.Instance]: "declared type",
  [Op.TypeOf]: "its class",
  [Op.Narrowed]: "narrowed",
  [Op.Argument]: "expected argument",
  [Op.Parameter]: "its parameter",
};

function nameOf(decl: Decl): string {
  const { parent, name } = decl;
  return parent?.name && parent.kind !== DeclKind.Namespace ? `${nameOf(parent)}.${name}` : name || "(anonymous)";
}

function placeOf(decl: Decl): string {
  if (decl.file.isLibrary) return "of the standard library";
  const line = decl.file.facts.symbolLines[decl.symbol];
  return line === undefined && decl.outer ? placeOf(decl.outer) : `${decl.file.path}:${line ?? 1}`;
}

export function describeDecl(decl: Decl): string {
  if (decl.id === 0) return `module ${decl.file.path}`;
  const isMember = decl.parent?.kind === DeclKind.Class || decl.parent?.kind === DeclKind.Extension;
  const kind = !isMember ? KINDS[decl.kind] : decl.kind === DeclKind.Function ? "method" : "member";
  return `${kind} ${nameOf(decl)} ${placeOf(decl)}`;
}

function typeOf(value: Value, depth = 0): string {
  const list = (values: Value[], between: string): string =>
    depth > 2 ? "…" : values.map((one) => typeOf(one, depth + 1)).join(between);
  switch (value.is) {
    case "instance": {
      const given = typeArgumentsIn(value);
      return `${nameOf(value.decl)}${given.length ? `<${list(given, ", ")}>` : ""}`;
    }
    case "union":
      return list(value.members, " | ");
    case "tuple":
      return `[${list(value.items, ", ")}]`;
    case "variable":
      return value.decl.name;
    case "external":
      return value.name || "?";
    default:
      return value.is === "unknown" ? "?" : value.is;
  }
}

/** The name in an annotation, which an alias loses once it is evaluated. A type parameter stands for its bound. */
function statedName(ev: Evaluator, { file, value }: Decl, depth = 0): string | undefined {
  const named = file.exprs.op(value) === Op.Instance ? ev.meaning(file, file.exprs.first(value)) : undefined;
  const type = named?.is === "declared" ? named.groups[0]?.[0]?.decl : undefined;
  if (type?.kind !== DeclKind.TypeParameter) return type && !type.file.isLibrary ? type.name : undefined;
  return depth < MAX_DETOURS ? statedName(ev, type, depth + 1) : undefined;
}

/** The type that a place expects, as a reader knows it. Undefined where it has no name. */
export function nameOfExpected(ev: Evaluator, file: SourceFile, id: ExprId): string | undefined {
  const site = { file, expr: file.exprs.first(id) };
  const callee = file.exprs.op(id) === Op.Argument ? chosenSignature(ev, site)?.decl : undefined;
  const position = callee ? file.exprs.number(id) : 0;
  const parameter = callee && parameterFor(callee, site, argumentsOf(site)[position] ?? 0, position);
  const value = ev.value(file, id);
  const isNamed = alternativesOf(value).every(({ is }) => is === "instance");
  const name = (parameter && statedName(ev, parameter)) || (isNamed ? typeOf(value) : "?");
  return /[?(]/.test(name) ? undefined : name;
}

function describeKnown(meaning: Meaning): string {
  switch (meaning.is) {
    case "declared":
      return [...new Set(meaning.groups.flat().map(({ decl }) => describeDecl(decl)))].slice(0, 6).join(" or ");
    case "unknown":
      return meaning.why ? `unknown: ${REASONS[meaning.why]}` : "unknown";
    case "external":
      return `${[meaning.module, meaning.name].filter(Boolean).join(".") || "a value"}, from outside the project`;
    case "class":
      return `the type ${typeOf(meaning.of)}`;
    case "function":
      return meaning.overloads[0] ? describeDecl(meaning.overloads[0].decl) : "a function";
    case "module":
      return describeDecl(meaning.decl);
    case "package":
      return `package ${meaning.name}`;
    case "object":
      return "an object literal";
    case "super":
      return `the bases of ${nameOf(meaning.decl)}`;
    case "variable":
      if (isOpenParameter(meaning)) return `unknown: parameter ${meaning.decl.name} has no type`;
      return meaning.decl.kind === DeclKind.Class
        ? `a value of type ${nameOf(meaning.decl)}`
        : describeDecl(meaning.decl);
    default:
      return meaning.is === "nothing" ? "no value" : `a value of type ${typeOf(meaning)}`;
  }
}

const describe = (meaning: Meaning): string =>
  describeKnown(meaning) + (meaning.partial ? ", or something unknown" : "");

function stepAt(file: SourceFile, id: ExprId): { step: string; from?: ExprId } {
  const [op, payload, first, second] = file.expr(id);
  if (op === Op.Member) return { step: `.${payload}`, from: first };
  if (op === Op.ReadOnly) return { step: "read-only", from: first };
  if (op === Op.ByReference) return { step: "reference", from: first };
  if (op === Op.Guarded) return { step: "guard", from: second };
  if (op === Op.Decl) return { step: file.decl(payload as number).name || "(anonymous)" };
  if (op === Op.Import) return { step: `import ${payload}` };
  if (op === Op.Self || op === Op.Super) return { step: op === Op.Self ? "self" : "super" };
  if (op === Op.Union || op === Op.First) return { step: "one of several values" };
  const isName = op === Op.Name || op === Op.TypeName || op === Op.FunctionName || op === Op.CalleeName;
  return STEPS[op] ? { step: STEPS[op], from: first } : { step: isName ? `${payload}` : "value" };
}

/** From the start of the expression to its end. An unknown value is followed to where it arose. */
export function stepsOf(ev: Evaluator, file: SourceFile, end: ExprId, detours = MAX_DETOURS): Step[] {
  const steps: Step[] = [];
  for (let id: ExprId | undefined = end; id !== undefined && steps.length < MAX_STEPS; ) {
    const { step, from } = stepAt(file, id);
    const [meaning, value] = [ev.meaning(file, id), ev.value(file, id)];
    const holder = meaning.is === "declared" ? meaning.groups[0]?.[0]?.decl : undefined;
    const holds = holder?.kind === DeclKind.Variable || holder?.kind === DeclKind.Parameter;
    let result = describe(meaning) + (holds ? `, holding ${describe(value)}` : "");
    if (id === 0) result = "unknown: nothing states its type, and its syntax is not followed";
    else if (value.is === "unknown") {
      const callee = step === "call" && from !== undefined ? ev.value(file, from) : undefined;
      const origin = callee?.is === "function" ? callee.overloads[0]?.decl : holds ? holder : undefined;
      const cause = origin && detours > 0 ? stepsOf(ev, origin.file, origin.value, detours - 1) : [];
      const root = cause.find((one) => one.result.includes("unknown"));
      if (root && origin) result += `; in ${nameOf(origin)}, ${root.step} is ${root.result}`;
    }
    steps.unshift({ step, result });
    id = from;
  }
  return steps;
}
