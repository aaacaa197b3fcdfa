// When a synthesis is due, and which notes it reads.
import type { Database } from "bun:sqlite";
import { type Note, selectNotes } from "../notes.ts";

/** A brief is read at the start of every session, so it stays short. */
const NOTES_IN_BRIEF = 30;

/** Notes since the last synthesis or the last note of kind `summary`. */
export const countWaiting = (db: Database): number =>
  db
    .query(`SELECT count(*) FROM notes WHERE kind != 'summary' AND serial > max(
      (SELECT coalesce(max(last_note), 0) FROM syntheses), (SELECT coalesce(max(serial), 0) FROM notes WHERE kind = 'summary'))`)
    .values()[0]?.[0] as number;

/** Oldest first. A brief replaces the one before it, so it reads older notes too. */
export const notesForBrief = (db: Database): Note[] =>
  selectNotes(db, `WHERE kind != 'summary' ORDER BY serial DESC LIMIT ${NOTES_IN_BRIEF}`).reverse();

export function recordSynthesis(db: Database, notes: Note[], outcome: string): void {
  const row = [notes.at(-1)?.serial ?? 0, new Date().toISOString(), outcome];
  db.run("INSERT INTO syntheses (last_note, at, outcome) VALUES (?, ?, ?)", row);
}

export const lastSynthesis = (db: Database): { at: string; outcome: string } | null =>
  db.query<{ at: string; outcome: string }, []>("SELECT at, outcome FROM syntheses ORDER BY serial DESC").get();
