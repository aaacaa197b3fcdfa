import { defineFeature } from "../../tool/index.ts";
import { architectureLayers, enableAnalysis, enableArchitecture } from "./settings.ts";

export const architecture = defineFeature({
  name: "architecture",
  summary: "See packages, layers and coupling",
  flag: enableArchitecture,
  settings: [architectureLayers],
  hooks: { afterSync: () => import("./structure/tables.ts") },
  tools: [
    { name: "kirograph_architecture", load: () => import("./tools/architecture.ts") },
    { name: "kirograph_coupling", load: () => import("./tools/coupling.ts") },
  ],
  commands: [{ command: "ui", alwaysInCli: true, load: () => import("./ui/command.ts") }],
});

export const analysis = defineFeature({
  name: "analysis",
  summary: "Find affected tests, call paths, cycles and dead code",
  flag: enableAnalysis,
  instructions: "After an edit, kirograph_affected names the tests to run.",
  tools: [
    { name: "kirograph_affected", alwaysInCli: true, load: () => import("./tools/affected.ts") },
    { name: "kirograph_path", alwaysInCli: true, load: () => import("./tools/path.ts") },
    { name: "kirograph_type_hierarchy", alwaysInCli: true, load: () => import("./tools/type-hierarchy.ts") },
    { name: "kirograph_hotspots", alwaysInCli: true, load: () => import("./tools/hotspots.ts") },
    { name: "kirograph_circular_deps", alwaysInCli: true, load: () => import("./tools/circular-deps.ts") },
    { name: "kirograph_dead_code", alwaysInCli: true, load: () => import("./tools/dead-code.ts") },
  ],
});
