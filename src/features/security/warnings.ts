import { fileIdOf } from "../../graph/index.ts";
import type { Section, SymbolRef, ToolContext } from "../../tool/index.ts";
import { assess } from "./assess.ts";
import { describe } from "./model.ts";
import { usageOf } from "./usage.ts";

/** The vulnerable packages that the files of an answer use. It never waits for the network. */
export default async function warnings(
  context: ToolContext,
  { symbols }: { symbols: SymbolRef[] },
): Promise<Section | undefined> {
  const { dependencies, findings } = await assess(context, "never");
  if (findings.length === 0) return undefined;
  const files = new Set(symbols.map(({ key }) => fileIdOf(key)));
  const usage = usageOf(context.workspace.db, dependencies, { calls: false });
  const lines = findings.flatMap(({ id, severity, fixed, dependency }) => {
    const site = usage.get(dependency.ref)?.find(({ source }) => files.has(fileIdOf(source)));
    const rating = severity === "unknown" ? "" : ` (${severity})`;
    return site
      ? [
          `${site.path}:${site.line} imports ${describe(dependency)}: ${id}${rating}, ${fixed ? `fixed in ${fixed}` : "no fix known"}`,
        ]
      : [];
  });
  return { title: "Vulnerable dependencies", lines };
}
