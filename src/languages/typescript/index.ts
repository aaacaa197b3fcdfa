import type { LanguageRules } from "../../model/rules.ts";
import { CAPITALISED, type Conventions, runtimeMembers } from "../conventions.ts";
import type { Handlers, Language } from "../language.ts";
import { autoImportedInto } from "./auto-imports.ts";
import { classHandlers } from "./classes.ts";
import { expressionHandlers } from "./expressions.ts";
import { flowRemedies, hasFlowTypes } from "./flow.ts";
import { functionHandlers } from "./functions.ts";
import { GLOBAL_PACKAGE, importHandlers } from "./imports.ts";
import { jsxHandlers } from "./jsx.ts";
import { SHAPES } from "./libraries/index.ts";
import { LIBRARY } from "./library.ts";
import { readManifest } from "./manifests.ts";
import { findModule } from "./modules.ts";
import { remedies, repair } from "./repair.ts";
import { statementHandlers } from "./statements.ts";
import { typeHandlers } from "./types.ts";

const handlers: Handlers = {
  ...expressionHandlers,
  ...jsxHandlers,
  ...statementHandlers,
  ...functionHandlers,
  ...classHandlers,
  ...typeHandlers,
  ...importHandlers,
};

const rules: LanguageRules = {
  findModule,
  outerScopes: (_, path, project) => [{ package: GLOBAL_PACKAGE }, ...autoImportedInto(path, project)],
  library: LIBRARY,
  shapes: SHAPES,
  sequenceType: "Array",
  conversions: { string: [], number: [], boolean: [] },
  primitiveTypes: /^[a-z]/,
  constructorNames: CAPITALISED,
  defaultExport: "default",
  namesNeedImports: true,
};

/** They also hold for the scripts of components, whose templates see every name. */
export const SCRIPT_CONVENTIONS: Partial<Conventions> = {
  family: "script",
  keywords: `await break case catch class const continue debugger default delete do else enum export extends
    false finally for function if implements import in instanceof interface let new null package private
    protected public return static super switch this throw true try typeof var void while with yield`,
  membersMayBeKeywords: true,
  viewFiles: /\.(tsx|jsx|vue|svelte|astro)$/,
  isCalledByRuntime: runtimeMembers("toString toJSON valueOf then"),
  folderModule: /(^|\/)index\.\w+$/,
};

const conventions: Partial<Conventions> = {
  ...SCRIPT_CONVENTIONS,
  isHidden: ({ path }, isTopLevel) => isTopLevel && !/\.d\.[cm]?ts$/.test(path),
  importsMakeModules: true,
};

export const typescript: Language = {
  name: "typescript",
  extensions: [".ts", ".tsx", ".mts", ".cts"],
  grammar: (path) => (path.endsWith("x") ? "tsx" : "typescript"),
  repair,
  remedies,
  handlers,
  hoistsLocals: true,
  rules,
  conventions: { ...conventions, aliases: ["tsx"] },
  readManifest,
};

export const javascript: Language = {
  name: "javascript",
  extensions: [".js", ".jsx", ".mjs", ".cjs"],
  interpreters: ["node", "bun"],
  grammar: (_, text = "") => (hasFlowTypes(text) ? "tsx" : "javascript"),
  remedies: [...flowRemedies, ...remedies],
  handlers,
  hoistsLocals: true,
  rules,
  conventions: { ...conventions, aliases: ["jsx"] },
};
