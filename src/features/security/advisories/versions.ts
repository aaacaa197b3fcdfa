import type { Ecosystem } from "../model.ts";

/** Compared part by part. A text sorts after any number, and a list that ends first is the lower. */
type Key = number | string | Key[];

function compareKeys(a: Key, b: Key): number {
  if (Array.isArray(a) && Array.isArray(b)) {
    for (const [i, part] of a.entries()) {
      const order = i < b.length ? compareKeys(part, b[i] as Key) : 1;
      if (order !== 0) return order;
    }
    return a.length - b.length;
  }
  if (typeof a !== typeof b) return typeof a === "number" ? -1 : 1;
  return a < b ? -1 : a > b ? 1 : 0;
}

const partOf = (text: string): Key => (/^\d+$/.test(text) ? Number(text) : text);

function withoutTrailingZeros<T>(parts: T[]): T[] {
  return parts.slice(0, parts.findLastIndex((part) => part !== 0) + 1);
}

const releaseOf = (dotted: string): Key => withoutTrailingZeros(dotted.split(".").map(Number));

/** SemVer 2, with any number of parts, which also serves NuGet. */
function semver(version: string): Key | undefined {
  const [, release, pre] = /^v?(\d+(?:\.\d+)*)(?:-([\w.-]+))?(?:\+[\w.-]+)?$/.exec(version) ?? [];
  return release && [releaseOf(release), pre ? [0, ...pre.split(".").map(partOf)] : [1]];
}

const PEP_440 =
  /^v?(?:(\d+)!)?(\d+(?:\.\d+)*)(?:[-_.]?(alpha|a|beta|b|preview|pre|c|rc)[-_.]?(\d*))?(?:-(\d+)|[-_.]?(?:post|rev|r)[-_.]?(\d*))?(?:[-_.]?dev[-_.]?(\d*))?(?:\+([a-z\d._-]+))?$/;

function pep440(version: string): Key | undefined {
  const [, epoch = 0, release, phase, pre, implicitPost, post = implicitPost, dev, local] =
    PEP_440.exec(version.toLowerCase()) ?? [];
  const isBareDev = dev !== undefined && post === undefined;
  const stage = phase ? [{ a: 1, b: 2 }[phase[0] as string] ?? 3, Number(pre)] : [isBareDev ? 0 : 4];
  const localParts = (local?.split(/[-_.]/) ?? []).map((part) => [Number(/^\d+$/.test(part)), partOf(part)]);
  return release && [Number(epoch), releaseOf(release), stage, Number(post ?? -1), Number(dev ?? Infinity), localParts];
}

const COMPOSER_STAGES: Record<string, number> = {
  dev: 0,
  a: 1,
  alpha: 1,
  b: 2,
  beta: 2,
  rc: 3,
  stable: 4,
  p: 5,
  pl: 5,
  patch: 5,
};

function composer(version: string): Key | undefined {
  const [, release, word = "stable", number = ""] =
    /^v?(\d+(?:\.\d+)*)(?:[-_.]?([a-z]+)[-.]?([\d.]*))?(?:\+.*)?$/.exec(version.toLowerCase()) ?? [];
  const stage = COMPOSER_STAGES[word];
  return release && typeof stage === "number" ? [releaseOf(release), stage, releaseOf(number)] : undefined;
}

/** Undefined if either is no version of the ecosystem. */
export type Compare = (a: string, b: string) => number | undefined;

const byKey =
  (keyOf: (version: string) => Key | undefined): Compare =>
  (a, b) => {
    const [left, right] = [keyOf(a), keyOf(b)];
    return left && right ? compareKeys(left, right) : undefined;
  };

/** For schemes in which a missing part counts as `filler`, and so can outrank one that is there. */
const padded =
  (partsOf: (version: string) => Key[], filler: Key): Compare =>
  (a, b) => {
    const [left, right] = [partsOf(a), partsOf(b)];
    const fill = (parts: Key[]): Key[] =>
      Array.from({ length: Math.max(left.length, right.length) }, (_, i) => parts[i] ?? filler);
    return left.length && right.length ? compareKeys(fill(left), fill(right)) : undefined;
  };

function gemParts(version: string): Key[] {
  const parts = /^\d/.test(version) ? (version.replaceAll("-", ".pre.").match(/\d+|[a-z]+/gi) ?? []).map(partOf) : [];
  const firstWord = parts.findIndex((part) => typeof part === "string");
  const canonical =
    firstWord < 0 ? parts : [...withoutTrailingZeros(parts.slice(0, firstWord)), ...parts.slice(firstWord)];
  return canonical.map((part) => [Number(typeof part === "number"), part]);
}

const MAVEN_QUALIFIERS = ["alpha", "beta", "milestone", "rc", "snapshot", "", "sp"];
const MAVEN_SPELLINGS = new Map(Object.entries({ cr: "rc", ga: "", final: "", release: "" }));
const MAVEN_INITIALS = new Map(Object.entries({ a: "alpha", b: "beta", m: "milestone" }));
const MAVEN_NOTHING: Key = [0, MAVEN_QUALIFIERS.indexOf("")];

/** Qualifiers sort below numbers that follow a hyphen, and those below numbers that follow a dot. */
function mavenParts(version: string): Key[] {
  const parts: Key[] = [];
  let zeros = 0;
  for (const { 1: separator, 2: token = "", index, input } of version
    .toLowerCase()
    .matchAll(/([.-]?)(\d+|[^\d.-]+)/g)) {
    const isNumber = /^\d/.test(token);
    const continues = isNumber && (separator === "." || index === 0);
    if (continues && Number(token) === 0) {
      zeros++;
      continue;
    }
    // Zeros count only before a later number of the same run.
    if (continues) parts.push(...Array.from({ length: zeros }, () => [2, 0]), [2, Number(token)]);
    zeros = 0;
    if (isNumber && !continues && Number(token) > 0) parts.push([1, Number(token)]);
    if (isNumber) continue;
    const precedesDigit = /\d/.test(input[index + (separator?.length ?? 0) + token.length] ?? "");
    const word = (precedesDigit ? MAVEN_INITIALS.get(token) : undefined) ?? MAVEN_SPELLINGS.get(token) ?? token;
    parts.push([0, MAVEN_QUALIFIERS.includes(word) ? MAVEN_QUALIFIERS.indexOf(word) : word]);
  }
  return [...parts, MAVEN_NOTHING];
}

export const compareSemver = byKey(semver);

export const COMPARE: Record<Ecosystem, Compare> = {
  npm: compareSemver,
  Go: compareSemver,
  "crates.io": compareSemver,
  NuGet: byKey((version) => semver(version.toLowerCase())),
  PyPI: byKey(pep440),
  Packagist: byKey(composer),
  RubyGems: padded(gemParts, [1, 0]),
  Maven: padded(mavenParts, MAVEN_NOTHING),
};
