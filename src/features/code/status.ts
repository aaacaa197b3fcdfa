import { formatBytes, plural } from "../../base/text/format.ts";
import { frameworksOf, type LanguageStatistics, statisticsOf } from "../../graph/index.ts";
import { isSparseCheckout } from "../../indexer/index.ts";
import { collectSections, defineTool, fitLines } from "../../tool/index.ts";
import { renderSections, some } from "./symbols.ts";

const sum = (numbers: number[]): number => numbers.reduce((total, n) => total + n, 0);
const tally = (counts: Record<string, number>): string =>
  Object.entries(counts)
    .map(([kind, n]) => `${kind} ${n}`)
    .join(", ") || "none";

function languageLine({ language, files, symbols, callSites }: LanguageStatistics): string {
  const sites = sum(Object.values(callSites));
  const shares = Object.entries(callSites).map(([sort, n]) => `${((100 * n) / sites).toFixed(1)}% ${sort}`);
  const calls = sites ? `, ${plural(sites, "call site")}: ${shares.join(", ")}` : "";
  return `  ${language}: ${plural(files, "file")}, ${plural(symbols, "symbol")}${calls}`;
}

export default defineTool({
  summary: "Report what is indexed or skipped, and how well calls resolve.",
  input: {},
  effect: "read",
  budget: 10_000,

  async run(_args, context) {
    const statistics = statisticsOf(context.workspace.db);
    const optional = context.features.flatMap(({ name, flag }) =>
      flag ? [{ name, on: context.config.get(flag) }] : [],
    );
    return {
      root: context.root,
      sparse: isSparseCheckout(context.root),
      files: sum(statistics.languages.map(({ files }) => files)),
      symbols: sum(statistics.languages.map(({ symbols }) => symbols)),
      edges: sum(Object.values(statistics.edgesByKind)),
      ...statistics,
      frameworks: frameworksOf(context.workspace.db),
      features: Object.fromEntries(optional.map(({ name, on }) => [name, on])),
      sections: await collectSections(context, "statusSection", {}),
    };
  },

  render(status, { budget }) {
    const { languages, skipped, withSyntaxErrors } = status;
    const textOnly = languages
      .filter(({ symbols }) => symbols === 0)
      .map(({ language, files }) => `${language} ${files}`);
    const lines = [
      `${status.root}: up to date`,
      ...(status.sparse ? ["This is a sparse checkout: files outside it are not indexed, nor are their uses."] : []),
      `${plural(status.files, "file")}, ${plural(status.symbols, "symbol")}, ${plural(status.edges, "edge")}, ${formatBytes(status.databaseBytes)}`,
      "Languages:",
      ...languages.filter(({ symbols }) => symbols > 0).map(languageLine),
      ...(textOnly.length ? [`  files without symbols, searched as text: ${textOnly.join(", ")}`] : []),
      ...(status.frameworks.length ? [`Frameworks: ${status.frameworks.join(", ")}`] : []),
      `Nodes: ${tally(status.nodesByKind)}`,
      `Edges: ${tally(status.edgesByKind)}`,
    ];
    for (const [state, names] of Map.groupBy(Object.keys(status.features), (name) => status.features[name])) {
      lines.push(`Features ${state ? "on" : "off"}: ${names.join(", ")}`);
    }
    if (withSyntaxErrors.length)
      lines.push(
        `Partly unreadable, for syntax errors or syntax that the grammar lacks (${plural(withSyntaxErrors.length, "file")}; references lists names there as possible): ${some(withSyntaxErrors, 10)}`,
      );
    if (skipped.length)
      lines.push(`Skipped (${skipped.length}${skipped.length > 10 ? "; files gives each with its reason" : ""}):`);
    for (const [reason, files] of Map.groupBy(skipped, (file) => file.reason)) {
      lines.push(
        `  ${reason}: ${some(
          files.map(({ path }) => path),
          10,
        )}`,
      );
    }
    const sections = renderSections(status.sections, budget / 2);
    const left = budget - sum(sections.map((section) => section.length + 2));
    return [fitLines(lines, left, (cut) => `(${cut} more lines; --json has all)`), ...sections].join("\n\n");
  },
});
