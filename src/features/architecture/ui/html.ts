/** Markup. Anything else that goes into a page is escaped. */
export class Html {
  constructor(readonly text: string) {}
}

export type Content = Html | string | number | false | null | undefined | readonly Content[];

function textOf(content: Content): string {
  if (content instanceof Html) return content.text;
  if (Array.isArray(content)) return content.map(textOf).join("");
  return content === false || content == null ? "" : Bun.escapeHTML(content);
}

export const html = (parts: TemplateStringsArray, ...values: Content[]): Html =>
  new Html(parts.map((part, i) => part + textOf(values[i])).join(""));

export function urlOf(path: string, query: Record<string, string | undefined>): string {
  const given = Object.entries(query).filter((entry): entry is [string, string] => entry[1] !== undefined);
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

export const lineUrl = (path: string, line: number): string => `${urlOf("/file", { path })}#L${line}`;

export interface View {
  title: string;
  body: Html;
}

export const pageOf = (project: string, query: string, { title, body }: View): string =>
  html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · ${project}</title><link rel="icon" href="data:,"><link rel="stylesheet" href="/style.css">
<script src="/script.js" defer></script></head><body>
<header><a class="home" href="/">${project}</a>
<form action="/search" role="search"><input name="q" type="search" value="${query}" autocomplete="off"
 aria-label="Search symbols and files" placeholder="Search symbols and files   ( / )"></form></header>
<main>${body}</main></body></html>`.text;
