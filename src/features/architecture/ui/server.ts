import { basename } from "node:path";
import type { Server } from "bun";
import { codeOf, messageOf, UserError } from "../../../base/errors.ts";
import type { ToolContext } from "../../../tool/index.ts";
import { fileView, searchView, symbolView } from "./code-views.ts";
import { html, pageOf, type View } from "./html.ts";
import { overview } from "./overview.ts";
import style from "./page.css" with { type: "text" };
import script from "./page.js" with { type: "text" };

const VIEWS = new Map<string, (context: ToolContext, query: URLSearchParams) => View>([
  ["/", overview],
  ["/search", searchView],
  ["/symbol", symbolView],
  ["/file", fileView],
]);
const ASSETS = new Map([
  ["/script.js", { text: script, type: "text/javascript" }],
  ["/style.css", { text: style, type: "text/css" }],
]);

const respond = (body: string, type: string, status = 200): Response =>
  new Response(body, {
    status,
    headers: {
      "Content-Type": `${type}; charset=utf-8`,
      "Content-Security-Policy":
        "default-src 'self'; img-src data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
      "Cross-Origin-Resource-Policy": "same-origin",
      "X-Content-Type-Options": "nosniff",
      "Cache-Control": "no-store",
    },
  });

/** Another site could otherwise read the source by pointing a name of its own at this address. Any port may be a tunnel's. */
function isOurs({ headers }: Request): boolean {
  const [host, origin] = [headers.get("Host") ?? "", headers.get("Origin")];
  return /^(127\.0\.0\.1|localhost)(:\d+)?$/.test(host) && (origin === null || origin === `http://${host}`);
}

async function answer(context: ToolContext, request: Request): Promise<Response> {
  if (!isOurs(request)) return respond("This page is served only to itself, on this machine.", "text/plain", 403);
  if (request.method !== "GET" && request.method !== "HEAD") return respond("Only GET.", "text/plain", 405);
  const { pathname, searchParams } = new URL(request.url);
  const asset = ASSETS.get(pathname);
  if (asset) return respond(asset.text, asset.type);
  const page = (view: View, status?: number): Response =>
    respond(pageOf(basename(context.root), searchParams.get("q") ?? "", view), "text/html", status);
  try {
    const view = VIEWS.get(pathname);
    if (!view) throw new UserError(`There is no page ${pathname}.`);
    // A new context reads the config again.
    return page(await context.forProject(context.root).withIndex((current) => view(current, searchParams)));
  } catch (error) {
    const [title, status] = error instanceof UserError ? ["Not found", 404] : ["Failed", 500];
    return page({ title, body: html`<h1>${title}</h1><p>${messageOf(error)}</p>` }, status);
  }
}

export function serve(context: ToolContext, port: number): Server<undefined> {
  try {
    return Bun.serve({ hostname: "127.0.0.1", port, idleTimeout: 255, fetch: (request) => answer(context, request) });
  } catch (error) {
    if (codeOf(error) === "EADDRINUSE")
      throw new UserError(`Port ${port} is in use. Choose another, or leave --port out.`);
    throw error;
  }
}
