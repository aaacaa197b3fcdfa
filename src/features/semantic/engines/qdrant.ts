// Qdrant advises one collection for many tenants, told apart by an indexed field. Here that field is the store's name.
import { QdrantClient, QdrantClientResourceExhaustedError, QdrantClientTimeoutError } from "@qdrant/js-client-rest";
import { messageOf, UserError } from "../../../base/errors.ts";
import { shortHash } from "../model/reference.ts";
import { chunksOf } from "../vectors.ts";
import { type Engine, requireSetting } from "./engine.ts";
import { BUSY_STATUSES, withRetries } from "./retry.ts";

/** Well below the server's 32 MiB for a request, at any usual width. */
const POINTS_PER_REQUEST = 128;
const IDS_PER_PAGE = 1000;

type Failure = { status?: number; data?: { status?: { error?: string } } };

function pauseFor(error: unknown): number | undefined {
  if (error instanceof QdrantClientResourceExhaustedError) return error.retry_after * 1000;
  return BUSY_STATUSES.includes((error as Failure).status) ? 0 : undefined;
}

const send = <T>(request: () => Promise<T>): Promise<T> =>
  withRetries(request, pauseFor).catch((error: Failure) => {
    if (error instanceof QdrantClientTimeoutError) throw new UserError("the server did not answer in time");
    if (error.status === 401 || error.status === 403) throw new UserError("the server refused qdrantApiKey");
    throw new UserError(error.data?.status?.error ?? messageOf(error));
  });

const qdrant: Engine = async (space) => {
  const url = new URL(requireSetting(space, "qdrantUrl"));
  const client = new QdrantClient({
    url: url.origin,
    // Left out, these would be port 6333 and no path, whatever the URL says.
    port: null,
    prefix: url.pathname.replace(/\/+$/, ""),
    apiKey: space.settings.qdrantApiKey,
    timeout: space.timeoutSeconds * 1000,
    checkCompatibility: false,
  });
  const collection = `kirograph_${space.dimensions}`;
  const filter = { must: [{ key: "space", match: { value: space.name } }] };
  const pointIdOf = (id: string): string =>
    shortHash(space.name, id).replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
  const exists = async (): Promise<boolean> => (await send(() => client.collectionExists(collection))).exists;

  if (!(await exists())) {
    // A graph for each tenant, and none across them.
    const layout = {
      vectors: { size: space.dimensions, distance: "Cosine" },
      hnsw_config: { m: 0, payload_m: 16 },
    } as const;
    await send(() => client.createCollection(collection, layout)).catch(async (error) => {
      if (!(await exists())) throw error;
    });
  }
  if (!(await send(() => client.getCollection(collection))).payload_schema.space) {
    const field = { field_name: "space", field_schema: { type: "keyword", is_tenant: true }, wait: true } as const;
    await send(() => client.createPayloadIndex(collection, field));
  }

  return {
    async ids() {
      const ids: string[] = [];
      let offset: unknown;
      do {
        const options = { filter, limit: IDS_PER_PAGE, offset: offset as string, with_payload: ["id"] };
        const page = await send(() => client.scroll(collection, options));
        ids.push(...page.points.map(({ payload }) => String(payload?.id)));
        offset = page.next_page_offset;
      } while (offset != null);
      return ids;
    },
    async add(added) {
      for (const chunk of chunksOf(added, POINTS_PER_REQUEST)) {
        const points = chunk.map(({ id, vector }) => ({
          id: pointIdOf(id),
          vector: [...vector],
          payload: { space: space.name, id },
        }));
        await send(() => client.upsert(collection, { wait: true, points }));
      }
    },
    async remove(ids) {
      for (const chunk of chunksOf(ids, POINTS_PER_REQUEST)) {
        await send(() => client.delete(collection, { wait: true, points: chunk.map(pointIdOf) }));
      }
    },
    async search({ vector, limit }) {
      const { points } = await send(() =>
        client.query(collection, { query: [...vector], filter, limit, with_payload: ["id"] }),
      );
      return points.map(({ payload, score }) => ({ id: String(payload?.id), score }));
    },
    drop: async () => void (await send(() => client.delete(collection, { wait: true, filter }))),
  };
};

export default qdrant;
