import { defineFeature } from "../../tool/feature.ts";

export default defineFeature({
  name: "install",
  summary: "Connect agents and shells",
  commands: [
    { command: "install", load: () => import("./install.ts") },
    { command: "uninstall", load: () => import("./uninstall.ts") },
    { command: "doctor", load: () => import("./doctor.ts") },
    { command: "completions", load: () => import("./completions.ts") },
  ],
});
