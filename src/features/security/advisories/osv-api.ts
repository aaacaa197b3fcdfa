import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../../base/errors.ts";
import { list, table, tables, text } from "../loose.ts";
import { canonicalName, type Dependency, releaseKey } from "../model.ts";
import { type Advisory, advisoryOf } from "./record.ts";

export interface ApiAnswers {
  /** By `releaseKey`: when the API was asked, and the ids that it gave. */
  releases: Record<string, { at: number; ids: string[] }>;
  advisories: Record<string, Advisory>;
  /** Of the last attempt, if it failed. */
  failure?: { at: number; message: string };
}

const MAX_QUERIES = 1000;
const MAX_PAGES = 100;
const ATTEMPTS = 3;
const PARALLEL = 8;
const TIMEOUT = 40_000;

async function request(url: string, signal: AbortSignal, body?: unknown): Promise<unknown> {
  const post = body
    ? { method: "POST", body: JSON.stringify(body), headers: { "Content-Type": "application/json" } }
    : {};
  for (let attempt = 1; ; attempt++) {
    let wait = 250 * 2 ** attempt;
    let isFinal = attempt === ATTEMPTS;
    try {
      const response = await fetch(url, { ...post, signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT)]) });
      if (response.ok) return await response.json();
      isFinal ||= response.status < 500 && response.status !== 429;
      wait = Math.min(10_000, Number(response.headers.get("Retry-After")) * 1000 || wait);
      throw new Error(`status ${response.status}`);
    } catch (error) {
      if (isFinal || signal.aborted) throw error;
    }
    await sleep(wait, undefined, { signal });
  }
}

/** For each release, the ids of its advisories and when each was modified. Every query has pages of its own. */
async function queryBatch(
  base: string,
  releases: Dependency[],
  signal: AbortSignal,
): Promise<Map<Dependency, Map<string, string>>> {
  const found = new Map(releases.map((release) => [release, new Map<string, string>()]));
  let open = releases.map((release) => ({ release, token: "" }));
  for (let page = 0; open.length > 0; page++) {
    if (page === MAX_PAGES) throw new Error("its pages do not end");
    const queries = open.map(({ release: { ecosystem, name, version }, token }) => ({
      package: { ecosystem, name: ecosystem === "PyPI" ? canonicalName(ecosystem, name) : name },
      version: ecosystem === "Go" ? version?.replace(/^v/, "") : version,
      ...(token && { page_token: token }),
    }));
    const results = list(table(await request(`${base}/v1/querybatch`, signal, { queries })).results);
    if (results.length !== queries.length)
      throw new Error(`it answered ${results.length} of ${queries.length} queries`);
    open = open.flatMap(({ release }, i) => {
      const { vulns, next_page_token: token } = table(results[i]);
      for (const { id, modified } of tables(vulns)) found.get(release)?.set(text(id), text(modified));
      return token ? [{ release, token: text(token) }] : [];
    });
  }
  return found;
}

/** Adds to `known`. A release counts as asked only once all its records are in; a failure keeps what came before it. */
export async function askOsv(
  url: string,
  releases: Dependency[],
  known: ApiAnswers,
  signal: AbortSignal,
): Promise<void> {
  const base = url.replace(/\/+$/, "");
  try {
    for (let start = 0; start < releases.length; start += MAX_QUERIES) {
      const found = await queryBatch(base, releases.slice(start, start + MAX_QUERIES), signal);
      const changed = [...new Map([...found.values()].flatMap((ids) => [...ids]))].filter(
        ([id, modified]) => Date.parse(known.advisories[id]?.modified ?? "") !== Date.parse(modified),
      );
      for (let next = 0; next < changed.length; next += PARALLEL) {
        const load = async ([id]: [string, string]): Promise<void> => {
          known.advisories[id] = advisoryOf(await request(`${base}/v1/vulns/${encodeURIComponent(id)}`, signal));
        };
        await Promise.all(changed.slice(next, next + PARALLEL).map(load));
      }
      for (const [release, ids] of found)
        known.releases[releaseKey(release)] = { at: Date.now(), ids: [...ids.keys()] };
    }
    known.failure = undefined;
  } catch (error) {
    signal.throwIfAborted();
    known.failure = { at: Date.now(), message: messageOf(error) };
  }
}
