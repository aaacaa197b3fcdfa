import { existsSync } from "node:fs";
import { join, sep } from "node:path";
import { type Client, WATCHMEN_BLOCK } from "../../base/config/clients.ts";
import { removeBlock, setBlock } from "../../base/files/marked-block.ts";
import { placeOf } from "../../base/files/text-file.ts";
import { isRecord } from "../../base/parsing/param.ts";
import { quoteForCmd, quoteForShell } from "../../base/processes/shell.ts";
import type { KiroHook } from "../../tool/feature.ts";
import { HEADINGS, withoutOurText } from "./instruction-files.ts";
import { addItems, removeItems, removeValue, setValue, valueAt } from "./json-edit.ts";
import { addEntry, programFor, removeEntry, serverFileOf } from "./server-entry.ts";

/** Our part of one file. */
export interface Part {
  file: string;
  /** The empty text stands for no file. */
  remove(text: string): string;
  /** Folders to remove if they end up empty, for a file that `install` did not make. */
  folders?: string[];
}

export interface Addition extends Part {
  add(text: string): string;
}

export interface Setup {
  root: string;
  /** What the user wants written as the program. */
  command?: string;
  readOnlyTools: string[];
  hooks: KiroHook[];
}

/** The same in every project and release where possible, so that installing again leaves no diff. */
export const INSTRUCTIONS = `## Finding code with kirograph

kirograph keeps an always current map of this project. Each command has an MCP twin, such as \`kirograph_context\`. Code that it prints is verbatim, so do not read it again.

- To find and read code, guess: \`kirograph node Cart.total Tax.add src/tax.ts:10-40 --task 'the task in words'\`. Name the functions or types that you think likeliest, however unsure you are, each with its outer class or its file. Always give \`--task\`: it finds the function that you meant if a name is wrong, and cuts a long one to the parts that bear on the task.
- Add \`--containing 'REGEX'\` wherever you would grep code, and whenever the change might lie outside the functions that you name. It prints the functions that match, which saves the read afterwards. A pattern may span lines, but has no backreferences.
- Never search without a name. A further name costs far less than a further call, so name in the same call what you would read next if the search found nothing, or your guess were not written yet: old functions that surely exist.
- One such call has searched every indexed file, so do not grep to confirm it. A vague task, or one about code that may not exist yet, seldom gets clearer by searching again. Ask again only for a function that you need and have not seen.
- For a long bug report, a stack trace or a question on how the project works: \`kirograph context "the text"\`.
- Before a rename or a change: \`kirograph references NAME\`, or \`kirograph references PATH:LINE --name NAME\`. It accounts for every occurrence and leaves out namesakes, so grep would find no more. \`kirograph_callers\` and \`kirograph_impact\` say what else a change reaches.
- Use grep for docs, config and logs.
- If a tool answers about another folder, pass this project's path as \`projectPath\`.`;

const SYNC_HOOK: KiroHook = { name: "kirograph sync", trigger: "Stop", args: ["sync-if-dirty"] };

export const isUsedIn = (root: string, signs: string[]): boolean =>
  signs.some((sign) => existsSync(placeOf(root, sign)));

const nameOf = (hook: unknown): unknown => (isRecord(hook) ? hook.name : undefined);

export const instructionsPart = (file: string): Part => ({ file, remove: (text) => withoutOurText(file, text) });

/** `brief` is Watchmen's, from a file that is being taken away. */
export const instructionsAddition = (file: string, brief?: string): Addition => ({
  ...instructionsPart(file),
  add(text) {
    const edited = setBlock(text || (HEADINGS[file] ?? ""), "kirograph", INSTRUCTIONS);
    return brief ? setBlock(edited, WATCHMEN_BLOCK, brief) : edited;
  },
});

const watchmenPart = (root: string, file: string): Part => ({
  file,
  remove: (text) => removeBlock(text, WATCHMEN_BLOCK).replace(/^---\s+inclusion: \w+\s+---\s*$/, ""),
  folders: [join(root, file, ".."), join(root, file, "../..")],
});

const serverPart = (client: Client, file: string): Part => ({ file, remove: (text) => removeEntry(client, text) });

const approvalsPart = ({ file, path, prefix }: NonNullable<Client["approvalList"]>): Part => ({
  file,
  remove: (text) => removeItems(text, path, (item) => String(item).startsWith(prefix)),
});

const hooksPart = (file: string): Part => ({
  file,
  remove(text) {
    const edited = removeItems(text, ["hooks"], (hook) => String(nameOf(hook)).startsWith("kirograph "));
    return valueAt(edited, ["hooks"]) === undefined ? removeValue(edited, ["version"]) : edited;
  },
});

function addHooks(text: string, program: string[], wanted: KiroHook[]): string {
  const quote = process.platform === "win32" ? quoteForCmd : quoteForShell;
  const hooks = [SYNC_HOOK, ...wanted].map(({ name, trigger, args = [], prompt }) => {
    const command = [...program, ...args].map(quote).join(" ");
    return { name, trigger, action: prompt ? { type: "agent", prompt } : { type: "command", command } };
  });
  const isOutdated = (hook: unknown): boolean =>
    String(nameOf(hook)).startsWith("kirograph ") &&
    !hooks.some(
      ({ name, action }) =>
        isRecord(hook) && hook.name === name && JSON.stringify(hook.action) === JSON.stringify(action),
    );
  const current = removeItems(text, ["hooks"], isOutdated);
  return setValue(addItems(current, ["hooks"], hooks, nameOf), ["version"], "v1");
}

/** All but the instructions, which clients share. */
export function additionsOf(client: Client, setup: Setup): Addition[] {
  const { root, command, readOnlyTools } = setup;
  const { approvalList, hookFile } = client;
  const additions: Addition[] = [
    {
      ...serverPart(client, serverFileOf(client, root)),
      add: (text) => addEntry(client, text, command, readOnlyTools),
    },
  ];
  if (approvalList) {
    const rules = readOnlyTools.map((name) => approvalList.prefix + name);
    additions.push({ ...approvalsPart(approvalList), add: (text) => addItems(text, approvalList.path, rules) });
  }
  if (hookFile) {
    const program = command ? [command] : programFor(client);
    additions.push({ ...hooksPart(hookFile), add: (text) => addHooks(text, program, setup.hooks) });
  }
  return additions;
}

/** Every part but the instructions, which clients share. */
export function ownPartsOf(client: Client, root: string): Part[] {
  const written = client.watchmenFiles
    ? [...new Bun.Glob(client.watchmenFiles).scanSync({ cwd: root, dot: true })]
    : [];
  return [
    ...client.serverFiles.map((file) => serverPart(client, file)),
    ...(client.approvalList ? [approvalsPart(client.approvalList)] : []),
    ...(client.hookFile ? [hooksPart(client.hookFile)] : []),
    ...written.sort().map((file) => watchmenPart(root, file.replaceAll(sep, "/"))),
  ];
}
