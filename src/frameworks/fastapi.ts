import { routerFramework } from "./routers.ts";

export const fastapi = routerFramework({
  name: "FastAPI",
  languages: ["python"],
  modules: /^fastapi$/,
  mounts: /^(include_router|mount)$/,
  prefixOption: "prefix",
  endpoints(site, view) {
    if (!/^(add_)?api_route$/.test(site.name)) return site.isDecorator ? undefined : [];
    const methods = view.texts(view.option(site, "methods"));
    return [{ methods: methods.length > 0 ? methods : ["GET"], path: view.text(site.args[0]) }];
  },
});
