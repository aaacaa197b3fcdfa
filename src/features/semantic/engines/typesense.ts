import { Client, Errors } from "typesense";
import { messageOf, UserError } from "../../../base/errors.ts";
import { chunksOf } from "../vectors.ts";
import { type Engine, requireSetting } from "./engine.ts";
import { BUSY_STATUSES, withRetries } from "./retry.ts";

const DOCUMENTS_PER_IMPORT = 128;
/** They go in the query string, of which the server takes 4,000 characters. */
const IDS_PER_DELETE = 80;
const MAX_PAGE = 250;
const SEARCH_BREADTH = 200;

interface Document {
  id: string;
  embedding: number[];
}

/** An import answers 200 whatever became of its documents, with a line for each. */
class Rejected extends Error {
  constructor(
    message: string,
    readonly httpStatus: number,
  ) {
    super(message);
  }
}

const statusOf = (error: unknown): unknown => (error as { httpStatus?: number }).httpStatus;

const typesense: Engine = async (space) => {
  const client = new Client({
    nodes: [{ url: requireSetting(space, "typesenseUrl").replace(/\/+$/, "") }],
    apiKey: requireSetting(space, "typesenseApiKey"),
    connectionTimeoutSeconds: space.timeoutSeconds,
    numRetries: 0,
    retryIntervalSeconds: 0.01,
    logLevel: "silent",
  });
  const name = `kirograph_${space.name}`;
  const collection = client.collections<Document>(name);

  /** The client sets no time limit on an import. */
  const inTime = <T>(request: Promise<T>): Promise<T> =>
    new Promise((resolve, reject) => {
      const timer = setTimeout(
        () => reject(new UserError("the server did not answer in time")),
        space.timeoutSeconds * 1000,
      );
      request.then(resolve, reject).finally(() => clearTimeout(timer));
    });
  const send = <T>(request: () => Promise<T>): Promise<T> =>
    withRetries(
      () => inTime(request()),
      (error) => (BUSY_STATUSES.includes(statusOf(error)) ? 0 : undefined),
    ).catch((error) => {
      throw new UserError(statusOf(error) === 401 ? "the server refused typesenseApiKey" : messageOf(error));
    });

  await send(async () => {
    if (await collection.exists()) return;
    const fields = [{ name: "embedding", type: "float[]" as const, num_dim: space.dimensions }];
    await client
      .collections()
      .create({ name, fields })
      .catch((error) => {
        if (!(error instanceof Errors.ObjectAlreadyExists)) throw error;
      });
  });

  return {
    async ids() {
      const lines = await send(() => collection.documents().export({ include_fields: "id" }));
      return lines.split("\n").flatMap((line) => (line ? (JSON.parse(line) as Document).id : []));
    },
    async add(points) {
      for (const chunk of chunksOf(points, DOCUMENTS_PER_IMPORT)) {
        let left = chunk.map(({ id, vector }) => ({ id, embedding: [...vector] }));
        await send(async () => {
          const results = await collection.documents().import(left, { action: "upsert", throwOnFail: false });
          left = left.filter((_, index) => !results[index]?.success);
          if (left.length === 0) return;
          const { error, code } = results.find((result) => !result.success) ?? { error: "no result", code: 503 };
          throw new Rejected(`the server rejected ${left.length} of ${chunk.length} vectors: ${error}`, code);
        });
      }
    },
    async remove(ids) {
      for (const chunk of chunksOf(ids, IDS_PER_DELETE)) {
        await send(() => collection.documents().delete({ filter_by: `id:[${chunk.join()}]` }));
      }
    },
    async search({ vector, limit }) {
      const k = Math.min(limit, MAX_PAGE);
      // A vector is too long for a query string, so it goes by multi_search.
      const vector_query = `embedding:([${vector.join()}], k:${k}, ef:${SEARCH_BREADTH})`;
      const searches = [{ collection: name, q: "*", vector_query, per_page: k, include_fields: "id" }];
      const { results } = await send(() => client.multiSearch.perform<[Document]>({ searches }));
      const { hits = [], error } = results[0] as {
        hits?: { document: Document; vector_distance: number }[];
        error?: string;
      };
      if (error) throw new UserError(error);
      return hits.map(({ document, vector_distance }) => ({ id: document.id, score: 1 - vector_distance }));
    },
    drop: async () => void (await send(() => collection.delete())),
  };
};

export default typesense;
