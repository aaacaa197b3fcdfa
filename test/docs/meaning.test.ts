import { expect, test } from "bun:test";
import { EMBEDDINGS, hasEmbeddingModel, lendDownloads } from "../support/models.ts";
import { TestProject } from "../support/project.ts";

test.skipIf(!hasEmbeddingModel)("a section that shares no word with the query is found by meaning", async () => {
  const files = { "a.md": "# Signing in\n\nUsers enter a password.\n\n# Charts\n\nBars and pies.\n" };
  await using project = lendDownloads(new TestProject(files, { config: { ...EMBEDDINGS, enableDocs: true } }));
  project.cli("index");
  expect(project.cli("docs", "search", "login authentication")).toStartWith("1. Signing in");
});
