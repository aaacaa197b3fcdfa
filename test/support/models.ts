import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { EXECUTABLE, REPOSITORY } from "./executable.ts";
import { TestFolder } from "./folder.ts";

/** Downloads are kept here from run to run. */
export const DOWNLOADS = join(REPOSITORY, ".tools/test-home");

export const EMBEDDING_MODEL = "Xenova/all-MiniLM-L6-v2";

/** Whether `path` is among the downloads, once `fetch` has had its chance. With KIROGRAPH_TEST_ALL it must be. */
export async function downloaded(path: string, fetch: () => unknown) {
  const isThere = () => existsSync(join(DOWNLOADS, path));
  const outcome = isThere() || (await Promise.try(fetch).catch(String));
  if (!isThere() && process.env.KIROGRAPH_TEST_ALL) throw new Error(`Could not download ${path}: ${outcome}`);
  return isThere();
}

export function runWithDownloads(...args: string[]) {
  using folder = new TestFolder({ "a.ts": "function a() {}" }, { config: EMBEDDINGS });
  const env = { ...process.env, KIROGRAPH_HOME: DOWNLOADS };
  const run = Bun.spawnSync([EXECUTABLE, ...args], { cwd: folder.root, env });
  return `${run.stdout}${run.stderr}`;
}

/** A project's config. Pass the project to `lendDownloads`. */
export const EMBEDDINGS = { enableEmbeddings: true, embeddingModel: EMBEDDING_MODEL, semanticWaitSeconds: 50 };

/** Without a network, skip the test. */
export const hasEmbeddingModel = await downloaded(`models/${EMBEDDING_MODEL}/.complete`, () =>
  runWithDownloads("sync"),
);

/** Links the models and the installed packages into a folder's own KIROGRAPH_HOME. */
export function lendDownloads<Folder extends Pick<TestFolder, "env">>(folder: Folder) {
  folder.env.KIROGRAPH_MODEL_THREADS = "1";
  for (const name of ["models", "packages", "runtime"]) {
    const link = join(folder.env.KIROGRAPH_HOME, name);
    mkdirSync(join(DOWNLOADS, name), { recursive: true });
    mkdirSync(dirname(link), { recursive: true });
    if (!existsSync(link)) symlinkSync(join(DOWNLOADS, name), link);
  }
  return folder;
}
