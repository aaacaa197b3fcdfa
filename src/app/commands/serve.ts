import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { UsageError, UserError } from "../../base/errors.ts";
import { defineTool, param } from "../../tool/index.ts";

export default defineTool({
  summary: "Serve the tools to an agent.",
  input: {
    mcp: param.boolean("Speak MCP on stdin and stdout.").default(false),
    path: param.string("A folder of the project. By default the current one.").optional(),
  },
  effect: "execute",
  needs: "nothing",
  async run({ mcp, path }, { features }) {
    if (!mcp) throw new UsageError("Say how to serve: `kirograph serve --mcp`.");
    const folder = resolve(path ?? ".");
    if (!existsSync(folder)) throw new UserError(`${folder} does not exist.`);
    await (await import("../mcp/stdio.ts")).serveStdio(features, folder);
  },
  render: () => "",
});
