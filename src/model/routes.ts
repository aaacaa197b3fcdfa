/** A symbol by its index in its file's extraction. */
export interface SymbolPlace {
  path: string;
  symbol: number;
}

/** `router` names a router across files. */
export interface RouteMark<Handler = SymbolPlace> {
  is: "route";
  router: string;
  /** The router's type is unknown, so this counts only if something mounts it. */
  isTentative?: boolean;
  method: string;
  path: string;
  line: number;
  /** Where a handler that is written in place ends. */
  endLine?: number;
  handler: Handler | undefined;
}

export interface Mount {
  is: "mount";
  router: string;
  parent: string;
  isTentative?: boolean;
  prefix: string;
  /** Takes the place of the router's own prefix. */
  replacesPrefix?: boolean;
}

/** What one file says of routes. Full paths follow only from the marks of all files. */
export type Mark<Handler = SymbolPlace> =
  | RouteMark<Handler>
  | Mount
  | { is: "prefix"; router: string; prefix: string }
  | { is: "alias"; router: string; of: string };

export interface Findings {
  framework: string;
  /** Whether the file shows that the project uses the framework. */
  isUsed: boolean;
  marks: Mark[];
}
