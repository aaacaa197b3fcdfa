// Beside a task, the names that a reader gives are guesses, and a wrong one should not cost them another call.
import type { Database } from "bun:sqlite";
import { identifiersOf, termsOf } from "../../base/text/words.ts";
import { findSymbols, type GraphNode, nodesNamed, suggestSymbols } from "../../graph/index.ts";
import { chancesOfFiles, type TaskRanking } from "../../graph/ranking/index.ts";
import type { ToolContext } from "../../tool/index.ts";
import { type Beyond, type BeyondOptions, beyond } from "./context/beyond.ts";
import { createFocus } from "./context/focus.ts";
import { investigate } from "./context/investigate.ts";
import { isTooLongToRead } from "./definitions.ts";
import { type Span, shorten } from "./symbols.ts";

export interface Guesses {
  /** What to read for each guess. */
  meant: Map<string, GraphNode[]>;
  /** What to say of those that name nothing. */
  notFound: string[];
  ranking: TaskRanking;
  /** Without those that the task is far less likely to be about. */
  likeliest(namesakes: GraphNode[]): GraphNode[];
  focus: ReturnType<typeof createFocus>;
  beyond(read: readonly Span[], options: BeyondOptions): Beyond;
}

/** A namesake is passed over if its file has this many times less chance than another's, which has at least `least`. */
const NAMESAKE = { lead: 10, least: 0.1 };

/** For `Type.member`, those of that name deeper in the type: in an inner class, or in the body of an enum's constant. */
function nestedIn(db: Database, guess: string): GraphNode[] {
  const [, owner, member] = /^(\w+)\.(\w+)$/.exec(guess) ?? [];
  if (!owner || !member) return [];
  return nodesNamed(db, member).filter(
    ({ name, scopedName }) => name === member && scopedName.split(".").slice(0, -1).includes(owner),
  );
}

/** A guess that misses by a little is as good as a hit, if only one name is near it and shares a word. */
function nearestTo(db: Database, guess: string): GraphNode[] {
  const [only, ...others] = suggestSymbols(db, guess);
  const words = new Set(termsOf(identifiersOf(guess).at(-1) ?? ""));
  const near = only && others.length === 0 ? findSymbols(db, only) : [];
  return near.filter(({ name }) => termsOf(name).some((word) => words.has(word)));
}

export async function weighGuesses(context: ToolContext, task: string, names: string[]): Promise<Guesses> {
  const { workspace } = context;
  const { db } = workspace;
  const meant = new Map<string, GraphNode[]>();
  const missed: string[] = [];
  for (const guess of names) {
    const named = findSymbols(db, guess);
    const nested = nestedIn(db, guess);
    if (nested.length && !nested.some(({ key }) => key === named[0]?.key)) meant.set(guess, nested);
    else if (named.length === 0) {
      missed.push(guess);
      meant.set(guess, nearestTo(db, guess));
    } else meant.set(guess, named);
  }
  // A wrong name still tells of the task, by its words and its owner. It joins the title, where names count most.
  // So does a file or a type that is too long to read, in which the task should find the function.
  const outlined = names.filter((guess) => meant.get(guess)?.some(isTooLongToRead));
  const [title, ...rest] = task.trim().split("\n");
  const { ranking } = await investigate(context, [[title, ...missed, ...outlined].join(" "), ...rest].join("\n"));
  // That a name was not found is said already, and a file may well have it as a part of a longer one.
  const absent = ranking.absent.filter((word) => task.includes(word));
  const notFound = missed.map((guess) => {
    const [nearest] = meant.get(guess) ?? [];
    return `Symbol not found: ${shorten(guess, 200)}.${nearest ? ` Read as ${nearest.scopedName}.` : ""}`;
  });
  const chances = chancesOfFiles(ranking);
  const chanceOf = ({ path }: GraphNode): number => chances.get(path) ?? 0;
  const likeliest = (namesakes: GraphNode[]): GraphNode[] => {
    const best = namesakes.reduce((most, node) => Math.max(most, chanceOf(node)), 0);
    return namesakes.filter((node) => best < Math.max(NAMESAKE.least, NAMESAKE.lead * chanceOf(node)));
  };
  const ofTask = { ...ranking, absent };
  return {
    meant,
    notFound,
    likeliest,
    ranking: ofTask,
    focus: createFocus(workspace, ofTask),
    beyond: (read, options) => beyond(workspace, ofTask, read, options),
  };
}
