// Texts of other features. The caller keeps them and passes all of them each time, so nothing that it deleted is found.
import type { ToolContext } from "../../tool/index.ts";
import { digestOf, fillCollection } from "./fill.ts";
import { isDownloaded } from "./model/client.ts";
import { Embedder, idOf, MAX_TEXT_LENGTH, type Text } from "./model/embedder.ts";
import { modelRefOf } from "./model/reference.ts";
import { type Found, type Question, searchStore, withinLimit } from "./nearest.ts";
import { embeddingModel } from "./settings.ts";
import { readCollections } from "./tables.ts";

export interface Passage {
  /** The caller's own. */
  id: string;
  /** Only its first 1,000 characters count. */
  text: string;
}

/** A search first embeds this many new passages, so that a note is found as soon as it is stored. */
const MAX_EMBEDDED_BY_SEARCH = 16;

function byContent(passages: readonly Passage[]): Map<string, Passage[]> {
  const cut = passages.map(({ id, text }) => ({ id, text: text.slice(0, MAX_TEXT_LENGTH).toWellFormed() }));
  return Map.groupBy(cut, ({ text }) => idOf(text));
}

const fillWith = (context: ToolContext, collection: string, groups: Map<string, Text[]>): Promise<string | undefined> =>
  fillCollection(context, collection, () => ({
    ids: [...groups.keys()].sort(),
    textOf: (id) => groups.get(id)?.[0]?.text ?? "",
  }));

/** Makes a collection hold exactly these. Call it from the `background` hook, and return its warning from there. */
export const embedPassages = (
  context: ToolContext,
  collection: string,
  passages: readonly Passage[],
): Promise<string | undefined> => fillWith(context, collection, byContent(passages));

/** Never fails for want of a model or an engine: show the `note`. */
export function searchPassages(
  context: ToolContext,
  collection: string,
  passages: readonly Passage[],
  question: Question,
): Promise<Found> {
  return withinLimit(context, async () => {
    const groups = byContent(passages);
    if (groups.size === 0) return { hits: [] };
    const { model, cache } = Embedder.of(modelRefOf(context, embeddingModel));
    const ids = [...groups.keys()].sort();
    const isCurrent = (): boolean => readCollections(context.workspace.db).get(collection)?.digest === digestOf(ids);
    if (!isCurrent() && isDownloaded(model) && ids.filter((id) => !cache.get(id)).length <= MAX_EMBEDDED_BY_SEARCH) {
      await fillWith(context, collection, groups);
    }
    const { hits, note } = await searchStore(context, collection, question);
    const found = hits.flatMap(({ id, score }) => (groups.get(id) ?? []).map((passage) => ({ id: passage.id, score })));
    const lag = isCurrent()
      ? undefined
      : "The search by meaning has not seen the latest changes: run `kirograph sync`.";
    return { hits: found.slice(0, question.limit), note: note ?? lag };
  });
}
