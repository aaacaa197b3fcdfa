import type { Database } from "bun:sqlite";
import type { IndexSettings } from "./api.ts";
import type { Scan } from "./changes.ts";
import { discover } from "./discovery.ts";
import { canWatch } from "./folder-watcher.ts";
import { PathFilter } from "./path-filter.ts";
import { TreeMonitor } from "./tree-monitor.ts";

/** Looks at the tree: all of it, or with watches only where something happened. */
export class Scanner {
  private monitor: TreeMonitor | undefined;
  private globs: string | undefined;
  private scans = 0;

  constructor(
    private readonly root: string,
    private wantsWatches: boolean,
  ) {}

  /** `whole` must be set unless `db` holds the result of the previous scan. */
  async scan(db: Database, settings: IndexSettings, cookieFolder: string, whole: boolean): Promise<Scan> {
    const filter = new PathFilter(this.root, settings);
    const globs = JSON.stringify([settings.include, settings.exclude]);
    if (globs !== this.globs) this.reset();
    this.globs = globs;

    // The first answer does not wait for the watches.
    if (this.scans++ > 0 && this.wantsWatches && !this.monitor) {
      this.wantsWatches = canWatch(this.root);
      if (this.wantsWatches) this.monitor = new TreeMonitor(this.root, cookieFolder);
    }
    if (!this.monitor) return { ...(await discover(this.root, filter)), scopes: [""] };

    const scan = await this.monitor.scan(db, filter, whole);
    if (this.monitor?.exhausted) {
      this.reset();
      this.wantsWatches = false;
      scan.warnings.push("There are too many folders to watch, so each answer scans the project first.");
    }
    return scan;
  }

  /** Gives up the watches. The next scan is whole, and sets them again. */
  reset(): void {
    this.monitor?.close();
    this.monitor = undefined;
  }
}
