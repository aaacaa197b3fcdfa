/** As OSV names them. */
export type Ecosystem = "npm" | "PyPI" | "Go" | "crates.io" | "Maven" | "NuGet" | "RubyGems" | "Packagist";

export interface Dependency {
  /** Unique in the project: the file, the name and the version. */
  ref: string;
  ecosystem: Ecosystem;
  name: string;
  /** Null when no registry version is pinned. */
  version: string | null;
  /** Then the range, or where it comes from. */
  requirement?: string;
  /** The lockfile or manifest. */
  file: string;
  line: number;
  direct: boolean;
  /** Needed only to develop or test. False where the file does not say. */
  dev: boolean;
  /** Refs. */
  needs: string[];
  /** Names under which code imports it, where its file gives them. */
  modules?: string[];
}

/** Something that could not be checked. */
export interface Gap {
  /** `unreadable` and `no-data` mean that a check failed; the others, that it is narrower than it could be. */
  kind: "unreadable" | "no-data" | "old-data" | "unpinned" | "partial";
  message: string;
}

export interface Inventory {
  dependencies: Dependency[];
  gaps: Gap[];
}

/** The form in which an ecosystem compares names. */
export function canonicalName(ecosystem: string, name: string): string {
  if (ecosystem === "PyPI") return name.toLowerCase().replace(/[-_.]+/g, "-");
  return ecosystem === "NuGet" || ecosystem === "Packagist" ? name.toLowerCase() : name;
}

export const packageKey = ({ ecosystem, name }: { ecosystem: string; name: string }): string =>
  `${ecosystem} ${canonicalName(ecosystem, name)}`;

export const releaseKey = (dependency: Dependency): string => `${packageKey(dependency)} ${dependency.version}`;

export const describe = ({
  name,
  version,
  requirement,
}: Pick<Dependency, "name" | "version" | "requirement">): string =>
  `${name} ${version ?? `(${requirement || "any version"})`}`;
