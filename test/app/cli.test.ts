import { expect, test } from "bun:test";
import { existsSync, readdirSync, symlinkSync } from "node:fs";
import { version } from "../../package.json";
import { EXECUTABLE } from "../support/executable.ts";
import { TestProject } from "../support/project.ts";

const FILES = { "src/tax.ts": "export function addTax(net: number) {\n  return net * 1.2;\n}\n" };
const CONFIG = ".kirograph/config.json";

test("the version and the help need no project, and carry no colour into a pipe", async () => {
  await using p = new TestProject({}, { git: false });
  expect(p.cli("--version")).toBe(`${version}\n`);
  expect(p.cli()).toMatch(/^ {2}sync-if-dirty +Sync/m);
  expect(p.cli("config")).toContain("config set");
  expect(p.cli("help", "index")).toBe(p.cli("index", "--help"));
  expect(p.cli("index", "-h")).toContain("--force");
  expect(p.cli("index", "-h")).not.toContain("\x1b");
  expect(readdirSync(p.root)).toEqual([]);
});

test.each([
  [["indx"], 2, "Unknown command indx. Did you mean index?"],
  [["config", "lst"], 2, "Did you mean config list?"],
  [["index", "--forse"], 2, "Did you mean --force?"],
  [["config", "set", "maxFileSize", "-3"], 2, "maxFileSize must be"],
  [["config", "get", "exlude"], 2, "Did you mean exclude?"],
  [["serve"], 2, "--mcp"],
  [["uninit", "a", "--path", "b"], 2, "Unexpected argument a"],
  [["sync", "--path", "missing"], 1, "missing does not exist"],
])("%j exits with %d and one line", async (args, code, message) => {
  await using p = new TestProject({}, { git: false });
  const run = p.run(args);
  expect(run).toMatchObject({ code, stdout: "", stderr: expect.stringMatching(/^error: .*\n$/) });
  expect(run.stderr).toContain(message);
});

test("init, sync and index report what they did, and leave git only the config", async () => {
  await using p = new TestProject({ ...FILES, "big.ts": "let a;\n".repeat(200_000) });
  expect(p.cli("init", "--index")).toMatch(/Indexed 1 file with 1 symbol in .*\nSkipped 1 file:\n {2}big\.ts: /);
  expect(p.git("status", "--porcelain", "-uall")).toBe(`?? ${CONFIG}\n`);
  expect(p.cli("sync")).toStartWith("Up to date");
  expect(p.cli("sync-if-dirty")).toBe("");
  p.write({ "src/fee.ts": "export const fee = () => 1;\n" });
  expect(p.cli("sync-if-dirty")).toContain("1 added");
  expect(p.json("index", "--force")).toMatchObject({ root: p.root, rebuilt: "forced", files: 2, symbols: 2 });
});

test("mark-dirty makes a sync read files whose stamps match", async () => {
  await using p = new TestProject({ ...FILES, "src2/a.ts": "", "b.ts": "" });
  expect(p.json("mark-dirty")).toEqual({ marked: 0 });
  p.cli("index");
  expect(p.json("mark-dirty", "src")).toEqual({ marked: 1 });
  expect(p.json("mark-dirty")).toEqual({ marked: 3 });
  expect(p.json("sync")).toMatchObject({ changed: 0, files: 3 });
});

test("the project is found from a subfolder or by path, and the home folder is refused", async () => {
  await using p = new TestProject(FILES);
  const rootFrom = (cwd, ...more) => JSON.parse(p.run(["sync", "--json", ...more], { cwd }).stdout);
  expect(rootFrom(p.path("src")).root).toBe(p.root);
  expect(rootFrom(p.home, "--path", "../project/src").root).toBe(p.root);
  expect(rootFrom(p.home, "../project").root).toBe(p.root);
  expect(rootFrom(p.home).error).toContain("too wide to index");
  p.cli("init", "src");
  expect(rootFrom(p.path("src")).root).toBe(p.path("src"));
});

test("nothing of the folder's own is run or loaded", async () => {
  await using p = new TestProject({
    "bunfig.toml": 'preload = ["./preload.ts"]\n',
    "preload.ts": 'require("node:fs").writeFileSync("ran", "");\n',
    ".env": "KIROGRAPH_HOME=planted\n",
  });
  const run = p.run(["config", "set", "maxFileSize", "9", "--global"], { env: { KIROGRAPH_HOME: undefined } });
  expect(run.stdout).toContain(p.home);
  expect(existsSync(p.path("ran"))).toBe(false);
});

test("config set keeps comments, and mends a value that stops other commands", async () => {
  await using p = new TestProject({ [CONFIG]: '{\n\t// ours\n\t"maxFileSize": "big",\n\t"exlude": []\n}\n' });
  expect(p.run(["sync"])).toMatchObject({ code: 1, stderr: expect.stringContaining("maxFileSize must be") });
  p.cli("config", "set", "maxFileSize", "2000");
  expect(p.run(["sync"])).toMatchObject({ code: 0, stderr: expect.stringContaining("Did you mean exclude?") });
  p.cli("config", "unset", "exlude");
  p.cli("config", "set", "exclude", "a/**", "*.{x,y}");
  expect(p.read(CONFIG)).toStartWith('{\n\t// ours\n\t"maxFileSize": 2000,\n\t"exclude"');
  expect(p.json("config", "get", "exclude")).toEqual({ key: "exclude", value: ["a/**", "*.{x,y}"], origin: "project" });
  expect(p.cli("config", "list")).toMatch(/^maxFileSize +2000 {2}\(project\)$/m);
});

test("a linked .kirograph is not written through", async () => {
  await using p = new TestProject(FILES);
  symlinkSync(p.home, p.path(".kirograph"));
  for (const args of [["init"], ["config", "set", "maxFileSize", "9"], ["uninit", "--yes"]]) {
    expect(p.run(args).code).toBe(1);
  }
  expect(readdirSync(p.home)).toEqual([]);
});

test("uninit needs a yes, and keeps notes and tracked files", async () => {
  await using p = new TestProject({ ...FILES, [CONFIG]: "{}" });
  p.cli("index");
  p.write({ ".git/kirograph/state.db": "notes" });
  expect(p.run(["uninit"])).toMatchObject({ code: 2, stderr: expect.stringContaining("pass --yes") });
  expect(p.json("uninit", "-y").kept).toEqual([p.path(CONFIG), p.path(".git/kirograph/state.db")]);
  expect(existsSync(p.path(".kirograph/kirograph.db"))).toBe(false);
  p.git("rm", "-q", "--cached", CONFIG);
  expect(p.json("uninit", "--yes", "--delete-notes").kept).toEqual([]);
  expect(existsSync(p.path(".kirograph"))).toBe(false);
});

test("a reader that leaves early is no error", async () => {
  await using p = new TestProject({}, { git: false });
  const run = Bun.spawnSync(["sh", "-c", '"$0" --help | true', EXECUTABLE], { cwd: p.root, env: p.env });
  expect(run.stderr.toString()).toBe("");
});

test("a terminal sees progress, and colour unless NO_COLOR is set", async () => {
  const many = Array.from({ length: 400 }, (_, i) => [
    `m${i}.ts`,
    `export function f${i}() { return f${i}(); }\n`.repeat(20),
  ]);
  await using p = new TestProject(Object.fromEntries(many));
  const onTerminal = async (args, env) => {
    let seen = "";
    const { promise: closed, resolve } = Promise.withResolvers();
    const terminal = { data: (_, bytes) => (seen += Buffer.from(bytes)), exit: resolve };
    Bun.spawn([EXECUTABLE, ...args], { cwd: p.root, env: { ...p.env, TERM: "xterm", NO_COLOR: "", ...env }, terminal });
    await closed;
    return seen;
  };
  expect(await onTerminal(["index"])).toMatch(/\d+ of 400 files.*Indexed 400 files/s);
  expect(await onTerminal(["nonsense"])).toContain("\x1b[31m");
  expect(await onTerminal(["nonsense"], { NO_COLOR: "yes" })).not.toContain("\x1b");
});
