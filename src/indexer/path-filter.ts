import { baseName, folderOf } from "../base/paths.ts";
import type { IndexSettings } from "./api.ts";
import { look } from "./stamp.ts";

/** Folders that hold what a tool installed or cached, whatever git says of them. */
export const TOOL_FOLDERS = new Set(
  `.git .hg .svn .jj .kirograph node_modules bower_components jspm_packages __pycache__ .tox .nox .mypy_cache
   .pytest_cache .ruff_cache .gradle .dart_tool .terraform`.split(/\s+/),
);

export const VENV_MARKER = "pyvenv.cfg";

/** As in `.gitignore`, a pattern without an inner slash matches at any depth. */
function globOf(pattern: string): Bun.Glob {
  const bare = pattern.replace(/\/+$/, "");
  return new Bun.Glob(bare.includes("/") ? bare.replace(/^\.?\//, "") : `**/${bare}`);
}

/** What is left out besides the files that git ignores. It remembers folders, so it serves one scan. */
export class PathFilter {
  private readonly include: Bun.Glob[];
  private readonly exclude: Bun.Glob[];
  private readonly folders = new Map([["", true]]);

  constructor(
    private readonly root: string,
    settings: Pick<IndexSettings, "include" | "exclude">,
  ) {
    this.include = settings.include.map(globOf);
    this.exclude = settings.exclude.map(globOf);
  }

  /** False also for a folder that is missing, or is reached through a link. */
  enters(folder: string): boolean {
    let enters = this.folders.get(folder);
    if (enters === undefined) {
      enters =
        !TOOL_FOLDERS.has(baseName(folder)) &&
        this.enters(folderOf(folder)) &&
        !this.excludes(folder) &&
        look(`${this.root}/${folder}`)?.isDirectory() === true &&
        !look(`${this.root}/${folder}/${VENV_MARKER}`);
      this.folders.set(folder, enters);
    }
    return enters;
  }

  admits(file: string): boolean {
    return baseName(file) !== ".git" && this.enters(folderOf(file)) && !this.excludes(file) && this.includes(file);
  }

  private excludes(path: string): boolean {
    return this.exclude.some((glob) => glob.match(path));
  }

  private includes(file: string): boolean {
    if (this.include.length === 0) return true;
    for (let path = file; path; path = folderOf(path)) {
      if (this.include.some((glob) => glob.match(path))) return true;
    }
    return false;
  }
}
