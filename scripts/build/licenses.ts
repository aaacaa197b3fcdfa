import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./compile.ts";

const LICENSE_FILE = /^(licen[cs]e|copying|notice|thirdpartynotices)/i;

const BUN_NOTICE = `Bun ${Bun.version} (MIT)

The executable contains the Bun runtime. Bun statically links JavaScriptCore and WebKit, which are under the LGPL 2,
and other libraries. Their licences, and how to relink with a changed WebKit, are given in
https://github.com/oven-sh/bun/blob/bun-v${Bun.version}/LICENSE.md`;

function textsIn(folder: string): string[] {
  const files = readdirSync(folder, { withFileTypes: true }).filter(
    (file) => file.isFile() && LICENSE_FILE.test(file.name),
  );
  return files.map(({ name }) => readFileSync(join(folder, name), "utf8").trim());
}

function noticeOf(folder: string): string {
  const { name, version, license, author, repository } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const texts = textsIn(folder);
  if (!license && texts.length === 0) throw new Error(`${name} states no licence, and cannot be shipped.`);
  const credit = [author?.name ?? author, repository?.url ?? repository].filter(Boolean).join(", ");
  return [`${name} ${version} (${license ?? "see below"})`, ...(texts.length > 0 ? texts : [credit])].join("\n\n");
}

/** The notices of Bun, of every package that one of `inputs` belongs to, and of the grammars kept in this repository. */
export function thirdPartyLicenses(inputs: string[]): string {
  const packages = new Set(inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^./][^/]*/.exec(path)?.[0] ?? []));
  const vendored = [...new Bun.Glob("grammars/**/*{LICENSE,NOTICE}*").scanSync(ROOT)].sort();
  const notices = [
    BUN_NOTICE,
    ...[...packages].map(noticeOf).sort(),
    ...vendored.map((path) => `${path}\n\n${readFileSync(join(ROOT, path), "utf8").trim()}`),
  ];
  return `${notices.join(`\n\n${"-".repeat(100)}\n`)}\n`;
}
