import { Database } from "bun:sqlite";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { EXECUTABLE } from "./executable.ts";
import { TestFolder } from "./folder.ts";

export type { Files } from "./folder.ts";

interface RunOptions {
  cwd?: string;
  stdin?: string;
  env?: Record<string, string>;
}

/** A throwaway project that a test drives through the compiled executable. Declare it with `await using`. */
export class TestProject extends TestFolder {
  private readonly clients: Client[] = [];
  private shared?: Promise<Client>;

  /** Runs a command, whatever its outcome. */
  run(args: string[], { cwd = this.root, stdin, env }: RunOptions = {}) {
    const input = stdin === undefined ? "ignore" : Buffer.from(stdin);
    const run = Bun.spawnSync([EXECUTABLE, ...args], { cwd, env: { ...this.env, ...env }, stdin: input });
    return { code: run.exitCode, stdout: run.stdout.toString(), stderr: run.stderr.toString() };
  }

  /** The stdout of a command that must succeed. */
  cli(...args: string[]) {
    const { code, stdout, stderr } = this.run(args);
    if (code !== 0) throw new Error(`kirograph ${args.join(" ")} exited with ${code}: ${stderr}${stdout}`);
    return stdout;
  }

  json(...args: string[]) {
    return JSON.parse(this.cli(...args, "--json"));
  }

  /** Starts a command and does not wait for it. */
  spawn(...args: string[]) {
    const pipes = { stdin: "pipe", stdout: "pipe", stderr: "pipe" } as const;
    return Bun.spawn([EXECUTABLE, ...args], { cwd: this.root, env: this.env, ...pipes });
  }

  sql<Row = Record<string, unknown>>(query: string) {
    using db = new Database(this.path(".kirograph/kirograph.db"), { readonly: true });
    return db.query(query).all() as Row[];
  }

  /** A new server, with the SDK's client connected to it. */
  async connect({ cwd = this.root, env }: RunOptions = {}) {
    const client = new Client({ name: "test", version: "1" });
    this.clients.push(client);
    const server = { command: EXECUTABLE, args: ["serve", "--mcp"], cwd, env: { ...this.env, ...env } };
    await client.connect(new StdioClientTransport({ ...server, stderr: "ignore" }));
    return client;
  }

  /** The client that `call`, `ask` and `refusal` share. */
  client() {
    this.shared ??= this.connect();
    return this.shared;
  }

  /** Calls a tool by its whole MCP name. */
  async call(name: string, args: Record<string, unknown> = {}) {
    const { content, isError } = await (await this.client()).callTool({ name, arguments: args });
    return { text: (content as { text: string }[]).map(({ text }) => text).join("\n"), isError: isError === true };
  }

  /** The answer of `kirograph_<tool>`, which must not be an error. */
  async ask(tool: string, args?: Record<string, unknown>) {
    const { text, isError } = await this.call(`kirograph_${tool}`, args);
    if (isError) throw new Error(`${tool} failed: ${text}`);
    return text;
  }

  /** The error of `kirograph_<tool>`, which must be one. */
  async refusal(tool: string, args?: Record<string, unknown>) {
    const { text, isError } = await this.call(`kirograph_${tool}`, args);
    if (!isError) throw new Error(`${tool} should have failed: ${text}`);
    return text;
  }

  async [Symbol.asyncDispose]() {
    await Promise.all(this.clients.map((client) => client.close()));
    this[Symbol.dispose]();
  }
}
