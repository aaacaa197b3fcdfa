// The only file that knows the MCP SDK.
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import {
  CallToolRequestSchema,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
  type ProgressToken,
  type ServerNotification,
} from "@modelcontextprotocol/sdk/types.js";
import { VERSION } from "../../base/executable.ts";
import type { Progress } from "../../tool/context.ts";
import type { Session } from "../../tool/session.ts";
import { describeProgress } from "../barrier.ts";
import { type ToolService, UnknownToolError } from "./tool-service.ts";

export type Tools = Pick<ToolService, "instructions" | "listedNames" | "list" | "call">;

const PROGRESS_INTERVAL_MS = 200;

export const stdioTransport = (): Transport => new StdioServerTransport();

function progressSender(
  progressToken: ProgressToken | undefined,
  send: (notification: ServerNotification) => Promise<void>,
): (progress: Progress) => void {
  let sentAt = performance.now();
  // The protocol wants a number that only grows, while each phase counts from nought.
  let steps = 0;
  return (progress) => {
    if (progressToken === undefined || performance.now() - sentAt < PROGRESS_INTERVAL_MS) return;
    sentAt = performance.now();
    const params = { progressToken, progress: ++steps, message: describeProgress(progress) };
    send({ method: "notifications/progress", params }).catch(() => {});
  };
}

/** One client's conversation with the tools, over any transport. */
export class Connection {
  /** Called once the client has the tool list. */
  onListed?: () => void;
  onClose?: () => void;
  private readonly server: Server;
  private readonly calls = new Set<Promise<unknown>>();
  private listed?: string;

  constructor(
    private readonly tools: Tools,
    session: Session,
    log: (line: string) => void,
  ) {
    const options = { capabilities: { tools: { listChanged: true } }, instructions: tools.instructions() };
    this.server = new Server({ name: "kirograph", version: VERSION }, options);
    this.server.onerror = (error) => log(`MCP: ${error.message.replace(/\s+/g, " ").slice(0, 200)}`);
    this.server.onclose = () => this.onClose?.();

    this.server.setRequestHandler(ListToolsRequestSchema, async () => {
      this.listed = tools.listedNames().join();
      const list = await this.track(tools.list());
      this.onListed?.();
      return { tools: list };
    });

    this.server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal, sendNotification }) => {
      const progress = progressSender(params._meta?.progressToken, sendNotification);
      try {
        const call = tools.call(params.name, params.arguments ?? {}, { session, signal, progress });
        const { text, exitCode } = await this.track(call);
        return { content: [{ type: "text", text }], ...(exitCode !== 0 && { isError: true }) };
      } catch (error) {
        throw error instanceof UnknownToolError ? new McpError(ErrorCode.InvalidParams, error.message) : error;
      } finally {
        setImmediate(() => this.announceChangedTools());
      }
    });
  }

  connect(transport: Transport): Promise<void> {
    return this.server.connect(transport);
  }

  /** Tells the client if the list that it holds is out of date. */
  announceChangedTools(): void {
    if (this.listed === undefined) return;
    const current = this.tools.listedNames().join();
    if (current === this.listed) return;
    this.listed = current;
    this.server.sendToolListChanged().catch(() => {});
  }

  /** Resolves when the requests received so far are answered. */
  async idle(): Promise<void> {
    await Bun.sleep(1);
    await Promise.allSettled(this.calls);
    await Bun.sleep(1);
  }

  /** Cancels the calls that are still running. */
  close(): Promise<void> {
    return this.server.close();
  }

  private track<T>(call: Promise<T>): Promise<T> {
    this.calls.add(call);
    return call.finally(() => this.calls.delete(call));
  }
}

/** Answers one POST of Streamable HTTP, and keeps nothing of it. The transport loads only for a server that needs it. */
export async function answerOverHttp(connection: Connection, request: Request, parsedBody: unknown): Promise<Response> {
  const http = await import("@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js");
  const transport = new http.WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await connection.connect(transport);
  try {
    return await transport.handleRequest(request, { parsedBody });
  } finally {
    await connection.close();
  }
}
