import { ANY } from "./framework.ts";
import { routerFramework } from "./routers.ts";

export const netHttp = routerFramework({
  name: "net/http",
  languages: ["go"],
  modules: /^net\/http$/,
  isCommon: true,
  endpoints(site, view) {
    const [, method = ANY, path] = /^(?:([A-Z]+) +)?(\/.*)/.exec(view.text(site.args[0]) ?? "") ?? [];
    return /^Handle(Func)?$/.test(site.name) ? [{ methods: [method], path }] : [];
  },
});
