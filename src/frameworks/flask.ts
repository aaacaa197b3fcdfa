import { routerFramework } from "./routers.ts";

export const flask = routerFramework({
  name: "Flask",
  languages: ["python"],
  modules: /^(flask|quart)$/,
  mounts: /^register_blueprint$/,
  prefixOption: "url_prefix",
  mountReplacesPrefix: true,
  endpoints(site, view) {
    if (site.name !== "route" && site.name !== "add_url_rule") return site.isDecorator ? undefined : [];
    const methods = view.texts(view.option(site, "methods"));
    return [
      {
        methods: methods.length > 0 ? methods : ["GET"],
        path: view.text(site.args[0]),
        handler: view.option(site, "view_func") ?? site.args[2],
      },
    ];
  },
});
