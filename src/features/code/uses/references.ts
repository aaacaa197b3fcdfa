import { defineTool, param } from "../../../tool/index.ts";
import { nameParam, symbolParam } from "../symbols.ts";
import { referencesAnswer } from "./references-answer.ts";
import { renderReferences } from "./references-text.ts";

export default defineTool({
  summary: "List every use of a symbol, with its source line.",
  details: "It accounts for each occurrence, without namesakes: grep finds no more.",
  input: {
    symbol: symbolParam,
    name: nameParam,
    limit: param.integer("Most rows, up to 1000.", { min: 1, max: 1000, clamp: true }).default(100),
    offset: param.integer("Rows to skip.", { min: 0 }).default(0),
    text: param.boolean("List all matches in comments, strings and docs.").default(false),
  },
  positional: ["symbol"],
  effect: "read",
  async run({ symbol, name, limit, offset }, { workspace, signal }) {
    const { accountFor, hintsFor, NameScanner, namesakesIn, requireSubjects } = await import(
      "../../../graph/references/index.ts"
    );
    const scanner = new NameScanner(workspace);
    const subjects = await requireSubjects(scanner, symbol, name);
    const account = await accountFor(scanner, subjects, { signal });
    const answer = referencesAnswer(subjects, account, offset, limit);
    const { addEvidence } = await import("./evidence.ts");
    await addEvidence(scanner, answer.references, account.references.slice(offset));
    const hints = subjects.flatMap((subject) => hintsFor(scanner, subject));
    return { ...answer, namesakes: namesakesIn(account, subjects), hints };
  },
  render: (answer, { args, budget }) => renderReferences(answer, budget, args.text),
});
