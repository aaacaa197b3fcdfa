// Runs a search over one repository or over all that the caller may see, within a time and a size.
import { UsageError } from "../../../base/errors.ts";
import { param, type ToolContext, takeWithin } from "../../../tool/index.ts";
import { atDefaultBranches, EVERY_REPOSITORY, type Repository, resolve, visibleRepositories } from "../access.ts";
import { PAYLOAD_BUDGET, type Payload, provenanceOf } from "../envelope.ts";
import { idOf } from "../identifier.ts";
import { UnavailableError, type View, withView } from "../view.ts";
import { FILE_FILTERS, type FileFilters, filterNote } from "./filters.ts";

/** After this long, a search returns what it has and says where to go on. */
const SEARCH_MS = 5000;
const MAX_LISTED = 50;

export const SEARCH_SCOPE = {
  repository: param
    .string("owner/repo, owner/repo:branch, or * for all. Leave it out for the default.", { allowEmpty: true })
    .optional(),
  ...FILE_FILTERS,
};

export const CURSOR = param.string("next_cursor of the last page.", { allowEmpty: true, maxLength: 500 }).optional();

interface Scope extends FileFilters {
  repository?: string;
  limit: number;
}

/** Collects what a search says besides its results. */
class Span {
  readonly notes = new Set<string>();
  private readonly deadline = performance.now() + SEARCH_MS;
  private readonly isWide: boolean;
  private readonly commits: Record<string, string | null> = {};
  private readonly unavailable: string[] = [];
  private provenance = {};

  private constructor(
    private readonly context: ToolContext,
    private readonly scope: Scope,
    readonly repositories: Repository[],
    private readonly reason?: string,
  ) {
    this.isWide = scope.repository === EVERY_REPOSITORY;
  }

  static async of(context: ToolContext, scope: Scope): Promise<Span> {
    const all = await visibleRepositories(context);
    if (scope.repository === EVERY_REPOSITORY) return new Span(context, scope, atDefaultBranches(all));
    const { repository, reason } = resolve(all, context.session, scope.repository);
    return new Span(context, scope, [repository], reason);
  }

  get isLate(): boolean {
    return performance.now() > this.deadline;
  }

  /** Undefined for one of many repositories that has no index here. */
  async visit<T>(repository: Repository, use: (view: View) => Promise<T>): Promise<T | undefined> {
    this.context.signal.throwIfAborted();
    try {
      return await withView(this.context, repository, (view) => {
        const { indexed_commit_sha, includes_uncommitted_changes, status, note } = view.freshness;
        this.commits[view.id] = indexed_commit_sha;
        if (!this.isWide) this.provenance = { repository: view.id, ...provenanceOf(view) };
        const remark = this.isWide
          ? (status !== "known" || includes_uncommitted_changes) && `${view.id}: ${note}`
          : filterNote(view.db, this.scope);
        if (remark) this.notes.add(remark);
        return use(view);
      });
    } catch (error) {
      if (!this.isWide || !(error instanceof UnavailableError)) throw error;
      this.unavailable.push(idOf(repository));
      return undefined;
    }
  }

  label<T extends object>(view: View, result: T): T & { repository?: string } {
    return this.isWide ? { repository: view.id, ...result } : result;
  }

  answer(results: { repository?: string }[], metadata: object = {}): Payload {
    const [only] = this.repositories;
    const notes = this.notes.size > 0 ? [...this.notes].slice(0, MAX_LISTED) : undefined;
    const wide = {
      repositories_searched: Object.keys(this.commits).length,
      indexed_commit_shas: Object.fromEntries(
        results.map(({ repository = "" }) => [repository, this.commits[repository]]),
      ),
      unavailable: this.unavailable.length > 0 ? this.unavailable.slice(0, MAX_LISTED) : undefined,
    };
    return {
      ...this.provenance,
      results,
      metadata: { resolution_reason: this.reason, ...metadata, ...(this.isWide && wide), notes },
      applied_filters: only && !this.isWide ? { repository: idOf(only) } : {},
    };
  }
}

export interface Ranked {
  score: number;
}

/** The best `limit` results. `metadata` is read after the searches, which may add to it. */
export async function rankedSearch<T extends Ranked>(
  context: ToolContext,
  scope: Scope,
  search: (view: View, notes: Set<string>) => Promise<T[]>,
  metadata?: object,
): Promise<Payload> {
  const span = await Span.of(context, scope);
  const all: (T & { repository?: string })[] = [];
  for (const [done, repository] of span.repositories.entries()) {
    if (done > 0 && span.isLate) {
      span.notes.add(
        `Time ran out: ${idOf(repository)} and the ${span.repositories.length - done - 1} after it were not searched.`,
      );
      break;
    }
    const found = await span.visit(repository, async (view) =>
      (await search(view, span.notes)).slice(0, scope.limit).map((result) => span.label(view, result)),
    );
    all.push(...(found ?? []));
  }
  const best = all.sort((a, b) => b.score - a.score).slice(0, scope.limit);
  const fitting = takeWithin(best, PAYLOAD_BUDGET, (result) => JSON.stringify(result));
  if (fitting.length < best.length) span.notes.add(`${best.length - fitting.length} weaker results did not fit.`);
  return span.answer(
    fitting.map((result) => ({ ...result, score: Number(result.score.toPrecision(3)) })),
    metadata,
  );
}

/** A collection in a fixed order, in parts that are worked out only when a page reaches them. A part may stop at `enough`. */
export type Parts = readonly ((enough: number) => readonly object[] | Promise<readonly object[]>)[];

/** The question's fingerprint, the repository and the state of its index, then the part and the result within it. */
type Position = [question: string, repository: string, state: number, part: number, result: number];

function parseCursor(cursor: string, question: string): Position {
  try {
    const position: Position = JSON.parse(Buffer.from(cursor, "base64url").toString());
    const isCount = (value: unknown): boolean => Number.isSafeInteger(value) && Number(value) >= 0;
    if (position.length === 5 && position[0] === question && position.slice(3).every(isCount)) return position;
  } catch {
    // Reported below.
  }
  throw new UsageError(
    "The cursor is not from this question. Repeat the arguments of the first page, or leave it out.",
  );
}

const outdated = (): Error =>
  new UsageError("The repository has changed since this cursor was made. Start again without it.");

/** One page. A cursor holds all that is needed to go on, so it works on any replica that has the same commit. */
export async function pagedSearch(
  context: ToolContext,
  args: Scope & { cursor?: string },
  partsOf: (view: View, notes: Set<string>) => Parts | Promise<Parts>,
  metadata?: object,
): Promise<Payload> {
  const { cursor, limit, ...asked } = args;
  const question = Bun.hash(JSON.stringify(asked)).toString(36);
  const start = cursor ? parseCursor(cursor, question) : undefined;
  const span = await Span.of(context, args);
  const first = start ? span.repositories.findIndex((repository) => idOf(repository) === start[1]) : 0;
  if (first < 0) throw outdated();

  const results: object[] = [];
  let room = PAYLOAD_BUDGET;
  let next: Position | undefined;
  for (const repository of span.repositories.slice(first)) {
    const before = { count: results.length, room };
    next = await span.visit(repository, async (view): Promise<Position | undefined> => {
      // A view is entered again if its index changes meanwhile.
      [results.length, room] = [before.count, before.room];
      const state = repository.isProject
        ? view.context.workspace.generation
        : Number.parseInt(view.freshness.indexed_commit_sha?.slice(0, 12) ?? "", 16);
      const [, , seen = state, firstPart = 0, firstResult = 0] = start?.[1] === view.id ? start : [];
      if (seen !== state) throw outdated();
      const parts = await partsOf(view, span.notes);
      for (let part = firstPart; part < parts.length; part++) {
        const hasAdvanced = part > firstPart || repository !== span.repositories[first];
        if (hasAdvanced && span.isLate) {
          span.notes.add("Time ran out before the page was full. Go on with next_cursor.");
          return [question, view.id, state, part, 0];
        }
        const skip = part === firstPart ? firstResult : 0;
        const found = (await parts[part]?.(skip + limit + 1)) ?? [];
        for (let at = skip; at < found.length; at++) {
          const result = span.label(view, found[at] as object);
          room -= JSON.stringify(result).length;
          if (results.length === limit || (room < 0 && results.length > 0)) return [question, view.id, state, part, at];
          results.push(result);
        }
      }
      return undefined;
    });
    if (next) break;
  }
  const pagination = {
    has_more: next !== undefined,
    next_cursor: next ? Buffer.from(JSON.stringify(next)).toString("base64url") : null,
  };
  return { ...span.answer(results, metadata), pagination };
}
