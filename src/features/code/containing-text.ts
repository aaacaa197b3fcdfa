import { roleOf } from "../../base/files/file-roles.ts";
import { plural } from "../../base/text/format.ts";
import type { Containing, Holder } from "./containing.ts";
import { renderRuns } from "./excerpts.ts";
import { labelOf, rangeOf, some, titleOf } from "./symbols.ts";

const MAX_FILES_NAMED = 6;

function rowsOf(holder: Holder): string[] {
  const { kind, startLine, endLine, listed, unlisted } = holder;
  const label = kind === "file" ? "" : ` ${labelOf(holder)} ${rangeOf(startLine, endLine)}`;
  const rows = listed.map(({ line, text }, i) => `${i ? "" : label}  ${line}: ${text}`);
  return unlisted ? [...rows.slice(0, -1), `${rows.at(-1) ?? label} (+${unlisted})`] : rows;
}

export function renderContaining(
  { searched, total, symbols, otherFiles, tooLarge }: Containing,
  within?: string,
): string {
  const bodies = symbols.flatMap((holder) =>
    holder.code ? [titleOf(holder), ...renderRuns(holder.code, holder.endLine)].join("\n") : [],
  );
  const listed = Map.groupBy(
    symbols.filter(({ listed, unlisted }) => listed.length + unlisted > 0),
    ({ filePath }) => filePath,
  );
  const rows = [...listed].flatMap(([path, own]) => [path, ...own.flatMap(rowsOf)]);
  const counts = otherFiles.map(({ filePath, matchCount }) => `${filePath} (${matchCount})`);
  const inProduct = [...symbols, ...otherFiles].map(({ filePath }) => roleOf(filePath) === "product");
  const remark = within || inProduct.includes(true) ? "" : ", none in product code";
  const where = inProduct.includes(false) ? "product code and the named symbols' files" : "product code";
  const scope = searched === "product" ? ` of ${where}; \`within\` searches tests and docs too` : remark;
  const tail = [
    ...rows,
    ...(counts.length ? [`More in ${some(counts, MAX_FILES_NAMED)}`] : []),
    ...(tooLarge.length ? [`Too large to search: ${some(tooLarge, MAX_FILES_NAMED)}`] : []),
    total ? `The pattern matches ${plural(total, "line")}${scope}.` : "The pattern matches no line.",
  ];
  return [...bodies, tail.join("\n")].join("\n\n");
}
