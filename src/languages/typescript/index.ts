import type { LanguageRules } from "../../model/rules.ts";
import type { Handlers, Language } from "../language.ts";
import { classHandlers } from "./classes.ts";
import { expressionHandlers } from "./expressions.ts";
import { functionHandlers } from "./functions.ts";
import { GLOBAL_PACKAGE, importHandlers } from "./imports.ts";
import { LIBRARY } from "./library.ts";
import { readManifest } from "./manifests.ts";
import { findModule } from "./modules.ts";
import { repair } from "./repair.ts";
import { statementHandlers } from "./statements.ts";
import { typeHandlers } from "./types.ts";

const handlers: Handlers = {
  ...expressionHandlers,
  ...statementHandlers,
  ...functionHandlers,
  ...classHandlers,
  ...typeHandlers,
  ...importHandlers,
};

const rules: LanguageRules = {
  findModule,
  outerScopes: () => [{ package: GLOBAL_PACKAGE }],
  library: LIBRARY,
  sequenceType: "Array",
  conversions: { string: [], number: [], boolean: [] },
};

export const typescript: Language = {
  name: "typescript",
  extensions: [".ts", ".tsx", ".mts", ".cts"],
  grammar: (path) => (path.endsWith("x") ? "tsx" : "typescript"),
  repair,
  handlers,
  hoistsLocals: true,
  rules,
  readManifest,
};

export const javascript: Language = {
  name: "javascript",
  extensions: [".js", ".jsx", ".mjs", ".cjs"],
  interpreters: ["node", "bun"],
  grammar: "javascript",
  handlers,
  hoistsLocals: true,
  rules,
};
