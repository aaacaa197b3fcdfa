import { defineTool, param } from "../../../tool/index.ts";
import { openRegistry } from "../registry/database.ts";
import { revokeKey } from "../registry/keys.ts";

export default defineTool({
  summary: "Revoke an API key. Every server refuses it from its next request on.",
  input: { id: param.string("From `key list`. The key itself works too.") },
  positional: ["id"],
  effect: "delete",
  needs: "nothing",
  async run(args) {
    const id = /^kg_([^_]+)_/.exec(args.id)?.[1] ?? args.id;
    await using registry = await openRegistry();
    await revokeKey(registry, id);
    return { revoked: id };
  },
  render: ({ revoked }) => `Revoked ${revoked}.`,
});
