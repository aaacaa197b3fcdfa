import { afterAll, beforeAll, expect, test } from "bun:test";
import { chromium } from "playwright-core";
import { TestProject } from "../support/project.ts";

const executablePath =
  process.env.CHROMIUM ??
  ["chromium", "chromium-browser", "google-chrome"].map((name) => Bun.which(name)).find(Boolean);
const MARKUP = "</pre><img src=x onerror=alert(1)>";
let project: TestProject;
let server: Bun.Subprocess<"pipe", "pipe", "pipe">;
let url: string;

beforeAll(async () => {
  project = new TestProject({
    "src/web/page.ts": 'import { total } from "../shop/cart.ts";\nexport function show() { return total(); }\n',
    "src/shop/cart.ts": `import { show } from "../web/page.ts";\nexport function total() { return "${MARKUP}"; }\n`,
  });
  server = project.spawn("ui");
  url = new TextDecoder().decode((await server.stdout.getReader().read()).value).trim();
});

afterAll(async () => {
  server.kill();
  await server.exited;
  await project[Symbol.asyncDispose]();
});

test("it serves only itself, and only indexed files", async () => {
  const status = async (path, headers = {}) => (await fetch(url + path, { headers })).status;
  expect(url).toStartWith("http://127.0.0.1:");
  expect(await status("")).toBe(200);
  expect(await status("", { Host: "other.example" })).toBe(403);
  expect(await status("", { Origin: "http://other.example" })).toBe(403);
  for (const path of ["file?path=../home/x", "file?path=.git/config", "symbol?id=1", "?package=nope", "nope"]) {
    expect(await status(path)).toBe(404);
  }
  expect(project.run(["ui", "--port", new URL(url).port]).stderr).toContain("in use");
});

test.skipIf(!executablePath)(
  "in Chromium, the keyboard goes from the overview to a symbol and its caller",
  async () => {
    const args = ["--disable-background-networking", "--disable-component-update", "--disable-sync"];
    await using browser = await chromium.launch({ executablePath, args });
    const page = await browser.newPage();
    const faults = [];
    page.on("pageerror", (error) => faults.push(error));
    page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
    await page.goto(url);
    expect(await page.locator(".box.cycle").count()).toBe(2);
    expect(await page.locator(".arrow.closing").count()).toBe(1);
    expect(await page.getByLabel("Coupling").innerText()).toMatch(/src\/shop\s+1\s+1\s+1\s+0.50/);

    await page.keyboard.press("/");
    await page.keyboard.insertText("total");
    await page.waitForSelector(".hits a");
    expect(page.url()).toEndWith("/search?q=total");
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await page.waitForSelector(".source");
    expect(await page.locator(".source").innerText()).toContain(MARKUP);
    expect(await page.locator("img").count()).toBe(0);

    await page.getByLabel("Callers", { exact: true }).getByText("show").press("Enter");
    await page.getByLabel("Callees", { exact: true }).waitFor();
    project.write({ "src/web/page.ts": "\n\nexport function show() { return 42; }\n" });
    await page.reload();
    expect(await page.locator("#L3").innerText()).toContain("return 42");

    const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
    expect(await background()).toBe("rgb(255, 255, 255)");
    await page.emulateMedia({ colorScheme: "dark" });
    expect(await background()).toBe("rgb(20, 23, 28)");
    expect(faults).toEqual([]);
  },
);
