import { defineTool } from "../../tool/index.ts";
import { isUnchanged, renderSummary, syncFully } from "./sync-summary.ts";

export default defineTool({
  summary: "Sync, and print nothing if nothing changed. For hooks and CI.",
  input: {},
  effect: "write",
  needs: "project",
  run: (_, context) => syncFully(context, false),
  render: (summary) => (isUnchanged(summary) ? "" : renderSummary(summary)),
});
