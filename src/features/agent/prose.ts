import { type Level, levelsUpTo } from "./levels.ts";

const phrases = (list: string): string[][] => list.split(/,\s*/).map((phrase) => phrase.split("=") as string[]);

/** `phrase` is dropped, and `phrase=other` is replaced. No entry holds or yields a negation, a number or a duty. */
const RULES: Record<Level, string[][]> = {
  normal: phrases(`it is important to note that, it is really important to note that, it should be noted that,
    it is worth noting that, please note that, keep in mind that, as a matter of fact, needless to say, of course,
    basically, actually, essentially, obviously, honestly, simply, really, please, kindly, in order to=to,
    due to the fact that=because, in the event that=if, at this point in time=now, for the purpose of=for,
    with regard to=about, with respect to=about, prior to=before, in addition to=besides, a large number of=many,
    is able to=can, are able to=can, has the ability to=can, make use of=use, makes use of=uses, as well as=and`),
  aggressive: phrases(`the, a, an, very, quite, certainly, definitely, furthermore, moreover, additionally, in fact,
    however=but, therefore=so, for example=e.g., for instance=e.g., approximately=about, utilize=use, utilizes=uses`),
  ultra: phrases(`is, are, that is, which is, which are, there is, there are, it is, configuration=config,
    documentation=docs, repository=repo, repositories=repos, application=app, information=info, directory=dir,
    directories=dirs, environment=env, database=DB, authentication=authn, authorization=authz`),
};

const NEGATION = /^(not|no|never|none|nor|neither|without|cannot|hardly|\w+n['’]t)$/i;
/** After these, "a" names a thing or makes an amount. */
const KEEPS_ARTICLE =
  /^(few|little|lot|and|or|is|are|to|in|of|by|as|with|from|has|was|equals|then|hundred|thousand|million|third|half|dozen)$/i;

/** Fences, indented code, tables, link definitions, code spans, quotations, links and tags. */
const VERBATIM =
  /^[ \t>]*(`{3,}|~{3,})[\s\S]*?(?:^[ \t>]*\1|(?![\s\S]))|^(?: {4}|\t| *[|$]).*|(`+)[^`][\s\S]{0,2000}?\2|"[^"\n]{0,500}"|“[^”\n]{0,500}”|(?<!\w)'[^'\n]{0,500}'|\[[^\]\n]{0,500}\]|<[^>\n]{0,500}>/gm;
/** A line of code outside any fence. */
const CODE_LINE =
  /[;{}][ \t\r]*$|[=!<>]=|=>| = |^\s*(?:if|elif|while|for|def|class|assert|return)\b.*:\s*$|^\s*(?:assert|return|import) /;

const matchers = new Map<Level, { pattern: RegExp; replacements: Map<string, string> }>();

function matcherFor(level: Level): { pattern: RegExp; replacements: Map<string, string> } {
  let matcher = matchers.get(level);
  if (!matcher) {
    const rules = levelsUpTo(level).flatMap((each) => RULES[each]);
    const replacements = new Map(rules.map(([phrase = "", other = ""]) => [phrase, other]));
    const longestFirst = [...replacements.keys()].sort((a, b) => b.length - a.length);
    // Only whole words between spaces, so never a part of a path, URL or identifier; and only with a word to follow.
    matcher = { pattern: new RegExp(`(?<=^|\\s)(${longestFirst.join("|")})(,?) (?=\\S)`, "gi"), replacements };
    matchers.set(level, matcher);
  }
  return matcher;
}

function compressLine(line: string, level: Level, isVerbatim: (offset: number) => boolean): string {
  if (CODE_LINE.test(line)) return line;
  const { pattern, replacements } = matcherFor(level);
  return line.replace(pattern, (whole: string, phrase: string, comma: string, at: number) => {
    const before = line.slice(Math.max(0, at - 40), at).trimEnd();
    const next = /^[\w'’]*/.exec(line.slice(at + whole.length, at + whole.length + 40))?.[0] ?? "";
    const lower = phrase.toLowerCase();
    const startsSentence = /^$|[.!?:*#-]$/.test(before);
    const isName = phrase !== lower && !(startsSentence && phrase.slice(1) === lower.slice(1));
    // "not really" and "not a" say something else without their second word, and "is not" needs its first.
    const touchesNegation =
      NEGATION.test(before.split(" ").at(-1) ?? "") || (/\b(is|are)$/.test(lower) && NEGATION.test(next));
    const isNoArticle =
      lower === "a" && (comma !== "" || next === "" || KEEPS_ARTICLE.test(next) || /\d$/.test(before));
    if (isName || touchesNegation || isNoArticle || isVerbatim(at)) return whole;
    const other = replacements.get(lower) ?? "";
    return other ? `${other}${comma} ` : "";
  });
}

/** Drops filler from English prose. The same text always gives the same result, and never a longer one. */
export function compressProse(text: string, level: Level): string {
  const verbatim = new Uint8Array(text.length);
  for (const { index, 0: span } of text.matchAll(VERBATIM)) verbatim.fill(1, index, index + span.length);
  return text.replace(/.+/g, (line: string, start: number) =>
    compressLine(line, level, (at) => verbatim[start + at] === 1),
  );
}
