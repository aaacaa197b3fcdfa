// A row that is not sure leaves the reader a question. The one line that settles it spares a read of the file.
import { indentOf, outerLineOf } from "../../../base/text/indentation.ts";
import {
  edgesFrom,
  fileAt,
  fileIdByPath,
  type GraphNode,
  isCallable,
  nodeAt,
  nodeByKey,
  parametersOf,
} from "../../../graph/index.ts";
import type { Reference } from "../../../graph/references/index.ts";
import { type NameScanner, placesOf } from "../../../graph/references/scan.ts";
import type { Workspace } from "../../../indexer/index.ts";
import { type Evidence, excerptOf, type ReferenceInfo } from "./references-answer.ts";

/** A longer list is skimmed, not judged row by row. */
const MAX_POSSIBLE_ROWS = 8;
const MAX_LINES_UP = 40;
const RECEIVER = /(?<![\w$.])([\p{L}_$][\w$]*)(?:\??\.|->)$/u;

/** The line opens a list of keys or arguments, and says whose. */
const OPENER = /\p{L}.*[{([]$/u;
/** All that is open at its end is a call, and at most a literal as its first argument. */
const OPEN_CALL = /([\p{L}_$][\w$]*)\(\s*\{?$/u;

class EvidenceFinder {
  private readonly workspace: Workspace;

  constructor(private readonly scanner: NameScanner) {
    this.workspace = scanner.workspace;
  }

  /** Where a member's receiver comes from, or where a key's literal goes. */
  async ofPossible({ file, line, column }: ReferenceInfo): Promise<Evidence | undefined> {
    const text = this.scanner.linesOf(file)[line - 1] ?? "";
    const [access, receiver] = RECEIVER.exec(text.slice(Math.max(0, column - 80), column)) ?? [];
    if (access && receiver) return this.originOf(file, receiver, line, column - access.length);
    const opener = column === indentOf(text) ? this.openerOf(file, line) : undefined;
    return opener && ((await this.handedOn(opener)) ?? opener);
  }

  /** The one line that gives a variable its value. Of several, any one might be the wrong one. */
  private async originOf(file: string, name: string, line: number, column: number): Promise<Evidence | undefined> {
    const uses = await this.usesOf(file, name);
    const key = uses.find((use) => use.line === line && use.column === column)?.key;
    // Some languages leave a receiver unbound. It is then the variable of that name in its function.
    const around = key ? undefined : this.functionAt(file, line);
    const [origin, ...others] = uses.filter(
      (use) => use.isSet && (around ? around.startLine <= use.line && use.line <= line : key && use.key === key),
    );
    return origin && origin.line !== line && others.length === 0 ? this.evidenceAt(file, origin.line) : undefined;
  }

  private openerOf(file: string, line: number): Evidence | undefined {
    const at = outerLineOf(this.scanner.linesOf(file), line, MAX_LINES_UP);
    const opener = at === undefined ? undefined : this.evidenceAt(file, at);
    return opener && OPENER.test(opener.source) ? opener : undefined;
  }

  /** Where the function whose call a line opens first uses its only parameter. */
  private async handedOn({ file, line, source }: Evidence): Promise<Evidence | undefined> {
    const { db } = this.workspace;
    const called = OPEN_CALL.exec(source)?.[1];
    const caller = called ? nodeAt(db, fileIdByPath(db, file) ?? -1, line) : undefined;
    const [callee, ...rivals] = (caller ? edgesFrom(db, caller.key, ["calls"]) : [])
      .flatMap(({ lines, target }) => (lines.includes(line) && nodeByKey(db, target)) || [])
      .filter(({ name }) => name === called);
    const [parameter, ...others] = callee ? parametersOf(db, callee) : [];
    if (!callee || !parameter || rivals.length + others.length > 0) return undefined;
    const uses = await this.usesOf(callee.path, parameter.name);
    const key = uses.find((use) => use.isSet && use.line >= parameter.startLine)?.key;
    const use = uses.find(
      (use) => (use.key ?? key) === key && parameter.endLine < use.line && use.line <= callee.endLine,
    );
    return use && { ...this.evidenceAt(callee.path, use.line), callee: callee.name };
  }

  /** The places in a file at which code has a name, and what it is bound to. */
  private async usesOf(path: string, name: string) {
    const file = fileAt(this.workspace.db, path);
    const text = this.scanner.linesOf(path).join("\n");
    const occurrences = file ? await this.scanner.bind(file, text, placesOf(text, [name])) : [];
    return occurrences
      .filter(({ form }) => form !== "string" && form !== "prose")
      .map(({ line, column, bindings }) => {
        // A parameter is first a symbol and then the local that its uses name.
        const { role, entities } = bindings.at(-1) ?? {};
        return { line, column, key: entities?.[0]?.key, isSet: role === "declaration" || role === "write" };
      });
  }

  private functionAt(file: string, line: number): GraphNode | undefined {
    const { db } = this.workspace;
    const node = nodeAt(db, fileIdByPath(db, file) ?? -1, line);
    return node && isCallable(node.kind) ? node : undefined;
  }

  evidenceAt(file: string, line: number): Evidence {
    return { file, line, source: excerptOf(this.scanner.linesOf(file)[line - 1] ?? "", 0) };
  }
}

/** `references` are those behind the rows. */
export async function addEvidence(
  scanner: NameScanner,
  rows: readonly ReferenceInfo[],
  references: readonly Reference[],
): Promise<void> {
  const finder = new EvidenceFinder(scanner);
  for (const [i, row] of rows.entries()) {
    const { leadsTo } = references[i] as Reference;
    if (leadsTo) row.evidence = { ...finder.evidenceAt(row.file, leadsTo.line), type: leadsTo.type };
  }
  const open = rows.filter(
    ({ certainty, role, evidence }) =>
      certainty === "possible" && role !== "text" && role !== "declaration" && !evidence,
  );
  for (const row of open.length > MAX_POSSIBLE_ROWS ? [] : open) row.evidence = await finder.ofPossible(row);
}
