import { SCRIPT_LANGUAGES } from "./framework.ts";
import { routerFramework } from "./routers.ts";

export const fastify = routerFramework({
  name: "Fastify",
  languages: SCRIPT_LANGUAGES,
  modules: /^fastify$/,
  mounts: /^register$/,
  prefixOption: "prefix",
  endpoints(site, view) {
    if (site.name !== "route") return undefined;
    const path = view.text(view.option(site, "url") ?? view.option(site, "path"));
    return [{ methods: view.texts(view.option(site, "method")), path, handler: view.option(site, "handler") }];
  },
});
