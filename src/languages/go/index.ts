import { runtimeMembers } from "../conventions.ts";
import type { Language } from "../language.ts";
import { byRules, C_PROSE, disguised } from "../lowering/rewriting.ts";
import { declarationHandlers } from "./declarations.ts";
import { expressionHandlers } from "./expressions.ts";
import { findModule, readManifest } from "./modules.ts";
import { typeHandlers } from "./types.ts";

const LIBRARY = `
class slice<T> { [index]: T; [element]: T; [key]: int }
class map<K, V> { [index]: V; [element]: V; [key]: K }
class chan<T> { [element]: T; [key]: T }
class Seq<T> { [key]: T }
class Seq2<K, V> { [key]: K; [element]: V }
class Pointer<T> { Load(): T; Swap(T): T }
class string|bool|int|int8|int16|int32|int64|uint|uint8|uint16|uint32|uint64|uintptr|float32|float64
alias byte = uint8
alias rune = int32
alias any = ?
class error { Error(): string }
function append|Clone|Clip|Compact|Delete|DeleteFunc|Insert<S>(S, ...?): S
function min|max<T>(...T): T
function Values<V>(map<?, V> | slice<V>): Seq<V>
function Keys<K>(map<K, ?>): Seq<K>
function Collect|Sorted|SortedFunc<T>(Seq<T>, ?): slice<T>
function OnceValue|OnceValues|OnceFunc<F>(F): F
function len|cap|copy(...?): int
`;

/** Of the standard library. A value that comes back as `any` has no fields until an assertion names its type. */
const WITHOUT_GENERICS =
  /^(archive|bufio|bytes|compress|container\/(heap|list|ring)|context|crypto|database|debug|embed|encoding|expvar|flag|fmt|go|hash|html|image|io|log|math|mime|net|os|path|regexp|sort|strconv|strings|syscall|testing|text|time|unicode)(\/(?!.*\bv\d)|$)/;

const isWellKnownMethod = runtimeMembers(
  "String Error Unwrap ServeHTTP MarshalJSON UnmarshalJSON MarshalText UnmarshalText",
);

export const go: Language = {
  name: "go",
  extensions: [".go"],
  grammar: "go",
  // The grammar predates `new` of a value.
  remedies: [
    byRules(C_PROSE, [/\bnew(?=\((?![\w.]+\)|[*[]|map\[|struct\b|chan\b|func\b|interface\b)|\(\d)/g, disguised]),
  ],
  handlers: { ...typeHandlers, ...expressionHandlers, ...declarationHandlers },
  readManifest,
  conventions: {
    keywords: `break case chan const continue default defer else fallthrough for func go goto if import interface
      map package range return select struct switch type var`,
    aliases: ["golang"],
    entryPoints: /^(main|init)$/,
    isCalledByRuntime: (symbol) => (symbol.kind === "function" ? symbol.name === "init" : isWellKnownMethod(symbol)),
    isHidden: () => true,
    internalPaths: /(^|\/)internal\//,
    seesFolder: true,
    folderIsPackage: true,
  },
  rules: {
    findModule,
    library: LIBRARY,
    standardModules: /^(iter|slices|maps|sync|sync\/atomic)$/,
    sequenceType: "slice",
    staticallyTyped: true,
    modulesWithoutGenerics: WITHOUT_GENERICS,
    namesNeedImports: true,
    fieldsHide: true,
    extensions: "package",
    implicitInterfaces: true,
  },
};
