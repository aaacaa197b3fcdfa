import { defineTool, param } from "../../tool/index.ts";
import { renderSummary, syncFully } from "./sync-summary.ts";

export default defineTool({
  summary: "Build the index, or bring it up to date.",
  input: {
    force: param.boolean("Rebuild from nothing, and move another program's database aside.").default(false),
  },
  effect: "write",
  needs: "project",
  run: ({ force }, context) => syncFully(context, force),
  render: renderSummary,
});
