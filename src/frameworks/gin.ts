import { routerFramework } from "./routers.ts";

export const gin = routerFramework({
  name: "Gin",
  languages: ["go"],
  modules: /^github\.com\/gin-gonic\/gin$/,
  groups: /^Group$/,
  // `c.Get("key")` on a context is no route.
  endpoints: (site) => (/^([A-Z]+|Any)$/.test(site.name) ? undefined : []),
});
