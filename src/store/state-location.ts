import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { isTooWide, PROJECT_FOLDER } from "../base/project.ts";

const STATE_FILE = "state.db";

/** Read from the files, not asked of git: a missing or refusing git must not send notes to a second place. */
function commonFolderOf(checkout: string): string | undefined {
  let folder = join(checkout, ".git");
  const stats = statSync(folder, { throwIfNoEntry: false });
  if (stats?.isFile()) folder = resolve(checkout, readFileSync(folder, "utf8").replace("gitdir:", "").trim());
  if (!stats || !existsSync(join(folder, "HEAD"))) return undefined;
  const pointer = join(folder, "commondir");
  return existsSync(pointer) ? resolve(folder, readFileSync(pointer, "utf8").trim()) : folder;
}

/** Where a project outside git keeps its state. */
export const plainStatePath = (root: string): string => join(root, PROJECT_FOLDER, STATE_FILE);

/** Under git's common directory, where worktrees share it and `git clean` cannot reach it. */
export function statePath(root: string): string {
  for (let checkout = root; !isTooWide(checkout); checkout = dirname(checkout)) {
    const common = commonFolderOf(checkout);
    if (!common) continue;
    const below = relative(checkout, root).split(sep).map(encodeURIComponent).join("%2F");
    return join(common, "kirograph", ...(below ? ["projects", below] : []), STATE_FILE);
  }
  return plainStatePath(root);
}
