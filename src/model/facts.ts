import type { TemplateFacts } from "./templates.ts";
import type { Use } from "./uses.ts";

/** An index into `FileFacts.exprs`. 0 is the unknown expression. */
export type ExprId = number;
/** An index into `FileFacts.decls`. 0 is the file. */
export type DeclId = number;

/**
 * The language-blind form of expressions and of type annotations. An annotation is lowered to the value that it
 * describes: `Cart[]` and `[new Cart()]` become the same thing. Each comment gives `payload; operands`.
 */
export enum Op {
  Unknown = 0,
  /** null, undefined, None, void. Unions drop it. */
  Nothing = 1,
  /** `name; container?` A name that no local binds. */
  Name = 2,
  /** As `Name`, but passes over values. */
  TypeName = 3,
  /** As `Name`, but passes over all that is not a function. */
  FunctionName = 4,
  /** `declaration id` */
  Decl = 5,
  /** `specifier` The module that the language's rules find. */
  Import = 6,
  /** `name` A project-wide namespace; the root's name is empty. */
  Package = 7,
  /** `; class` */
  Self = 8,
  /** `; class` */
  Super = 9,
  /** `name; object` */
  Member = 10,
  /** `name; object` That member if there is one, else the object itself: `await`, `?`, dereference. */
  Unwrap = 11,
  /** `key or ""; object` A subscript. */
  Index = 12,
  /** `number of type arguments; callee, ...type arguments, ...arguments` */
  Call = 13,
  /** As `Call`. */
  New = 14,
  /** `name; value` A keyword argument or an object's property. */
  Named = 15,
  /** `; value` */
  Spread = 16,
  /** `; type, ...type arguments` A value of that type. */
  Instance = 17,
  /** `name; ...type arguments` A value of a type of the language's library. */
  Library = 18,
  /** `; value` The class of a value. */
  TypeOf = 19,
  /** `; ...items` */
  Tuple = 20,
  /** `; ...Named or Spread` */
  Object = 21,
  /** `; ...alternatives` Intersections too: members are looked up in each. */
  Union = 22,
  /** `; ...alternatives` The first that is known. */
  First = 23,
  /** `position; call` What the callee expects there. */
  Argument = 24,
  /** `position; callable` Position -1 is the receiver that a lambda is given. */
  Parameter = 25,
  /** `flag; call, value` The type that a callee with that `DeclFlag` states of its argument, else the value. */
  Guarded = 26,
  /** `; value, type` The value, once it is known to be of that type. */
  Narrowed = 27,
  /** `; left, right` The type that arithmetic or concatenation gives. */
  Widest = 28,
  /** `text; type` A string literal. */
  Text = 29,
  /** As `FunctionName`, but takes a variable where no function has the name. */
  CalleeName = 30,
  /** `; type, ...parts` A value of that type. If it is a string, the parts spell it. */
  Joined = 31,
  /** `name; local, CalleeName` The local of that name if it can be called, else what it would hide. */
  Callable = 32,
  /** `; value` A receiver that must not change. */
  ReadOnly = 33,
  /** `; value` An argument that only a parameter with `DeclFlag.Reference` takes. */
  ByReference = 34,
}

/** Operands always precede the expression that uses them. */
export type Expr = [op: Op, payload: string | number, ...operands: ExprId[]];

/** Members that stand for syntax. No identifier can be spelt like them. */
export const Special = {
  Call: "[call]",
  New: "[new]",
  Index: "[index]",
  Element: "[element]",
  Key: "[key]",
  Await: "[await]",
  /** Members that a type lacks are looked up on this one, as through a smart pointer. */
  Deref: "[deref]",
  /** A class that derives from a library's class with this member takes extensions, whatever its language. */
  Extensible: "[extensible]",
  /** What `?` or a pattern takes out of an optional or a result. */
  Try: "[try]",
  /** What `->` and `*` lead to. */
  Arrow: "[arrow]",
  /** Functions that turn their one argument into their result, with no call being written. */
  Convert: "[convert]",
  /** As the name of an argument: it goes to the last parameter. */
  Trailing: "[trailing]",
  /** The value that a module stands for, as in `module.exports = …`. */
  ModuleValue: "[module]",
} as const;

export enum DeclKind {
  /** A file, or a module or namespace within one. */
  Namespace = 0,
  /** Any type with members. */
  Class = 1,
  Function = 2,
  Variable = 3,
  Parameter = 4,
  TypeParameter = 5,
  TypeAlias = 6,
  /** Another name for `value`: an import or an export. */
  Alias = 7,
  /** Adds its members and bases to the type in `value`. */
  Extension = 8,
}

/** Whether other files depend on its members one by one, so that a new member relinks only those who asked for it. */
export const hasMemberKeys = (kind: DeclKind): boolean => kind === DeclKind.Class || kind === DeclKind.Extension;

export enum DeclFlag {
  /** Seen by those who import its module. */
  Exported = 1,
  /** Not seen by the code of its own module. */
  ExportOnly = 2,
  Static = 4,
  /** Has no body. */
  Abstract = 8,
  /** A class that is a type and no value. */
  Interface = 16,
  /** The code inside this container names its members without a receiver. */
  Lexical = 32,
  /** A parameter or a field that may be left out. */
  Optional = 64,
  /** A parameter that takes any number of arguments; its value is that of one. */
  Rest = 128,
  /** A forward declaration: a definition of the same name hides it. */
  Prototype = 256,
  /** Left out of the default build: used only where nothing else has the name. */
  Fallback = 512,
  /** Stays out of its package. */
  FileLocal = 1024,
  /** A function that returns whether its first argument has the type in `asserted`. */
  Guard = 2048,
  /** A variable that runs code when it is read, so that naming it is a call. */
  Computed = 4096,
  /** A parameter that takes only an argument with its label. */
  Labelled = 8192,
  /** A variable that is an object with members of its own: calling it calls one of them. */
  Singleton = 16384,
  /** As `Guard`, but it throws instead of returning false. */
  Assertion = 32768,
  /** Declared by the key of an object literal. */
  Key = 65536,
  /** A class that only serves as a base. */
  AbstractClass = 131072,
  /** Not written in the source: a library's convention gives it. */
  Conventional = 262144,
  /** A variable that points to its value, or to the first of several, so that `*`, `->` and `[]` lead to that value. */
  Pointer = 524288,
  /** A variable that is another name for a value made elsewhere. */
  Reference = 1048576,
  /** A member that cannot be named through its own class, such as one that only implements a base's. */
  Concealed = 2097152,
  /** A method for receivers that must not change. */
  ReadOnly = 4194304,
  /** A parameter that takes only a value that nothing else holds. */
  Moved = 8388608,
  /** A member that only subclasses see. */
  Protected = 16777216,
}

export interface DeclFact {
  name: string;
  kind: DeclKind;
  /** The declaration that lists this one as a member; absent for locals and anonymous things. */
  parent?: DeclId;
  /** The declaration around a local or anonymous one. */
  within?: DeclId;
  /** Index into the file's symbols. */
  symbol?: number;
  flags?: number;
  /** A variable's value, a function's result, an alias's target, a type parameter's bound, an extension's type. */
  value?: ExprId;
  /** A type parameter's default. */
  defaultType?: ExprId;
  /** The type that a guard or an assertion gives its first argument. */
  asserted?: ExprId;
  /** What a function type gives its body as `this`. */
  receiver?: ExprId;
  /** What a parameter without a type is likely to hold. */
  likely?: ExprId;
  /** What a rest parameter takes in place of its items. */
  listType?: ExprId;
  /** In a file with paths: what a function really returns, whatever type it states. */
  returned?: ExprId;
  parameters?: DeclId[];
  typeParameters?: DeclId[];
  bases?: ExprId[];
  /** The calls that wrap it or run before it: decorators, annotations, a class's filters, a parameter's providers. */
  decorators?: ExprId[];
  /** A namespace: the package that it adds to. A class: the published name under which its parts merge. */
  package?: string;
  /** Modules whose members the code inside can name. */
  opens?: ExprId[];
  /** Modules whose members are offered as this one's own. */
  reexports?: ExprId[];
}

/** With every field in place, since the engine is far quicker with objects of one shape. */
export const newDecl = (name: string, kind: DeclKind): DeclFact => ({
  name,
  kind,
  parent: undefined,
  within: undefined,
  symbol: undefined,
  flags: undefined,
  value: undefined,
  defaultType: undefined,
  asserted: undefined,
  receiver: undefined,
  likely: undefined,
  listType: undefined,
  returned: undefined,
  parameters: undefined,
  typeParameters: undefined,
  bases: undefined,
  decorators: undefined,
  package: undefined,
  opens: undefined,
  reexports: undefined,
});

/** The declaration of the file itself. */
export const rootDecl = (): DeclFact => Object.assign(newDecl("", DeclKind.Namespace), { symbol: 0 });

export interface ImportFact {
  specifier: string;
  line: number;
  typeOnly: boolean;
  target: ExprId;
}

/** A file's facts while they are made. `packFacts` gives the form in which they are read. */
export interface DraftFacts extends FileNotes {
  exprs: Expr[];
  decls: DeclFact[];
  uses: Use[];
  symbolLines: number[];
}

/** The facts that are few, and stay plain data. */
export interface FileNotes {
  language: string;
  imports: ImportFact[];
  /** Project-wide names, each with the declarations behind it. */
  published: [name: string, ...decls: DeclId[]][];
  /** Whether a string literal looks like the path of a URL. */
  hasPaths?: boolean;
  /** Where the calls that may declare routes end, by the `line:column` of their names. */
  callEnds?: Record<string, [line: number, column: number]>;
  /** The file itself if it is a template, or those that are written within it. */
  templates?: TemplateFacts[];
  /** What module lookup needs from a manifest, in a shape that its language defines. */
  manifest?: unknown;
}
