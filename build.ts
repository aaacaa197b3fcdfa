import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { compile, isStale, ROOT } from "./scripts/build/compile.ts";
import { executableOf, hostPlatform, nameOf, PLATFORMS, type Platform } from "./scripts/build/platforms.ts";

const USAGE = `bun build.ts [--if-stale] [--target PLATFORM] [--outfile PATH]
bun build.ts --release --base-url URL [--target PLATFORM]… [--outdir FOLDER]
Platforms: ${PLATFORMS.map(nameOf).join(", ")}`;

function platformNamed(name: string): Platform {
  const platform = PLATFORMS.find((candidate) => nameOf(candidate) === name);
  if (!platform) throw new Error(`Unknown platform ${name}.\n${USAGE}`);
  return platform;
}

async function main(): Promise<void> {
  const text = { type: "string" } as const;
  const flag = { type: "boolean" } as const;
  const { values } = parseArgs({
    options: {
      help: flag,
      "if-stale": flag,
      release: flag,
      outfile: text,
      outdir: text,
      "base-url": text,
      target: { ...text, multiple: true },
    },
  });
  if (values.help) return console.log(USAGE);
  const targets = values.target?.map(platformNamed);

  if (values.release) {
    if (!values["base-url"]) throw new Error(`A release needs the URL that it will be published under.\n${USAGE}`);
    const { release } = await import("./scripts/build/release.ts");
    return release(resolve(values.outdir ?? join(ROOT, "dist/release")), values["base-url"], targets ?? PLATFORMS);
  }
  for (const platform of targets ?? [hostPlatform()]) {
    const outfile = resolve(
      values.outfile ?? join(ROOT, "dist", targets ? nameOf(platform) : "", executableOf(platform)),
    );
    if (values["if-stale"] && !isStale(outfile)) continue;
    await compile({ outfile, platform });
    console.error(`Built ${outfile} in ${(performance.now() / 1000).toFixed(1)} s.`);
  }
}

await main().catch((error) => {
  // A failed bundle is an AggregateError, whose parts show the lines at fault.
  console.error(error instanceof AggregateError ? error : error.message);
  process.exit(1);
});
