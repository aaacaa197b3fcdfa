import type { Workspace, WorkspaceOptions } from "./api.ts";

export * from "./api.ts";

export function openWorkspace(root: string, _options: WorkspaceOptions = {}): Workspace {
  throw new Error(`cannot index ${root}: the indexer is not built yet`);
}
