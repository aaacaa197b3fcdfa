import { NONE, type Node, type SyntaxTree } from "../../syntax/tree.ts";

const MAX_DOC_LENGTH = 2000;
const MAX_SIGNATURE_LENGTH = 400;
const COMMENT_MARKS =
  /^[ \t]*(?:\/\*+!?|\/\/+!?|\*+(?!\/)|#+'?|--+ ?\|?|\{-\|?|\(\*+)? ?|[ \t]?(?:\*{1,3}\/|-\}|\*\))$/gm;

const cut = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text;

/** The comments that stand directly above a node, as written. */
export function commentsAbove(tree: SyntaxTree, node: Node): string {
  let first = node;
  let last = NONE;
  for (let above = tree.previous(node); tree.type(above).endsWith("comment"); above = tree.previous(above)) {
    const before = tree.previous(above);
    const trailsCode = before !== NONE && tree.endLine(before) === tree.line(above) && tree.type(before) !== "{";
    if (trailsCode || tree.endLine(above) < tree.line(first) - 1) break;
    if (tree.start(above) === 0 && tree.source.startsWith("#!")) break;
    last ||= above;
    first = above;
    if (tree.source.startsWith("/*", tree.start(above))) break;
  }
  return last === NONE ? "" : tree.source.slice(tree.start(first), tree.end(last));
}

export const docFromComments = (comments: string): string | null =>
  comments ? tidyDoc(comments.slice(0, MAX_DOC_LENGTH * 2).replace(COMMENT_MARKS, "")) : null;

export const tidyDoc = (text: string): string | null => cut(text.trim(), MAX_DOC_LENGTH) || null;

/** A declaration's head on one line. */
export function signatureBetween(source: string, start: number, end: number): string | null {
  const head = source.slice(start, Math.min(end, start + MAX_SIGNATURE_LENGTH * 3));
  const flat = head.includes("\n") ? head.replace(/\s+/g, " ").replace(/\( /g, "(").replace(/,? \)/g, ")") : head;
  let length = flat.length;
  while (length > 0 && " \t:;=,".includes(flat.charAt(length - 1))) length--;
  return cut(flat.slice(0, length), MAX_SIGNATURE_LENGTH) || null;
}
