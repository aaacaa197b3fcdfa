import { diagnosticOf, groupDiagnostics } from "./diagnostics.ts";
import { type Filter, runs } from "./filter.ts";

const MESSAGE = /^(\S[^:]*):(\d+):(\d+): ([CRWEFI]\d{4}: .*)$/;

export const pylint: Filter = {
  name: "pylint",
  command: runs("pylint"),
  shape: /^\*{13} Module \S+$/,
  rewrite: (lines) => groupDiagnostics(lines.map((line) => diagnosticOf(line, MESSAGE))),
  noise: { normal: [/^\*{13} Module \S+$/, /^-{20,}$/], aggressive: [/^Your code has been rated at /] },
};
