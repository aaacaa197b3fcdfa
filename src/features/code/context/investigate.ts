import { historyHead } from "../../../graph/ranking/commits.ts";
import { type RankOptions, rankTask } from "../../../graph/ranking/index.ts";
import { collectRankings, type ToolContext } from "../../../tool/index.ts";
import { USE_GIT_HISTORY } from "../settings.ts";
import { shorten } from "../symbols.ts";
import { messagesIn } from "./messages.ts";
import { spellingsOf, undeclaredName } from "./names.ts";
import { answerFromRoutes } from "./requests.ts";

const HITS_FROM_OTHER_SIGNALS = 30;
const MAX_ROUTE_POINTERS = 2;

/** Ranks by the task's words, then again if a name, the routes or a message point at code outright. */
export async function investigate(context: ToolContext, task: string) {
  const { workspace } = context;
  const useHistory = context.config.get(USE_GIT_HISTORY);
  // An index that was made on first use has had no background step yet.
  if (useHistory && historyHead(workspace.db) === undefined) await (await import("./history.ts")).default(context);
  const rankings = await collectRankings(context, task, HITS_FROM_OTHER_SIGNALS);
  const notes = rankings.flatMap(({ note }) => note ?? []);
  const rank = (options?: RankOptions) =>
    rankTask(workspace.db, task, { hits: rankings.flatMap(({ hits }) => hits), useHistory, ...options });

  const name = undeclaredName(workspace, task);
  const spellings = name ? await spellingsOf(workspace, name) : undefined;
  if (spellings?.total) {
    const pointers = spellings.references.map(({ file, line }) => ({ path: file, line }));
    return { ranking: rank({ pointers, onlyPointers: true }), notes, spellings };
  }
  const ranking = rank();
  if (ranking.quality === "exact") return { ranking, notes };
  const { pointers, ...routes } = answerFromRoutes(workspace, task, ranking) ?? {};
  if (pointers && "title" in routes)
    return { ranking: rank({ pointers: pointers.slice(0, MAX_ROUTE_POINTERS), onlyPointers: true }), notes, routes };
  const messages = await messagesIn(workspace, task, ranking);
  for (const { key, path, line } of messages)
    notes.push(`The message has the key ${shorten(key, 100)} (${path}:${line}).`);
  return { ranking: messages.length ? rank({ pointers: messages.flatMap(({ uses }) => uses) }) : ranking, notes };
}
