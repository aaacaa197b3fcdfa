import type { Findings } from "../model/routes.ts";
import type { SourceFile } from "../resolve/declarations.ts";
import type { Evaluator } from "../resolve/evaluator.ts";
import { FRAMEWORKS } from "./list.ts";
import { FileView } from "./sites.ts";

export { composeRoutes } from "./compose.ts";

/** What each framework finds in a file. It runs within the file's link, so what it reads is recorded too. */
export function inspectFile(ev: Evaluator, file: SourceFile): Findings[] {
  const view = new FileView(ev, file);
  return FRAMEWORKS.flatMap(({ name, languages, modules, find, isCommon }) => {
    if (!languages.includes(file.facts.language)) return [];
    ev.startUse();
    const marks = find?.(view) ?? [];
    const isUsed =
      marks.some((mark) => mark.is === "route" && !mark.isTentative) ||
      (!isCommon && modules !== undefined && view.imports(modules));
    return isUsed || marks.length > 0 ? { framework: name, isUsed, marks } : [];
  });
}
