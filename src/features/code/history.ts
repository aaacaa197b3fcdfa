import { readGit } from "../../base/git.ts";
import { type Commit, historyHead, storeHistory } from "../../graph/ranking/history.ts";
import { LIMITS } from "../../graph/ranking/weights.ts";
import type { ToolContext } from "../../tool/index.ts";
import { USE_GIT_HISTORY } from "./index.ts";

/** In a huge repository, the newest commits that git has listed by then are enough. */
const MAX_MILLISECONDS = 3000;

function parseLog(log: string): Commit[] {
  return log
    .split("\0")
    .slice(1)
    .map((entry) => {
      const [subject = "", ...paths] = entry.split("\n");
      return { subject, paths: paths.filter(Boolean) };
    });
}

/** Reads the latest commits into the index, if HEAD has moved. Without git or commits, the history is empty. */
export default async function updateHistory({ root, config, workspace, signal }: ToolContext): Promise<void> {
  if (!config.get(USE_GIT_HISTORY)) return;
  const head = (await readGit(root, ["rev-parse", "--quiet", "--verify", "HEAD"])).trim();
  if (historyHead(workspace.db) === head) return;
  const options = [
    "--no-merges",
    "--no-renames",
    "--relative",
    "--name-only",
    "--format=%x00%s",
    `-n${LIMITS.commits}`,
  ];
  const log = head && (await readGit(root, ["log", ...options, head, "--"], MAX_MILLISECONDS));
  signal.throwIfAborted();
  await workspace.write((db) => storeHistory(db, head, parseLog(log)));
}
