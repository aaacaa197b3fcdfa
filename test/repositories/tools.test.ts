import { afterAll, beforeAll, expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { TestProject } from "../support/project.ts";
import { envelopeOf, SHOP } from "./support.ts";

const files = { ...SHOP, "a.cob": "addTax\n", ".env": "TOKEN=hunter2\n", "many.txt": "needle\n".repeat(120) };
const project = new TestProject(files);
const call = async (name, args) => envelopeOf(await project.client(), name, { repository: "acme/shop", ...args });
const names = async (name, args) => (await call(name, args)).results.map((result) => result.name ?? result.file_path);

beforeAll(() => {
  project.write({ "../outside.txt": "private words" });
  symlinkSync(project.path("../outside.txt"), project.path("link.txt"));
  project.commit();
  project.configure({ enableRepositories: true });
  project.git("branch", "feature/x");
  project.cli("repo", "add", "acme/shop", "--from", ".");
  project.cli("repo", "add", "ACME/shop:feature/x");
});
afterAll(() => project[Symbol.asyncDispose]());

test("identifiers resolve without case, and never by likeness", async () => {
  const resolved = async (repository) => {
    const answer = await call("repository_context", { action: "info", repository });
    return [answer.repository, answer.metadata.resolution_reason];
  };
  expect(await resolved("Acme/SHOP:main")).toEqual(["acme/shop:main", undefined]);
  expect(await resolved("acme/shop:feature/x")).toEqual(["acme/shop:feature/x", undefined]);
  expect(await resolved("acme/shop")).toEqual(["acme/shop:main", "defaulted"]);
  expect(await resolved("acme/shop:gone")).toEqual(["acme/shop:main", "fallback"]);
  expect(await resolved("acme/shpo")).toEqual(["local/project:main", "fallback"]);
  expect(await call("get_file", { repository: "acme/shpo", file_path: "src/tax.ts" })).toMatchObject({
    status: "error",
    error: expect.stringContaining("not found"),
  });
});

test("wrong arguments get the envelope too", async () => {
  const { text, isError } = await project.call("intelligent_search", { query: "x", language_filter: "Python" });
  expect(isError).toBe(true);
  expect(JSON.parse(text)).toMatchObject({
    status: "error",
    error: expect.stringContaining("lower case"),
    timing_ms: 0,
  });
});

test("the current project shows uncommitted changes, and set lasts for one connection", async () => {
  const [client, other] = [await project.connect(), await project.connect()];
  const find = (from) => envelopeOf(from, "find_symbol", { symbol: "draft" });
  expect(await find(client)).toMatchObject({ results: [], includes_uncommitted_changes: false });
  project.write({ "src/draft.ts": "export function draft() {}\n" });
  expect(await find(client)).toMatchObject({ results: [{ name: "draft" }], includes_uncommitted_changes: true });
  await envelopeOf(client, "repository_context", { action: "set", repository: "acme/shop" });
  expect(await find(client)).toMatchObject({ repository: "acme/shop:main", results: [] });
  expect((await find(other)).repository).toBe("local/project:main");
  project.remove("src/draft.ts");
});

test.each([
  ["addTax", ["symbol", "keyword"], "src/tax.ts"],
  ["total of the cart", ["keyword"], "src/cart.ts"],
  ['"net * 1.2"', ["text"], "src/tax.ts"],
  ["/fl[a-z]+\\.View/", ["regex"], "web/views.py"],
  ["@cached", ["structural"], "web/views.py"],
  ["who calls addTax?", ["callers"], "src/cart.ts"],
])("intelligent_search routes %s", async (query, searches, path) => {
  const { metadata, results } = await call("intelligent_search", { query });
  expect([metadata.routing.searches, results[0].file_path]).toEqual([searches, path]);
});

test("semantic_search says that it had no embeddings, and boosts only when asked", async () => {
  const plain = await call("semantic_search", { query: "add tax", language_filter: "python" });
  expect(plain).toMatchObject({
    metadata: { embeddings_used: false },
    applied_filters: { boost_by_importance: false },
  });
  expect(new Set(plain.results.map(({ language }) => language))).toEqual(new Set(["python"]));
  const boosted = await call("semantic_search", {
    query: "add tax",
    language_filter: "python",
    boost_by_importance: true,
  });
  expect(boosted.results[0].score).toBeLessThan(plain.results[0].score);
});

test("cursors page through every match, across repositories, and fit one question only", async () => {
  const args = { query: "NEEDLE", repository: "*" };
  const pages = [await call("text_pattern_search", args)];
  while (pages.at(-1).pagination.has_more)
    pages.push(await call("text_pattern_search", { ...args, cursor: pages.at(-1).pagination.next_cursor }));
  const places = pages.flatMap(({ results }) => results.map(({ repository, line }) => `${repository} ${line}`));
  expect([places.length, new Set(places).size]).toEqual([240, 240]);
  expect(
    (await call("text_pattern_search", { query: "other", cursor: pages[0].pagination.next_cursor })).error,
  ).toContain("cursor");
});

test("text search takes paths, languages without a grammar, and any RE2 pattern", async () => {
  expect(await names("text_pattern_search", { query: "^src/.\\.ts$", regex: true, search_scope: "paths" })).toEqual([
    "src/a.ts",
    "src/b.ts",
  ]);
  expect(await names("text_pattern_search", { query: "addtax", language_filter: "cobol" })).toEqual(["a.cob"]);
  expect(await names("text_pattern_search", { query: "([\\w\\n]+)+!", regex: true })).toEqual([]);
  expect((await call("text_pattern_search", { query: "(a)\\1", regex: true })).error).toContain("RE2");
});

test("structural_search", async () => {
  expect(await names("structural_search", { decorator: "route" })).toEqual(["addTax"]);
  expect(await names("structural_search", { base_class: "View" })).toEqual(["Page"]);
  expect(await names("structural_search", { base_class: "Map" })).toEqual(["Cart"]);
  expect(await names("structural_search", { base_class: "Error" })).toEqual([]);
  expect(await names("structural_search", { kind: "method", name: "t*" })).toEqual(["Cart.total"]);
  const query = '(call_expression function: (identifier) @f (#eq? @f "addTax"))';
  expect((await call("structural_search", { query, language_filter: "typescript" })).results).toMatchObject([
    { file_path: "src/cart.ts", line_start: 4 },
  ]);
  expect((await call("structural_search", { query: "(nope) @x", language_filter: "python" })).error).toContain("nope");
});

test("symbols, dependencies and analyses", async () => {
  const targets = ["src/tax.ts::addTax"];
  expect((await call("find_symbol", { symbol: targets[0] })).results.slice(0, 2)).toMatchObject([
    { type: "definition" },
    { type: "reference", name: "Cart.total", lines: [4] },
  ]);
  expect(await names("dependency_search", { targets })).toEqual(["Cart.total"]);
  expect(await names("dependency_search", { targets: ["Cart.total"], analysis_type: "callees" })).toEqual(["addTax"]);
  expect(await names("dependency_search", { targets, analysis_type: "importers" })).toEqual(["src/cart.ts"]);
  expect(
    (await call("dependency_search", { targets: ["src/cart.ts"], analysis_type: "imports" })).results,
  ).toMatchObject([{ imported_path: "src/tax.ts" }]);
  expect((await call("dependency_search", { targets, analysis_type: "impact" })).summary.affected_files).toEqual([
    "src/cart.ts",
  ]);
  const { verification } = await call("dependency_search", {
    changed_paths: ["src/tax.ts", "gone.ts"],
    verify_after_edit: true,
  });
  expect(verification).toMatchObject({ affected_files: ["src/cart.ts"], not_in_index: ["gone.ts"] });
  expect((await call("analyze_dependencies", { analysis_type: "cycles" })).results).toMatchObject([
    { files: ["src/a.ts", "src/b.ts"] },
  ]);
  expect(await names("analyze_dependencies", { analysis_type: "dead_code" })).toContain("forgotten");
  expect(await names("analyze_dependencies", { analysis_type: "hotspots" })).toContain("addTax");
  expect((await call("analyze_dependencies", { analysis_type: "coupling" })).results[0]).toHaveProperty("instability");
});

test("get_task_context starts from its seeds, and scope decides on what is related", async () => {
  const seeded = await call("get_task_context", { task: "round the result", seed_symbols: ["Cart.total"] });
  expect(seeded.results[0]).toMatchObject({ name: "Cart.total" });
  expect(JSON.stringify([seeded.results, seeded.related])).toContain("addTax");
  expect(await call("get_task_context", { task: "tax", scope: "semantic" })).not.toHaveProperty("related");
});

test("get_file gives lines, and nothing from outside the commit", async () => {
  expect(await call("get_file", { file_path: "src/tax.ts", line_start: 2, line_end: 3 })).toMatchObject({
    content: "  return net * 1.2;\n}",
    total_lines: 4,
  });
  for (const file_path of ["link.txt", ".env", "../state.json", ".git/HEAD", project.path("../outside.txt")]) {
    expect(JSON.stringify(await call("get_file", { file_path }))).not.toMatch(
      /private words|hunter2|served|"content":"[\da-f]{40}/,
    );
  }
});

test("guidance covers every tool, and feedback goes to a file", async () => {
  const ask = async (args) => envelopeOf(await project.client(), "ask_maguyva", args);
  expect((await ask({ operation: "guidance", query: "tool_selection" })).tools).toHaveLength(11);
  expect((await ask({ query: "get_file" })).tools).toMatchObject([{ example: { file_path: "<file_path>" } }]);
  await ask({ operation: "feedback", query: "more cowbell" });
  expect(project.read("../home/.kirograph/feedback.jsonl")).toContain("more cowbell");
});
