import { existsSync } from "node:fs";
import { join } from "node:path";
import { PROJECT_FOLDER } from "../../base/project.ts";
import type { Feature } from "../../tool/feature.ts";
import { Session } from "../../tool/session.ts";
import { describeError } from "../call.ts";
import { Runtime } from "../runtime.ts";
import { Connection, stdioTransport } from "./sdk.ts";
import { ToolService } from "./tool-service.ts";

/** How often to look for a dead parent and for changed flags. Neither has an event on every system. */
const CHECK_INTERVAL_MS = 2000;
/** How long the requests of a client that closed stdin may still take, as when they were piped in. */
const GRACE_MS = 1500;

const log = (line: string): void => console.error(`kirograph: ${line}`);

/** A library's stray print would corrupt the protocol. */
function keepStdoutForProtocol(): void {
  for (const method of ["log", "info", "debug"] as const) console[method] = console.error;
}

function isGone(parent: number): boolean {
  if (process.ppid !== parent) return true;
  if (process.platform !== "win32") return false;
  try {
    return !process.kill(parent, 0);
  } catch {
    return true;
  }
}

/** Catches up while the model is still thinking. A folder that has never used kirograph waits for a first call. */
function warmUp(runtime: Runtime): void {
  const root = runtime.defaultRoot();
  if (!root || !existsSync(join(root, PROJECT_FOLDER))) return;
  const refreshed = runtime.servedProject(root).refresh();
  refreshed.catch((error) => log(describeError(error)));
}

/** Serves one client until it leaves. */
export async function serveStdio(features: readonly Feature[], folder: string): Promise<void> {
  keepStdoutForProtocol();
  process.on("unhandledRejection", (error) => log(describeError(error)));
  const parent = process.ppid;
  const runtime = new Runtime({ features, folder, serving: true, log });
  const connection = new Connection(new ToolService(runtime, "stdio"), new Session("stdio"), log);
  const { promise: ended, resolve: end } = Promise.withResolvers<unknown>();

  connection.onClose = () => end(undefined);
  connection.onListed = () => {
    connection.onListed = undefined;
    setTimeout(warmUp, 5, runtime);
  };
  process.stdin.once("end", () => Promise.race([connection.idle(), Bun.sleep(GRACE_MS)]).then(end));
  process.stdout.on("error", end);
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, end);
  setInterval(() => (isGone(parent) ? end(undefined) : connection.announceChangedTools()), CHECK_INTERVAL_MS).unref();

  await connection.connect(stdioTransport());
  await ended;
  await connection.close();
  await Promise.race([new Promise((flushed) => process.stdout.write("", flushed)), Bun.sleep(GRACE_MS)]);
  runtime.close();
}
