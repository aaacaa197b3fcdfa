import type { Database, SQLQueryBindings } from "bun:sqlite";
import type { ToolContext } from "../../../tool/index.ts";
import { architectureLayers } from "../settings.ts";
import type { Dependency, Structure } from "./structure.ts";

const edgeTable = (name: string): string => `CREATE TABLE ${name} (source TEXT NOT NULL, target TEXT NOT NULL,
  imports INTEGER NOT NULL, type_only INTEGER NOT NULL, tests INTEGER NOT NULL, PRIMARY KEY (source, target)) WITHOUT ROWID;`;

const TABLES = `
CREATE TABLE arch_packages (name TEXT PRIMARY KEY, path TEXT NOT NULL, manifest TEXT, files INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE arch_coupling (package TEXT PRIMARY KEY, ca INTEGER NOT NULL, ce INTEGER NOT NULL, instability REAL NOT NULL) WITHOUT ROWID;
CREATE TABLE arch_layers (name TEXT PRIMARY KEY, files INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE arch_files (path TEXT PRIMARY KEY, package TEXT NOT NULL, layer TEXT) WITHOUT ROWID;
${edgeTable("arch_package_deps")}
${edgeTable("arch_layer_deps")}`;

function store(db: Database, { packages, layers, dependencies, layerDependencies }: Structure): void {
  const layerOf = new Map(layers.flatMap(({ name, files }) => files.map((path) => [path, name])));
  const edge = ({ from, to, imports, typeOnly, tests }: Dependency) => [from, to, imports, typeOnly, tests];
  const tables: Record<string, SQLQueryBindings[][]> = {
    arch_packages: packages.map(({ name, path, manifest, files }) => [name, path, manifest, files.length]),
    arch_coupling: packages.map(({ name, ca, ce, instability }) => [name, ca, ce, instability]),
    arch_layers: layers.map(({ name, files }) => [name, files.length]),
    arch_files: packages.flatMap(({ name, files }) => files.map((path) => [path, name, layerOf.get(path) ?? null])),
    arch_package_deps: dependencies.map(edge),
    arch_layer_deps: layerDependencies.map(edge),
  };
  for (const [table, rows] of Object.entries(tables)) {
    db.run(`DELETE FROM ${table}`);
    for (const row of rows) db.query(`INSERT INTO ${table} VALUES (${row.map(() => "?")})`).run(...row);
  }
}

export default function storeStructure({ workspace, config }: ToolContext): Promise<void> {
  const layers = config.get(architectureLayers);
  return workspace.derive({
    name: "architecture",
    version: `1 ${JSON.stringify(layers)}`,
    tables: TABLES,
    async update(db) {
      const { structureOf } = await import("./structure.ts");
      store(
        db,
        structureOf(db, (path) => workspace.readSource(path), { layers }),
      );
    },
  });
}
