import { CORE_SETTINGS, defineFeature, defineFlag } from "../../tool/index.ts";
import { USE_GIT_HISTORY } from "./settings.ts";

const ENABLE_EDITING = defineFlag("enableEditing", "List the rename tool, which can change source files.");

const callGraph = { flag: CORE_SETTINGS.trackCallSites };
const navigation = { flag: CORE_SETTINGS.enableNavigation, alwaysInCli: true };

export default defineFeature({
  name: "code",
  summary: "Find, read and trace code.",
  instructions:
    "Read functions with kirograph_node: guess their names or a pattern in them, and give the task, which makes up " +
    "for wrong guesses. Take a report or a question to kirograph_context. List uses with kirograph_references, after " +
    "which grep finds no more. Code comes verbatim: do not read it again. Name a symbol as `total`, `Cart.total`, " +
    "`src/cart.ts::Cart.total` or `src/cart.ts:4`. Pass projectPath only to ask about another project.",
  settings: [USE_GIT_HISTORY],
  hooks: { duringSync: () => import("./context/git-log.ts"), background: () => import("./context/history.ts") },
  commands: [{ command: "explain", load: () => import("./uses/explain.ts") }],
  tools: [
    { name: "kirograph_context", load: () => import("./context/tool.ts") },
    { name: "kirograph_search", aliases: ["query"], load: () => import("./search.ts") },
    { name: "kirograph_node", load: () => import("./node.ts") },
    { name: "kirograph_references", ...callGraph, alwaysInCli: true, load: () => import("./uses/references.ts") },
    { name: "kirograph_callers", ...callGraph, load: () => import("./uses/callers.ts") },
    { name: "kirograph_callees", ...callGraph, load: () => import("./uses/callees.ts") },
    { name: "kirograph_impact", ...navigation, load: () => import("./uses/impact.ts") },
    { name: "kirograph_rename", flag: ENABLE_EDITING, alwaysInCli: true, load: () => import("./uses/rename.ts") },
    { name: "kirograph_status", ...navigation, load: () => import("./status.ts") },
    { name: "kirograph_files", ...navigation, load: () => import("./files.ts") },
  ],
});
