import { Op } from "../model/facts.ts";
import { ANY, HTTP_VERB } from "./framework.ts";
import { type Endpoint, routerFramework } from "./routers.ts";
import { siteAt } from "./sites.ts";

export const axum = routerFramework({
  name: "Axum",
  languages: ["rust"],
  modules: /^axum$/,
  mounts: /^(nest|merge)$/,
  endpoints(site, view) {
    const endpoints: Endpoint[] = [];
    // `get(list).post(create)`
    for (let id = site.name === "route" ? (site.args[1] ?? 0) : 0; view.file.expr(id)[0] === Op.Call; ) {
      const { name, args, receiver } = siteAt(view.file, id);
      if (HTTP_VERB.test(name) || name === "any")
        endpoints.unshift({ methods: [name === "any" ? ANY : name], path: view.text(site.args[0]), handler: args[0] });
      id = receiver;
    }
    return endpoints;
  },
});
