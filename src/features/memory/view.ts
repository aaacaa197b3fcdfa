// Notes as answers show them.
import type { State } from "../../store/state.ts";
import type { ToolContext } from "../../tool/index.ts";
import { type Followed, type Linker, withLinker } from "./links.ts";
import { idOf, type Kind, linksOf, type Note } from "./notes.ts";

export interface NoteView {
  id: string;
  kind: Kind;
  createdAt: string;
  content: string;
  /** Null unless `cavemanMode` was on. */
  compressed: string | null;
  /** `unchecked` while there is no index. */
  symbols: { qualifiedName: string; state: Followed["state"] | "unchecked" }[];
}

/** With its id and date, a note then takes some 60 tokens. */
const CHARACTERS_PER_NOTE = 200;

export function viewOf(memory: State, note: Note, linker?: Linker): NoteView {
  const { kind, createdAt, content, compressed } = note;
  const symbols = linksOf(memory.db, note).map((link) => {
    const { qualifiedName, state } = linker?.follow(link) ?? { ...link, state: "unchecked" as const };
    return { qualifiedName, state };
  });
  return { id: idOf(note), kind, createdAt, content, compressed, symbols };
}

export async function viewsOf(context: ToolContext, memory: State, notes: Note[]): Promise<NoteView[]> {
  if (notes.length === 0) return [];
  const checked = await withLinker(context, (linker) => {
    linker.catchUp(memory);
    return notes.map((note) => viewOf(memory, note, linker));
  });
  return checked ?? notes.map((note) => viewOf(memory, note));
}

/** Such as " [since then: addTax changed]". Empty while the note's symbols are as they were. */
export function cautionOf({ symbols }: NoteView): string {
  if (symbols.some(({ state }) => state === "unchecked")) return " [not checked against the code]";
  const events = symbols.flatMap(({ qualifiedName, state }) =>
    state === "current" ? [] : `${qualifiedName.replace(/^.*?::/, "")} ${state === "gone" ? "is gone" : "changed"}`,
  );
  return events.length > 0 ? ` [since then: ${[...new Set(events)].slice(0, 3).join(", ")}]` : "";
}

export const oneLine = (text: string): string => text.replace(/\s+/g, " ");

/** A line each, within the room of `slots` notes. Short notes leave theirs to the long ones. */
export function noteLines(views: NoteView[], slots: number): string[] {
  const texts = views.map(({ compressed, content }) => oneLine(compressed ?? content));
  let room = slots * CHARACTERS_PER_NOTE;
  let longest = Infinity;
  for (const [done, length] of texts
    .map((text) => text.length)
    .sort((a, b) => a - b)
    .entries()) {
    longest = Math.floor(room / (texts.length - done));
    if (length > longest) break;
    room -= length;
  }
  const lines = views.map((view, index) => {
    const text = texts[index] as string;
    const shown = text.length > longest ? `${text.slice(0, longest).toWellFormed()}…` : text;
    return `- ${view.id} ${view.kind} ${view.createdAt.slice(0, 10)}${cautionOf(view)}: ${shown}`;
  });
  return texts.some((text) => text.length > longest)
    ? [...lines, "To read a note whole, search the memory for its id."]
    : lines;
}
