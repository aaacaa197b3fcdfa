import { splitName } from "../../base/words.ts";

export interface Mention {
  /** A word, a dotted name or a path. */
  text: string;
  /** Quoted, called, or spelt as no ordinary word is. */
  isCode: boolean;
}

const MENTION = /[\p{L}\p{N}_$]+(?:(?:::|[./\\#-])[\p{L}\p{N}_$]+)*/gu;
const ABBREVIATION = /^(e\.g|i\.e|and\/or)$/i;

export function mentionsOf(prose: string): Mention[] {
  const quoted = new Set([...prose.matchAll(/`([^`\n]+)`/g)].flatMap(([, span = ""]) => span.match(MENTION) ?? []));
  const mentions = new Map<string, boolean>();
  for (const { 0: text, index } of prose.matchAll(MENTION)) {
    const isCompound = /::|[./\\#_$]/.test(text) || text.split("-").some((word) => splitName(word).length > 1);
    const isCode = quoted.has(text) || prose[index + text.length] === "(" || (isCompound && !ABBREVIATION.test(text));
    mentions.set(text, isCode || Boolean(mentions.get(text)));
  }
  return [...mentions].map(([text, isCode]) => ({ text, isCode }));
}
