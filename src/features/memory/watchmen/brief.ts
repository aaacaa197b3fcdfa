import type { Kind } from "../notes.ts";
import { cautionOf, type NoteView, oneLine } from "../view.ts";

const HEADINGS: [Kind, string][] = [
  ["architecture", "Architecture"],
  ["decision", "Decisions"],
  ["pattern", "Patterns"],
  ["error", "Pitfalls"],
  ["note", "Other notes"],
];

const MAX_ITEM_LENGTH = 400;

/** One list item, which can start no heading or fence, and pulls in no file by Kiro's `#[[file:…]]` or by `@path`. */
export function itemOf(note: NoteView, text: string, maxLength = MAX_ITEM_LENGTH): string {
  const line = oneLine(text);
  const shown = line.length > maxLength ? `${line.slice(0, maxLength).toWellFormed()}… (note ${note.id})` : line;
  const inert = (shown + cautionOf(note))
    .replace(/^(?=[#>~<]|```)/, "\\")
    .replaceAll("<!--", "&lt;!--")
    .replaceAll("#[[", "#[ [")
    .replace(/(?<=^|\s)@/g, "\\@");
  return `- ${inert}`;
}

/** `worded` has the model's line for some notes, by position. The others stand as they were stored. */
export function briefOf(notes: NoteView[], worded: Map<number, string>, outcome: string): string {
  const groups = HEADINGS.flatMap(([kind, heading]) => {
    const items = notes.flatMap((note, index) =>
      note.kind === kind ? itemOf(note, worded.get(index) ?? note.compressed ?? note.content) : [],
    );
    return items.length > 0 ? `### ${heading}\n\n${items.join("\n")}` : [];
  });
  return ["## What earlier sessions learnt", `${outcome} kirograph replaces this block.`, ...groups].join("\n\n");
}
