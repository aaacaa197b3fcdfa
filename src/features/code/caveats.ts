import type { GraphNode } from "../../graph/index.ts";
import { SymbolFlag } from "../../model/kinds.ts";

/** Ways in which a symbol can be called that leave no edge. An empty list of callers must not read as "unused". */
export function unseenCallers({ flags, kind, name }: GraphNode): string[] {
  const reasons = [
    flags & SymbolFlag.Decorated && "it is decorated, so a framework may call it",
    flags & SymbolFlag.Override && "it may override a member of a library's type",
    (/^__\w+__$|^(main|init)$/.test(name) || kind === "route") && "the runtime may call it",
    flags & SymbolFlag.Exported && "it is exported, so other projects may use it",
  ];
  return reasons.filter((reason) => typeof reason === "string");
}

export const cautionOf = (reasons: readonly string[]): string =>
  `That does not prove it unused: ${[...reasons, "reflection and calls by computed name leave no trace"].join("; ")}.`;
