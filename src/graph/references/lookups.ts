/** Of the text that has the form of code, picks what a rename may break. A common word is mostly just a word. */
import { isConfig } from "../../base/files/file-roles.ts";
import { outerLineOf } from "../../base/text/indentation.ts";
import { identifiersOf, splitName } from "../../base/text/words.ts";
import { COMPUTED_NAME } from "../../languages/conventions.ts";
import { isOutlined, rulesFor } from "../../languages/index.ts";
import { isTemplate } from "../../languages/templates/index.ts";
import { edgesFrom } from "../edges.ts";
import {
  fileIdByPath,
  type GraphNode,
  isCallable,
  languageOfFile,
  nodeAt,
  nodesByKeys,
  parametersOf,
} from "../nodes.ts";
import type { Reference } from "./account.ts";
import { type BoundOccurrence, type NameScanner, placesOf } from "./scan.ts";
import type { Subject } from "./subject.ts";
import { after, before, isComment, isWholeString } from "./text.ts";

/** How far a list may reach above an item, and how far below it a loop may look the item up. */
const MAX_LINES_APART = 40;
const LINES_OF_A_LOOP = 6;
const MAX_LINE = 400;

const STRINGS = /"[^"]*"|'[^']*'/g;
const TEST_TITLE = /^\s*(it|test|describe|context|t\.Run)(\.\w+)*[( ]\s*(["'`])((?!\3).)*$/;
const TEMPLATE_TAG = /((?<!\$)\{\{|\{%|<%)[^}%]*$/;
/** In an attribute, or in the braces of an expression. */
const IN_MARKUP = /\w="[^"]*$|\{[^}]*$/;
const QUALIFIER = /(\w+)[.#:]+$/;
/** A call, a list or an option that takes the names of members, as reflection, mocks and ORMs do. */
const TAKES_NAMES =
  /(attr|field|propert|method|member|column|hasOwn|\bReflect\.|spyOn|\bpatch\.object|\b(public_)?send\b|respond_to|__slots__|__all__|order_?by|ordering|sort_?by|mappedBy|_related|\b(values|values_list|pluck|pick|omit|only|defer)\b)\w*\s*(\(|:?=\s*[[({"']|:\s*\[)[^)]*$/i;
/** A lookup that has a name of its own, as `getattr(loan, "fee")`. */
const FIXED_LOOKUP = /^[\w.]+[([](?:[\w.]+,\s*)?["']\w+["']\s*[,)\]]/;
/** Up to a string that begins an operand, and is not quoted within a sentence. */
const OPERAND = /(^|[^\w\s]|\b(if|elif|and|or|not|assert|return|while))\s*.$/;
const LIST_NAME = /(\w+)\s*(?::[^=]+)?:?=\s*(?:new )?[\w.]*[[({]/;

type Verdict = Pick<Reference, "likeCode" | "leadsTo">;

function computesName(line: string): boolean {
  const at = line.search(COMPUTED_NAME);
  return at >= 0 && !isComment(line) && !FIXED_LOOKUP.test(line.slice(at));
}

/** Whether a line has one of the variables as a subscript. */
const indexesBy = (line: string, variables: string[]): boolean =>
  !isComment(line) &&
  [...line.matchAll(/[\w)\]]\[([a-z_]\w*)(?: as [^\]]+)?\]/g)].some(([, key = ""]) => variables.includes(key));

export class Lookups {
  private readonly takers = new Map<number, boolean>();
  private readonly isDistinctive: boolean;
  /** Whether `value["name"]` can mean a member. */
  private readonly hasSubscripts: boolean;
  /** What may stand before the name and a dot, in lower case: its type, a word of that, or its module. */
  private readonly qualifiers: Set<string>;
  private readonly siblings: Set<string>;

  constructor(
    private readonly scanner: NameScanner,
    subjects: Subject[],
  ) {
    const entities = subjects.flatMap((subject) => subject.entities);
    this.isDistinctive = subjects.some(
      ({ name, entities: [one] }) => !one || one.sort === "type" || name.includes("_") || splitName(name).length > 1,
    );
    this.hasSubscripts = subjects.some(({ language }) => !rulesFor(language)?.staticallyTyped);
    const qualifiers = entities.flatMap(({ home, path }) =>
      home
        ? [home, ...splitName(home).slice(-1)]
        : path
            .split("/")
            .slice(-2)
            .map((part) => part.replace(/\..*/, "")),
    );
    this.qualifiers = new Set(qualifiers.map((word) => word.toLowerCase()));
    this.siblings = new Set(entities.flatMap(({ ownerMembers = [] }) => [...ownerMembers]));
  }

  judge(place: BoundOccurrence): Verdict {
    const start = before(place).slice(-MAX_LINE);
    if (TEST_TITLE.test(start)) return {};
    if (!isWholeString(place)) return this.isAccess(place, start) ? { likeCode: true } : {};
    if (!this.isCode(place.path) || place.text.length > MAX_LINE)
      return this.isDistinctive || TEMPLATE_TAG.test(start) ? { likeCode: true } : {};
    const head = this.headOf(place);
    const lookup = COMPUTED_NAME.test(place.text) ? undefined : this.lookupOf(place, head);
    if (lookup) return lookup === place.line ? { likeCode: true } : { likeCode: true, leadsTo: { line: lookup } };
    return this.isDistinctive || this.isName(place, head) ? { likeCode: true } : {};
  }

  private isCode(path: string): boolean {
    const language = languageOfFile(this.scanner.workspace.db, path);
    return !!rulesFor(language) && !isOutlined(language) && !isConfig(path);
  }

  private isAccess({ path }: BoundOccurrence, start: string): boolean {
    const qualifier = QUALIFIER.exec(start.slice(-80))?.[1]?.toLowerCase() ?? "";
    if (this.isDistinctive || this.qualifiers.has(qualifier) || TEMPLATE_TAG.test(start)) return true;
    return isTemplate(path) || (IN_MARKUP.test(start) && !this.isCode(path) && !isConfig(path));
  }

  /** The line that opens the list or the call in which a string stands. */
  private headOf({ path, line, text }: BoundOccurrence): number {
    if (!/^\s*[[(]?["'`]/.test(text)) return line;
    return outerLineOf(this.scanner.linesOf(path), line, MAX_LINES_APART) ?? line;
  }

  /** Whether what stands around a string takes it as a member's name. */
  private isName(place: BoundOccurrence, head: number): boolean {
    const lines = this.scanner.linesOf(place.path);
    const [start, end] = [before(place), after(place).slice(1)];
    const opening = `${head < place.line ? lines[head - 1] : ""}${start}`;
    if (TAKES_NAMES.test(opening) || /\bkeyof\b/.test(opening + end)) return true;
    if (
      this.hasSubscripts &&
      ((/^ (not )?in\b/.test(end) && OPERAND.test(start)) || (/[\w)\].]\[.$/.test(start) && end[0] === "]"))
    )
      return true;
    const list = head < place.line ? lines.slice(Math.max(head, place.line - 3), place.line + 2) : [place.text];
    const isSibling = (item: string): boolean => item !== place.name && this.siblings.has(item);
    const isItem = /(^|[[({,])\s*.$/.test(start) && /^\s*([,\])}]|$)/.test(end);
    const items = list.flatMap((text) => [...text.matchAll(/["'](\w+)["']\s*(?=[,\])}]|$)/g)]);
    if (isItem && items.some(([, item = ""]) => isSibling(item))) return true;
    return isItem && this.calleesOn(place.path, head).some((callee) => this.takesNames(callee));
  }

  /** The line that looks a computed name up below a string, or below a mention of the list that holds it. */
  private lookupOf({ path, line }: BoundOccurrence, head: number): number | undefined {
    const lines = this.scanner.linesOf(path);
    const list = LIST_NAME.exec(lines[head - 1] ?? "")?.[1];
    const mentions = list ? placesOf(lines.join("\n"), [list]).map((place) => place.line) : [];
    const around = this.nodeAt(path, line);
    const own = around && isCallable(around.kind) ? around : undefined;
    for (const from of [head, ...mentions.filter((at) => at > line && (!own || at <= own.endLine))]) {
      const until = from === head ? (own?.endLine ?? line + LINES_OF_A_LOOP * Number(!list)) : from + LINES_OF_A_LOOP;
      const source = (lines[from - 1] ?? "").slice(0, MAX_LINE).replace(STRINGS, "");
      const variables = this.hasSubscripts && /\bfor\b|=>/.test(source) ? identifiersOf(source) : [];
      const below = lines
        .slice(from - 1, Math.min(until, line + MAX_LINES_APART + from - head))
        .findIndex((text) => computesName(text) || indexesBy(text, variables));
      if (below >= 0) return from + below;
    }
    return undefined;
  }

  private calleesOn(path: string, line: number): GraphNode[] {
    const { db } = this.scanner.workspace;
    const calls = edgesFrom(db, this.nodeAt(path, line)?.key ?? -1, ["calls"]);
    return nodesByKeys(
      db,
      calls.flatMap(({ lines, target }) => (lines.includes(line) ? target : [])),
    );
  }

  /** Whether a function's parameters are typed as a type's keys, or it looks one of them up. */
  private takesNames(callee: GraphNode): boolean {
    const { db } = this.scanner.workspace;
    return this.takers.getOrInsertComputed(callee.key, () => {
      const parameters = parametersOf(db, callee);
      const stated = [callee, ...parameters].flatMap(({ key }) => edgesFrom(db, key, ["type_of"]));
      const types = nodesByKeys(db, [...new Set(stated.map(({ target }) => target))]);
      const names = parameters.map(({ name }) => name);
      const looksUp = (text: string): boolean =>
        computesName(text) &&
        identifiersOf(text.slice(text.search(COMPUTED_NAME)))
          .slice(2)
          .some((word) => names.includes(word));
      return (
        /\bkeyof\b/.test(callee.signature ?? "") ||
        types.some(({ signature }) => /=\s*keyof\b/.test(signature ?? "")) ||
        (isCallable(callee.kind) &&
          this.scanner
            .linesOf(callee.path)
            .slice(callee.startLine - 1, callee.endLine)
            .some(looksUp))
      );
    });
  }

  private nodeAt(path: string, line: number): GraphNode | undefined {
    const { db } = this.scanner.workspace;
    return nodeAt(db, fileIdByPath(db, path) ?? -1, line);
  }
}
