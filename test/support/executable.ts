import { join } from "node:path";

export const REPOSITORY = join(import.meta.dir, "../..");

/** The compiled executable, built when this module is first imported if its source has changed. */
export const EXECUTABLE = join(REPOSITORY, "dist/kirograph");

const build = Bun.spawnSync([process.execPath, "build.ts", "--if-stale"], { cwd: REPOSITORY });
if (!build.success) throw new Error(`The build failed:\n${build.stderr}`);
