// bun bench/startup.ts PROJECT FILE   times cold starts of dist/kirograph. FILE is edited, and then put back
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const ROUNDS = 21;
const EXECUTABLE = join(import.meta.dir, "../dist/kirograph");
const [cwd, file] = process.argv.slice(2);
if (!cwd || !file) throw new Error("Usage: bun bench/startup.ts PROJECT FILE");

function run(...args: string[]): void {
  const { success, stderr } = Bun.spawnSync([EXECUTABLE, ...args], { cwd });
  if (!success) throw new Error(stderr.toString());
}

/** Starts a server, and sends each request once the one before it is answered. */
async function converse(requests: object[]): Promise<void> {
  const server = Bun.spawn([EXECUTABLE, "serve", "--mcp"], { cwd, stdin: "pipe", stdout: "pipe" });
  const replies = server.stdout.getReader();
  for (const [id, request] of requests.entries()) {
    server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, ...request })}\n`);
    let reply = "";
    while (!reply.endsWith("\n")) reply += Buffer.from((await replies.read()).value as Uint8Array);
    const { result } = JSON.parse(reply);
    if (!result || result.isError) throw new Error(reply);
  }
  server.kill();
}

async function report(name: string, action: (round: number) => unknown): Promise<void> {
  const times: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const started = performance.now();
    await action(round);
    times.push(performance.now() - started);
  }
  times.sort((a, b) => a - b);
  console.log(`${name}: median ${times[ROUNDS >> 1]?.toFixed(0)} ms, least ${times[0]?.toFixed(0)} ms`);
}

const clientInfo = { name: "bench", version: "1" };
const hello = { method: "initialize", params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo } };
const ask = {
  method: "tools/call",
  params: { name: "kirograph_context", arguments: { task: "handle a request error" } },
};
const original = readFileSync(join(cwd, file), "utf8");

run("index");
await report("--version", () => run("--version"));
await report("sync, nothing changed", () => run("sync"));
await report("start and handshake", () => converse([hello]));
await report("start, handshake and first context", () => converse([hello, ask]));
try {
  await report("sync, one file changed", (round) => {
    writeFileSync(join(cwd, file), "\n".repeat(round + 1) + original);
    run("sync");
  });
} finally {
  writeFileSync(join(cwd, file), original);
}
