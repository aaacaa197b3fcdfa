import { afterAll, setDefaultTimeout } from "bun:test";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

// Tests that start processes take seconds on a busy machine.
setDefaultTimeout(60_000);

// No test reads or writes the settings of whoever runs it.
const home = mkdtempSync(join(tmpdir(), "kirograph-home-"));
process.env.KIROGRAPH_HOME = home;
afterAll(() => rmSync(home, { recursive: true, force: true }));
