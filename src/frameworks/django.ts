import { Op } from "../model/facts.ts";
import type { Mark } from "../model/routes.ts";
import { ANY, type Framework } from "./framework.ts";
import { type FileView, siteAt } from "./sites.ts";

const modules = /^django\.(urls|conf\.urls)\b/;

/** Each URL module is a router. */
function find(view: FileView): Mark[] {
  const { file, ev } = view;
  return (view.imports(modules) ? view.sites : []).flatMap((site): Mark[] => {
    const [pattern, target = 0] = site.args;
    const path = /^(re_)?path$|^url$/.test(site.name) ? view.text(pattern)?.replace(/^\^|\$$/g, "") : undefined;
    if (path === undefined) return [];
    const inner = file.expr(target)[0] === Op.Call ? siteAt(file, target) : undefined;
    if (inner?.name !== "include")
      return [{ is: "route", router: file.path, method: ANY, path, line: site.line, handler: view.symbol(target) }];
    const named = view.text(inner.args[0]);
    const module = named === undefined ? ev.meaning(file, inner.args[0] ?? 0) : ev.project.findModule(file, named);
    const child =
      "file" in module && typeof module.file === "string"
        ? module.file
        : "is" in module && module.is === "module"
          ? module.decl.file.path
          : undefined;
    return child === undefined ? [] : [{ is: "mount", parent: file.path, router: child, prefix: path }];
  });
}

export const django: Framework = { name: "Django", languages: ["python"], modules, find };
