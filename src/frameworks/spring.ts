import { type ExprId, Op } from "../model/facts.ts";
import { controllerFramework } from "./controllers.ts";
import { ANY } from "./framework.ts";

export const spring = controllerFramework({
  name: "Spring",
  languages: ["java", "kotlin"],
  modules: /^org\.springframework\.web\b/,
  prefix: /^RequestMapping$/,
  methods(site, view) {
    if (site.name !== "RequestMapping") return /^(Get|Post|Put|Patch|Delete)Mapping$/.exec(site.name)?.slice(1);
    const stated = view.option(site, "method");
    if (!stated) return [ANY];
    const expr = view.file.expr(stated);
    return (expr[0] === Op.Tuple ? (expr.slice(2) as ExprId[]) : [stated]).map((id) => view.library(id)?.name ?? ANY);
  },
});
