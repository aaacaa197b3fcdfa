import { defineTool } from "../../tool/index.ts";
import { renderSummary, syncFully } from "./sync-summary.ts";

export default defineTool({
  summary: "Index the files that changed.",
  details: "Every question does this first, so it is only ever needed before reading the database directly.",
  input: {},
  effect: "write",
  needs: "project",
  run: (_, context) => syncFully(context, false),
  render: renderSummary,
});
