import { porterStem } from "./porter.ts";

/** Longer runs of letters are encoded data, not names. */
const LONGEST_IDENTIFIER = 80;
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー`;
const UNSPACED_RUN = new RegExp(`([${UNSPACED}]+)`, "u");
const IDENTIFIER = /[\p{L}\p{N}\p{M}_]+/gu;
const ASCII_WORD = /[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g;
const ANY_WORD = /(?:\p{Lu}\p{M}*)+(?!\p{Ll})|(?:\p{Lu}\p{M}*)?[\p{Ll}\p{Lo}\p{Lm}\p{Lt}\p{M}]+|\p{N}+/gu;
const ONE_WORD = /^[A-Za-z][a-z]{1,40}$/;
const NOT_ASCII = /[^ -~]/;
const DIGEST = /^(?=.{16})(?:\D*\d+(?=\D)){4}/;

/** Runs of letters, digits and underscores, in order. */
export const identifiersOf = (text: string): string[] => text.match(IDENTIFIER) ?? [];

/** The words of a name as written: `parseHTTPDate` gives `parse`, `HTTP` and `Date`. */
export function splitName(name: string): string[] {
  return name.match(NOT_ASCII.test(name) ? ANY_WORD : ASCII_WORD) ?? [];
}

/** The form under which a word is indexed: lower case, without accents, and stemmed if it is English. */
export function stem(word: string): string {
  const lower = word.toLowerCase();
  if (!NOT_ASCII.test(lower)) return lower.length > 3 ? porterStem(lower) : lower;
  const plain = lower.normalize("NFKD").replace(/[\u0300-\u036f]/g, "");
  return NOT_ASCII.test(plain) ? plain : stem(plain);
}

/** Scripts without spaces give no word boundaries, so every pair of neighbouring characters is a term. */
function characterPairs(run: string): string[] {
  const characters = [...run.normalize("NFKC")];
  return characters.length < 2 ? characters : characters.slice(1).map((second, i) => characters[i] + second);
}

export interface IdentifierTerms {
  /** One for each word, in order. */
  words: string[];
  /** All the words as one, when there are several, so that `add_tax`, `addTax` and `addtax` meet. */
  whole: string | null;
}

/** The search terms of one identifier. */
export function termsOfIdentifier(identifier: string): IdentifierTerms {
  if (NOT_ASCII.test(identifier) && UNSPACED_RUN.test(identifier)) {
    const runs = identifier.split(UNSPACED_RUN);
    return {
      words: runs.flatMap((run, i) => (i % 2 ? characterPairs(run) : termsOfIdentifier(run).words)),
      whole: null,
    };
  }
  if (identifier.length > LONGEST_IDENTIFIER || DIGEST.test(identifier)) return { words: [], whole: null };
  const parts = splitName(identifier);
  const words: string[] = [];
  for (const part of parts) if (part.length > 1) words.push(stem(part));
  return { words, whole: parts.length > 1 ? stem(parts.join("")) : null };
}

/** The search terms of any text, in order and with repeats. Joined by spaces, they also suit an FTS5 table. */
export function termsOf(text: string): string[] {
  if (ONE_WORD.test(text)) return [stem(text)];
  const terms: string[] = [];
  for (const identifier of identifiersOf(text)) {
    const { words, whole } = termsOfIdentifier(identifier);
    for (const word of words) terms.push(word);
    if (whole) terms.push(whole);
  }
  return terms;
}

const STOP_WORDS = new Set(
  `a about after again all also am an and any are as at be because been before being between both but by can cannot could did do
  does doesn doing don done during each for from had has have how however if in instead into is isn it its just may me might
  more most much must my no nor not now of on once only or other our over please same she should so some still such than
  that the their them then there these they this those through to too under until up upon us very via was wasn we were
  what when where whether which while who why will with within without won would you your`.split(/\s+/),
);

/** The terms of all but the stop words. */
export const tellingTermsOf = (text: string): string[] =>
  termsOf(
    identifiersOf(text)
      .filter((word) => !isStopWord(word))
      .join(" "),
  );

/** True for English words that say nothing of a subject. Pass the word as written, not its stem. */
export const isStopWord = (word: string): boolean => STOP_WORDS.has(word.toLowerCase());
