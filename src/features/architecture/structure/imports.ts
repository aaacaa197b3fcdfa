import type { Database } from "bun:sqlite";
import { roleOf } from "../../../base/file-roles.ts";
import { comparePaths, kindCodes } from "../../../graph/index.ts";
import { EDGE_KINDS } from "../../../model/kinds.ts";
import { SLOTS_PER_FILE } from "../../../store/schema.ts";

/**
 * - `load`: runs when the file loads.
 * - `deferred`: stands inside a function.
 * - `type`: is erased before the code runs.
 * - `test`: either end is a test, an example, a script or other code that does not ship.
 */
export const IMPORT_KINDS = ["load", "deferred", "type", "test"] as const;
export type ImportKind = (typeof IMPORT_KINDS)[number];

export interface FileImport {
  from: string;
  line: number;
  to: string;
  kind: ImportKind;
}

/** A hidden file, such as `.prettierrc.js`, sets up a tool. */
export const isProduct = (path: string): boolean => roleOf(path) === "product" && !/(^|\/)\.[^/]*$/.test(path);

// `from package import module` names its file only by an edge, and takes nothing from the package's own file.
const IMPORTS = `
WITH named (file, line, type_only, target) AS (
  SELECT m.file, m.line, m.type_only, m.target_file FROM module_imports m JOIN files f ON f.id = m.target_file
  WHERE f.path NOT LIKE '%__init__.py' OR NOT coalesce((
    SELECT min(l.target % ${SLOTS_PER_FILE} = 0) FROM links l
    WHERE l.source BETWEEN m.file * ${SLOTS_PER_FILE} AND (m.file + 1) * ${SLOTS_PER_FILE} - 1
      AND l.kind = ${EDGE_KINDS.indexOf("imports")} AND l.line = m.line AND l.target != f.id * ${SLOTS_PER_FILE}), 0)
  UNION
  SELECT l.source / ${SLOTS_PER_FILE}, l.line,
    coalesce((SELECT type_only FROM module_imports m WHERE m.file = l.source / ${SLOTS_PER_FILE} AND m.line <= l.line
      ORDER BY m.line DESC LIMIT 1), 0),
    f.id
  FROM files f CROSS JOIN links l ON l.target = f.id * ${SLOTS_PER_FILE} AND l.kind = ${EDGE_KINDS.indexOf("imports")}
  WHERE NOT EXISTS (SELECT 1 FROM module_imports m WHERE m.file = l.source / ${SLOTS_PER_FILE} AND m.target_file = f.id)
)
SELECT a.path, n.line, b.path, n.type_only,
  EXISTS (SELECT 1 FROM symbols s WHERE s.key BETWEEN n.file * ${SLOTS_PER_FILE} AND (n.file + 1) * ${SLOTS_PER_FILE} - 1
    AND s.kind IN (${kindCodes(["function", "method", "component"])}) AND n.line BETWEEN s.start_line AND s.end_line)
FROM named n JOIN files a ON a.id = n.file JOIN files b ON b.id = n.target WHERE n.file != n.target`;

/** Every import of one file of the project by another, in source order. */
export function importsOf(db: Database): FileImport[] {
  const roles = new Map<string, boolean>();
  const ships = (path: string): boolean => roles.getOrInsertComputed(path, isProduct);
  const rows = db.query(IMPORTS).values() as [string, number, string, number, number][];
  return rows
    .filter(([, , to]) => ships(to) || roleOf(to) !== "config")
    .map(([from, line, to, typeOnly, inFunction]): FileImport => {
      const kind = !ships(from) || !ships(to) ? "test" : typeOnly ? "type" : inFunction ? "deferred" : "load";
      return { from, line, to, kind };
    })
    .sort((a, b) => comparePaths(a.from, b.from) || a.line - b.line || comparePaths(a.to, b.to));
}
