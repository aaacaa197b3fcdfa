/** Syntax that the grammar misreads, rewritten to something of the same length that it reads right. */

/** A generic call signature on a line of its own. Without a semicolon before it, it is taken for type arguments. */
const BARE_SIGNATURE = /^[ \t]+<(?=\s*(?:const )?[A-Z]\w*(?:\s+extends\b|\s*[=,]\s|>\(|,>))/gm;
const TYPE_STAR_EXPORT = /^([ \t]*export )type(?= \*)/gm;
const VARIANCE = /([<,]\s*)(in out|in|out)(?= [A-Z]\w*(?:\s+extends\b|\s*[=,>]))/g;
const COMMENT_LINE = /^\s*(\/\/|\/\*|\*|$)/;

const blank = (_: string, kept: string, word = "type"): string => kept + " ".repeat(word.length);

/** Whether the code before a line ends a type, rather than opening something that the line continues. */
function followsType(source: string, lineStart: number): boolean {
  for (let end = lineStart - 1, lines = 0; end > 0 && lines < 200; lines++) {
    const start = source.lastIndexOf("\n", end - 1) + 1;
    const line = source.slice(start, end);
    if (!COMMENT_LINE.test(line))
      return /(?<!\breturn|\bextends|\bnew)(?<!=>)(?<=[\w>\])}'"])\s*(\/\/.*)?$/.test(line.slice(-200));
    end = start - 1;
  }
  return false;
}

export function repair(source: string): string {
  let text = source;
  if (text.includes("  <") || text.includes("\t<")) {
    text = text.replace(BARE_SIGNATURE, (match, at: number) =>
      followsType(source, at) ? `;${match.slice(1)}` : match,
    );
  }
  if (text.includes("export type *"))
    text = text.replace(TYPE_STAR_EXPORT, (match, kept: string) => blank(match, kept));
  return text.includes("<in ") || text.includes("out ") ? text.replace(VARIANCE, blank) : text;
}
