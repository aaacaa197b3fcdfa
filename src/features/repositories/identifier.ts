import { UsageError } from "../../base/errors.ts";

export interface Identifier {
  /** `owner/repo` */
  name: string;
  branch?: string;
}

export const DEFAULT_BRANCH = "main";
/** The owner in the current project's name. */
export const LOCAL_OWNER = "local";

const NAME = /^\w[\w.-]{0,99}\/[\w.][\w.-]{0,99}$/;
/** What git forbids in a branch's name, and a leading hyphen. */
const BAD_BRANCH = /^[-/]|[\s\p{Cc}~^:?*[\\]|\.\.|@\{|\/\/|(?:^|\/)\.|\.lock(?:\/|$)|[./]$|^@?$/u;

export const isBranchName = (text: string): boolean => text.length <= 255 && !BAD_BRANCH.test(text);

export function parseIdentifier(typed: string): Identifier {
  const [name = "", ...rest] = typed.trim().split(":");
  const branch = rest.length > 0 ? rest.join(":") : undefined;
  const shown = JSON.stringify(typed.slice(0, 200));
  if (!NAME.test(name) || /\/\.+$/.test(name))
    throw new UsageError(`${shown} is not of the form owner/repo or owner/repo:branch.`);
  if (branch !== undefined && !isBranchName(branch))
    throw new UsageError(`${shown} does not end in a valid branch name.`);
  return { name, branch };
}

export const idOf = ({ name, branch }: Identifier): string => (branch === undefined ? name : `${name}:${branch}`);

export const sameName = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();
