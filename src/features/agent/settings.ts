import { defineFlag, defineSetting, param } from "../../tool/index.ts";

export const enableAgentUtils = defineFlag("enableAgentUtils", "List the read, retrieve, budget and gain tools.");

export const enableShellExec = defineFlag("enableShellExec", "List the exec tool, which runs shell commands.", {
  scope: "trusted",
});

export const enableGeneralCompression = defineFlag("enableGeneralCompression", "List the compress tool.");

export const sessionTokenBudget = defineSetting(
  "sessionTokenBudget",
  param.integer("The tokens that `budget` measures a session's answers against.", { min: 1 }).default(200_000),
);
