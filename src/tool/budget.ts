/** Characters in one answer, unless a tool sets its own. Clients cut longer results without saying what is gone. */
export const DEFAULT_BUDGET = 24_000;

/** The leading items whose text, a line each, fits in `budget` characters. */
export function takeWithin<T>(items: readonly T[], budget: number, textOf: (item: T) => string = String): T[] {
  let left = budget;
  const end = items.findIndex((item) => {
    left -= textOf(item).length + 1;
    return left < 0;
  });
  return items.slice(0, end < 0 ? undefined : end);
}

/** Joins as many lines as fit, and ends with `more(omitted)` if some did not. */
export function fitLines(lines: readonly string[], budget: number, more: (omitted: number) => string): string {
  if (takeWithin(lines, budget + 1).length === lines.length) return lines.join("\n");
  const kept = takeWithin(lines, budget - more(lines.length).length);
  return [...kept, more(lines.length - kept.length)].join("\n");
}

/** The last resort for an answer that its tool left too long: cuts at a line's end and says so. */
export function clip(text: string, budget: number, howToGetMore: string): string {
  if (text.length <= budget) return text;
  const notice = (cut: number): string => `\n[${cut} more characters cut. ${howToGetMore}]`;
  const room = Math.max(0, budget - notice(text.length).length);
  const lineEnd = text.lastIndexOf("\n", room);
  const kept = text.slice(0, lineEnd > room / 2 ? lineEnd : room).toWellFormed();
  return kept + notice(text.length - kept.length);
}
