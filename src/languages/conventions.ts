/** What a language's users know and its syntax does not say. The tools ask here, so that they name no language. */
import { baseName } from "../base/files/paths.ts";
import type { SymbolRecord } from "../model/extraction.ts";

export type PlacedSymbol = Pick<SymbolRecord, "name" | "scopedName" | "kind" | "flags" | "signature"> & {
  path: string;
};

export interface Conventions {
  /** Other names that people give the language. */
  aliases: readonly string[];
  /** Languages of one family call each other. */
  family?: string;

  /** The words that can name nothing, parted by white space. */
  keywords?: string;
  membersMayBeKeywords?: boolean;
  /** A file must be named after the type that it declares. */
  filesBearTypeNames?: boolean;

  /** The names of the functions at which a program starts. */
  entryPoints: RegExp;
  /** The language or its standard library calls it, with no call in the source. */
  isCalledByRuntime(symbol: PlacedSymbol): boolean;
  /** A member that code uses without writing its name, as long as it has this one. */
  isImplied?(member: PlacedSymbol, ownerSignature: string): boolean;
  /** A member that is found without the name of its type, such as an extension method. */
  isUsedWithoutItsType?(member: PlacedSymbol): boolean;

  /** Whether other code cannot name a symbol that is not exported. Left out where the extractor cannot tell. */
  isHidden?(symbol: PlacedSymbol, isTopLevel: boolean): boolean;
  /** Names that are private by custom alone: nothing stops other code from using them. */
  privateByCustom?: RegExp;
  /** Paths whose exports other projects cannot import. */
  internalPaths?: RegExp;
  /** A file with an import is a module, and no other file sees its unexported names. */
  importsMakeModules?: boolean;

  /** Files of one folder use each other, often without an import. */
  seesFolder?: boolean;
  /** A folder is one package: it is imported by the folder's name, and its files load together. */
  folderIsPackage?: boolean;
  /** The path of a file that is imported by its folder's name. */
  folderModule?: RegExp;
  /** Such a file also offers what it imports, and the files beside it. */
  folderModuleReexports?: boolean;
  /** The path of a file that loads before every file in and below its folder. */
  loadsForFolder?: RegExp;

  /** Whether a test runner takes the file in which this symbol stands. `isInTests` goes by the path. */
  isTest(symbol: PlacedSymbol, isInTests: boolean): boolean;
  /** The file or folder in which a parameter of this symbol's name is handed its result. */
  injectedWithin?(symbol: PlacedSymbol): string | undefined;

  /** The method through which a value learns the name of the field that holds it. */
  learnsNameIn?: string;
  /** The name by which a framework lets code call a method of this name. */
  alsoCalledAs?(name: string): string | undefined;
  /** The path of a file whose top-level names are settings, which a framework reads. */
  settingsFiles?: RegExp;
  /** The path of a file that draws a user interface. */
  viewFiles?: RegExp;
  /** Round brackets after a class's name hold its bases, not parameters. */
  basesInBrackets?: boolean;
}

/** A name that is written as a class's is. */
export const CAPITALISED = /(^|\.)[A-Z][a-z]\w*$/;

/** Code that looks a name up at run time. */
export const COMPUTED_NAME =
  /\b(getattr|globals|locals|eval|getDeclared(Method|Field)s?|Get(Method|Field)s?|(Field|Method)ByName|public_send|Reflect\.(get|set|has))\(|\bthis\[|\bsetattr\(\w+, \w/;

export const TEST_FILE =
  /(^test_|[._-](tests?|spec|cy)\.\w+$|^tests?\.\w+$|(Tests?|Spec|IT|TestCase)\.\w+$|^Test[A-Z])/;
/** Magic methods, indexers, destructors and operators. */
const SPECIAL_MEMBER = /^(__\w|\[|~|operator\W)/;

/** For `isCalledByRuntime`: the special members, and those of these names. */
export function runtimeMembers(names = ""): Conventions["isCalledByRuntime"] {
  const known = new Set(names.split(/\s+/));
  return ({ name, kind }) => kind !== "function" && (SPECIAL_MEMBER.test(name) || known.has(name));
}

/** For `isHidden`, where a member is as visible as its type unless it is private. */
export const hiddenAtTopLevel = (_: PlacedSymbol, isTopLevel: boolean): boolean => isTopLevel;

export const USUAL_CONVENTIONS: Conventions = {
  aliases: [],
  entryPoints: /^[Mm]ain$/,
  isCalledByRuntime: runtimeMembers(),
  isTest: ({ path }, isInTests) => isInTests && TEST_FILE.test(baseName(path)),
};
