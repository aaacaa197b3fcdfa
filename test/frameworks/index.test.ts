import { expect, test } from "bun:test";
import { TestProject } from "../support/project.ts";

const app = (prefix) =>
  `import express from "express";\nimport { orders } from "./orders";\nexpress().use("${prefix}", orders);\n`;
const FILES = {
  "app.ts": app("/api"),
  "orders.ts":
    'import { Router } from "express";\nimport { place } from "./place";\nexport const orders = Router();\norders.post("/orders", place);\n',
  "place.ts": "export function place() {\n  return 201;\n}\n",
};

test("a route leads to its handler, and follows a change of prefix in another file", async () => {
  await using project = new TestProject(FILES);
  const routes = () =>
    project.sql(`SELECT r.name, h.name AS handler FROM nodes r LEFT JOIN edges e ON e.source = r.id
      LEFT JOIN nodes h ON h.id = e.target WHERE r.kind = 'route'`);
  expect(await project.ask("context", { task: "POST /api/orders" })).toContain("return 201");
  expect(await project.ask("status")).toContain("Frameworks: Express");

  project.write({ "app.ts": app("/v2"), "place.ts": `// moved\n${FILES["place.ts"]}` });
  project.cli("sync");
  expect(routes()).toEqual([{ name: "POST /v2/orders", handler: "place" }]);

  project.write({ "place.ts": "export {};\n" });
  project.cli("sync");
  expect(routes()).toEqual([{ name: "POST /v2/orders", handler: null }]);

  project.write({ "orders.ts": "export const orders = 1;\n" });
  project.cli("sync");
  expect(routes()).toEqual([]);
});

test("a route whose handler is written in place reaches what that calls, and nothing else", async () => {
  const routes = ['app.get("/a", () => {', "  place();", "});", 'app.get("/b", () => 1);'];
  await using project = new TestProject({
    "app.ts": [
      'import express from "express";',
      'import { place } from "./place";',
      "const app = express();",
      ...routes,
    ].join("\n"),
    "place.ts": FILES["place.ts"],
  });
  const impact = await project.ask("impact", { symbol: "place", depth: 1 });
  expect(impact).toContain("GET /a");
  expect(impact).not.toContain("GET /b");
});
