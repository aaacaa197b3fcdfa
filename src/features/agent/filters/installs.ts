import { type Filter, runs } from "./filter.ts";

export const installs: Filter = {
  name: "install",
  command: runs(
    "(?:npm|pnpm|yarn|bun) (?:install|i|ci|add|update)|(?:pip3?|uv|uv pip|poetry|bundle|gem|composer) (?:install|add|sync)",
  ),
  shape: /^added \d+ packages?\b.* in \S+$|^Successfully installed \S/,
  rewrite: (lines) =>
    lines.map((line) =>
      line.replace(/\(from versions: ([^)]{200,})\)/, (_, list: string) => {
        const versions = list.split(", ");
        return `(from ${versions.length} versions, ending ${versions.slice(-3).join(", ")})`;
      }),
    ),
  noise: {
    normal: [
      /^npm (?:notice|http fetch|warn deprecated|WARN deprecated)\b/,
      /^npm (?:warn|error)(?: [\w-]+)?(?<!\bE[A-Z]+)$/,
      /^\d+ packages? (?:is|are) looking for funding$|^ {2}run `npm fund` for details$/,
      /^Progress: resolved \d+, |^\[\d\/\d\] \w+(?: \w+)* packages\.\.\.$|^\++-*$/,
      /^(?:Collecting|Requirement already satisfied:|Looking in (?:links|indexes):|Installing collected packages:) \S/,
      /^ +(?:Downloading|Using cached) \S+ \([\d.]+ (?:bytes|[kMG]B)\)$|^(?:Downloading|Using cached) \S+\.whl /,
      /^ +(?:Preparing metadata|Installing build dependencies|Getting requirements|Building wheel)\b.*(?:started|done'?)$/,
      /^\[notice\] (?:A new release of pip|To update, run)/,
      /^(?:Using|Fetching) \S+ \d[\w.]*$/,
    ],
    aggressive: [
      /^ ?[+-] (?:Installing |Downloading )?@?[\w./-]+(?:==|@| \(?v?)\d/,
      /^npm error A complete log of this run /,
    ],
    ultra: [/^npm warn (?:EBADENGINE|install-scripts) /],
  },
};
