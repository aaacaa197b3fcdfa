import { existsSync, mkdirSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { loadConfig } from "../../../base/config.ts";
import { messageOf } from "../../../base/errors.ts";
import { lock, tryLock } from "../../../base/lock.ts";
import { openWorkspace } from "../../../indexer/index.ts";
import { connect } from "../../../store/index-file.ts";
import { readMeta, writeMeta } from "../../../store/meta.ts";
import type { ToolContext } from "../../../tool/index.ts";
import { updateHistory } from "../../code/api.ts";
import { enableEmbeddings } from "../../semantic/index.ts";
import { idOf, sameName } from "../identifier.ts";
import type { Registration } from "../registry/registrations.ts";
import { checkOut, fetchBranch } from "./git.ts";
import { contextFor, FORMAT } from "./snapshot.ts";
import {
  type BranchState,
  branchKey,
  COMMIT_KEY,
  mirrorsFolder,
  readBranchState,
  repositoryFolder,
  type Slot,
  slotPaths,
  writeBranchState,
} from "./state.ts";

export interface Update {
  repository: string;
  /** What readers get now. */
  commit: string | null;
  outcome: "indexed" | "unchanged" | "failed";
  /** How many files were read anew. */
  parsed: number;
  problem?: string;
}

function settingsInForce(): string {
  const config = loadConfig(undefined);
  const { languages, include, exclude, maxFileSize, extractDocstrings, trackCallSites } = config;
  return JSON.stringify([
    languages,
    include,
    exclude,
    maxFileSize,
    extractDocstrings,
    trackCallSites,
    config.get(enableEmbeddings),
  ]);
}

/** Undefined if the index is missing, damaged or unfinished. */
function commitIn(database: string): string | undefined {
  try {
    using db = connect(database);
    return readMeta<string>(db, COMMIT_KEY) || undefined;
  } catch {
    return undefined;
  }
}

/** An index to start from: the branch's own, else another branch's. */
function relativeOf(branch: Registration, all: readonly Registration[]): string | undefined {
  return [branch, ...all.filter(({ name }) => sameName(name, branch.name))].flatMap((each) => {
    const { served } = readBranchState(each);
    return served?.format === FORMAT ? [slotPaths(each, served.slot).database] : [];
  })[0];
}

async function fillSlot(
  caller: ToolContext,
  branch: Registration,
  slot: Slot,
  commit: string,
  startFrom?: string,
): Promise<Pick<Update, "parsed" | "problem">> {
  const { folder, tree, database } = slotPaths(branch, slot);
  if (commitIn(database)) {
    using db = connect(database);
    writeMeta(db, COMMIT_KEY, "");
  } else rmSync(folder, { recursive: true, force: true });

  await checkOut(branch, tree, commit);
  const workspace = openWorkspace(realpathSync(tree), {
    databasePath: database,
    startFrom,
    settings: () => loadConfig(undefined),
  });
  try {
    const { added, changed } = await workspace.refresh({
      signal: caller.signal,
      onProgress: ({ done, total }) =>
        caller.progress({ message: `Indexing ${idOf(branch)}`, ...(total > 0 && { done, total, unit: "files" }) }),
    });
    await updateHistory(contextFor(caller, tree, workspace));
    // Vector stores go beside the checkout, where the repository's own files cannot be taken for them.
    const context = contextFor(caller, folder, workspace);
    const problem = context.config.get(enableEmbeddings)
      ? await (await import("../../semantic/api.ts")).embedSymbols(context)
      : undefined;
    await workspace.write((db) => writeMeta(db, COMMIT_KEY, commit));
    return { parsed: added.length + changed.length, problem };
  } finally {
    workspace.close();
  }
}

/** Fetches a branch and indexes its newest commit. Readers get it only once it is whole; a failure leaves them the last. */
export async function updateBranch(
  caller: ToolContext,
  branch: Registration,
  all: readonly Registration[],
): Promise<Update> {
  mkdirSync(repositoryFolder(branch), { recursive: true, mode: 0o700 });
  using _ = await lock(`${repositoryFolder(branch)}.lock`, () => caller.signal.throwIfAborted());
  const repository = idOf(branch);
  const state: BranchState = { ...readBranchState(branch), failure: undefined };
  const { served } = state;
  let step: "fetch" | "index" = "fetch";
  try {
    caller.progress({ message: `Fetching ${repository}` });
    const commit = await fetchBranch(branch);
    writeBranchState(branch, Object.assign(state, { fetched: commit, fetchedAt: new Date().toISOString() }));
    const settings = settingsInForce();
    const isCurrent = served?.format === FORMAT && served.settings === settings && served.commit === commit;
    if (isCurrent && commitIn(slotPaths(branch, served.slot).database) === commit)
      return { repository, commit, outcome: "unchanged", parsed: 0 };

    step = "index";
    const slot = served?.slot === "a" ? "b" : "a";
    const { parsed, problem } = await fillSlot(caller, branch, slot, commit, relativeOf(branch, all));
    // Without its settings on record, the next update tries the embeddings again.
    writeBranchState(branch, {
      ...state,
      served: { slot, commit, indexedAt: new Date().toISOString(), format: FORMAT, settings: problem ? "" : settings },
    });
    return { repository, commit, outcome: "indexed", parsed, problem };
  } catch (error) {
    caller.signal.throwIfAborted();
    const message = messageOf(error);
    writeBranchState(branch, { ...state, failure: { step, message } });
    return {
      repository,
      commit: served?.commit ?? null,
      outcome: "failed",
      parsed: 0,
      problem: `Could not ${step} it: ${message}.`,
    };
  }
}

/** Deletes what is no longer registered, except where another process is at work. */
export function prune(all: readonly Registration[]): void {
  const byFolder = Map.groupBy(all, (branch) => basename(repositoryFolder(branch)));
  const hashedNamesIn = (folder: string): string[] =>
    existsSync(folder) ? readdirSync(folder).filter((name) => /^[\da-f]{20}$/.test(name)) : [];
  for (const name of hashedNamesIn(mirrorsFolder())) {
    const folder = join(mirrorsFolder(), name);
    const kept = byFolder.get(name)?.map(branchKey);
    const unwanted = kept
      ? hashedNamesIn(folder)
          .filter((key) => !kept.includes(key))
          .map((key) => join(folder, key))
      : [folder];
    using held = unwanted.length > 0 ? tryLock(`${folder}.lock`) : undefined;
    if (held) for (const path of unwanted) rmSync(path, { recursive: true, force: true });
  }
}

export function describeUpdate({ repository, commit, outcome, parsed, problem = "" }: Update): string {
  const short = commit?.slice(0, 12);
  const texts = {
    indexed: `indexed ${short}; files read: ${parsed}. ${problem}`,
    unchanged: `still at ${short}.`,
    failed: `${problem} ${commit ? `It stays at ${short}.` : ""}`,
  };
  return `${repository}: ${texts[outcome]}`.trimEnd();
}
