/** What a template names. No grammar is needed for that, and the file keeps the language that its name gives it. */
import { blank } from "../../base/text/format.ts";
import type { DraftFacts } from "../../model/facts.ts";
import { type MentionKind, type TemplateFacts, TemplateKey } from "../../model/templates.ts";
import { lineCounter } from "../lowering/outline.ts";
import { angular } from "./angular.ts";
import { blade } from "./blade.ts";
import type { Dialect } from "./dialect.ts";
import { ejs } from "./ejs.ts";
import { erb } from "./erb.ts";
import { goTemplate } from "./go.ts";
import { jinja, nunjucks, twig } from "./jinja.ts";
import { razor } from "./razor.ts";
import { thymeleaf } from "./thymeleaf.ts";

/** The first that fits is taken. */
const DIALECTS = [erb, ejs, blade, razor, twig, nunjucks, thymeleaf, goTemplate, angular, jinja];

const TEMPLATE =
  /\.(html?|jinja2?|j2|njk|twig|liquid|erb|haml|slim|jbuilder|ejs|pug|hbs|tmpl|tpl|gohtml|cshtml|razor|blade\.php)$/;
const IN_TEMPLATES = /(^|\/)templates\/.*\.(txt|xml|json|md|csv|svg)$/;
const MAX_MENTIONS = 5000;
const STRING = /"[^"\n]{0,500}"|'[^'\n]{0,500}'/g;
/** A leading dot, `*{` or `for="` says that the first name is a member too. */
const PATH = /(?<![\w$@])(\.|\*\{|for="|[@$]?)([A-Za-z_]\w*[?!]?(?:(?:[?&!]?\.|\??->|::)[A-Za-z_]\w*)*[?!]?)(\s*\()?/g;
const LINK =
  /\s(?:href|action|hx-(?:get|post|put|patch|delete))="(\/[^"]{0,200})"|(?:\bfetch|(?:\$|\baxios)\.(?:get|post|put|patch|delete|ajax|getJSON))\(\s{0,40}["'`](\/[^"'`\n]{0,200})["'`]\s{0,40}[,)]/dg;

function* captures(pattern: RegExp | undefined, text: string): Generator<[text: string, at: number]> {
  for (const match of pattern ? text.matchAll(pattern) : []) {
    const group = match.findIndex((part, i) => i > 0 && part !== undefined);
    yield [match[group] ?? "", match.indices?.[group]?.[0] ?? match.index];
  }
}

export function readTemplate(dialect: Dialect, source: string, firstLine = 1): TemplateFacts {
  const text = dialect.comments ? source.replace(dialect.comments, blank) : source;
  const found: [MentionKind, string, number][] = [];
  for (const [code, start] of captures(dialect.code, text)) {
    let rest = code.replace(STRING, blank);
    for (const [name, at] of captures(dialect.helpers, rest)) {
      found.push(["helper", name, start + at]);
      rest = rest.slice(0, at) + blank(name) + rest.slice(at + name.length);
    }
    for (const { 1: lead = "", 2: chain = "", 3: open, index } of rest.matchAll(PATH)) {
      const names = chain
        .split(/[?&!]?\.|\??->|::/)
        .map((name) => (dialect === erb ? name : name.replace(/[?!]$/, "")));
      const [root = "", ...members] = /^[@$]?$/.test(lead) ? names : ["", ...names];
      if (!lead && (dialect.hasBareCalls || (open && members.length === 0)))
        found.push(["helper", root, start + index]);
      found.push(["path", [root, ...members].join("."), start + index]);
      for (const name of members.flatMap((member) => dialect.accessors?.(member) ?? []))
        found.push(["path", `.${name}`, start + index]);
    }
  }
  for (const [name, at] of captures(dialect.includes, text))
    found.push(["template", dialect.toPath?.(name) ?? name, at]);
  for (const [names, at] of captures(dialect.libraries, text))
    for (const name of names.match(/\w+/g) ?? []) found.push(["library", name, at]);
  for (const [name, at] of captures(dialect.labels, text)) found.push(["label", name, at]);
  for (const [name, at] of captures(dialect.elements, text)) found.push(["element", name, at]);
  for (const [names, at] of dialect.bindings?.(text) ?? []) found.push(["binding", names, at]);
  for (const [path, at] of captures(dialect.pages, text)) found.push(["page", path, at]);
  for (const [url, at] of [...captures(LINK, text), ...captures(dialect.urls, text)])
    found.push(["url", url.replace(/\{\{.*?\}\}|<%.*?%>|@[\w.]+/g, "{}"), at]);
  const lineAt = lineCounter(text);
  const inOrder = found.sort((a, b) => a[2] - b[2]).slice(0, MAX_MENTIONS);
  return { host: dialect.host, mentions: inOrder.map(([kind, name, at]) => [kind, name, firstLine - 1 + lineAt(at)]) };
}

export const isTemplate = (path: string): boolean => TEMPLATE.test(path) || IN_TEMPLATES.test(path);

/** Makes a template known by its name, and notes what it names. */
export function addTemplate(facts: DraftFacts, path: string, text: string): void {
  if (!isTemplate(path)) return;
  const dialect = DIALECTS.find(({ fits }) => fits(path, text));
  const parts = new Set(captures(dialect?.defines, text).map(([name]) => TemplateKey.defined(name)));
  for (const key of [TemplateKey.all, TemplateKey.stem(path), ...parts]) facts.published.push([key]);
  if (dialect) facts.templates = [readTemplate(dialect, text)];
}
