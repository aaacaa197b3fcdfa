import type { Hooks } from "../../tool/index.ts";
import { dashed } from "./paging.ts";
import { type DocSection, openDocs, referencesTo, searchSections } from "./sections.ts";

const SHOWN = 4;
const SYMBOLS_ASKED = 8;
const LEAST_CONFIDENCE = 0.6;
const LEAST_COVERAGE = 0.6;

/** Sections that speak of the task's words or of its leading symbols; those that do both come first. */
const related: Hooks["contextSection"] = async (context, { task, symbols }) => {
  const db = await openDocs(context);
  const scored = new Map<string, { section: DocSection; score: number }>();
  const add = (section: DocSection, score: number): void => {
    scored.set(section.id, { section, score: score + (scored.get(section.id)?.score ?? 0) });
  };
  searchSections(db, task, 10).forEach((hit, rank) => {
    if (hit.coverage >= LEAST_COVERAGE) add(hit, hit.coverage / (1 + rank / 2));
  });
  symbols.slice(0, SYMBOLS_ASKED).forEach((symbol, rank) => {
    for (const { section, confidence } of referencesTo(db, symbol)) {
      if (confidence >= LEAST_CONFIDENCE) add(section, confidence / (2 + rank));
    }
  });
  const best = [...scored.values()].sort((a, b) => b.score - a.score).slice(0, SHOWN);
  return {
    title: "Related documentation",
    lines: best.map(({ section }) => `${section.id}${dashed(section.summary)}`),
  };
};

export default related;
