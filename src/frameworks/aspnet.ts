import { Op } from "../model/facts.ts";
import { controllerFramework } from "./controllers.ts";
import { ANY, type Framework, joinUrl } from "./framework.ts";
import { routerFramework } from "./routers.ts";

const shared = { name: "ASP.NET", languages: ["csharp"], modules: /^Microsoft\.AspNetCore\b/ };
const HTTP_ATTRIBUTE = /^Http(Get|Post|Put|Patch|Delete|Head|Options)Attribute$/;

const controllers = controllerFramework({
  ...shared,
  prefix: /^RouteAttribute$/,
  // Web projects import the framework implicitly.
  isImplied: (view) => view.file.path.endsWith("Controller.cs"),
  methods(site, view) {
    const hasVerb = view.sites.some((other) => other.source === site.source && HTTP_ATTRIBUTE.test(other.name));
    return HTTP_ATTRIBUTE.exec(site.name)?.slice(1) ?? (site.name === "RouteAttribute" && !hasVerb ? [ANY] : undefined);
  },
  expand: (prefix, path, { controller, action }) =>
    joinUrl(/^~?\//.test(path) ? "" : prefix, path.replace(/^~/, ""))
      .replace("[controller]", controller.replace(/Controller$/, ""))
      .replace("[action]", action),
});

const minimal = routerFramework({
  ...shared,
  groups: /^MapGroup$/,
  isRouter(view, file, id) {
    const name = view.library(id, file)?.name ?? "";
    return /^(WebApplication|IEndpointRouteBuilder|RouteGroupBuilder)\b/.test(name) && file.expr(id)[0] !== Op.Call;
  },
  endpoints: (site, view) =>
    /^Map(Get|Post|Put|Patch|Delete)$/.test(site.name)
      ? [{ methods: [site.name.slice(3)], path: view.text(site.args[0]) }]
      : [],
});

export const aspnet: Framework = {
  ...shared,
  find: (view) => [controllers, minimal].flatMap((part) => part.find?.(view) ?? []),
};
