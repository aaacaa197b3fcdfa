import { expect, test } from "bun:test";
import { DIALECTS } from "./random-sources.ts";
import { chooser, dump, IndexedFolder } from "./support.ts";

/** SEEDS=200 searches further. */
const SEEDS = Number(process.env.SEEDS ?? 2);
const STEPS = 30;

const cases = Object.entries(DIALECTS).flatMap(([name, dialect]) =>
  Array.from({ length: SEEDS }, (_, seed) => ({ name, dialect, seed })),
);

test.each(cases)("a sync equals a rebuild: $name, seed $seed", async ({ dialect, seed }) => {
  const random = chooser(seed * 7919 + 1);
  using folder = new IndexedFolder({}, { git: false, watch: seed % 2 === 1 });
  const files = new Map<string, string[]>();
  const put = (path: string, parts: string[]) => {
    files.set(path, parts);
    folder.write({ [path]: `${parts.join("\n")}\n` });
  };
  const remove = (path: string) => {
    files.delete(path);
    folder.remove(path);
  };

  function edit() {
    const path = random.pick(dialect.paths);
    const parts = files.get(path);
    const drawn = dialect.parts(path, random);
    const at = random.below(drawn.length);
    const action = random.below(10);
    if (!parts || action === 0) put(path, drawn);
    else if (action === 1) remove(path);
    else if (action === 2) put(path, parts.with(at, `\n${parts[at]}`));
    else if (action > 3) put(path, parts.with(at, drawn[at] as string));
    else {
      remove(path);
      put(random.pick(dialect.paths.filter((other) => other.endsWith(path.slice(-3)))), parts);
    }
  }

  for (const path of dialect.paths) put(path, dialect.parts(path, random));
  await folder.workspace.refresh();
  let callsAcrossFiles = 0;
  for (let step = 0; step < STEPS; step++) {
    for (let edits = 1 + random.below(2); edits > 0; edits--) edit();
    const report = await folder.workspace.refresh();
    expect(report).toMatchObject({ rebuilt: null, warnings: [] });
    expect(dump(folder.workspace.db), `after step ${step}`).toEqual(await folder.rebuilt());
    callsAcrossFiles += folder.workspace.db
      .query(`SELECT 1 FROM edges e JOIN nodes s ON s.id = e.source JOIN nodes t ON t.id = e.target
        WHERE e.kind = 'calls' AND s.file_path <> t.file_path`)
      .all().length;
  }
  expect(callsAcrossFiles).toBeGreaterThan(0);
});
