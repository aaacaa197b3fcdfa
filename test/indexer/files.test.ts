import { expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { IndexedFolder } from "./support.ts";

const FUNCTIONS = "SELECT name || '@' || file_path || ':' || start_line FROM nodes WHERE kind = 'function' ORDER BY 1";

test("a file gives the same symbols however it was saved", async () => {
  using folder = new IndexedFolder({
    "bom.py": "\ufeffdef a(): pass\r\n\r\ndef b(): pass\r\n",
    "wide.py": Buffer.from("\ufeff\ndef c(): pass\n", "utf16le"),
    "latin.py": Buffer.from("def café(): pass\n", "latin1"),
    'año "fiscal"/计算\n.py': "def 计算(): pass\n",
  });
  const expected = ["a@bom.py:1", "b@bom.py:3", "c@wide.py:2", "café@latin.py:1", '计算@año "fiscal"/计算\n.py:1'];
  expect(await folder.column(FUNCTIONS)).toEqual(expected);
  expect(folder.workspace.readSource("bom.py")).toBe("def a(): pass\n\ndef b(): pass\n");
});

test("each skipped file has its reason, and spoils nothing else", async () => {
  const files = {
    ".env": "KEY=1\n",
    "big.py": `def big(): pass\n${"#\n".repeat(5000)}`,
    "clip.ts": new Uint8Array(4096).map((_, i) => i * 71),
    deploy: "-----BEGIN OPENSSH PRIVATE KEY-----\nabc\n",
    "good.py": "def good(): pass\n",
    "package-lock.json": "{}\n",
    "vendor.js": "function a(b){return b};".repeat(100),
  };
  using folder = new IndexedFolder(files, { config: { maxFileSize: 5000 } });
  expect(await folder.skipped()).toEqual([
    ".env: secret",
    "big.py: too large",
    "clip.ts: binary",
    "deploy: secret",
    "package-lock.json: lockfile",
    "vendor.js: minified",
  ]);
  expect(await folder.column(FUNCTIONS)).toEqual(["good@good.py:1"]);
  expect(folder.workspace.readSource("package-lock.json")).toBe("{}\n");
  expect(() => folder.workspace.readSource(".env")).toThrow(".env was skipped: secret");

  folder.write({ "big.py": "def big(): pass\n", "good.py": new Uint8Array(100) });
  expect(await folder.column(FUNCTIONS)).toEqual(["big@big.py:1"]);
});

test.if(process.platform === "linux")("a name that is not UTF-8 is reported once", async () => {
  using folder = new IndexedFolder({});
  writeFileSync(Buffer.from(folder.path("caf\xe9.py"), "latin1"), "x = 1\n");
  expect(await folder.skipped()).toEqual(["caf\ufffd.py: name is not UTF-8"]);
  expect((await folder.workspace.refresh()).changed).toEqual([]);
});

test("a secret value leaves no trace in the index", async () => {
  const pageOf = async (password: string) => {
    using folder = new IndexedFolder({ "app.yml": `host: db\npassword: ${password}\n` }, { git: false });
    const page = await folder.column("SELECT hex(page) FROM text_pages");
    expect(folder.workspace.readSource("app.yml")).toBe("host: db\npassword: *********\n");
    expect(folder.workspace.readSource("app.yml", { raw: true })).toContain(password);
    return page;
  };
  expect(await pageOf("swordfish")).toEqual(await pageOf("butterfly"));
});

test("the config decides about languages, docstrings and calls", async () => {
  using folder = new IndexedFolder({
    "a.py": 'def a():\n    "Doc."\n    b()\ndef b(): pass\n',
    "c.ts": "function c() {}\n",
  });
  const summary = `SELECT count(*) || ' ' || count(docstring) || ' ' || (SELECT count(*) FROM edges WHERE kind = 'calls')
    FROM nodes WHERE kind = 'function'`;
  expect(await folder.column(summary)).toEqual(["3 1 1"]);
  folder.configure({ languages: ["python"], extractDocstrings: false, trackCallSites: false });
  expect(await folder.column(summary)).toEqual(["2 0 0"]);
});
