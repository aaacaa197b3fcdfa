import { expect, test } from "bun:test";
import { clip, fitLines } from "../../src/tool/budget.ts";

const lines = Array.from({ length: 50 }, (_, i) => `line ${i}`);
const text = lines.join("\n");

test("what fits is untouched", () => {
  expect(clip(text, text.length, "More.")).toBe(text);
  expect(fitLines(lines, text.length, String)).toBe(text);
});

test("at any budget, the answer fits and accounts for what is gone", () => {
  for (let budget = 50; budget < text.length; budget++) {
    const fitted = fitLines(lines, budget, (omitted) => `+${omitted}`).split("\n");
    expect(fitted.join("\n").length).toBeLessThanOrEqual(budget);
    expect(fitted.length - 1 + Number(fitted.at(-1))).toBe(lines.length);

    const [clipped, kept, cut] = /^(.*)\n\[(\d+) more characters cut\. More\.]$/s.exec(clip(text, budget, "More."));
    expect(clipped.length).toBeLessThanOrEqual(budget);
    expect(kept).toBe(text.slice(0, -Number(cut)));
  }
});
