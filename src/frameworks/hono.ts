import { SCRIPT_LANGUAGES } from "./framework.ts";
import { routerFramework } from "./routers.ts";

export const hono = routerFramework({
  name: "Hono",
  languages: SCRIPT_LANGUAGES,
  modules: /^(hono(\/(tiny|quick))?|@hono\/zod-openapi)$/,
  groups: /^basePath$/,
  mounts: /^route$/,
  endpoints: (site, view) =>
    site.name === "on" ? [{ methods: view.texts(site.args[0]), path: view.text(site.args[1]) }] : undefined,
});
