import { UserError } from "../../../base/errors.ts";
import { git, splitNul, tryGit } from "../../../base/git.ts";
import type { Change } from "./changes.ts";
import { isCommentOrBlank } from "./uses.ts";

/** Comparing with the working tree would start the filters that the repository's config names. */
function withoutFilters(root: string): string[] {
  const keys = splitNul(tryGit(root, ["config", "-z", "--name-only", "--get-regexp", "^filter\\."]) ?? "");
  if (keys.some((key) => key.includes("=")))
    throw new UserError("A git filter here cannot be turned off. Name the paths instead.");
  return keys.flatMap((key) => ["-c", `${key}=${key.endsWith(".required") ? "false" : ""}`]);
}

function commitOf(root: string, revision: string): string {
  const id = tryGit(root, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision || "HEAD"}^{commit}`]);
  if (id) return id.trim();
  if (tryGit(root, ["rev-parse", "--git-dir"]) === undefined)
    throw new UserError("This is no git repository. Name the changed paths.");
  throw new UserError(`Unknown git revision: ${revision || "HEAD"}. In a shallow clone, fetch it first.`);
}

const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", t: "\t", n: "\n", v: "\v", f: "\f", r: "\r" };

/** Without prefixes or renames, a file's header holds its path twice. */
function pathOfHeader(line: string): string {
  const both = line.slice("diff --git ".length);
  const path = both.slice(0, (both.length - 1) / 2);
  if (!path.startsWith('"')) return path;
  return path
    .slice(1, -1)
    .replace(/\\(\d{3}|.)/g, (_, code) =>
      code.length > 1 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
}

function parsePatch(patch: string): Change[] {
  const changes: Change[] = [];
  for (const line of patch.split("\n")) {
    const change = changes.at(-1);
    const hunk = change?.hunks?.at(-1);
    const [, start, count = "1"] = /^@@ -\S+ \+(\d+)(?:,(\d+))? @@/.exec(line) ?? [];
    if (line.startsWith("diff --git ")) changes.push({ path: pathOfHeader(line) });
    else if (change && start) {
      change.hunks ??= [];
      change.hunks.push({ start: Number(start), count: Number(count), removesCode: false });
    } else if (hunk && line.startsWith("-") && !isCommentOrBlank(line.slice(1))) hunk.removesCode = true;
  }
  return changes;
}

const PLAIN = ["--no-renames", "--no-ext-diff", "--no-textconv", "--relative", "--ignore-submodules=dirty"];

/**
 * What `A..B` or `A...B` changed, or for one revision all that differs from it now. The index describes the working
 * tree, so lines always come from comparing that with the range's start.
 */
export function gitChanges(root: string, range: string): Change[] {
  const [, first = range, dots, second = ""] = /^(.*?)(\.{2,3})(.*)$/.exec(range) ?? [];
  const [start, end] = [commitOf(root, first), dots && commitOf(root, second)];
  const base = dots === "..." && end ? tryGit(root, ["merge-base", start, end])?.trim() : start;
  if (!base) throw new UserError(`The ends of ${range} have no common commit. In a shallow clone, fetch more history.`);
  const sinceBase = parsePatch(
    git(root, [...withoutFilters(root), "diff-index", "-p", "-U0", "--no-prefix", ...PLAIN, base, "--"]),
  );
  if (!end) {
    const untracked = splitNul(git(root, ["ls-files", "-z", "--others", "--exclude-standard"]));
    return [...sinceBase, ...untracked.filter((path) => !path.startsWith(".kirograph/")).map((path) => ({ path }))];
  }
  const byPath = new Map(sinceBase.map((change) => [change.path, change]));
  const paths = splitNul(git(root, ["diff-tree", "-r", "-z", "--name-only", ...PLAIN, base, end, "--"]));
  return paths.map((path) => byPath.get(path) ?? { path });
}
