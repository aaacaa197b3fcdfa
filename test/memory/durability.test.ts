import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { MEMORY_SCHEMA } from "../../src/features/memory/schema.ts";
import { EXECUTABLE } from "../support/executable.ts";
import { contentsOf, NOTE, project, store } from "./support.ts";

const STATE = ".git/kirograph/state.db";

const storeThrough = async (client, content) => {
  const { isError } = await client.callTool({ name: "kirograph_mem_store", arguments: { content } });
  expect(isError).toBeFalsy();
};

test("an acknowledged note survives kill -9", async () => {
  await using p = project();
  const acknowledged = [];
  for (const round of [1, 2, 3]) {
    const client = await p.connect();
    const { pid } = client.transport;
    const writes = Array.from({ length: 40 }, async (_, i) => {
      await storeThrough(client, `addTax note ${round}.${i}`);
      acknowledged.push(`addTax note ${round}.${i}`);
    });
    await writes[round * 3];
    process.kill(pid, "SIGKILL");
    await Promise.allSettled(writes);
  }
  expect(acknowledged.length).toBeGreaterThanOrEqual(3);
  expect(contentsOf(p)).toEqual(expect.arrayContaining(acknowledged));
});

test("writers in parallel lose nothing, from the very first note", async () => {
  await using p = project();
  const notes = Array.from({ length: 12 }, (_, i) => `addTax note ${i}`);
  const codes = await Promise.all([...notes, ...notes.slice(0, 4)].map((note) => p.spawn("mem", "store", note).exited));
  expect(new Set(codes)).toEqual(new Set([0]));
  expect(contentsOf(p).sort()).toEqual(notes.sort());
});

test("notes outlive a rebuild, a damaged index and git clean, and worktrees share them", async () => {
  await using p = project();
  store(p, NOTE);
  p.cli("index", "--force");
  p.write({ ".kirograph/kirograph.db": p.read(".kirograph/kirograph.db").slice(0, 5000) });
  expect(p.cli("mem", "search", "auditors")).toContain(NOTE);
  p.git("clean", "-fdxq");
  p.configure({ enableMemory: true });
  expect(p.cli("impact", "addTax")).toContain(NOTE);
  p.git("worktree", "add", "-q", "../other");
  expect(p.run(["mem", "export"], { cwd: join(p.outer, "other") }).stdout).toContain(NOTE);
});

test("a note is kept while there can be no index, and linked later", async () => {
  await using p = project();
  {
    using foreign = new Database(p.path(".kirograph/kirograph.db"));
    foreign.run("PRAGMA application_id = 7; CREATE TABLE theirs (a)");
  }
  expect(p.cli("mem", "store", NOTE)).toContain("It is linked once the index is ready");
  expect(p.cli("mem", "search", "auditors")).toContain(NOTE);
  p.cli("index", "--force");
  expect(p.json("mem", "export")[0].links).toMatchObject([{ qualifiedName: "src/tax.ts::addTax" }]);
});

test.each(MEMORY_SCHEMA.migrations.map((_, index) => index + 1))("format %d opens whole", async (format) => {
  await using p = project();
  const fixture = (suffix) => readFileSync(join(import.meta.dir, `fixtures/state-${format}.${suffix}`));
  p.write({ [STATE]: fixture("db") });
  const expected = fixture("jsonl")
    .toString()
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(p.json("mem", "export")).toMatchObject(expected);
  expect(p.json("mem", "search", "auditors").notes).toMatchObject([
    { kind: "decision", symbols: [{ qualifiedName: "src/tax.ts::addTax", state: "current" }] },
  ]);
  store(p, "One more");
  expect(contentsOf(p)).toHaveLength(expected.length + 1);
});

test.each([
  ["of a later version", "UPDATE versions SET version = 99 WHERE feature = 'memory'", "later kirograph"],
  ["of a later layout", "PRAGMA user_version = 99", "later kirograph"],
])("a state.db %s is refused and left as it is", async (_, change, message) => {
  await using p = project();
  store(p, NOTE);
  {
    using db = new Database(p.path(STATE));
    db.run(change);
  }
  const before = readFileSync(p.path(STATE));
  for (const args of [["store", "new"], ["search", "round"], ["forget", "12345678"], ["export"]]) {
    expect(p.run(["mem", ...args])).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
  }
  expect(p.cli("sync")).toContain(message);
  expect(p.cli("impact", "addTax")).toContain("CartService.total");
  expect(readFileSync(p.path(STATE))).toEqual(before);
});

test.each([true, false])("uninit asks before it deletes notes (git: %p)", async (git) => {
  await using p = project({}, {}, { git });
  store(p, NOTE);
  const uninit = async (...answers) => {
    let shown = "";
    const data = (terminal, bytes) => {
      shown += Buffer.from(bytes);
      if (shown.endsWith("[y/N] ")) terminal.write(`${answers.shift()}\n`);
    };
    await Bun.spawn([EXECUTABLE, "uninit"], { cwd: p.root, env: p.env, terminal: { data } }).exited;
    return shown;
  };
  p.cli("uninit", "--yes");
  expect(await uninit("y", "n")).toContain("Also delete the notes");
  expect(contentsOf(p)).toEqual([NOTE]);
  await uninit("y", "y");
  expect([STATE, ".kirograph/state.db"].filter((path) => existsSync(p.path(path)))).toEqual([]);
});
