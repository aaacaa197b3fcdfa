import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { openState, openStateIfAny } from "../../src/store/state.ts";
import { statePath } from "../../src/store/state-location.ts";
import { TestFolder } from "../support/folder.ts";

const first = { name: "notes", migrations: ["CREATE TABLE notes (text TEXT)"] };
const second = { ...first, migrations: [...first.migrations, "ALTER TABLE notes ADD kind DEFAULT 'note'"] };

const store = (root, text) => openState(root, first).write((db) => db.run("INSERT INTO notes VALUES (?)", [text]));
const notes = (root, schema = first) => openState(root, schema).db.query("SELECT * FROM notes").all();

/** Another process, which stores `count` notes and prints a line after each. */
function writer(root, count, schema = first) {
  const script = `
    import { openState } from ${JSON.stringify(join(import.meta.dir, "../../src/store/state.ts"))};
    for (let i = 0; i < ${count}; i++) {
      const state = openState(${JSON.stringify(root)}, ${JSON.stringify(schema)});
      state.write((db) => db.run("INSERT INTO notes (text) SELECT count(*) FROM notes"));
      console.log(i);
    }`;
  return Bun.spawn([process.execPath, "-e", script], { stdout: "pipe" });
}

test("worktrees share it and git clean spares it", () => {
  using folder = new TestFolder({ "a.txt": "a" });
  folder.git("worktree", "add", "-q", "../second");
  store(join(folder.outer, "second"), "kept");
  folder.git("clean", "-fdx");
  expect(statePath(folder.root)).toBe(folder.path(".git/kirograph/state.db"));
  expect(notes(folder.root)).toEqual([{ text: "kept" }]);
});

test("a project within a repository has its own", () => {
  using folder = new TestFolder({ "apps/web/.kirograph/config.json": "{}" });
  store(folder.path("apps/web"), "web");
  expect(openStateIfAny(folder.root, first)).toBeUndefined();
  expect(existsSync(statePath(folder.root))).toBe(false);
});

test("a plain folder keeps its notes when it becomes a repository", () => {
  using folder = new TestFolder({}, { git: false });
  store(folder.root, "early");
  expect(statePath(folder.root)).toBe(folder.path(".kirograph/state.db"));
  folder.git("init", "-q");
  expect(notes(folder.root)).toEqual([{ text: "early" }]);
  folder.git("clean", "-fdx");
  expect(notes(folder.root)).toEqual([{ text: "early" }]);
});

test("a state file that came with a clone is not taken for the user's", async () => {
  using folder = new TestFolder({}, { git: false });
  await writer(folder.root, 1).exited;
  folder.git("init", "-q");
  folder.git("add", "-f", ".kirograph/state.db");
  expect(notes(folder.root)).toEqual([]);
});

test("migrations run once and keep the rows; a failing one changes nothing", () => {
  using folder = new TestFolder();
  store(folder.root, "old");
  expect(() => openState(folder.root, { ...first, migrations: [...second.migrations, "NONSENSE"] })).toThrow();
  expect(notes(folder.root)).toEqual([{ text: "old" }]);
  for (const _ of [1, 2]) expect(notes(folder.root, second)).toEqual([{ text: "old", kind: "note" }]);
});

test("a later version is refused and left as it is, while other features go on", async () => {
  using folder = new TestFolder();
  await writer(folder.root, 1, second).exited;
  const before = readFileSync(statePath(folder.root));
  expect(() => store(folder.root, "x")).toThrow("written by a later kirograph");
  expect(readFileSync(statePath(folder.root))).toEqual(before);
  expect(openState(folder.root, { name: "other", migrations: ["CREATE TABLE other (a)"] }).write(() => 1)).toBe(1);
});

test.each([
  ["of a later format", "PRAGMA application_id = 1262965588; PRAGMA user_version = 2", "later kirograph"],
  ["of another program", "CREATE TABLE theirs (a)", "another program"],
  ["that is damaged", null, "left as it is"],
])("a file %s is refused untouched", (_, sql, message) => {
  using folder = new TestFolder();
  const path = statePath(folder.root);
  mkdirSync(folder.path(".git/kirograph"));
  if (sql) {
    using db = new Database(path);
    db.run(sql);
  } else folder.write({ ".git/kirograph/state.db": "garbage ".repeat(600) });
  const before = readFileSync(path);
  expect(() => store(folder.root, "x")).toThrow(message);
  expect(readFileSync(path)).toEqual(before);
});

test("writers that start together take turns", async () => {
  using folder = new TestFolder();
  const writers = Array.from({ length: 5 }, () => writer(folder.root, 15));
  expect(await Promise.all(writers.map(({ exited }) => exited))).toEqual([0, 0, 0, 0, 0]);
  expect(new Set(notes(folder.root).map(({ text }) => text)).size).toBe(75);
});

test("an acknowledged write survives kill -9", async () => {
  using folder = new TestFolder();
  const child = writer(folder.root, 1e9);
  let acknowledged = 0;
  for await (const chunk of child.stdout) {
    acknowledged += chunk.filter((byte) => byte === 10).length;
    if (acknowledged >= 20) child.kill("SIGKILL");
  }
  expect(acknowledged).toBeGreaterThanOrEqual(20);
  expect(notes(folder.root).length).toBeGreaterThanOrEqual(acknowledged);
});
