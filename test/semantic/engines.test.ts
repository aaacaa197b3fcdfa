import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import type { Store } from "../../src/features/semantic/engines/engine.ts";
import { openStore } from "../../src/features/semantic/engines/index.ts";
import { idOf } from "../../src/features/semantic/model/embedder.ts";
import { ENGINE_NAMES } from "../../src/features/semantic/settings.ts";
import { makeTables } from "../../src/features/semantic/tables.ts";
import { dot } from "../../src/features/semantic/vectors.ts";
import { openWorkspace } from "../../src/indexer/index.ts";
import { TestFolder } from "../support/folder.ts";
import { lendDownloads } from "../support/models.ts";
import { API_KEY, qdrantStandIn, typesenseStandIn } from "./stand-ins.ts";
import { canRun, startServers } from "./support.ts";

/** No multiple of the quantiser's block. */
const DIMENSIONS = 100;

let seed = 1;
function randomVector() {
  const values = Float32Array.from({ length: DIMENSIONS }, () => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647 - 0.5;
  });
  const length = Math.hypot(...values);
  return values.map((value) => value / length);
}

const pointOf = (text, vector = randomVector()) => ({ id: idOf(text), text, vector });
/** More than a page or a batch of any server. */
const POINTS = Array.from({ length: 1100 }, (_, i) => pointOf(`point ${i}`));
const exact = (id) => POINTS.find((point) => point.id === id)?.vector;
const idsOf = (points) => points.map(({ id }) => id);
const sortedIds = async (store) => (await store.ids()).sort();
const near = (store, { vector }, limit = 10, text = "") => store.search({ vector, text, limit });

const folder = new TestFolder();
const index = openWorkspace(folder.root);
const servers = startServers();
const spaceWith = (changes) => ({
  name: idOf(crypto.randomUUID()),
  owner: "0",
  dimensions: DIMENSIONS,
  folder: folder.path(".kirograph"),
  settings: servers,
  timeoutSeconds: 30,
  ...changes,
});
const open = (engine, space = spaceWith({})) => openStore(engine, space, { index, exact });

beforeAll(async () => {
  lendDownloads({ env: { ...process.env } });
  await index.refresh();
  await makeTables(index);
});
afterAll(() => {
  index.close();
  folder[Symbol.dispose]();
});

for (const engine of ENGINE_NAMES) {
  describe.skipIf(!canRun(engine))(engine, () => {
    const space = spaceWith({});
    let store: Store;

    test("starts empty, and holds what is added once", async () => {
      store = await open(engine, space);
      expect(await store.ids()).toEqual([]);
      expect(await near(store, POINTS[0])).toEqual([]);
      await store.add(POINTS);
      await store.add(POINTS.slice(0, 3));
      await store.commit?.();
      expect(await sortedIds(store)).toEqual(idsOf(POINTS).sort());
    });

    test("finds the nearest, best first, with their cosines", async () => {
      let found = 0;
      for (const query of Array.from({ length: 20 }, () => pointOf(""))) {
        const truth = POINTS.toSorted((a, b) => dot(b.vector, query.vector) - dot(a.vector, query.vector)).slice(0, 10);
        const hits = await near(store, query);
        expect(hits).toHaveLength(10);
        expect(hits).toEqual(hits.toSorted((a, b) => b.score - a.score));
        for (const { id, score } of hits) expect(score).toBeCloseTo(dot(exact(id), query.vector), 3);
        found += new Set(idsOf(hits)).intersection(new Set(idsOf(truth))).size;
      }
      expect(found / 200).toBeGreaterThanOrEqual(0.95);
      expect(await near(store, POINTS[0], 100)).toHaveLength(100);
    });

    test("reads no syntax into a query's text", async () => {
      const [best] = await near(store, POINTS[7], 5, `'); DROP TABLE x; -- "a" & !b | (c:* \\ $1 日本語 \0`);
      expect(best.id).toBe(POINTS[7].id);
    });

    test("shows nothing of another store, even under equal ids", async () => {
      const other = await open(engine);
      await other.add([{ ...POINTS[1], id: POINTS[0].id }, pointOf("only there")]);
      await other.commit?.();
      expect(await other.ids()).toHaveLength(2);
      await other.drop();
      expect(await store.ids()).toHaveLength(POINTS.length);
      expect((await near(store, POINTS[0]))[0]).toEqual({ id: POINTS[0].id, score: expect.closeTo(1, 3) });
    });

    test("forgets what is removed, and keeps the rest when it is opened again", async () => {
      await store.remove([...idsOf(POINTS.slice(0, 300)), idOf("never added")]);
      await store.commit?.();
      expect(idsOf(await near(store, POINTS[0]))).not.toContain(POINTS[0].id);
      await store.close?.();
      store = await open(engine, space);
      expect(await sortedIds(store)).toEqual(idsOf(POINTS.slice(300)).sort());
      expect((await near(store, POINTS[300]))[0].id).toBe(POINTS[300].id);
    });

    if (["orama", "pglite", "postgres"].includes(engine)) {
      test("lets shared words decide between equally near points", async () => {
        const vector = randomVector();
        const twins = [pointOf("parseInvoices", vector), pointOf("render the chart", vector)];
        await store.add(twins);
        expect((await near(store, { vector }, 2, "invoice"))[0].id).toBe(twins[0].id);
        expect((await near(store, { vector }, 2, "charts"))[0].id).toBe(twins[1].id);
      });
    }

    test("is empty after a drop", async () => {
      await store.drop();
      store = await open(engine, space);
      expect(await store.ids()).toEqual([]);
      await store.drop();
    });
  });
}

describe.each([
  ["qdrant", qdrantStandIn, /PUT .*points$/],
  ["typesense", typesenseStandIn, /import$/],
])("%s's client", (engine, start, writes) => {
  const connect = (server, key = API_KEY, timeoutSeconds = 30) =>
    open(engine, spaceWith({ timeoutSeconds, settings: { [`${engine}Url`]: server.url, [`${engine}ApiKey`]: key } }));
  const failure = (promise) => promise.then(() => "no failure", String);

  test("names the setting that is missing or refused", async () => {
    using server = start();
    expect(await failure(open(engine, spaceWith({ settings: {} })))).toContain(`KIROGRAPH_${engine.toUpperCase()}_URL`);
    expect(await failure(connect(server, "wrong"))).toContain(`refused ${engine}ApiKey`);
  });

  test("tries again while the server is busy", async () => {
    using server = start();
    const store = await connect(server);
    for (const status of [503, 429]) {
      server.faults.push({ on: writes, reply: () => Response.json({}, { status, headers: { "Retry-After": "1" } }) });
    }
    await store.add(POINTS.slice(0, 5));
    expect(server.faults).toEqual([]);
    expect(await store.ids()).toHaveLength(5);
  });

  test("gives up on a server that does not answer", async () => {
    using server = start();
    const store = await connect(server, API_KEY, 1.5);
    server.faults.push({ on: writes, reply: () => new Promise(() => {}) });
    expect(await failure(store.add(POINTS.slice(0, 5)))).toContain("did not answer in time");
  });

  test("reports a vector that is refused", async () => {
    using server = start();
    const store = await connect(server);
    expect(await failure(store.add([POINTS[0], pointOf("short", Float32Array.of(1))]))).toContain("dimension");
  });

  if (engine === "typesense") {
    test("sends again only the documents that failed", async () => {
      using server = start();
      const store = await connect(server);
      const firstOnly = async (body, normally) =>
        new Response(`${await normally(body.split("\n")[0]).text()}\n{"success":false,"code":503,"error":"Not Ready"}`);
      server.faults.push({ on: writes, reply: firstOnly });
      server.faults.push({
        on: writes,
        reply: (body, normally) => (body.includes(POINTS[0].id) ? Response.error() : normally()),
      });
      await store.add(POINTS.slice(0, 2));
      expect(await store.ids()).toHaveLength(2);
    });
  }
});
