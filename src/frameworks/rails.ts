import type { Mark } from "../model/routes.ts";
import { findMember } from "../resolve/members.ts";
import { packageMember } from "../resolve/names.ts";
import { instanceOf } from "../resolve/types.ts";
import { chosenActions, resourceActions, singular, walkBlocks } from "./blocks.ts";
import { type Framework, HTTP_VERB, joinUrl } from "./framework.ts";
import { type FileView, firstDecl, placeOf } from "./sites.ts";

interface Context {
  path: string;
  /** The folder of its controllers. */
  module: string;
  resource?: { controller: string; collection: string; member: string };
}

const camelCase = (word: string): string => word.replace(/(?:^|_)(\w)/g, (_, letter: string) => letter.toUpperCase());

function find(view: FileView): Mark[] {
  const { ev, file } = view;
  if (!/(^|\/)config\/routes(\/.*)?\.rb$/.test(file.path)) return [];
  const marks: Mark[] = [];
  walkBlocks<Context>(view.sites, { path: "", module: "" }, (site, context) => {
    const option = (key: string): string | undefined => view.text(view.option(site, key));
    const add = (method: string, path: string, controller: string, action: string): void => {
      const modules = `${context.module}/${controller}_controller`.split("/").filter(Boolean).map(camelCase);
      const type = packageMember(ev, ["rb", ...modules.slice(0, -1)].join("."), modules.at(-1) ?? "", file);
      const handler = type && placeOf(firstDecl(findMember(ev, instanceOf(ev, type, []), action)));
      marks.push({ is: "route", router: "rails", method, path, line: site.line, handler });
    };
    const { name } = site;
    const first = view.text(site.args[0]);
    if (name === "namespace")
      return { path: joinUrl(context.path, option("path") ?? first ?? ""), module: `${context.module}/${first}` };
    if (name === "scope")
      return {
        ...context,
        path: joinUrl(context.path, option("path") ?? first ?? ""),
        module: `${context.module}/${option("module") ?? ""}`,
      };
    if ((name === "member" || name === "collection") && context.resource)
      return { ...context, path: context.resource[name] };
    if ((name === "resources" || name === "resource") && first) {
      const isOne = name === "resource";
      const collection = joinUrl(context.path, option("path") ?? first);
      const controller = option("controller") ?? (isOne ? `${first}s` : first);
      const all = resourceActions(isOne ? "" : ":id", ["create", "new", "destroy"]).slice(isOne ? 1 : 0);
      for (const { action, method, path } of chosenActions(
        all,
        view.texts(view.option(site, "only")),
        view.texts(view.option(site, "except")),
      )) {
        add(method, joinUrl(collection, path), controller, action);
      }
      const resource = { controller, collection, member: joinUrl(collection, isOne ? "" : ":id") };
      return { ...context, resource, path: joinUrl(collection, isOne ? "" : `:${singular(first)}_id`) };
    }
    if (name !== "root" && !HTTP_VERB.test(name)) return undefined;
    // `get "a" => "b#c"` has its path for a key.
    const [pair = 0] = site.named;
    const path = name === "root" ? "" : (first ?? String(file.expr(pair)[1]));
    const target = option("to") ?? (name === "root" ? first : first === undefined ? view.text(pair) : undefined);
    const [controller = "", action = path] =
      target?.split("#") ?? (context.resource ? [context.resource.controller] : path.split("/").filter(Boolean));
    const on = option("on");
    add(
      name === "root" ? "GET" : name,
      joinUrl((on === "member" || on === "collection" ? context.resource?.[on] : undefined) ?? context.path, path),
      controller,
      action,
    );
    return undefined;
  });
  return marks;
}

export const rails: Framework = { name: "Rails", languages: ["ruby"], find };
