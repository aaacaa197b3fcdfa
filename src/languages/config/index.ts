/** JSON, YAML and TOML. The keys of the first two levels are nodes; values stay out of their signatures. */
import { DeclKind } from "../../model/facts.ts";
import type { Node } from "../../syntax/tree.ts";
import type { Language } from "../language.ts";
import type { Builder } from "../lowering/builder.ts";
import { each, skip } from "../lowering/common.ts";
import { MAX_OUTLINE_SYMBOLS, NO_MODULES } from "../lowering/outline.ts";
import { unquoted } from "../lowering/scoped.ts";

function key(b: Builder, node: Node): void {
  const [name = 0, ...rest] = b.tree.children(node);
  if (b.symbols.length >= MAX_OUTLINE_SYMBOLS || !name) return;
  const isTop = b.frame.decl === 0;
  const symbol = { kind: "property", node, head: name, body: b.tree.next(name), docstring: null } as const;
  const id = b.declare({ name: unquoted(b, name).slice(0, 100), kind: DeclKind.Variable, place: "anonymous", symbol });
  if (isTop) b.inside(id, () => rest.forEach((part) => void b.visit(part)));
}

const shared = { isOutline: true, rules: NO_MODULES };

export const json: Language = {
  ...shared,
  name: "json",
  extensions: [".json", ".jsonc"],
  grammar: "json",
  handlers: { pair: key, array: skip },
};

export const yaml: Language = {
  ...shared,
  name: "yaml",
  extensions: [".yaml", ".yml"],
  grammar: "yaml",
  handlers: { ...each("block_mapping_pair flow_pair", key), ...each("block_sequence flow_sequence", skip) },
};

export const toml: Language = {
  ...shared,
  name: "toml",
  extensions: [".toml"],
  grammar: "toml",
  handlers: { ...each("pair table table_array_element", key), array: skip },
};
