/** What a file's syntax says of each place where a name is written. Worked out on demand, and never stored. */
import type { DeclId, ExprId } from "./facts.ts";
import type { FileFacts } from "./packed-facts.ts";

export const ROLES = ["declaration", "call", "read", "write", "type", "import", "text"] as const;
export type Role = (typeof ROLES)[number];

/** What tells which types a literal may be of, where the expected one is unknown. */
export interface Literal {
  keys: string[];
  isTypeExpected: boolean;
  /** The names that the language gives such a type. */
  typeNames?: RegExp;
}

/** A place to which a literal of no type is handed on. */
export interface Flow {
  line: number;
  /** What is expected there, if anything is. */
  expected: ExprId;
  /** The member of that which the key fills. */
  key: ExprId;
  /** All keys of the literal. Absent where a spread adds to them. */
  keys?: string[];
}

/** One thing that an occurrence stands for. A shorthand such as `{ due }` stands for two. */
export type Sense = {
  role: Role;
  /** Of the key of such a literal, and of an access to that key. */
  flows?: Flow[];
} /** With `local`, it is a callee that may be that local. A guess counts only if it binds. */ & (
  | { is: "expression"; expr: ExprId; call?: ExprId; local?: number; isGuess?: true }
  /** The key of a literal: `expr` is that member of the expected type. */
  | { is: "key"; expr: ExprId; literal?: Literal }
  /** The label of an argument. */
  | { is: "label"; call: ExprId }
  | { is: "declaration"; decl: DeclId }
  /** `local` tells the file's locals apart. */
  | { is: "local"; local: number; value: ExprId }
);

/**
 * - `code`: a name. With no senses, it stands where the lowering does not look.
 * - `broken`: a name in a part that the grammar could not read.
 * - `other`: code, but no name of a symbol: a keyword, a label, a module's path, a part of a longer name.
 * - `string`, `prose`: in a string or template, and in a comment or document.
 */
export type Form = "code" | "broken" | "other" | "string" | "prose";

/** How a piece of source is coloured. */
export const TOKENS = ["plain", "keyword", "string", "literal", "comment"] as const;
export type Token = (typeof TOKENS)[number];

/** Gives the expressions of a sense other ids. */
export function renumber(sense: Sense, idOf: (id: ExprId) => ExprId): void {
  if ("expr" in sense) sense.expr = idOf(sense.expr);
  if ("call" in sense && sense.call !== undefined) sense.call = idOf(sense.call);
  if ("value" in sense) sense.value = idOf(sense.value);
  sense.flows &&= sense.flows.map((flow) => ({ ...flow, expected: idOf(flow.expected), key: idOf(flow.key) }));
}

export interface Place {
  name: string;
  /** An index into the file's text. */
  offset: number;
  line: number;
  /** From 0, in UTF-16 units. */
  column: number;
}

export interface Occurrence extends Place {
  form: Form;
  senses: Sense[];
  /** It is a key and a value in one word, in a literal or in a pattern. */
  shorthand?: "literal" | "pattern";
}

export interface TracedFile {
  /** The declarations of the stored facts under the same ids, with the expressions that the senses need. */
  facts: FileFacts;
  occurrences: Occurrence[];
  hasSyntaxErrors: boolean;
  /** The variables that flows pass through, and that any function of the file may name. */
  sharedVariables: string[];
}
