/** What is no use of a member, and may still have to change with its name. */
import type { Database } from "bun:sqlite";
import { conventionsOf } from "../../languages/index.ts";
import { basesOf, edgesFrom } from "../edges.ts";
import { childrenOf, type GraphNode, isType, nodeByKey, nodesByKeys, ownerOf } from "../nodes.ts";
import type { NameScanner } from "./scan.ts";
import type { Subject } from "./subject.ts";

export interface Hint {
  /** A field that may hold its value, or a method that is told its name. */
  kind: "backing" | "derived";
  name: string;
  file: string;
  line: number;
  source: string;
}

const BUILDS_TEXT = /=.*["'].*[^:\s]\s*$/;

function backingFields(db: Database, node: GraphNode): GraphNode[] {
  const owner = ownerOf(db, node);
  const words = [node.name, node.name.replace(/^./, (first) => first.toLowerCase())];
  const names = words.flatMap((word) => [`_${word}`, `__${word}`, `#${word}`, `${word}_`]);
  const members = owner && isType(owner.kind) ? childrenOf(db, owner) : [];
  return members.filter(({ name, kind }) => names.includes(name) && (kind !== "method" || node.kind !== "method"));
}

/** Of the classes that a field's value is made of, and of their bases. */
function nameLearners(db: Database, { key, kind, language }: GraphNode): GraphNode[] {
  const { learnsNameIn } = conventionsOf(language);
  if (!learnsNameIn || (kind !== "field" && kind !== "property")) return [];
  const made = edgesFrom(db, key, ["calls", "instantiates", "decorates"]).flatMap(({ target }) => {
    const callee = nodeByKey(db, target);
    return (callee?.kind === "method" ? callee.parent : callee?.key) ?? [];
  });
  const types = nodesByKeys(db, [...new Set(made.flatMap((type) => [type, ...basesOf(db, type, ["extends"])]))]);
  return types.flatMap((type) => childrenOf(db, type)).filter(({ name }) => name === learnsNameIn);
}

export function hintsFor(scanner: NameScanner, { node }: Subject): Hint[] {
  const { db } = scanner.workspace;
  /** Its first line that passes the test, or else its first. */
  function hintOf(kind: Hint["kind"], { scopedName, path, startLine, endLine }: GraphNode, test: RegExp): Hint {
    const lines = scanner.linesOf(path).slice(startLine - 1, endLine);
    const at = Math.max(
      0,
      lines.findIndex((line) => test.test(line)),
    );
    return { kind, name: scopedName, file: path, line: startLine + at, source: lines[at]?.trim() ?? "" };
  }
  if (!node) return [];
  return [
    ...backingFields(db, node).map((field) => hintOf("backing", field, /./)),
    ...nameLearners(db, node).map((method) => hintOf("derived", method, BUILDS_TEXT)),
  ];
}
