import type { Filter } from "./filter.ts";

const LONG_FORM = /^([-dl][-rwxsStT]{9}[.+@]?) +\d+ +\S+ +\S+ +([\d.,]+[BKMGT]?) (\w{3} +\d+ +[\d:]+) (.*)$/;
const PATH = /^([^\s:]*\/)([^\s:/]+)$/;
const NAMES_PER_LINE = 50;

/** Names each folder once. A long listing loses owners and link counts, and past `normal` all but name and size. */
export const listing: Filter = {
  name: "files",
  command: /^\s*(?:ls|find|fd|git +ls-files|rg +--files)(?: |$)(?!.*-exec)/,
  quotes: true,
  rewrite(lines, { level }) {
    const folders = new Map<string, string[]>();
    const items = lines.flatMap((line): (string | { folder: string })[] => {
      const [, mode, size, time, entry] = LONG_FORM.exec(line) ?? [];
      if (entry === "." || entry === ".." || /^total [\d.]+[KMG]?$/.test(line)) return [];
      if (mode && level === "normal") return [`${mode} ${size} ${time} ${entry}`];
      if (mode) return [mode.startsWith("d") ? `${entry}/` : `${entry} ${size}`];
      const [, folder, name] = PATH.exec(line) ?? [];
      if (!folder || !name) return [line];
      const names = folders.get(folder);
      if (names) names.push(name);
      else folders.set(folder, [name]);
      return names ? [] : [{ folder }];
    });
    return items.flatMap((item) => {
      if (typeof item === "string") return item;
      const names = folders.get(item.folder) ?? [];
      if (names.length === 1) return item.folder + names[0];
      const starts = names.map((_, index) => index).filter((index) => index % NAMES_PER_LINE === 0);
      return starts.map((start) => `${item.folder}: ${names.slice(start, start + NAMES_PER_LINE).join(" ")}`);
    });
  },
};
