// Beside a task, the names that a reader gives are guesses, and a wrong one should not cost them another call.
import type { Database } from "bun:sqlite";
import { findSymbols, type GraphNode, nodesNamed, suggestSymbols } from "../../graph/index.ts";
import type { TaskRanking } from "../../graph/ranking/index.ts";
import type { ToolContext } from "../../tool/index.ts";
import { investigate } from "./context/investigate.ts";

export { beyond } from "./context/beyond.ts";

export interface Guesses {
  /** What to read for each guess, where that is not just what it names. */
  meant: Map<string, GraphNode[]>;
  /** Those that name nothing. */
  missed: string[];
  ranking: TaskRanking;
}

/** For `Type.member`, those of that name deeper in the type: in an inner class, or in the body of an enum's constant. */
function nestedIn(db: Database, guess: string): GraphNode[] {
  const [, owner, member] = /^(\w+)\.(\w+)$/.exec(guess) ?? [];
  if (!owner || !member) return [];
  return nodesNamed(db, member).filter(
    ({ name, scopedName }) => name === member && scopedName.split(".").slice(0, -1).includes(owner),
  );
}

/** A guess that misses by a little is as good as a hit, if only one name is near it. */
function nearestTo(db: Database, guess: string): GraphNode[] {
  const [only, ...others] = suggestSymbols(db, guess);
  return only && others.length === 0 ? findSymbols(db, only) : [];
}

export async function weighGuesses(context: ToolContext, task: string, names: string[]): Promise<Guesses> {
  const { db } = context.workspace;
  const meant = new Map<string, GraphNode[]>();
  const missed: string[] = [];
  for (const guess of names) {
    const named = findSymbols(db, guess);
    const nested = nestedIn(db, guess);
    if (nested.length && !nested.some(({ key }) => key === named[0]?.key)) meant.set(guess, nested);
    else if (named.length === 0) {
      missed.push(guess);
      meant.set(guess, nearestTo(db, guess));
    }
  }
  // A wrong name still tells of the task, by its words and its owner. It joins the title, where names count most.
  const [title, ...rest] = task.trim().split("\n");
  const { ranking } = await investigate(context, [[title, ...missed].join(" "), ...rest].join("\n"));
  // That a name was not found is said already, and a file may well have it as a part of a longer one.
  const absent = ranking.absent.filter((word) => task.includes(word));
  return { meant, missed, ranking: { ...ranking, absent } };
}
