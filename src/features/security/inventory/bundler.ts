import { type Entry, expect, type Format, type Listing, pinned, type Source } from "./format.ts";

const isForDevelopment = (groups: string): boolean =>
  /development|test/.test(groups) && !/production|default|staging/.test(groups);

/** A Gemfile is a program, and none of it is run: this finds what it states plainly. */
function gemfile({ text }: Source): Listing {
  const blocks: boolean[] = [];
  const entries: Entry[] = [];
  for (const line of text.split("\n").map((whole) => whole.replace(/(^|\s)#.*/, "").trim())) {
    const [, name, wanted = "", options = ""] =
      /^gem[\s(]+["']([^"']+)["'](?:\s*,\s*["']([^"']+)["'])?(.*)/.exec(line) ?? [];
    if (/\bdo(\s*\|.*\|)?$|^(if|unless|case|begin)\b/.test(line))
      blocks.push(/^group\b/.test(line) && isForDevelopment(line));
    else if (line === "end") blocks.pop();
    else if (name && !/\bpath\b/.test(options)) {
      const dev = blocks.includes(true) || isForDevelopment(/\bgroups?\b(.*)/.exec(options)?.[1] ?? "");
      entries.push({ name, ...pinned(wanted, /^(?:=\s*)?(\d[\w.]*)$/), dev });
    }
  }
  return { entries };
}

function lock({ text }: Source): Listing {
  expect(/^DEPENDENCIES$/m.test(text), "DEPENDENCIES section");
  const entries: Entry[] = [];
  const direct = new Set<string>();
  let section = "";
  for (const line of text.split("\n")) {
    if (/^(<{7}|>{7})/.test(line)) throw new Error("it has a merge conflict");
    if (/^\S/.test(line)) section = line.trim();
    // What follows a hyphen in a version is a platform.
    const [, indent = "", name, version] = /^( +)([\w.-]+)(?:!|$| \(([^)-]+))/.exec(line) ?? [];
    if (!name) continue;
    if (section === "DEPENDENCIES" || (section === "PATH" && indent.length === 6)) direct.add(name);
    else if (section !== "GEM" && section !== "GIT") continue;
    else if (indent.length === 4)
      entries.push({ name, ...(section === "GEM" ? { version } : { requirement: "from git" }), needs: [] });
    else if (indent.length === 6) entries.at(-1)?.needs?.push(name);
  }
  return { entries: entries.map((entry) => ({ ...entry, direct: direct.has(entry.name) })) };
}

export const BUNDLER_FORMATS: Format[] = [
  { ecosystem: "RubyGems", role: "manifest", pattern: /(^|\/)(Gemfile|gems\.rb)$/, parse: gemfile },
  { ecosystem: "RubyGems", role: "lock", pattern: /(^|\/)(Gemfile\.lock|gems\.locked)$/, parse: lock },
];
