import { expect, test } from "bun:test";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { zipSync } from "fflate";
import { version } from "../../package.json";
import { hostPlatform, nameOf, PLATFORMS } from "../../scripts/build/platforms.ts";
import { archiveNameOf, describeRelease, pack } from "../../scripts/build/release.ts";
import { EXECUTABLE, REPOSITORY } from "../support/executable.ts";
import { TestFolder } from "../support/folder.ts";

const HOST = hostPlatform();
const ARCHIVE = archiveNameOf(HOST);
const UTILITIES =
  "sh awk basename cat chmod cmp cp curl dirname git grep gzip ldd mkdir mktemp mv rm sed sha256sum shasum tar tr uname unzip";

/** A machine with an empty home, neither Node nor Bun, and a release server on loopback. */
class Machine extends TestFolder {
  releases = join(this.outer, "releases");
  installed = join(this.home, ".local/bin/kirograph");
  bare = { HOME: this.home, PATH: join(this.outer, "bin"), SHELL: "/bin/zsh" };
  requests = [];
  /** Changes the bytes of the archive on their way. */
  tamper = (bytes) => bytes;
  server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch: async ({ url }) => {
      const { pathname } = new URL(url);
      this.requests.push(pathname);
      const file = Bun.file(join(this.releases, pathname.split("/").at(-1)));
      if (!(await file.exists())) return new Response("", { status: 404 });
      return new Response(pathname.endsWith(".tar.gz") ? this.tamper(await file.bytes()) : file);
    },
  });

  constructor() {
    super({ "tax.py": "def add_tax(net):\n    return net * 1.2\n" });
    for (const folder of [this.releases, this.bare.PATH]) mkdirSync(folder);
    for (const name of UTILITIES.split(" ").filter((name) => Bun.which(name))) {
      symlinkSync(Bun.which(name), join(this.bare.PATH, name));
    }
  }

  publish(folder, platforms = [HOST]) {
    for (const platform of platforms) pack(folder, ["kirograph"], join(this.releases, archiveNameOf(platform)));
    describeRelease(this.releases, this.server.url.origin, platforms);
  }

  /** A release whose executable is a shell script. */
  publishScript(body, platforms) {
    writeFileSync(join(this.outer, "kirograph"), `#!/bin/sh\n${body}\n`);
    this.publish(
      this.outer,
      platforms.filter(({ os }) => os !== "windows"),
    );
  }

  async shell(command, env = {}) {
    const child = Bun.spawn(["/bin/sh", "-c", command], {
      cwd: this.root,
      env: { ...this.bare, ...env },
      stderr: "pipe",
    });
    return { stdout: await child.stdout.text(), stderr: await child.stderr.text(), code: await child.exited };
  }

  install(options = "", env = {}) {
    return this.shell(`curl -fsSL ${this.server.url}latest/download/install.sh | sh -s -- ${options}`, env);
  }

  async indexAndAsk() {
    expect((await this.shell("command -v node || command -v bun")).stdout).toBe("");
    expect((await this.shell(`${this.installed} init --index`)).stdout).toContain("Indexed 1 file");
    const client = new Client({ name: "test", version: "1" });
    const server = { command: this.installed, args: ["serve", "--mcp"], cwd: this.root, env: this.bare };
    await client.connect(new StdioClientTransport(server));
    const { content } = await client.callTool({ name: "kirograph_context", arguments: { task: "add_tax" } });
    await client.close();
    return content[0].text;
  }

  [Symbol.dispose]() {
    this.server.stop(true);
    super[Symbol.dispose]();
  }
}

test("a piped install gives a working server on a machine without Node or Bun", async () => {
  using machine = new Machine();
  machine.publish(dirname(EXECUTABLE));
  const { code, stderr } = await machine.install();
  expect([code, stderr]).toEqual([0, expect.stringMatching(/Installed kirograph .*not on PATH.*~\/\.zshrc/s)]);
  expect(machine.requests).toContain(`/download/v${version}/${ARCHIVE}`);
  expect(await machine.indexAndAsk()).toContain("net * 1.2");
}, 180_000);

test.skipIf(!Bun.which("unzip") || !existsSync(join(REPOSITORY, ".git")))(
  "so does a build from a git URL",
  async () => {
    using machine = new Machine();
    machine.publishScript("exit 1", [HOST]);
    const name = `bun-${nameOf(HOST).replace("arm64", "aarch64")}`;
    const zip = zipSync({ [`${name}/bun`]: readFileSync(process.execPath) }, { level: 0 });
    writeFileSync(join(machine.releases, `${name}.zip`), zip);
    writeFileSync(join(machine.releases, "SHASUMS256.txt"), `${Bun.SHA256.hash(zip, "hex")}  ${name}.zip\n`);
    // The packages come from the cache that this checkout's own install filled.
    const cache = Bun.spawnSync([process.execPath, "pm", "cache"], { cwd: REPOSITORY }).stdout.toString().trim();
    const env = { KIROGRAPH_BUN_URL: machine.server.url.origin, BUN_INSTALL_CACHE_DIR: cache };
    expect(await machine.install(`--from-source 'file://${REPOSITORY}'`, env)).toMatchObject({ code: 0 });
    expect(await machine.indexAndAsk()).toContain("net * 1.2");
  },
  300_000,
);

test.each([
  ["a cut-off download", (bytes) => bytes.subarray(0, 60), "echo 2", "checksum"],
  ["a changed byte", (bytes) => bytes.with(4, bytes[4] ^ 1), "echo 2", "checksum"],
  ["an executable that does not run", (bytes) => bytes, "exit 1", "does not run here"],
])("%s leaves the old install", async (_, tamper, body, message) => {
  using machine = new Machine();
  machine.publishScript("echo 1", [HOST]);
  await machine.install();
  machine.publishScript(body, [HOST]);
  machine.tamper = tamper;
  expect(await machine.install()).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
  expect((await machine.shell(machine.installed)).stdout).toBe("1\n");
  expect(readdirSync(dirname(machine.installed))).toEqual(["kirograph"]);
});

test("a script that arrives in part does nothing", async () => {
  using machine = new Machine();
  machine.publishScript("echo 1", [HOST]);
  const size = readFileSync(join(machine.releases, "install.sh")).length;
  for (const missing of [2, 4, 9, 10, 40, 500, 3000]) {
    writeFileSync(
      machine.path("part.sh"),
      readFileSync(join(machine.releases, "install.sh")).subarray(0, size - missing),
    );
    await machine.shell("sh < part.sh");
  }
  expect([machine.requests, readdirSync(machine.home)]).toEqual([[], []]);
});

test("version, folder and address can be set, and a clone's script invents no address", async () => {
  using machine = new Machine();
  machine.publishScript("echo 1", [HOST]);
  const script = `sh ${join(REPOSITORY, "install.sh")}`;
  expect(await machine.shell(script)).toMatchObject({ code: 2, stderr: expect.stringContaining("--from-source") });
  await machine.shell(`${script} --base-url ${machine.server.url}mirror/ --version v0.0.7 --dir 'my tools'`);
  await machine.shell(script, { KIROGRAPH_BASE_URL: machine.server.url.origin });
  expect(machine.requests.filter((path) => path.endsWith(ARCHIVE))).toEqual([
    `/mirror/download/v0.0.7/${ARCHIVE}`,
    `/latest/download/${ARCHIVE}`,
  ]);
  expect((await machine.shell("'my tools/kirograph'")).stdout).toBe("1\n");
});

test.each([
  ["Darwin", "arm64", "", "darwin-arm64"],
  ["Linux", "aarch64", "GNU libc", "linux-arm64"],
  ["Linux", "x86_64", "musl libc", "linux-x64-musl"],
])("%s on %s with %j gets %s", async (system, processor, libc, platform) => {
  using machine = new Machine();
  machine.publishScript("echo 1", PLATFORMS);
  const fakes = `uname() { [ $1 = -s ] && echo ${system} || echo ${processor}; }; ldd() { echo ${libc} >&2; }`;
  expect((await machine.shell(`${fakes}; . ${machine.releases}/install.sh`)).code).toBe(0);
  expect(machine.requests.at(-1)).toEndWith(`kirograph-${platform}.tar.gz`);
});

test("the formula names each archive with its real checksum", () => {
  using machine = new Machine();
  machine.publishScript("echo 1", PLATFORMS);
  const sources = [
    ...readFileSync(join(machine.releases, "kirograph.rb"), "utf8").matchAll(/url "(.*)\/(.*)"\n *sha256 "(.*)"/g),
  ];
  expect(sources).toHaveLength(4);
  for (const [, folder, name, sum] of sources) {
    expect(folder).toBe(`${machine.server.url}download/v${version}`);
    expect(sum).toBe(Bun.SHA256.hash(readFileSync(join(machine.releases, name)), "hex"));
  }
});
