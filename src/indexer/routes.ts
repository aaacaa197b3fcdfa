// Route nodes. A route's path depends on mounts in other files, so all are made anew when any file's marks change.
import type { Database } from "bun:sqlite";
import { composeRoutes } from "../frameworks/index.ts";
import { symbolId } from "../languages/lowering/ids.ts";
import type { Mark } from "../model/routes.ts";
import { type DerivedEdge, type DerivedNode, replaceDerivedGraph } from "../store/derived.ts";

const OWNER = "routes";

interface Row {
  framework: string;
  path: string;
  marks: string;
}

/** Changes whenever a file's marks are written or deleted. */
export const marksStamp = (db: Database): string =>
  String(db.query("SELECT count(*), max(id) FROM framework_marks WHERE marks != '[]'").values());

export function rebuildRoutes(db: Database): void {
  const rows = db
    .query<Row, []>(
      "SELECT framework, path, marks FROM framework_marks m JOIN files f ON f.id = m.file ORDER BY framework, path",
    )
    .all();
  const handlerId = db.query<{ id: string }, [number]>("SELECT id FROM symbols WHERE key = ?");
  const nodes: DerivedNode[] = [];
  const edges: DerivedEdge[] = [];
  const counts = new Map<string, number>();
  for (const [framework, own] of Map.groupBy(rows, (row) => row.framework)) {
    const files = own.map(({ path, marks }) => ({ path, marks: JSON.parse(marks) as Mark<number>[] }));
    for (const { file, method, path, line, handler } of composeRoutes(files)) {
      const name = `${method} ${path}`;
      const ordinal = counts.get(`${file}\n${name}`) ?? 0;
      counts.set(`${file}\n${name}`, ordinal + 1);
      const id = symbolId(file, name, "route", ordinal);
      nodes.push({ id, path: file, kind: "route", name, startLine: line, signature: `${name} (${framework})` });
      const target = handler === undefined ? undefined : handlerId.get(handler)?.id;
      if (target) edges.push({ source: id, target, kind: "references", line });
    }
  }
  replaceDerivedGraph(db, OWNER, { nodes, edges });
}
