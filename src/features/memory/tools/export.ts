import { defineTool } from "../../../tool/index.ts";
import { idOf, linksOf, selectNotes } from "../notes.ts";
import { openMemoryIfAny } from "../schema.ts";

export default defineTool({
  summary: "Print all notes as JSON Lines, oldest first.",
  details: "It works while memory is off.",
  input: {},
  effect: "read",
  needs: "project",
  budget: Infinity,
  run(_, { root }) {
    const db = openMemoryIfAny(root)?.db;
    if (!db) return [];
    return selectNotes(db, "ORDER BY created_at, hash").map((note) => {
      const { kind, content, createdAt } = note;
      return { id: idOf(note), kind, createdAt, content, links: linksOf(db, note) };
    });
  },
  render: (notes) => notes.map((note) => JSON.stringify(note)).join("\n"),
});
