import { defineTool, param } from "../../tool/index.ts";
import { dashed, moreLine, OFFSET, pageOf } from "./paging.ts";
import { type DocSection, openDocs, requireFile, selectSections } from "./sections.ts";

function lineOf({ level, title, id, file, summary }: DocSection): string {
  const heading = level ? `${"  ".repeat(level - 1)}${"#".repeat(level)} ${title}` : title;
  return `${heading} (${id.slice(file.length)})${dashed(summary.length <= 60 ? summary : "")}`;
}

export default defineTool({
  summary: "Show the headings of one document as a tree.",
  details: "A section's id is the file's path followed by what stands in brackets.",
  input: { file: param.string("The document's path."), offset: OFFSET },
  positional: ["file"],
  effect: "read",
  async run({ file, offset }, context, { budget }) {
    const db = await openDocs(context);
    const path = requireFile(db, context.root, file);
    const { items, ...page } = pageOf(selectSections(db, "f.path = ?", path), offset, budget, lineOf);
    return { file: path, sections: items, ...page };
  },
  render: ({ file, sections, ...page }) =>
    [
      `Outline: ${file} (an id is this path and what is in brackets)`,
      "",
      ...sections.map(lineOf),
      ...moreLine(page, "sections"),
    ].join("\n"),
});
