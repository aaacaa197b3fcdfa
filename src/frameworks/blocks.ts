/** For frameworks whose routes nest in blocks, as in Rails. */
import type { Site } from "./sites.ts";

/** Visits sites in order. What `visit` returns for one is the context of all the sites within its lines. */
export function walkBlocks<Context>(
  sites: Site[],
  root: Context,
  visit: (site: Site, context: Context) => Context | undefined,
): void {
  const open: { endLine: number; context: Context }[] = [];
  for (const site of sites) {
    while ((open.at(-1)?.endLine ?? site.line) < site.line) open.pop();
    const context = visit(site, open.at(-1)?.context ?? root);
    if (context !== undefined) open.push({ endLine: site.endLine, context });
  }
}

export interface Action {
  action: string;
  method: string;
  path: string;
}

/** The routes that `resources` stands for, with each framework's names for create, new and destroy. */
export const resourceActions = (id: string, [create, form, destroy]: [string, string, string]): Action[] => [
  { action: "index", method: "GET", path: "" },
  { action: create, method: "POST", path: "" },
  { action: form, method: "GET", path: form },
  { action: "show", method: "GET", path: id },
  { action: "edit", method: "GET", path: `${id}/edit` },
  { action: "update", method: "PATCH", path: id },
  { action: "update", method: "PUT", path: id },
  { action: destroy, method: "DELETE", path: id },
];

export const chosenActions = (actions: Action[], only: string[], except: string[]): Action[] =>
  actions.filter(({ action }) => (only.length === 0 || only.includes(action)) && !except.includes(action));

export const singular = (word: string): string => word.replace(/ies$/, "y").replace(/(?<=s|x|ch|sh)es$|(?<!s)s$/, "");
