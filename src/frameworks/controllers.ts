/** Frameworks whose routes are decorators on a class and its methods. */
import type { Mark } from "../model/routes.ts";
import { type Framework, joinUrl } from "./framework.ts";
import type { FileView, Site } from "./sites.ts";

export interface ControllerStyle extends Omit<Framework, "find"> {
  modules: RegExp;
  /** Matches the decorators that give a class its prefix. */
  prefix: RegExp;
  /** The HTTP methods of a decorator on a method; undefined if it makes no route. */
  methods(site: Site, view: FileView): string[] | undefined;
  /** The full path, if it is not the two joined. */
  expand?(prefix: string, path: string, names: { controller: string; action: string }): string;
  /** Whether a file uses the framework without importing it. */
  isImplied?(view: FileView): boolean;
}

const pathsOf = (site: Site, view: FileView): string[] =>
  view.texts(site.args[0] ?? view.option(site, "path") ?? view.option(site, "value"));

export function controllerFramework(style: ControllerStyle): Framework {
  const { name, languages, modules } = style;
  function find(view: FileView): Mark[] {
    if (!view.imports(modules) && !style.isImplied?.(view)) return [];
    const decorators = Map.groupBy(
      view.sites.filter((site) => site.isDecorator),
      (site) => site.source,
    );
    return [...decorators].flatMap(([symbol, own]) => {
      const action = view.declOf(symbol);
      if (!action.parent || action.parent.symbol <= 0) return [];
      const stated = (decorators.get(action.parent.symbol) ?? [])
        .filter((site) => style.prefix.test(site.name))
        .flatMap((site) => pathsOf(site, view));
      const names = { controller: action.parent.name, action: action.name };
      const beside = own.filter((site) => style.prefix.test(site.name)).flatMap((site) => pathsOf(site, view));
      return own.flatMap((site) => {
        const paths = [pathsOf(site, view), beside, [""]].find((list) => list.length > 0) ?? [];
        const full = (stated.length > 0 ? stated : [""]).flatMap((prefix) =>
          paths.map((path) => style.expand?.(prefix, path, names) ?? joinUrl(prefix, path)),
        );
        const handler = { path: view.file.path, symbol };
        return (style.methods(site, view) ?? []).flatMap((method) =>
          full.map((path): Mark => ({ is: "route", router: name, method, path, line: site.line, handler })),
        );
      });
    });
  }
  return { name, languages, modules, find };
}
