// Reads a task as people paste it: prose, identifiers, paths, routes, quoted messages and stack traces.
import type { FileRole } from "../../base/files/file-roles.ts";
import { identifiersOf, isStopWord, splitName, stem, termsOfIdentifier } from "../../base/text/words.ts";
import { TYPED_FRAME, typedFrameOf } from "./traces.ts";
import { GENERIC_TERMS, rolesAskedFor, variantsOf } from "./vocabulary.ts";
import { LIMITS, TERM_WEIGHTS, ZONE_WEIGHTS } from "./weights.ts";
import { type Zone, type ZonedLine, zonesOf } from "./zones.ts";

export interface TaskTerm {
  term: string;
  /** As the task first writes it. */
  written: string;
  kind: keyof typeof TERM_WEIGHTS;
  weight: number;
  inTitle: boolean;
}

export interface Name {
  name: string;
  /** Where it first stands. */
  zone: Zone;
  count: number;
  /** A plain word of the title, which may or may not mean a symbol. */
  isWord: boolean;
}

export interface Place {
  path: string;
  line?: number;
  /** The function that a stack frame names. */
  name?: string;
  /** As `Type.member`, of a frame whose path is only implied, or empty. */
  member?: string;
  isFrame: boolean;
  inTitle?: boolean;
}

export interface Task {
  terms: TaskTerm[];
  /** What is written as a symbol would be. */
  names: Name[];
  /** The terms of the part that a title is filed under, as in `fix(router): …`, `router: …` or `[router] …`. */
  scope: string[];
  /** Of a stack trace, the innermost frame comes first. */
  places: Place[];
  routes: { method?: string; path: string }[];
  /** Messages in quotes, and the distinct terms of each. */
  quoted: string[];
  quotes: string[][];
  roles: FileRole[];
  /** True if it is nothing but a few names. */
  isBare: boolean;
  /** It has more than a title. */
  isReport: boolean;
  /** It is a stack trace and at most one line more, such as the error. */
  isTrace: boolean;
}

const USUAL_REPORT_LENGTH = 1500;
/** Keeps every pattern's work in line with the length of the task. */
const OVERLONG_TOKEN = /\S{300,}/g;
const SCOPE = /^\s*(?:\w+\(([^)\n]{2,40})\)!?:|([\w./ -]{2,30}): |\[([^\]\n]{2,30})\])/;
const URL = /\bhttps?:\/\/[^\s/]+(\S*)/g;
const FRAME = /File "([^"\n]+)", line (\d+)(?:, in (\w+))?/g;
/** As notebooks and test runners print one. */
const SHORT_FRAME = /^\s*(?:File )?(\S*[/\\]\S*\.\w+)(?::(\d+)[,:])? in (?:\w+\.)*(\w+)/g;
const PLACE =
  /(?<![\w.@$+/\\-])((?:[A-Za-z]:)?[\p{L}\p{N}_.@$+/\\-]*[\p{L}\p{N}_]\.[A-Za-z]\w{0,9})(?![\w/])(?:(?::|#L|\(|:line | on line )(\d+))?/gu;
const ROUTE = /(?:\b(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)\s+|(?<=^|[\s"'`]))(\/[\w\-./:{}<>*]*)/g;
const NAME = /(`?)([\p{L}_$][\p{L}\p{N}_$]*(?:(?:\.|#|::|->)[\p{L}_$][\p{L}\p{N}_$]*)*)([(`]?)/gu;
const LOOKS_LIKE_CODE = /\p{Ll}\p{Lu}|[_.#:$>]|\p{Lu}{2}\p{Ll}{2}/u;
const QUOTE =
  /"([^"\n]{4,300})"|(?<!\w)'([^'\n]{4,300})'(?!\w)|`([^`\n]+ [^`\n]+)`|[“「‘]([^”」’\n]{2,300})|(?:Error|Exception|Warning|\berror|\bpanic|\bfatal): ([^\n]{4,300})/g;

function termsOfTask(lines: ZonedLine[], quotes: string[][]): TaskTerm[] {
  const terms = new Map<string, TaskTerm & { count: number }>();
  const brevity = Math.min(1, Math.sqrt(USUAL_REPORT_LENGTH / lines.reduce((sum, { text }) => sum + text.length, 0)));
  function add(term: string, written: string, kind: TaskTerm["kind"], zone: Zone): void {
    const weight = TERM_WEIGHTS[kind] * (zone === "title" ? 1 : ZONE_WEIGHTS[zone] * brevity);
    const known = terms.get(term);
    if (!known)
      terms.set(term, { term, written, kind, weight, inTitle: zone === "title" && kind !== "filler", count: 1 });
    else Object.assign(known, weight > known.weight && { kind, weight }, { count: known.count + 1 });
  }

  for (const { text: line, zone } of lines) {
    let previous = "";
    for (const identifier of identifiersOf(line)) {
      if (isStopWord(identifier)) {
        previous = "";
        continue;
      }
      const { words, whole } = termsOfIdentifier(identifier);
      for (const word of words)
        add(word, identifier, whole ? "part" : GENERIC_TERMS.has(word) ? "generic" : "word", zone);
      if (whole) add(whole, identifier, "identifier", zone);
      const joined = `${previous} ${identifier}`;
      if (previous && joined.length < 60) add(stem(splitName(joined).join("")), joined, "compound", zone);
      previous = identifier;
    }
  }
  for (const term of quotes.flat()) add(term, term, "filler", "title");

  const weighted = [...terms.values()].map(({ count, ...term }) => ({
    ...term,
    weight: term.weight * (1 + Math.log(count) / 2),
  }));
  const kept = weighted.sort((a, b) => b.weight - a.weight).slice(0, LIMITS.termsRead);
  const variants = kept.flatMap(({ term, written, kind, weight, inTitle }) =>
    (kind === "word" || kind === "compound" ? variantsOf(term) : [])
      .filter((variant) => !terms.has(variant))
      .map(
        (variant): TaskTerm => ({
          term: variant,
          written,
          kind: "variant",
          inTitle,
          weight: weight * TERM_WEIGHTS.variant,
        }),
      ),
  );
  return [...kept, ...new Map(variants.map((variant) => [variant.term, variant])).values()];
}

function namesIn(lines: ZonedLine[], isBare: boolean): Name[] {
  const names = new Map<string, Name & { isSure: boolean }>();
  for (const { text, zone } of lines) {
    for (const { 1: before, 2: name = "", 3: after, index } of text.matchAll(NAME)) {
      const isGeneric = isStopWord(name) || (!after && !before && GENERIC_TERMS.has(name.toLowerCase()));
      const isCapitalized = /^\p{Lu}/u.test(name) && (index > 0 || zone !== "prose") && name.length > 2;
      // In `fix(router): …` the bracket is no call.
      const isMarked = before || (after && !(index === 0 && GENERIC_TERMS.has(name)));
      const isSure = isBare || (!isGeneric && (!!isMarked || LOOKS_LIKE_CODE.test(name)));
      const isWord = !isSure && zone === "title" && name.length > 2 && !(isCapitalized && index > 0);
      if (!isSure && (isGeneric || !(isCapitalized || isWord))) continue;
      const known = names.get(name);
      if (known) Object.assign(known, { count: known.count + 1 }, isSure && { isSure, isWord: false });
      else if (names.size < LIMITS.termsRead * (isSure ? 2 : 1))
        names.set(name, { name, zone, count: 1, isWord, isSure });
    }
  }
  // The first words of a long report's sentences must not crowd out a name at its end.
  const rankOf = ({ zone, isSure }: Name & { isSure: boolean }): number =>
    zone === "title" ? (isSure ? 0 : 2) : !isSure ? 4 : zone === "output" ? 3 : 1;
  return [...names.values()].sort((a, b) => rankOf(a) - rankOf(b)).slice(0, LIMITS.names);
}

function isBareText(text: string): boolean {
  const tokens = text.trim().split(/[\s,]+/, 5);
  return tokens.length === 1 || (tokens.length < 5 && tokens.every((token) => LOOKS_LIKE_CODE.test(token)));
}

export function parseTask(raw: string): Task {
  const frames: Place[] = [];
  const places: Place[] = [];
  // Of a full path only the file's name is kept as a word: the rest describes someone's machine.
  const fileName = (path: string): string => /([^/\\]*)\.\w+$/.exec(path)?.[1] ?? "";
  const takeFrame = (path: string, line?: string, name?: string): string => {
    frames.push({ path, line: line ? Number(line) : undefined, name, isFrame: true });
    return `${fileName(path)} ${name ?? ""}`;
  };
  const zoned = zonesOf(raw.replace(OVERLONG_TOKEN, (token) => token.replace(/.{200}/g, "$& ")));
  const isTrace = zoned.filter(({ text, zone }) => zone !== "output" && /\p{L}/u.test(text)).length <= 1;
  const takeTypedFrame = (_: string, qualified: string, file?: string, line?: string): string => {
    const frame = typedFrameOf(qualified, file);
    places.push({ ...frame, line: line ? Number(line) : undefined, isFrame: true });
    return frame.member;
  };
  const lines = zoned.map(({ text, zone }) => ({
    zone,
    text: (isTrace && zone === "output" ? text.replace(TYPED_FRAME, takeTypedFrame) : text)
      .replace(URL, " $1")
      .replace(FRAME, (_, path: string, line: string, name?: string) => takeFrame(path, line, name))
      .replace(SHORT_FRAME, (_, path: string, line?: string, name?: string) => takeFrame(path, line, name))
      .replace(PLACE, (all, path: string, line?: string) => {
        places.push({
          path,
          line: line ? Number(line) : undefined,
          isFrame: !!line && zone === "output",
          inTitle: zone === "title",
        });
        return line || /^([A-Za-z]:)?[/\\]/.test(path) ? ` ${fileName(path)}` : all;
      }),
  }));
  const text = lines.map((line) => line.text).join("\n");
  const isBare = isBareText(raw);

  const quoted = [...text.matchAll(QUOTE)].map((match) => match.slice(1).join(""));
  const quotes = quoted
    .map((message) => identifiersOf(message).flatMap((word) => termsOfIdentifier(word).words))
    .map((terms) => [...new Set(terms)].slice(0, 24))
    .filter((terms) => terms.length > 1)
    .slice(0, LIMITS.quotes);
  const distinct = new Map(
    [...frames.reverse(), ...places].map((place) => [
      `${place.path}:${place.line ?? place.name ?? place.member}`,
      place,
    ]),
  );
  return {
    terms: termsOfTask(lines, quotes),
    names: namesIn(lines, isBare),
    scope: (SCOPE.exec(raw)?.slice(1).join(" ") ?? "")
      .split(/\W+/)
      .flatMap((word) => termsOfIdentifier(word).words)
      .filter((term) => !GENERIC_TERMS.has(term)),
    places: [...distinct.values()].slice(0, 10 * LIMITS.places),
    routes: [...text.matchAll(ROUTE)]
      .slice(0, 5)
      .map(({ 1: method, 2: path = "" }) => ({ method, path: path.replace(/[.:]$/, "") })),
    quoted: quoted.slice(0, LIMITS.names),
    quotes,
    roles: rolesAskedFor(text.trim().split("\n", 1)[0]?.slice(0, 200) ?? ""),
    isBare,
    isReport: lines.some(({ text, zone }) => zone !== "title" && text.trim() !== ""),
    isTrace,
  };
}
