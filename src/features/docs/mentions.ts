// Mentions are stored as written and matched with symbols when asked for, so they follow the code at no cost.
import type { Database } from "bun:sqlite";
import { findSymbols, type GraphNode, isCallable, isType, roleRankOf } from "../../graph/index.ts";
import type { Part } from "./formats/part.ts";

export type MentionKind = "api_ref" | "mention" | "example";

export interface Mention {
  /** Such as `Cart.total` or `total()`. */
  text: string;
  /** Its last name. */
  name: string;
  kind: MentionKind;
  /** How sure it is that the text names some symbol. */
  confidence: number;
}

const NAME = String.raw`[A-Za-z_$][\w$]{0,80}(?:(?:\.|::|#|->)[A-Za-z_$][\w$]{0,80}){0,8}`;
const NAMES = new RegExp(String.raw`(?<![\w$/.-])(${NAME})(\()?`, "g");
const WHOLE_NAME = new RegExp(String.raw`^(?:new |[~@.])?(${NAME})(?:<.*>)?(\(.*)?$`);
const QUOTED = /`+([^`\n]{1,200})`+|(?<![\w=+~])([+=~])([\w$.:#()]{1,200})\2(?!\w)/g;
const DIRECTIVE = new RegExp(
  String.raw`^\s*\.\. (?:\w+:)?(?:auto)?(?:class|function|method|exception|data|attribute):: +(${NAME})`,
  "gm",
);
const COMPOUND = /[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z\d]_[A-Za-z\d]/;
/** With more namesakes than this, a mention points nowhere. */
const MAX_NAMESAKES = 3;

const lastNameOf = (text: string): string => /[\w$]+(?=(?:\(\))?$)/.exec(text)?.[0] ?? text;

export function mentionsOf({ level, title, prose, code }: Part): Mention[] {
  const found = new Map<string, Mention>();
  const add = (path: string, isCall: unknown, kind: MentionKind, confidence: number): void => {
    const text = isCall ? `${path}()` : path;
    if (confidence > (found.get(text)?.confidence ?? 0))
      found.set(text, { text, name: lastNameOf(path), kind, confidence });
  };
  /** Outside code quotes, only a name that no one would take for a word counts. */
  const scan = (text: string, kind: MentionKind, confidence: number, callsCount: boolean): void => {
    for (const [, path = "", call] of text.matchAll(NAMES)) {
      const [first = ""] = path.split(/[^\w$]/);
      const isMember = first !== path && /^[A-Z]/.test(first);
      if (COMPOUND.test(lastNameOf(path)) || isMember || (call && callsCount)) add(path, call, kind, confidence);
      if (first !== path && COMPOUND.test(first)) add(first, false, kind, confidence);
    }
  };

  if (level > 0) scan(title, "api_ref", 0.95, true);
  for (const [, path = ""] of prose.matchAll(DIRECTIVE)) add(path, false, "api_ref", 0.95);
  for (const [, ticked, , marked] of prose.matchAll(QUOTED)) {
    const quoted = (ticked ?? marked ?? "").trim();
    const [, path, call] = WHOLE_NAME.exec(quoted) ?? [];
    if (path) add(path, call, path === title ? "api_ref" : "mention", 0.9);
    scan(quoted, "mention", 0.8, true);
  }
  scan(prose, "mention", 0.7, false);
  scan(code, "example", 0.75, true);
  return [...found.values()];
}

export interface Target {
  node: GraphNode;
  confidence: number;
}

/** The symbols that a mention may mean. Its confidence is shared among them. */
export function targetsOf(db: Database, { text, name, confidence }: Mention): Target[] {
  const isWord = !COMPOUND.test(name);
  const lookUp = (reference: string): GraphNode[] =>
    findSymbols(db, reference).filter((node) => node.kind !== "file" && roleRankOf(node.path) === 0);
  let nodes = lookUp(text);
  let certainty = confidence;
  if (nodes.length === 0 && !isWord && !text.startsWith(name)) {
    // `cart.addTax`: the receiver is a variable of the example.
    nodes = lookUp(name);
    certainty *= 0.85;
  } else if (isWord && text.replace("()", "") === name) {
    // In code quotes, `name` or `default` is more often an option than some class's member.
    const isTopLevel = (node: GraphNode): boolean => node.scopedName === name;
    nodes = nodes.filter((node) => (isType(node.kind) || isCallable(node.kind)) && (isTopLevel(node) || text !== name));
    if (/^[a-z]/.test(name)) certainty *= text === name ? 0.7 : 0.85;
  }
  if (nodes.length > MAX_NAMESAKES) return [];
  return nodes.map((node) => ({ node, confidence: Math.round((100 * certainty) / Math.sqrt(nodes.length)) / 100 }));
}
