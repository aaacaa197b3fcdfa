/** What module lookup may ask of the project. Every question is recorded, so a changed answer relinks the asker. */
export interface ProjectFiles {
  has(path: string): boolean;
  /** `FileFacts.manifest` of that file. */
  manifest(path: string): unknown;
  publishers(name: string): readonly string[];
  /** Computes once for each sync what many files ask. The result must be plain data, which outlives any facts. */
  shared<T>(key: string, compute: () => T): T;
}

export type ModuleTarget =
  | { file: string }
  /** With `type`, the members of that type of the package. */
  | { package: string; type?: string }
  | { library: string }
  /** Part of the project, by its spelling, but not there. */
  | { missing: true };

/** What a library offers, as far as values pass through it. */
export interface LibraryShape {
  /** The module that its types are said to come from. */
  name: string;
  /** The modules or packages that offer it. One that matches the empty text also has it without an import. */
  modules: RegExp;
  /** In the notation of `resolve/library.ts`. */
  text: string;
  /** Functions that return their first argument, which is so expected to be what their result is. */
  passesThrough?: string[];
  /** Where all are known: the members that the library calls on a subclass of one of its types. */
  hooks?: RegExp;
}

export const ALL_PLATFORMS = "common";

/** All that the evaluator knows of a language. */
export interface LanguageRules {
  findModule(specifier: string, fromPath: string, project: ProjectFiles): ModuleTarget;
  /** A module that an import reaches as a member of another, as in `import a.b`. */
  findSubmodule?(parent: ModuleTarget, name: string, project: ProjectFiles): ModuleTarget | undefined;
  /** Where a name is sought once its own file, package and imports do not have it. `missing` ends the search. */
  outerScopes?(name: string, fromPath: string, project: ProjectFiles): ModuleTarget[];

  /** The module that a name stands for with no import, such as a crate or `std`. */
  findRootName?(name: string, fromPath: string, project: ProjectFiles): ModuleTarget | undefined;

  /** Where all files share their names: those whose declarations this one can see. They come before their namesakes. */
  filesInView?(fromPath: string, project: ProjectFiles): ReadonlySet<string>;
  /** With `filesInView`: a name that is the library's wherever no file in view declares it. */
  isStandardName?(name: string): boolean;

  /** Where a name may be declared once for each platform: the one that a file is built for, or `ALL_PLATFORMS`. */
  platformOf?(path: string): string | undefined;

  /** The shapes of library types, in the notation of `resolve/library.ts`. */
  library: string;
  /** Imports from these modules are looked up in `library`. */
  standardModules?: RegExp;
  /** Libraries that a project installs. */
  shapes?: readonly LibraryShape[];
  /** The library type that lends its methods to tuples. */
  sequenceType?: string;
  /** The library type that every value has. */
  topType?: string;
  /** The package in which a class that is named like one of the library adds to that one. */
  reopensLibraryIn?: string;
  /** For each library type, those that it converts to without a cast, nearest first. */
  conversions?: Record<string, readonly string[]>;
  /** Which of the types in `conversions` cannot be null. */
  primitiveTypes?: RegExp;
  /** A call of a library's name that is written like this makes an instance of it. */
  constructorNames?: RegExp;
  /** The functions of a library's type that make an instance of it. */
  factoryNames?: RegExp;
  /** The name of the export that an import without a name takes. Re-exporting a whole module leaves it out. */
  defaultExport?: string;

  /** The members behind `new T()`, `x()` and `x[k]`, where the language gives them names of its own. */
  specialMembers?: { construct?: string; call?: string; index?: string };
  /** Overloads are symbols of their own, inherited side by side and told apart by their arguments. */
  distinctOverloads?: boolean;
  /** With `distinctOverloads`: a method hides all inherited ones of its name. */
  hidesOverloads?: boolean;
  /** A method is named only where it is called, so it hides no variable. */
  methodsAreNoValues?: boolean;
  /** A name that no scope or import binds is never the project's. */
  namesNeedImports?: boolean;
  /** A field that a subclass declares again is another field. */
  fieldsHide?: boolean;
  /** A library hands back the project's values only if it was given some. */
  staticallyTyped?: boolean;
  /** With `staticallyTyped`: libraries with no generic results, which so hand back none of the project's types. */
  modulesWithoutGenerics?: RegExp;
  /** The word by which the source knows a declared name, where the two differ by a sigil or by case. */
  wordOf?(name: string): string;
  /** A library's types that have no members, and so dictate no name. */
  markerTypes?: RegExp;
  /** Any dotted name may spell out a package, with no import. */
  qualifiedNames?: boolean;
  /** Code in package `a.b` also sees the members of `a`. */
  outerPackagesInScope?: boolean;
  /** Types gain members from extensions: those in their own package, anywhere, or those that the caller's file imports. */
  extensions?: "package" | "project" | "imported";
  /** As with imported extensions, one of a library's type may apply to its subtypes, which cannot be seen from here. */
  extendsSubtypes?: boolean;
  /** A function that the arguments do not fit hides nothing: the search goes on outwards, and ends in the library. */
  skipsUnfit?: boolean;
  /**
   * Overloads are ranked with their type parameters inferred: those fit better than any conversion does, one that
   * nothing infers rules its overload out, and what a lambda returns counts.
   */
  infersBeforeRanking?: boolean;
  /** A function that no scope has is sought in the packages of its arguments' types. */
  argumentsLendScopes?: boolean;
  /** Within a class, each of its bases goes by its simple name, whatever package it is in. */
  basesAreInScope?: boolean;
  /** A type's name is never called. */
  typesAreNotCalled?: boolean;
  /** A type may implement a library's interface with no code that says so. */
  derivesInterfaces?: boolean;
  /** A type implements every interface whose methods it has. */
  implicitInterfaces?: boolean;
  /** A lambda can stand for an interface with one abstract method. */
  functionalInterfaces?: boolean;
  /** A class's type parameters are the variables that its bases mention. */
  implicitTypeParameters?: boolean;
}
