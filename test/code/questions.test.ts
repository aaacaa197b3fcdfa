import { afterAll, describe, expect, test } from "bun:test";
import { TestProject } from "../support/project.ts";

describe("a message that users see", () => {
  const OTHER = { "src/save.ts": "// Preferences are saved here.\nexport function savePreferences() {}\n" };
  const shows = (call: string) => ({ "src/notify.ts": `export function notify(t) {\n  return ${call};\n}\n` });
  test.each([
    ["flat JSON", { "locales/en.json": '{\n "note.done": "Preferences saved!"\n}' }, 't("note.done")'],
    ["nested YAML", { "config/locales/en.yml": "en:\n  note:\n    done: Preferences saved!\n" }, 't("note.done")'],
    ["properties", { "messages_en.properties": "note.done=Preferences saved!\n" }, "t('note.done')"],
    [
      "XML",
      { "res/values/strings.xml": '<r>\n <string name="note_done">Preferences saved!</string>\n</r>' },
      "t.note_done",
    ],
    [
      "gettext",
      { "locale/en.po": 'msgid "Gespeichert worden"\nmsgstr "Preferences saved!"\n' },
      't("Gespeichert worden")',
    ],
  ])("leads through its key in %s", async (_, catalogue, call) => {
    await using p = new TestProject({ ...OTHER, ...catalogue, ...shows(call) });
    expect(p.cli("context", 'The toast "Preferences saved!" shows twice')).toStartWith("src/notify.ts:1-3 notify");
  });

  test("is found with its values filled in, and two common words are not one", async () => {
    const catalogue = '{\n "late": "{count} books are overdue since {day}",\n "done": "Preferences saved"\n}';
    await using p = new TestProject({ ...OTHER, "locales/en.json": catalogue, ...shows('t("late") + t("done")') });
    expect(p.cli("context", "It says 3 books are overdue since Monday")).toMatch(/^src\/notify.ts.*key late/s);
    expect(p.cli("context", "where are preferences saved to disk")).toStartWith("src/save.ts");
  });
});

describe("a question about requests", () => {
  const app = new TestProject({
    "app/deps.py": "def require_user(token):\n    return token\n",
    "app/store.py":
      "def load_order(session, id):\n    return session.get(id)\n\n\ndef database_url():\n    return ''\n",
    "app/main.py": `from fastapi import Depends, FastAPI
from app.deps import require_user
from app.store import load_order

app = FastAPI()


@app.get("/orders/{id}", dependencies=[Depends(require_user)])
def read_order(id, session):
    return load_order(session, id)


@app.get("/health")
def health():
    return "auth is enforced"
`,
  });
  afterAll(() => app[Symbol.asyncDispose]());

  test("names the guards and the routes without one", async () => {
    const text = await app.ask("context", { task: "Where is auth enforced?" });
    expect(text).toContain("require_user (app/deps.py:1), on 1 route: GET /orders/{id}");
    expect(text).toMatch(/1 route with no guard.*GET \/health/);
    expect(text).toContain("def require_user");
  });

  test("follows the calls from a handler to the database", async () => {
    expect(await app.ask("context", { task: "how does a request get to the database" })).toMatch(
      /GET \/orders\/{id}.*\n.*require_user.*\n {2}handler read_order.*\n {2}calls load_order.*\n.*session.get\(id\)\n.* 1 of 2 routes/,
    );
  });
});

describe("node", () => {
  const long = Array.from({ length: 300 }, (_, i) => `    step(${i})\n`).join("");
  const p = new TestProject({
    "a.py": `def one():\n    return 1\n\n\ndef two():\n    return 2\n\n\ndef long():\n${long}`,
    "cache.ts": `/** Keeps answers. Each for a day. */
export function cache(size: number) {
  return function cache() {
    return size;
  };
}
export interface Options {
  cache: boolean;
}
`,
    "cache.test.ts": "function cache() {\n  return 7;\n}\n",
  });
  afterAll(() => p[Symbol.asyncDispose]());

  test("shows several symbols and ranges, and says which it did not find", () => {
    const text = p.cli("node", "one", "a.py:6-10", "thre");
    expect(text).toContain("function one a.py:1-2\n1\tdef one():\n\t    return 1\n\na.py:6-10\n6\t    return 2\n");
    expect(text).toMatch(/10\t {4}step\(0\)\n\nSymbol not found: thre/);
  });

  test("shows a long function's start, and the rest only when asked", () => {
    expect(p.cli("node", "long")).toMatch(/step\(0\).*\(cut: read lines \d+-309 of a.py/s);
    expect(p.cli("node", "long", "--detail", "full")).toContain("step(299)");
    expect(p.cli("node", "one", "--detail", "summary")).not.toContain("return");
  });

  test("only names a namesake that is a property or in a test, and prints a nested one once, until a detail is asked for", () => {
    const text = p.cli("node", "cache");
    expect(text).toStartWith("function cache cache.ts:2-6\nKeeps answers.\n2\texport function cache(");
    expect(text).toMatch(/}\n\nOther definitions:(\n {2}\w+ \S*cache \S+){2}\n$/);
    expect(p.cli("node", "cache", "--detail", "full")).toMatch(/Each for a day.*return 7/s);
  });

  test("refuses lines beyond the end", async () => {
    expect(await p.refusal("node", { symbol: "a.py:900-910" })).toMatch(/has only \d+ lines/);
  });
});
