import { Database } from "bun:sqlite";
import { describe, expect, test } from "bun:test";
import { cpSync, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Embedder, idOf } from "../../src/features/semantic/model/embedder.ts";
import { ENGINE_NAMES } from "../../src/features/semantic/settings.ts";
import { TestFolder } from "../support/folder.ts";
import { DOWNLOADS, EMBEDDING_MODEL, EMBEDDINGS, hasEmbeddingModel, lendDownloads } from "../support/models.ts";
import { TestProject } from "../support/project.ts";
import { qdrantStandIn } from "./stand-ins.ts";
import { canRun, startServers } from "./support.ts";

const FILES = {
  "src/a.ts": "export function addTax(amount: number) {\n  return amount * 1.2;\n}\n",
  "src/b.ts": "export function sendEmail(to: string, body: string) {\n  smtp.deliver(to, body);\n}\n",
  "src/c.ts": "export function resizePhoto(image: Bitmap, width: number) {\n  return image.scale(width);\n}\n",
};
/** It shares no word with the code. */
const TASK = "shrink pictures";
const MODEL_FOLDER = join(DOWNLOADS, "models", EMBEDDING_MODEL);

const project = (config = {}, files = FILES) =>
  lendDownloads(new TestProject(files, { config: { ...EMBEDDINGS, ...config } }));

function configureUser(p, config) {
  mkdirSync(p.env.KIROGRAPH_HOME, { recursive: true });
  writeFileSync(join(p.env.KIROGRAPH_HOME, "config.json"), JSON.stringify(config));
}

/** Leaves this process free to serve the command's requests. */
const cli = (p, ...args) => p.spawn(...args).stdout.text();

function cachedVectors(p) {
  const folder = join(p.env.KIROGRAPH_HOME, "embeddings");
  return readdirSync(folder)
    .filter((name) => name.endsWith(".db"))
    .map((name) => {
      using db = new Database(join(folder, name));
      return db.query("SELECT count(*) FROM vectors WHERE id != 'profile'").values()[0][0];
    });
}

async function until(condition) {
  while (!(await condition())) await Bun.sleep(100);
}

const servers = startServers();

describe.skipIf(!hasEmbeddingModel)("with a real model", () => {
  test("a task that shares no word with its code finds it", async () => {
    await using p = project();
    expect(p.cli("context", TASK)).toContain("nothing is embedded yet; run `kirograph sync`");
    p.cli("sync");
    expect(p.cli("context", TASK)).toContain("image.scale(width)");
    expect(p.cli("search", TASK)).toContain("Nearest in meaning:\nfunction src/c.ts::resizePhoto");
    expect(p.cli("search", "addTax")).not.toContain("meaning");
    expect(p.cli("embeddings", "search", "how long do elephants live")).toContain("Nothing is near");
    expect(p.cli("status")).toContain("symbols: 3 of 3 texts embedded");
    const onWasm = p.run(["embeddings", "search", TASK], { env: { KIROGRAPH_ONNX: "wasm" } });
    expect(onWasm.stdout).toContain("resizePhoto");
  });

  for (const semanticEngine of ENGINE_NAMES) {
    test.skipIf(!canRun(semanticEngine))(
      `${semanticEngine} follows the code, from the executable`,
      async () => {
        await using p = project({ semanticEngine });
        configureUser(p, servers);
        expect(await cli(p, "sync")).not.toContain("Warning");
        expect(await p.ask("search", { query: TASK })).toContain("src/c.ts::resizePhoto");
        // The server keeps its store open while another process changes it.
        p.write({ "src/c.ts": "export function makeThumbnail(photo: Image) {\n  return photo.reduce();\n}\n" });
        expect(await cli(p, "sync")).not.toContain("Warning");
        const answer = await p.ask("search", { query: TASK });
        expect(answer).toContain("makeThumbnail");
        expect(answer).not.toContain("resizePhoto");
        expect(await cli(p, "embeddings", "clear")).toContain("Deleted 3 vectors");
      },
      120_000,
    );
  }

  test("a section of the docs is found by its meaning", async () => {
    const guide = "# Photos\n\nUploaded images get resized nightly.\n\n# Billing\n\nInvoices are due monthly.\n";
    await using p = project({ enableDocs: true }, { "guide.md": guide });
    p.cli("sync");
    const answer = p.cli("docs", "search", TASK);
    expect(answer).toContain("Photos");
    expect(answer).not.toContain("Billing");
  });

  test("a deleted symbol is not returned, even before a sync", async () => {
    await using p = project();
    p.cli("sync");
    p.write({ "src/c.ts": "export function other() {}\n" });
    const answer = p.cli("embeddings", "search", TASK);
    expect(answer).not.toContain("resizePhoto");
    expect(answer).toContain("has not seen the changes to 1 file");
  });

  test("a move, a rebuild and a change of engine need no model", async () => {
    await using p = project();
    p.cli("sync");
    rmSync(join(p.env.KIROGRAPH_HOME, "models"));
    using hub = qdrantStandIn();
    p.env.HF_ENDPOINT = hub.url;
    p.remove("src/c.ts");
    p.write({ "lib/moved.ts": `// Moved.\n\n${FILES["src/c.ts"]}` });
    p.configure({ ...EMBEDDINGS, semanticEngine: "turbovec" });
    expect(await cli(p, "sync")).not.toContain("Warning");
    expect(await cli(p, "index", "--force")).not.toContain("Warning");
    expect(p.sql("SELECT length(embedding) AS bytes FROM vectors")).toEqual(Array(3).fill({ bytes: 196 }));
    expect(p.cli("context", "addTax amount")).toMatch(/amount \* 1\.2[\s\S]*by words alone.*is not downloaded/);
  });

  test("a model in a folder has vectors of its own", async () => {
    await using p = project();
    p.cli("sync");
    cpSync(MODEL_FOLDER, join(p.home, "model"), { recursive: true });
    p.configure({ ...EMBEDDINGS, embeddingModel: "~/model" });
    expect(p.cli("sync")).toContain("a folder outside the project must be named in your own config");
    p.configure({});
    configureUser(p, { ...EMBEDDINGS, embeddingModel: "~/model" });
    expect(p.cli("search", TASK)).not.toContain("resizePhoto");
    p.cli("sync");
    expect(p.cli("search", TASK)).toContain("resizePhoto");
    expect(cachedVectors(p)).toEqual([3, 3]);
    expect(p.sql("SELECT DISTINCT space FROM vectors")).toHaveLength(1);
  });

  test("a model of the nomic family gets its prefixes", async () => {
    using folder = new TestFolder();
    cpSync(MODEL_FOLDER, folder.path("nomic-embed-text-v1.5"), { recursive: true });
    const [plain, nomic] = [MODEL_FOLDER, folder.path("nomic-embed-text-v1.5")].map((name) =>
      Embedder.of({ name, id: idOf(name), threads: 1 }),
    );
    const [{ vector }] = await nomic.documents([{ id: idOf(TASK), text: TASK }]);
    expect(vector).toEqual(await plain.query(`search_document: ${TASK}`));
    expect(await nomic.query(TASK)).toEqual(await plain.query(`search_query: ${TASK}`));
  });

  test("a server answers while it embeds, and a killed one is resumed", async () => {
    const many = Array.from({ length: 900 }, (_, i) => `export function step${i}(x: number) { return x + ${i}; }`);
    await using p = project({}, { ...FILES, "src/many.ts": many.join("\n") });
    const client = await p.client();
    expect(await p.ask("context", { task: "addTax" })).toMatch(/amount \* 1\.2[\s\S]*in the background/);
    await until(async () => /symbols: [1-9]\d+ of 903/.test(await p.ask("status")));
    process.kill(client.transport.pid, "SIGKILL");
    const [kept] = cachedVectors(p);
    expect(kept).toBeGreaterThanOrEqual(256);
    expect(p.cli("sync")).not.toContain("Warning");
    expect(cachedVectors(p)).toEqual([903]);
    expect(p.cli("search", TASK)).toContain("resizePhoto");
  });

  test("an engine out of reach, a lost store and a damaged cache are reported or mended", async () => {
    await using p = project({ semanticEngine: "qdrant" });
    {
      using server = qdrantStandIn();
      configureUser(p, { ...servers, qdrantUrl: server.url });
      await cli(p, "sync");
      server.faults.push({ on: /query$/, reply: () => new Promise(() => {}) });
      p.configure({ ...EMBEDDINGS, semanticEngine: "qdrant", semanticWaitSeconds: 1 });
      expect(await cli(p, "context", "addTax amount")).toMatch(/amount \* 1\.2[\s\S]*took more than 1 s/);
      configureUser(p, { qdrantUrl: server.url, qdrantApiKey: "wrong" });
      expect(await cli(p, "sync")).toContain(
        "Warning: Could not embed symbols: qdrant: the server refused qdrantApiKey.",
      );
      p.configure({ ...EMBEDDINGS, semanticEngine: "orama" });
      await cli(p, "sync");
    }
    for (const name of readdirSync(p.path(".kirograph")))
      if (name.startsWith("orama")) p.write({ [`.kirograph/${name}`]: "[" });
    const cache = join(p.env.KIROGRAPH_HOME, "embeddings");
    for (const name of readdirSync(cache))
      writeFileSync(join(cache, name), "not a database, but long enough to be read");
    expect(p.cli("search", TASK)).toContain("orama has lost its vectors");
    p.cli("sync");
    expect(p.cli("search", TASK)).toContain("resizePhoto");
  });

  test("two projects on one server see nothing of each other", async () => {
    await using one = project({ semanticEngine: "qdrant" });
    await using two = project({ semanticEngine: "qdrant" }, { "a.ts": FILES["src/a.ts"] });
    for (const p of [one, two]) configureUser(p, { ...servers, vectorNamespace: "team" });
    for (const p of [one, two]) await cli(p, "sync");
    await cli(two, "embeddings", "clear");
    expect(await cli(one, "search", "apply VAT to a price")).toContain("addTax");
  });
});

test("without its model, answers come from the text index and say so", async () => {
  await using p = new TestProject(FILES, { config: { enableEmbeddings: true } });
  const asked = [];
  using hub = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch: ({ url }) => new Response("", { status: asked.push(url) && 404 }),
  });
  p.env.HF_ENDPOINT = hub.url.href;
  expect(await cli(p, "index")).toContain(
    "Warning: Could not embed symbols: cannot load nomic-ai/nomic-embed-text-v1.5",
  );
  expect(asked[0]).toContain("/nomic-ai/nomic-embed-text-v1.5/resolve/main/");
  expect(p.cli("context", "addTax")).toMatch(/amount \* 1\.2[\s\S]*Searched by words alone/);
});

test("a repository's own config starts no download", async () => {
  await using p = new TestProject({ ...FILES, ".kirograph/config.json": JSON.stringify(EMBEDDINGS) });
  expect(p.run(["sync"]).stderr).toContain("waits for `kirograph trust`");
  expect(existsSync(p.env.KIROGRAPH_HOME)).toBe(false);
});
