import { expect, test } from "bun:test";
import { compressProse } from "../../src/features/agent/api.ts";
import { LEVELS } from "../../src/features/agent/levels.ts";

test("each level drops more", () => {
  const text = "Please note that the cache is basically cleared in order to reload the configuration file.";
  expect(LEVELS.map((level) => compressProse(text, level))).toEqual([
    "the cache is cleared to reload the configuration file.",
    "cache is cleared to reload configuration file.",
    "cache cleared to reload config file.",
  ]);
});

test.each([
  "Run `rm the a is` or ``a ` the b`` now.",
  "```sh\necho the very thing is here\n\nthe end is near\n```",
  "~~~\nthe fence is never closed",
  "    the indented is code",
  "if x is None and a in b:",
  "See src/the/a.ts, https://example.com/the?a=an and the_cache.a() 3 times.",
  'It says "the file is really gone" twice.',
  "It is not really safe, and there is no lock.",
  "They aren't very fast. Plan A needs a few days and a million rows.",
  "Swap a and b.",
  "| the | a table is here |",
  "Größe bleibt, 日本語も。",
])("%j is left as it is", (text) => {
  expect(compressProse(text, "ultra")).toBe(text);
});

test("on the project's own docs, code, numbers and negations all survive", async () => {
  const precious = (text) => text.match(/`[^`\n]+`|\S*[\d/]\S*|\b(?:not|no|never|none|nor|without|cannot|\w+n't)\b/gi);
  for (const path of new Bun.Glob("docs/*.md").scanSync()) {
    const text = await Bun.file(path).text();
    const short = compressProse(text, "ultra");
    expect(short.length).toBeLessThan(text.length);
    expect(precious(short)).toEqual(precious(text));
  }
});
