/** What its line alone says of a place, for files that have no grammar or are spared their parse. */
import type { BoundOccurrence } from "./scan.ts";

const LINE_COMMENT = /^\s*(\/\/|# )/;
const BLOCK_COMMENT = /^\s*(\/\*|\* )/;
/** Up to a place within a string, and not within braces, which may interpolate. */
const OPEN_STRING = /^(?:[^"'`/#]|"[^"\\]*"|'[^'\\]*')*(?:"[^"\\{$]*|'[^'\\{$]*|`(?:[^`\\{$]|\$\{[^{}`]*\})*)$/;
const ACCESS = /[\w)\]][.#:]$|(\{\{|\{%|<%|\$\{)[^}%]*$/;

export const isComment = (line: string): boolean => LINE_COMMENT.test(line) || BLOCK_COMMENT.test(line);

export const before = ({ text, column }: BoundOccurrence): string => text.slice(0, column);
export const after = ({ text, column, name }: BoundOccurrence): string =>
  text.slice(column + name.length, column + name.length + 40);

export const endsPath = (place: BoundOccurrence): boolean =>
  place.text[place.column - 1] === "/" && /^[\w.]*["']/.test(after(place));

/** In a comment that begins its line, or a word among others in a string. */
export function textFormOf(source: string, place: BoundOccurrence): "prose" | "string" | undefined {
  if (place.column > 400) return undefined;
  const start = before(place);
  if (LINE_COMMENT.test(start)) return "prose";
  if (BLOCK_COMMENT.test(start))
    return source.lastIndexOf("/*", place.offset) > source.lastIndexOf("*/", place.offset) ? "prose" : undefined;
  const isAmongWords = /\w $/.test(start) || /^ \w/.test(after(place));
  return isAmongWords && OPEN_STRING.test(start) ? "string" : undefined;
}

/** A string that is the name and nothing else. */
export function isWholeString({ form, text, column, name }: BoundOccurrence): boolean {
  const quote = text[column - 1] ?? "";
  return form === "string" && /["'`]/.test(quote) && text[column + name.length] === quote;
}

/** Text that has the form of code: in a template's expression, or a string that is the name or an access to it. */
export const isLikeCode = (place: BoundOccurrence): boolean =>
  place.form !== "prose" && (isWholeString(place) || ACCESS.test(before(place).slice(-80)));
