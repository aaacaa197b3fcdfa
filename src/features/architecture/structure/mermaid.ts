import type { Cycle } from "./cycles.ts";
import type { Dependency } from "./structure.ts";

const escapeLabel = (text: string): string =>
  text.replace(/[^\p{L}\p{N} ./@_-]/gu, (char) => `#${char.codePointAt(0)};`);

/** Dotted arrows carry only types, and red ones close a cycle. Imports by tests are not drawn. */
export function mermaidOf(
  names: readonly string[],
  dependencies: readonly Dependency[],
  cycles: readonly Cycle[],
): string {
  const ids = new Map(names.map((name, i) => [name, `n${i}`]));
  const closing = new Set(cycles.flatMap(({ closedBy }) => closedBy.map(({ from, to }) => `${from}\0${to}`)));
  const drawn = dependencies.filter(({ imports, typeOnly }) => imports + typeOnly > 0);
  const red = drawn.flatMap(({ from, to }, i) => (closing.has(`${from}\0${to}`) ? [i] : []));
  return [
    "flowchart TD",
    ...names.map((name) => `  ${ids.get(name)}["${escapeLabel(name)}"]`),
    ...drawn.map(
      ({ from, to, imports }) => `  ${ids.get(from)} ${imports ? `-->|${imports}|` : "-.->"} ${ids.get(to)}`,
    ),
    ...(red.length > 0 ? [`  linkStyle ${red.join()} stroke:#d33`] : []),
  ].join("\n");
}
