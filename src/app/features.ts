import { output, reading } from "../features/agent/index.ts";
import { analysis, architecture } from "../features/architecture/index.ts";
import code from "../features/code/index.ts";
import data from "../features/data/index.ts";
import docs from "../features/docs/index.ts";
import { memory, watchmen } from "../features/memory/index.ts";
import repositories from "../features/repositories/index.ts";
import security from "../features/security/index.ts";
import semantic from "../features/semantic/index.ts";
import type { Feature } from "../tool/feature.ts";
import project from "./commands/index.ts";
import install from "./install/index.ts";

/** In the order of `--help` and of the tool list. */
// biome-ignore format: one a line
export const FEATURES: readonly Feature[] = [
  code,
  analysis,
  architecture,
  security,
  reading,
  output,
  semantic,
  docs,
  data,
  memory,
  watchmen,
  repositories,
  project,
  install,
];
