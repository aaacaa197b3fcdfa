// What the model reads of each symbol. It holds no path and no position, so that moved code keeps its vector.
import type { Database } from "bun:sqlite";
import { UserError } from "../../base/errors.ts";
import { splitName } from "../../base/words.ts";
import { type GraphNode, IS_MAJOR, isCallable, keyRangeOf, kindCodes, selectNodes } from "../../graph/index.ts";
import type { Workspace } from "../../indexer/index.ts";
import { idOf } from "./model/embedder.ts";
import { chunksOf } from "./vectors.ts";

// biome-ignore format: a list of words
const KINDS = kindCodes([
  "function", "method", "class", "interface", "type_alias", "component", "module", "struct", "trait", "protocol",
]);

const DOCSTRING_CHARACTERS = 300;
const CALLABLE_CHARACTERS = 600;
/** A type's members have vectors of their own. */
const OTHER_CHARACTERS = 400;
const FILES_PER_WRITE = 25;

const OUTDATED = `FROM files f LEFT JOIN vector_files v ON v.file = f.id WHERE f.skipped IS NULL AND v.generation IS NOT f.generation`;

function textOf({ kind, scopedName, docstring, startLine, endLine }: GraphNode, lines: string[]): string {
  const title = scopedName.split(".").flatMap(splitName).join(" ").toLowerCase();
  const code = lines.slice(startLine - 1, Math.min(endLine, startLine + 40)).map((line) => line.slice(0, 300));
  const text = `${title}. ${docstring?.slice(0, DOCSTRING_CHARACTERS) ?? ""} ${code.join(" ")}`.replace(/\s+/g, " ");
  return text.slice(0, isCallable(kind) ? CALLABLE_CHARACTERS : OTHER_CHARACTERS).toWellFormed();
}

function rewrite(workspace: Workspace, db: Database, file: number): void {
  const nodes = selectNodes(db, `s.key BETWEEN ? AND ? AND s.kind IN (${KINDS}) AND ${IS_MAJOR}`, ...keyRangeOf(file));
  let lines: string[];
  try {
    lines = nodes[0] ? workspace.readSource(nodes[0].path).split("\n") : [];
  } catch (error) {
    // It has changed again, and the sync that notices comes back here.
    if (error instanceof UserError) return;
    throw error;
  }
  db.query("DELETE FROM vector_symbols WHERE file = ?").run(file);
  for (const node of nodes) {
    const text = textOf(node, lines);
    db.query("INSERT INTO vector_symbols VALUES (?, ?, ?, ?)").run(file, node.id, idOf(text), text);
  }
  db.query("REPLACE INTO vector_files SELECT id, generation FROM files WHERE id = ?").run(file);
}

export const countOutdatedFiles = (db: Database): number =>
  db.query(`SELECT count(*) ${OUTDATED} AND f.symbol_count > 0`).values()[0]?.[0] as number;

/** In short transactions, so that neither a sync nor an answer waits for it. */
export async function updateSymbolTexts(workspace: Workspace, signal: AbortSignal): Promise<void> {
  const deleted = "SELECT file FROM vector_files WHERE file NOT IN (SELECT id FROM files WHERE skipped IS NULL)";
  if (workspace.db.query(deleted).get()) {
    await workspace.write((db) =>
      db.run(
        `DELETE FROM vector_symbols WHERE file IN (${deleted}); DELETE FROM vector_files WHERE file IN (${deleted})`,
      ),
    );
  }
  const outdated = workspace.db.query(`SELECT f.id ${OUTDATED}`).values().flat() as number[];
  for (const files of chunksOf(outdated, FILES_PER_WRITE)) {
    signal.throwIfAborted();
    await workspace.write((db) => files.map((file) => rewrite(workspace, db, file)));
    await Bun.sleep(0);
  }
}
