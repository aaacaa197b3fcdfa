import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { EXECUTABLE } from "../support/executable.ts";

export const SHOP = {
  "src/tax.ts": "export function addTax(net: number) {\n  return net * 1.2;\n}\nfunction forgotten() {}\n",
  "src/cart.ts":
    'import { addTax } from "./tax";\nexport class Cart extends Map<string, Error> {\n  total() {\n    return addTax(1);\n  }\n}\n',
  "src/a.ts": 'import { b } from "./b";\nexport const a = () => b();\n',
  "src/b.ts": 'import { a } from "./a";\nexport const b = () => a();\n',
  "web/views.py":
    'import flask\n\n@app.route(\n  "/tax")\ndef addTax():\n    pass\n\nclass Page(flask.View):\n    @cached\n    def route(self):\n        pass\n',
};

export const envelopeOf = async (client: Client, name: string, args = {}) =>
  JSON.parse(((await client.callTool({ name, arguments: args })).content as [{ text: string }])[0].text);

/** `kirograph serve --http` on a free port, once it is healthy. Declare it with `await using`. */
export async function startServer({ outer, env }: { outer: string; env: NodeJS.ProcessEnv }, ...flags: string[]) {
  const child = Bun.spawn([EXECUTABLE, "serve", "--http", "--port", "0", ...flags], {
    cwd: outer,
    env,
    stderr: "pipe",
  });
  const { promise: started, resolve, reject } = Promise.withResolvers<URL>();
  const listen = async () => {
    let log = "";
    for await (const chunk of child.stderr) {
      log += Buffer.from(chunk);
      const found = /serving (\S+)/.exec(log);
      if (found?.[1]) resolve(new URL(found[1]));
    }
    reject(new Error(log));
  };
  listen();
  const url = await started;
  await until(async () => (await fetch(new URL("/health", url))).ok);
  return {
    url,
    child,
    async connect(key: string, headers = {}, options = {}) {
      const client = new Client({ name: "test", version: "1" });
      const requestInit = { headers: { Authorization: `Bearer ${key}`, ...headers } };
      await client.connect(new StreamableHTTPClientTransport(url, { requestInit, ...options }));
      return client;
    },
    async [Symbol.asyncDispose]() {
      child.kill();
      await child.exited;
    },
  };
}

/** The test's own time limit ends it. */
export async function until(holds: () => Promise<boolean>) {
  while (!(await holds())) await Bun.sleep(50);
}
