import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

export type Files = Record<string, string | Uint8Array>;

export interface FolderOptions {
  /** Written to .kirograph/config.json after the first commit, so git does not track it. */
  config?: object;
  /** False for a plain folder. */
  git?: boolean;
}

/** A throwaway git repository, with an empty home beside it. Declare it with `using`. */
export class TestFolder {
  readonly outer = realpathSync(mkdtempSync(join(tmpdir(), "kirograph-")));
  readonly root = join(this.outer, "project");
  readonly home = join(this.outer, "home");
  /** For child processes. */
  readonly env: Record<string, string> = {
    ...(process.env as Record<string, string>),
    HOME: this.home,
    XDG_CONFIG_HOME: join(this.home, ".config"),
    KIROGRAPH_HOME: join(this.home, ".kirograph"),
  };

  constructor(files: Files = {}, { config, git = true }: FolderOptions = {}) {
    mkdirSync(this.root);
    mkdirSync(this.home);
    this.write(files);
    if (git) {
      this.git("init", "-q", "-b", "main");
      this.commit();
    }
    if (config) this.configure(config);
  }

  path(relative: string) {
    return join(this.root, relative);
  }

  read(relative: string) {
    return readFileSync(this.path(relative), "utf8");
  }

  write(files: Files) {
    for (const [relative, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(relative)), { recursive: true });
      writeFileSync(this.path(relative), content);
    }
  }

  remove(relative: string) {
    rmSync(this.path(relative), { recursive: true });
  }

  configure(config: object) {
    this.write({ ".kirograph/config.json": JSON.stringify(config) });
  }

  git(...args: string[]) {
    const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
    const run = Bun.spawnSync(["git", ...identity, ...args], { cwd: this.root, env: this.env });
    if (!run.success) throw new Error(`git ${args.join(" ")} failed: ${run.stderr}`);
    return run.stdout.toString();
  }

  commit(message = "test") {
    this.git("add", "-A");
    this.git("commit", "-q", "--allow-empty", "-m", message);
  }

  [Symbol.dispose]() {
    rmSync(this.outer, { recursive: true, force: true, maxRetries: 3 });
  }
}
