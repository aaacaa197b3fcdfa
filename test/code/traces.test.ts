import { afterAll, expect, test } from "bun:test";
import { TestProject } from "../support/project.ts";

// The innermost function is trivial and its callers are long, so only the order of the frames favours it.
const SYNTAX = {
  py: (name, body) => `def ${name}(x):\n${body}`,
  js: (name, body) => `export function ${name}(x) {\n${body}}\n`,
  go: (name, body) => `package shop; func ${name}(x T) {\n${body}}\n`,
  rs: (name, body) => `pub fn ${name}(x: T) {\n${body}}\n`,
  rb: (name, body) => `def ${name}(x)\n${body}end\n`,
  java: (name, body, type) => `package com.acme; class ${type} { void ${name}(T x) {\n${body}}}\n`,
  kt: (name, body) => `package com.acme; fun ${name}(x: T) {\n${body}}\n`,
  cs: (name, body, type) => `namespace Acme; class ${type} { void ${name}(T x) {\n${body}}}\n`,
};
const projects = Object.fromEntries(
  Object.entries(SYNTAX).map(([extension, write]) => {
    const file = (type, name, lines) => [
      `${extension === "java" ? "src/com/acme" : "shop"}/${type}.${extension}`,
      write(name, "    x.step(x);\n".repeat(lines), type),
    ];
    const files = [file("Scale", "weigh", 1), file("Orders", "ship", 25), file("Server", "serve", 40)];
    return [extension, new TestProject(Object.fromEntries(files))];
  }),
);
afterAll(() => Promise.all(Object.values(projects).map((project) => project[Symbol.asyncDispose]())));

const PYTHON = `Traceback (most recent call last):
  File "/app/shop/Orders.py", line 5, in ship
    x.step(x);
    ^^^^^^
  File "/app/shop/Scale.py", line 2, in weigh
    x.step(x);
ValueError: bad`;

test.each([
  ["py", PYTHON],
  ["py", `Fix this:\n\`\`\`\n${PYTHON}\n\`\`\``],
  ["py", PYTHON.replace(/\s+/g, " ")],
  [
    "py",
    `Traceback (most recent call last):
  File "/app/shop/Server.py", line 5, in serve
KeyError: 'a'

During handling of the above exception, another exception occurred:

${PYTHON}`,
  ],
  [
    "js",
    `/app/shop/Scale.js:2
    x.step(x);
      ^

TypeError: x is no function
    at weigh (/app/shop/Scale.js:2:9)
    at new Promise (<anonymous>)
    at async Promise.all (index 0)
    at async ship (file:///app/shop/Orders.js:5:3)
    at process.processTicksAndRejections (node:internal/process/task_queues:95:5)

Node.js v20.1.0`,
  ],
  ["js", "Error: boom\nat weigh (/app/shop/Scale.js:2:9)\nat ship (/app/shop/Orders.js:5:3)"],
  [
    "java",
    `java.lang.RuntimeException: failed
\tat com.acme.Server.serve(Server.java:12)
Caused by: java.lang.NullPointerException
\tat org.eclipse.jetty.Server.handle(Server.java:20) ~[jetty.jar:9]
\tat app//com.acme.Scale.lambda$weigh$0(Scale.java:2)
\tat com.acme.Orders.ship(Orders.java:5)
\t... 3 more`,
  ],
  [
    "kt",
    "java.lang.IllegalStateException\n\tat com.acme.ScaleKt$weigh$1.invoke(Scale.kt:2)\n\tat com.acme.OrdersKt.ship(Orders.kt:5)",
  ],
  [
    "go",
    `panic: runtime error: index out of range
[signal SIGSEGV: segmentation violation]

goroutine 1 [running]:
example.com/app/shop.weigh(...)
\t/home/u/app/shop/Scale.go:2
example.com/app/shop.ship({0x0, 0x0})
\t/home/u/app/shop/Orders.go:5 +0x1d
exit status 2`,
  ],
  [
    "cs",
    `Unhandled exception. System.NullReferenceException: Object reference not set
   at Acme.Scale.weigh(T x) in C:\\app\\shop\\Scale.cs:line 2
--- End of stack trace from previous location ---
   at Acme.Orders.ship(T x) in C:\\app\\shop\\Orders.cs:line 5`,
  ],
  ["cs", "System.Exception: failed\n   at Acme.Scale.<weigh>d__3.MoveNext()\n   at Acme.Orders.ship(T x)"],
  ["rb", "NoMethodError (undefined method `foo'):\n\nshop/Scale.rb:2:in `weigh'\nshop/Orders.rb:5:in `block in ship'"],
  [
    "rs",
    `thread 'main' panicked at /rustc/abc/library/core/src/slice/mod.rs:20:5:
index out of bounds
stack backtrace:
   0: app::scale::weigh
             at ./shop/Scale.rs:2:5
   1: app::orders::ship
             at ./shop/Orders.rs:5:5
note: Some details are omitted, run with \`RUST_BACKTRACE=full\` for a verbose backtrace.`,
  ],
])("a bare trace leads to its innermost frame in the project: %s %#", async (extension, task) => {
  expect(await projects[extension].ask("context", { task })).toMatch(/^\S+Scale\.\w+:\S+ \S*weigh \(below\)/);
});

test("a .NET frame without a path finds a constructor", async () => {
  await using project = new TestProject({
    "Scale.cs": "class Scale {\n  Scale(int grams) { Tare(); }\n}\n",
    "Orders.cs": `class Orders { void Ship() {\n${"  Step();\n".repeat(20)}} }\n`,
  });
  const task = "System.Exception: failed\n   at Acme.Scale..ctor(Int32 grams)\n   at Acme.Orders.Ship()";
  expect(project.cli("context", task)).toMatch(/^Scale\.cs:[\s\S]*Tare\(\)/);
});
