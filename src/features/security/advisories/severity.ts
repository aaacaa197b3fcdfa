import type { Advisory } from "./record.ts";

export const SEVERITIES = ["critical", "high", "medium", "low", "unknown"] as const;
export type Severity = (typeof SEVERITIES)[number];

export interface Rating {
  severity: Severity;
  /** The CVSS base score. */
  score: number | null;
  vector: string | null;
}

function scoreOf(vector: string): number | undefined {
  const { fromVector }: typeof import("ae-cvss-calculator") = require("ae-cvss-calculator");
  try {
    return /(^|\/)AV:/.test(vector) ? fromVector(vector)?.calculateScores().base : undefined;
  } catch {
    return undefined;
  }
}

const severityOf = (score: number): Severity =>
  score >= 9 ? "critical" : score >= 7 ? "high" : score >= 4 ? "medium" : "low";

/** By the highest CVSS score of the records, else by a database's own word. */
export function ratingOf(records: readonly Advisory[]): Rating {
  const scored = records.flatMap(({ vectors }) => vectors).map((vector) => ({ vector, score: scoreOf(vector) ?? -1 }));
  const [worst] = scored.filter(({ score }) => score >= 0).sort((a, b) => b.score - a.score);
  if (worst) return { severity: severityOf(worst.score), ...worst };
  // OSV's MAL records report malicious packages, and carry no score.
  const labels = records.map(({ id, label }) =>
    id.startsWith("MAL-") ? "critical" : label.toLowerCase().replace("moderate", "medium"),
  );
  return { severity: SEVERITIES.find((severity) => labels.includes(severity)) ?? "unknown", score: null, vector: null };
}
