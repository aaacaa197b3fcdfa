import { defineFeature } from "../../tool/index.ts";
import { enableAgentUtils, enableGeneralCompression, enableShellExec, sessionTokenBudget } from "./settings.ts";

export const reading = defineFeature({
  name: "reading",
  summary: "Read files in fewer tokens, and count the savings",
  flag: enableAgentUtils,
  settings: [sessionTokenBudget],
  instructions: "If kirograph_read says a file is unchanged and you no longer have it, call kirograph_retrieve.",
  tools: [
    { name: "kirograph_read", load: () => import("./read/read.ts") },
    { name: "kirograph_retrieve", alwaysInCli: true, load: () => import("./read/retrieve.ts") },
    { name: "kirograph_budget", load: () => import("./savings/budget.ts") },
    { name: "kirograph_gain", load: () => import("./savings/gain.ts") },
  ],
  hooks: { afterAnswer: () => import("./savings/record.ts") },
});

export const output = defineFeature({
  name: "output",
  summary: "Shorten command output and prose",
  tools: [
    { name: "kirograph_exec", flag: enableShellExec, load: () => import("./exec/exec.ts") },
    { name: "kirograph_compress", flag: enableGeneralCompression, load: () => import("./compress.ts") },
  ],
});
