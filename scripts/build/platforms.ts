import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export interface Platform {
  os: "linux" | "darwin" | "windows";
  arch: "x64" | "arm64";
  musl: boolean;
}

export const PLATFORMS: readonly Platform[] = [
  { os: "linux", arch: "x64", musl: false },
  { os: "linux", arch: "arm64", musl: false },
  { os: "linux", arch: "x64", musl: true },
  { os: "linux", arch: "arm64", musl: true },
  { os: "darwin", arch: "arm64", musl: false },
  { os: "darwin", arch: "x64", musl: false },
  { os: "windows", arch: "x64", musl: false },
];

export const nameOf = ({ os, arch, musl }: Platform): string => `${os}-${arch}${musl ? "-musl" : ""}`;

export const executableOf = ({ os }: Platform, name = "kirograph"): string => (os === "windows" ? `${name}.exe` : name);

export function hostPlatform(): Platform {
  const os = process.platform === "win32" ? "windows" : (process.platform as Platform["os"]);
  const musl = os === "linux" && Bun.spawnSync(["sh", "-c", "ldd --version 2>&1"]).stdout.includes("musl");
  return { os, arch: process.arch as Platform["arch"], musl };
}

/** The folder of a package that is made for another platform, which an ordinary install leaves out. */
export function fetchPackage(name: string, version: string): string {
  const holder = join(import.meta.dir, "../../.tools/packages", `${name.replace("/", "+")}@${version}`);
  const folder = join(holder, "node_modules", name);
  if (existsSync(join(folder, "package.json"))) return folder;
  mkdirSync(holder, { recursive: true });
  writeFileSync(join(holder, "package.json"), JSON.stringify({ dependencies: { [name]: version } }));
  const run = Bun.spawnSync([process.execPath, "install", "--os=*", "--cpu=*", "--ignore-scripts"], { cwd: holder });
  if (!existsSync(folder)) throw new Error(`Could not fetch ${name}@${version}: ${run.stderr}`);
  return folder;
}

/** The Bun that an executable for `platform` is built on: the same version as the running one. */
export function runtimeFor(platform: Platform): { target?: Bun.Build.CompileTarget; executablePath?: string } {
  if (nameOf(platform) === nameOf(hostPlatform())) return {};
  const folder = fetchPackage(`@oven/bun-${nameOf(platform).replace("arm64", "aarch64")}`, Bun.version);
  const target = `bun-${nameOf(platform)}` as Bun.Build.CompileTarget;
  return { target, executablePath: join(folder, "bin", executableOf(platform, "bun")) };
}
