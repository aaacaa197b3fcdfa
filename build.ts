// bun build.ts [--if-stale] [--outfile PATH]   compiles the executable for this machine
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { compile, hostPlatform, isStale, ROOT } from "./scripts/build/compile.ts";

const { values } = parseArgs({ options: { "if-stale": { type: "boolean" }, outfile: { type: "string" } } });
const outfile = resolve(
  values.outfile ?? join(ROOT, "dist", process.platform === "win32" ? "kirograph.exe" : "kirograph"),
);

if (!values["if-stale"] || isStale(outfile)) {
  await compile({ outfile, platform: hostPlatform() });
  console.error(`Built ${outfile} in ${(performance.now() / 1000).toFixed(1)} s.`);
}
