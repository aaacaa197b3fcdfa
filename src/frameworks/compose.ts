/** Gives each route its full path, through the mounts of all files. */
import type { Mark, Mount, RouteMark } from "../model/routes.ts";
import { joinUrl } from "./framework.ts";

/** A router that is mounted in more ways than this keeps the first. */
const MAX_PREFIXES = 16;
const MAX_DEPTH = 32;

export interface Route<Handler> extends Pick<RouteMark<Handler>, "method" | "path" | "line" | "endLine" | "handler"> {
  file: string;
}

/** `marks` are those of one framework, by file. */
export function composeRoutes<Handler>(files: { path: string; marks: Mark<Handler>[] }[]): Route<Handler>[] {
  const all = files.flatMap(({ marks }) => marks);
  const aliases = new Map(all.flatMap((mark) => (mark.is === "alias" ? [[mark.router, mark.of] as const] : [])));
  const canonical = (router: string): string => {
    let id = router;
    for (let hops = 0; hops < MAX_DEPTH && aliases.has(id); hops++) id = aliases.get(id) ?? id;
    return id;
  };
  const ownPrefixes = new Map(
    all.flatMap((mark) => (mark.is === "prefix" ? [[mark.router, mark.prefix] as const] : [])),
  );
  const mounts = Map.groupBy(
    all.filter((mark): mark is Mount => mark.is === "mount"),
    ({ router }) => canonical(router),
  );
  const known = new Map<string, string[]>();

  /** Empty when nothing mounts it. */
  function mountedAt(router: string, depth: number): string[] {
    const cached = known.get(router);
    if (cached || depth > MAX_DEPTH) return cached ?? [];
    known.set(router, []);
    const prefixes = (mounts.get(router) ?? []).flatMap(({ parent, prefix, replacesPrefix, isTentative }) =>
      prefixesOf(canonical(parent), isTentative, depth + 1).map((outer) =>
        joinUrl(outer, prefix, replacesPrefix ? "" : (ownPrefixes.get(router) ?? "")),
      ),
    );
    known.set(router, [...new Set(prefixes)].slice(0, MAX_PREFIXES));
    return known.get(router) ?? [];
  }

  function prefixesOf(router: string, isTentative = false, depth = 0): string[] {
    const prefixes = mountedAt(router, depth);
    return prefixes.length > 0 || isTentative ? prefixes : [ownPrefixes.get(router) ?? ""];
  }

  return files.flatMap(({ path: file, marks }) =>
    marks.flatMap((mark) => {
      if (mark.is !== "route") return [];
      const { method, path, line, endLine, handler } = mark;
      return prefixesOf(canonical(mark.router), mark.isTentative).map((prefix) => ({
        file,
        method: method.toUpperCase(),
        path: joinUrl(prefix, path),
        line,
        endLine,
        handler,
      }));
    }),
  );
}
