import MarkdownIt from "markdown-it";
import { oneLine } from "../../../base/format.ts";
import { readHtml } from "./html.ts";
import { Layout, type Part } from "./part.ts";

const FRONT_MATTER = /^(---|\+\+\+)[ \t]*\n(?=[\w#"'[]|\1)((?:.*\n)*?)(?:\1|\.\.\.)[ \t]*(?:\n|$)/;
const EXPLICIT_ID = /\\?\{(?:#[\w:.-]+|\/\*[^*]*\*\/|:[^{}]*)\}$/;

// Only headings need their inline markup read.
const markdown = new MarkdownIt({ html: true }).disable("inline");
const mdx = new MarkdownIt({ html: false }).disable(["inline", "code"]);
const inline = new MarkdownIt({ html: true });

function plainText(source: string): string {
  const tokens = inline.parseInline(source.replace(EXPLICIT_ID, ""), {})[0]?.children ?? [];
  const texts = tokens.map(({ type, content }) => {
    if (type.endsWith("break")) return " ";
    return type === "text" || type === "code_inline" ? content : "";
  });
  return oneLine(texts.join(""));
}

export function readMarkdown(text: string, isMdx: boolean): Part[] {
  const layout = new Layout(text.split("\n"));
  const [whole = "", , fields = ""] = FRONT_MATTER.exec(text) ?? [];
  const matter = fields === "" || /^[\w"'-]+ *[:=]/m.test(fields) ? whole : "";
  layout.start = matter ? matter.trimEnd().split("\n").length : 0;
  layout.title = /^title *[:=] *(["']?)(.+?)\1 *$/m.exec(matter)?.[2] ?? "";

  const source = "\n".repeat(layout.start) + text.slice(matter.length);
  // In MDX a heading may be indented right below a tag.
  const tokens = isMdx ? mdx.parse(source.replace(/^(<\w.*>\n) +(?=#)/gm, "$1"), {}) : markdown.parse(source, {});
  tokens.forEach(({ type, tag, level, map, content }, index) => {
    if (!map) return;
    const [start, end] = map;
    if (type === "fence" || type === "code_block") layout.mark("code", start, end);
    if (level > 0) return;
    const next = tokens[index + 1]?.content ?? "";
    if (type === "heading_open") layout.headings.push({ level: Number(tag[1]), title: plainText(next), start, end });
    if (isMdx && type === "paragraph_open" && /^(?:import|export) /.test(next)) layout.mark("markup", start, end);
    if (type !== "html_block") return;
    if (content.startsWith("<!--")) layout.mark("markup", start, end);
    for (const heading of /<h[1-6]/i.test(content) ? readHtml(content).slice(1) : []) {
      const line = start + heading.line - 1;
      const isAlone = /<\/h[1-6]>\s*$/i.test(layout.lines[line] ?? "");
      layout.headings.push({ level: heading.level, title: heading.title, start: line, end: line + Number(isAlone) });
    }
  });
  return layout.parts();
}
