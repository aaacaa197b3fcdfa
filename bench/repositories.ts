// bun bench/repositories.ts CLONE…   registers the clones, and has 16 clients search over HTTP while each is updated
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { envelopeOf, startServer } from "../test/repositories/support.ts";
import { costOf, EXECUTABLE, median, percentile, printTable } from "./measure.ts";

const CLIENTS = 16;
const COMMITS_BEHIND = 50;
const QUERIES_PER_REPOSITORY = 40;

const outer = mkdtempSync(join(tmpdir(), "kirograph-bench-"));
const home = join(outer, "home");
const run = (...command: string[]): string => costOf(command, outer).stdout.trim();
const kirograph = (...words: string[]) => costOf(["env", `KIROGRAPH_HOME=${home}`, EXECUTABLE, ...words], outer);
const megabytes = (): number => Number.parseInt(run("du", "-sk", outer), 10) / 1024;
const env = { ...process.env, KIROGRAPH_HOME: home };

try {
  const sources = process.argv.slice(2).map((clone) => {
    const [path, repository] = [join(outer, basename(clone)), `bench/${basename(clone)}`];
    run("git", "clone", "--quiet", "--bare", "--shared", resolve(clone), path);
    const git = (...words: string[]): string => run("git", "-C", path, ...words);
    const newest = git("rev-parse", "HEAD");
    git("update-ref", "refs/heads/main", `${newest}~${COMMITS_BEHIND}`);
    const before = megabytes();
    const added = kirograph("repo", "add", repository, "--from", path, "--json");
    const sizes = [
      repository,
      JSON.parse(added.stdout).parsed,
      added.cpuMilliseconds / 1000,
      added.peakMegabytes,
      megabytes() - before,
    ];
    return {
      repository,
      git,
      newest,
      sizes,
      subjects: git("log", `-${QUERIES_PER_REPOSITORY}`, "--format=%s", newest).split("\n"),
    };
  });
  printTable(
    ["repository", "files", "first index, CPU s", "peak MiB", "disk MiB"],
    sources.map(({ sizes }) => sizes),
  );
  const idle = kirograph("repo", "update");

  const key = kirograph("key", "create", "--repository", "*").stdout.trim();
  await using server = await startServer({ outer, env }, "--rate-limit", "1000000", "--update-every", "1");
  const clients = await Promise.all(Array.from({ length: CLIENTS }, () => server.connect(key)));
  const observer = await server.connect(key);
  const calls: [string, object][] = [];
  for (const { repository, subjects } of sources) {
    const { results } = await envelopeOf(observer, "analyze_dependencies", {
      repository,
      analysis_type: "hotspots",
      limit: QUERIES_PER_REPOSITORY,
    });
    subjects.forEach((query, index) => {
      const symbol = results[index % results.length].name;
      calls.push(["intelligent_search", { repository, query }], ["intelligent_search", { repository, query: symbol }]);
      calls.push(
        ["find_symbol", { repository, symbol }],
        ["text_pattern_search", { repository, query: symbol.split(".").at(-1) }],
      );
    });
  }

  const times: { tool: string; milliseconds: number }[] = [];
  let [errors, next] = [0, 0];
  /** Every client asks again as soon as it has an answer. */
  const searchWhile = (goesOn: () => boolean) =>
    Promise.all(
      clients.map(async (client) => {
        while (goesOn()) {
          const [tool, args] = calls[(next++ * 7919) % calls.length] as [string, object];
          const started = performance.now();
          const { status } = await envelopeOf(client, tool, args).catch(() => ({ status: "error" }));
          times.push({ tool, milliseconds: performance.now() - started });
          if (status !== "success") errors++;
        }
      }),
    );
  await searchWhile(() => next < calls.length);
  times.length = 0;

  for (const { git, newest } of sources) git("update-ref", "refs/heads/main", newest);
  const started = performance.now();
  let isUpdating = true;
  const searching = searchWhile(() => isUpdating);
  while (isUpdating) {
    await Bun.sleep(500);
    const listed = JSON.stringify(await envelopeOf(observer, "repository_context"));
    if (listed.includes('"unknown"')) throw new Error(kirograph("repo", "list").stdout);
    isUpdating = !sources.every(({ newest }) => listed.includes(newest));
  }
  await searching;
  const seconds = (performance.now() - started) / 1000;

  const groups = [...Map.groupBy(times, ({ tool }) => tool), ["all", times] as const];
  printTable(
    ["tool", "calls", "median ms", "95th ms"],
    groups.map(([tool, own]) => {
      const all = own.map(({ milliseconds }) => milliseconds);
      return [tool, all.length, median(all), percentile(all, 0.95)];
    }),
  );
  console.log(
    `\n${errors} errors; ${(times.length / seconds).toFixed(0)} calls a second; the update took ${seconds.toFixed(0)} s.`,
  );
  console.log(
    `Disk with both slots: ${megabytes().toFixed(0)} MiB. A round without changes: ${idle.milliseconds.toFixed(0)} ms.`,
  );
  if (process.platform === "linux") {
    const ticks = readFileSync(`/proc/${server.child.pid}/stat`, "utf8").split(" ").slice(13, 15).map(Number);
    const peak = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server.child.pid}/status`, "utf8"))?.[1];
    console.log(
      `Server: ${((10 * ((ticks[0] ?? 0) + (ticks[1] ?? 0))) / next).toFixed(1)} ms of CPU a call, ${(Number(peak) / 1024).toFixed(0)} MiB at its peak.`,
    );
  }
} finally {
  rmSync(outer, { recursive: true, force: true });
}
