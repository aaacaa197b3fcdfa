import { Op } from "../model/facts.ts";
import type { Mark } from "../model/routes.ts";
import { findMember } from "../resolve/members.ts";
import { resourceActions, singular, walkBlocks } from "./blocks.ts";
import { ANY, type Framework, HTTP_VERB, joinUrl } from "./framework.ts";
import { type FileView, firstDecl, placeOf, type Site, siteAt } from "./sites.ts";

/** The calls of a chain that starts at the `Route` facade; empty for any other. */
function chainOf(view: FileView, site: Site): Site[] {
  const chain = [site];
  while (view.file.expr(chain[0]?.receiver ?? 0)[0] === Op.Call)
    chain.unshift(siteAt(view.file, chain[0]?.receiver ?? 0));
  return view.library(chain[0]?.receiver ?? 0)?.name === "Route" ? chain : [];
}

function find(view: FileView): Mark[] {
  const { ev, file } = view;
  if (!file.facts.callEnds || !view.sites.some(({ receiver }) => file.expr(receiver)[1] === "Route")) return [];
  const marks: Mark[] = [];
  walkBlocks(
    view.sites,
    { path: /(^|\/)routes\/api\.php$/.test(file.path) ? "api" : "", controller: 0 },
    (site, context) => {
      const chain = chainOf(view, site);
      const argumentOf = (name: string): number | undefined => chain.find((call) => call.name === name)?.args[0];
      const base = joinUrl(context.path, view.text(argumentOf("prefix")) ?? "");
      const controller = argumentOf("controller") ?? context.controller;
      if (chain.length > 0 && site.name === "group") return { path: base, controller };
      const first = view.text(site.args[0]);
      if (chain.length === 0 || first === undefined) return undefined;
      const add = (method: string, path: string, type: number, action: string | undefined): void => {
        const handler =
          action === undefined ? view.symbol(type) : placeOf(firstDecl(findMember(ev, ev.value(file, type), action)));
        marks.push({
          is: "route",
          router: "laravel",
          method,
          path: joinUrl(base, first, path),
          line: site.line,
          endLine: site.endLine,
          handler,
        });
      };
      const [, target = 0] = site.args;
      if (HTTP_VERB.test(site.name) || site.name === "any") {
        const action = view.text(target);
        add(site.name === "any" ? ANY : site.name, "", action === undefined ? target : controller, action);
      } else if (/^(api)?resource$/i.test(site.name)) {
        const actions = resourceActions(`{${singular(first.replace(/.*\//, ""))}}`, ["store", "create", "destroy"]);
        for (const { method, path, action } of actions)
          if (site.name === "resource" || !/^(create|edit)$/.test(action)) add(method, path, target, action);
      }
      return undefined;
    },
  );
  return marks;
}

export const laravel: Framework = { name: "Laravel", languages: ["php"], modules: /^Illuminate\\/, find };
