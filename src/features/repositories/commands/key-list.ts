import { defineTool } from "../../../tool/index.ts";
import { openRegistry } from "../registry/database.ts";
import { listKeys } from "../registry/keys.ts";

export default defineTool({
  summary: "List the API keys by id, with what each may see.",
  input: {},
  effect: "read",
  needs: "nothing",
  budget: Infinity,
  async run() {
    await using registry = await openRegistry();
    return await listKeys(registry);
  },
  render: (keys) =>
    keys
      .map(({ id, label, scopes, createdAt, revokedAt }) =>
        [id, createdAt.slice(0, 10), scopes.join(), label, revokedAt && "(revoked)"].filter(Boolean).join("  "),
      )
      .join("\n") || "There are no keys.",
});
