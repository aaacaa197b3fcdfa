// bun bench/output-savings.ts   what the filters save on the captured output, in o200k_base tokens, as a table
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { shorten } from "../src/features/agent/filters/index.ts";
import { LEVELS } from "../src/features/agent/levels.ts";
import { SAMPLES } from "../test/agent/samples.ts";

/** The note that `exec` adds to its first line counts against the saving. */
const NOTE = " (100 lines cut; retrieve output:3fa9c1)";

type Sample = (typeof SAMPLES)[number];

function cells(sample: Sample | undefined): string[] {
  if (!sample) return ["", ""];
  const before = countTokens(sample.output);
  const savings = LEVELS.map((level) => {
    const { text, isAbridged } = shorten(sample.output, { ...sample, level }, Infinity);
    const after = isAbridged && text.length + NOTE.length < sample.output.length ? countTokens(text + NOTE) : before;
    return Math.round(100 * (1 - after / before));
  });
  return [String(before), savings.join(" / ")];
}

console.log("| output | tokens, passing | % saved | tokens, failing | % saved |\n| --- | --- | --- | --- | --- |");
for (const [family, samples] of Map.groupBy(SAMPLES, ({ name }) => name.replace(/-(pass|fail)$/, ""))) {
  const columns = [false, true].flatMap((fails) => cells(samples.find(({ failed }) => failed === fails)));
  console.log(`| ${[family.replaceAll("-", " "), ...columns].join(" | ")} |`);
}
