// Parts a report into what its author wrote, what they pasted, and what a template or a machine added.
import { bareTraceOf } from "./traces.ts";

/** `output` is a trace or a log. */
export type Zone = "title" | "prose" | "code" | "output";

export interface ZonedLine {
  text: string;
  zone: Zone;
}

/** Comments and pictures. */
const HIDDEN = /<!--[\s\S]{0,3000}?-->|!\[[^\]\n]{0,200}\]\([^)\s]{0,500}\)|<img [^>]{0,800}>/g;
const FENCE = /^\s*(```|~~~)/;
const PROMPT = /^( {4}|\t|\s*(>>>|\.\.\. |\$ |In \[\d+\]))/;
/** A template's headings, tick boxes and empty answers. */
const FORM =
  /^\s*(#{1,6} .{0,60}|\*\*[^*`]{1,90}\*\*:?|__\w+ [^_`]{1,90}__:?|__[A-Z][a-z]+__:?|[-*] \[[ xX]\].*|_No response_|<\/?(details|summary)\b.*)\s*$/;
const VERSION =
  /^\W{0,6}[\w ./()-]{1,40}?[\s:=*|`]+(v?\d+(\.\d+)+[\w.+-]*|None|installed)(\W.{0,60})?$|^\W{0,6}[\w ]{0,20}(\bOS|[Vv]ersions?|[Bb]rowser|platform|machine|processor|byteorder|LANG|LOCALE|LC_ALL|commit)\b[\w -]{0,12}\W{0,3}:.{0,80}$/;
const TRACE =
  /^\s*(File ["~/]|Traceback |at \S+.*:\d+|at \S+ ?\([^()]*\)$|-*> ?\d+ |\d+ {2,}|\S+\.\w+ in [\w<]|\[?\d{4}-\d\d-\d\d|\[?\d\d:\d\d:\d\d)/;

export function zonesOf(report: string): ZonedLine[] {
  const lines = report.replace(HIDDEN, "").trim().split(/\r?\n/);
  const trace = bareTraceOf(lines.filter((text) => !FENCE.test(text)));
  if (trace) {
    const title = trace.lines.indexOf(trace.title ?? "\n");
    return trace.lines.map((text, i) => ({ text, zone: i === title ? "title" : "output" }));
  }
  // A first line that runs on into the next is wrapped prose, not a title.
  const isWrapped = lines.length < 8 && /^\p{Ll}/u.test(lines[1] ?? "");
  let isFenced = false;
  return lines.flatMap((text, i): ZonedLine[] => {
    if (FENCE.test(text) && text.split("```").length < 3) {
      isFenced = !isFenced;
      return [];
    }
    if (/^Traceback \(most recent call last\)\W*$/.test(text)) return [];
    if (i === 0 || isWrapped) return [{ text, zone: "title" }];
    if (TRACE.test(text) || /^\s*File "/.test(lines[i - 1] ?? "")) return [{ text, zone: "output" }];
    const isCode = isFenced || PROMPT.test(text);
    if ((!isCode && FORM.test(text)) || (text.length < 130 && !text.includes("= ") && VERSION.test(text))) return [];
    return [{ text, zone: isCode ? "code" : "prose" }];
  });
}
