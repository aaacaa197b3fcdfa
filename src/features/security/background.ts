import type { ToolContext } from "../../tool/index.ts";
import { assess, isFailure } from "./assess.ts";

export default async function checkDependencies(context: ToolContext): Promise<string | undefined> {
  return (await assess(context, "patiently")).gaps.find(isFailure)?.message;
}
