/** -1 for a blank line. */
export const indentOf = (text = ""): number => text.search(/\S/);

/** The nearest line above `line`, by at most `mostLines`, that is indented less. Lines count from 1. */
export function outerLineOf(lines: readonly string[], line: number, mostLines: number): number | undefined {
  const indent = indentOf(lines[line - 1]);
  for (let at = line - 1; at >= Math.max(1, line - mostLines); at--) {
    const own = indentOf(lines[at - 1]);
    if (own >= 0 && own < indent) return at;
  }
  return undefined;
}
