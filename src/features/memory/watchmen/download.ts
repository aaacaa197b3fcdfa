import { confirm } from "../../../base/confirm.ts";
import { UserError } from "../../../base/errors.ts";
import { defineTool, param } from "../../../tool/index.ts";
import { generateText, isDownloaded, modelRefOf } from "../../semantic/api.ts";
import { watchmenLocalModel } from "../settings.ts";

export default defineTool({
  summary: "Download the model that writes the brief, and try it.",
  details: "The default model takes 3 to 4 GB. Nothing else downloads it.",
  input: { yes: param.boolean("Do not ask.").default(false) },
  effect: "write",
  needs: "project",
  async run({ yes }, context) {
    const model = modelRefOf(context, watchmenLocalModel);
    const size = context.config.originOf(watchmenLocalModel) === "default" ? "3 to 4 GB" : "perhaps several GB";
    if (!isDownloaded(model) && !yes && !(await confirm(`Download ${model.name} (${size})?`))) {
      throw new UserError("Nothing was downloaded.");
    }
    await generateText(
      { model, messages: [{ role: "user", content: "Hello" }], maxTokens: 1, mayDownload: true },
      context,
    );
    return { model: model.name };
  },
  render: ({ model }) => `${model} is ready.`,
});
