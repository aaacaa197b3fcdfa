import { defineTool, param } from "../../../tool/index.ts";
import { installLancedb } from "../engines/lancedb-package.ts";

export default defineTool({
  summary: "Install an engine that is too large to be built in.",
  details: "It runs npm, or else bun, and installs under KIROGRAPH_HOME.",
  input: { engine: param.choice(["lancedb"], "The engine.") },
  positional: ["engine"],
  effect: "write",
  needs: "nothing",
  async run({ engine }, { progress }) {
    progress({ message: "Installing LanceDB" });
    return { engine, folder: await installLancedb() };
  },
  render: ({ engine, folder }) =>
    `Installed in ${folder}. Use it with \`kirograph config set semanticEngine ${engine}\`.`,
});
