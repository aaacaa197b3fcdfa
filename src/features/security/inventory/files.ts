import { BUNDLER_FORMATS } from "./bundler.ts";
import { CARGO_FORMATS } from "./cargo.ts";
import { COMPOSER_FORMATS } from "./composer.ts";
import type { Format } from "./format.ts";
import { GO_FORMATS } from "./go.ts";
import { JVM_FORMATS } from "./jvm.ts";
import { NPM_FORMATS } from "./npm.ts";
import { NUGET_FORMATS } from "./nuget.ts";
import { PYTHON_FORMATS } from "./python.ts";

const FORMATS = [
  NPM_FORMATS,
  PYTHON_FORMATS,
  GO_FORMATS,
  CARGO_FORMATS,
  JVM_FORMATS,
  NUGET_FORMATS,
  BUNDLER_FORMATS,
  COMPOSER_FORMATS,
].flat();

export const formatOf = (path: string): Format | undefined => FORMATS.find(({ pattern }) => pattern.test(path));

/** Files that list dependencies in a format that is not read. An answer names them. */
export const UNSUPPORTED =
  /(^|\/)(bun\.lockb|(deno|pdm|pubspec|mix|Podfile|conan|renv|paket|pixi)\.lock|pylock\.toml|Package\.resolved|build\.sbt|setup\.py|environment\.ya?ml)$/;

/** Installed packages and test data describe other projects. */
export const isForeign = (path: string): boolean => /(^|\/)(node_modules|vendor|testdata|_*fixtures_*)\//.test(path);
