import { expect, test } from "bun:test";
import { ToolService } from "../../src/app/mcp/tool-service.ts";
import { Runtime } from "../../src/app/runtime.ts";
import { collectSections, defineFeature, defineFlag, defineTool, param, Session } from "../../src/tool/index.ts";
import { TestFolder } from "../support/folder.ts";

const lazy = (value) => async () => ({ default: value });
const toolOf = (run, more = {}) =>
  lazy(defineTool({ summary: "s", input: {}, effect: "read", run, render: String, ...more }));
const featureOf = (more) => defineFeature({ name: "extra", summary: "s", ...more });

function serve(folder, ...features) {
  const runtime = new Runtime({ features, folder: folder.root, serving: true, log() {} });
  const tools = new ToolService(runtime, "stdio");
  const session = new Session("stdio");
  const caller = { session, signal: new AbortController().signal, progress() {} };
  const call = async (name, args = {}, own = {}) => (await tools.call(name, args, { ...caller, ...own })).text;
  return { tools, call, [Symbol.dispose]: () => runtime.close() };
}

test("a feature that is off loads no hook, lists no tool and says how to turn it on", async () => {
  using folder = new TestFolder({ "a.py": "x = 1\n" });
  const loaded = [];
  const extra = featureOf({
    flag: defineFlag("enableExtra", ""),
    tools: [{ name: "extra", load: toolOf(() => "ran") }],
    hooks: {
      afterSync: async () => {
        loaded.push("afterSync");
        return { default() {} };
      },
    },
  });
  using server = serve(folder, extra, featureOf({ tools: [{ name: "plain", load: toolOf(() => "plain") }] }));
  expect(await server.call("plain")).toBe("plain");
  expect([server.tools.listedNames(), loaded]).toEqual([["plain"], []]);
  expect(await server.call("extra")).toContain("kirograph config set enableExtra true");
  folder.configure({ enableExtra: true });
  expect([await server.call("extra"), loaded]).toEqual(["ran", ["afterSync"]]);
});

test("a call runs again when its source changes under it", async () => {
  using folder = new TestFolder({ "a.py": "old = 1\n" });
  let runs = 0;
  const run = (_, { workspace }) => {
    if (runs++ === 0) folder.write({ "a.py": "newer = 2\n" });
    return workspace.readSource("a.py");
  };
  using server = serve(folder, featureOf({ tools: [{ name: "read", load: toolOf(run) }] }));
  expect([await server.call("read"), runs]).toEqual(["newer = 2\n", 2]);
});

test("no answer waits for background work, which starts again after a change", async () => {
  using folder = new TestFolder({ "a.py": "x = 1\n" });
  const [started, release, again] = [1, 2, 3].map(() => Promise.withResolvers());
  const events = [started, again];
  const background = () => {
    events.shift()?.resolve();
    return release.promise;
  };
  const tools = [{ name: "ask", load: toolOf(() => "answer") }];
  using server = serve(folder, featureOf({ tools, hooks: { background: lazy(background) } }));
  await server.call("ask");
  await started.promise;
  folder.write({ "b.py": "y = 1\n" });
  expect([await server.call("ask"), events.length]).toEqual(["answer", 1]);
  release.resolve();
  await again.promise;
});

test("cancelling ends the wait for the barrier, and the tool does not run", async () => {
  using folder = new TestFolder({ "a.py": "x = 1\n" });
  const cancel = new AbortController();
  const afterSync = () => {
    cancel.abort(new Error("enough"));
    return new Promise(() => {});
  };
  const tools = [{ name: "ask", load: toolOf(() => "answer") }];
  using server = serve(folder, featureOf({ tools, hooks: { afterSync: lazy(afterSync) } }));
  expect(await server.call("ask", {}, { signal: cancel.signal })).toContain("enough");
});

test("a failing section spoils no other", async () => {
  using folder = new TestFolder();
  const run = async (_, context) => JSON.stringify(await collectSections(context, "statusSection", {}));
  const fail = () => Promise.reject(new Error("no model"));
  using server = serve(
    folder,
    featureOf({ tools: [{ name: "status", load: toolOf(run, { needs: "project" }) }] }),
    featureOf({ name: "broken", hooks: { statusSection: lazy(fail) } }),
    featureOf({ hooks: { statusSection: lazy(() => ({ title: "Fine", lines: ["ok"] })) } }),
  );
  expect(JSON.parse(await server.call("status"))).toEqual([
    { title: "broken", lines: ["Not available: no model"] },
    { title: "Fine", lines: ["ok"] },
  ]);
});

test("each client has its own state, and a long answer is cut to its budget", async () => {
  using folder = new TestFolder();
  const counter = () => ({ calls: 0 });
  const tools = [
    { name: "count", load: toolOf((_, { session }) => ++session.state(counter).calls, { needs: "nothing" }) },
    { name: "long", load: toolOf(() => "line\n".repeat(100), { needs: "nothing", budget: 100 }) },
  ];
  using server = serve(folder, featureOf({ tools }));
  const other = { session: new Session("stdio") };
  expect([await server.call("count"), await server.call("count"), await server.call("count", {}, other)]).toEqual([
    "1",
    "2",
    "1",
  ]);
  expect(await server.call("long")).toMatch(/^(line\n){1,19}\[\d+ more characters cut/);
});

test("an argument of the command line alone is neither listed nor taken over MCP", async () => {
  using folder = new TestFolder();
  const more = { needs: "nothing", input: { raw: param.boolean("r").default(false) }, cliOnly: ["raw"] };
  using server = serve(folder, featureOf({ tools: [{ name: "run", load: toolOf(({ raw }) => raw, more) }] }));
  expect((await server.tools.list())[0].inputSchema.properties).toEqual({});
  expect(await server.call("run")).toBe("false");
  expect(await server.call("run", { raw: true })).toContain("Unknown argument raw");
});
