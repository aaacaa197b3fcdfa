import { defineTool, param } from "../../../tool/index.ts";
import { openRegistry } from "../registry/database.ts";
import { createKey } from "../registry/keys.ts";

export default defineTool({
  summary: "Make an API key for `serve --http`. It is shown only once.",
  input: {
    label: param.string("Who or what it is for.", { allowEmpty: true, maxLength: 100 }).default(""),
    repository: param
      .list(param.string(""), "What it may see: owner/repo, owner/repo:branch, owner/* or *.")
      .where(({ length }) => (length === 0 ? "must not be empty" : undefined)),
  },
  positional: ["label"],
  effect: "write",
  needs: "nothing",
  async run({ label, repository }) {
    await using registry = await openRegistry();
    return await createKey(registry, label.replace(/\s+/g, " "), repository);
  },
  render: ({ key }) => key,
});
