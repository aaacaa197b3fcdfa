/** Frameworks whose routes are the paths of files. */

import type { Mark } from "../model/routes.ts";
import { moduleMember } from "../resolve/names.ts";
import { type Framework, joinUrl, SCRIPT_LANGUAGES } from "./framework.ts";
import { type FileView, firstDecl, placeOf } from "./sites.ts";

const EXPORTED_VERBS = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

export interface FileRoute {
  /** Its first group is the URL's path, as folders; a second may name the method. */
  pattern: RegExp;
  /** The method of the default export. Without it, each export that is named like a verb is a route. */
  method?: string;
}

/** `(groups)`, `@slots` and `index` do not show in a URL. */
const urlOf = (folders: string): string =>
  joinUrl(
    folders
      .split("/")
      .filter((part) => !/^(\(.*\)|@.*|index|)$/.test(part))
      .join("/"),
  );

export function fileFramework(name: string, dependency: string, routes: FileRoute[]): Framework {
  function find(view: FileView): Mark[] {
    const { ev, file } = view;
    if (!/(^|\/)(app|pages|routes|server)\//.test(file.path)) return [];
    const [owner] = view.packages;
    if (!owner?.dependencies.includes(dependency)) return [];
    const relative = file.path.slice(owner.folder ? owner.folder.length + 1 : 0);
    const route = routes.find(({ pattern }) => pattern.test(relative));
    const [, folders = "", verb] = route?.pattern.exec(relative) ?? [];
    const exports = !route
      ? []
      : route.method
        ? [["default", verb ?? route.method]]
        : EXPORTED_VERBS.map((one) => [one, one]);
    return exports.flatMap(([exported = "", method = ""]): Mark[] => {
      const meaning = moduleMember(ev, file.root, exported);
      if (!meaning || (meaning.is !== "declared" && exported !== "default")) return [];
      const handler = placeOf(firstDecl(meaning));
      const line = handler?.path === file.path ? (file.facts.symbolLines[handler.symbol] ?? 1) : 1;
      return [
        {
          is: "route",
          router: name,
          method,
          path: urlOf(folders),
          line,
          handler: handler ?? { path: file.path, symbol: 0 },
        },
      ];
    });
  }
  return { name, languages: SCRIPT_LANGUAGES, find };
}
