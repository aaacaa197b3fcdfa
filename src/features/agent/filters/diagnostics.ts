export interface Diagnostic {
  file: string;
  /** Line and column. */
  place: string;
  message: string;
}

function listPlaces(found: Diagnostic[]): string {
  const byFile = [...Map.groupBy(found, ({ file }) => file)];
  return byFile.map(([file, all]) => `${file}:${all.map(({ place }) => place).join(",")}`).join(" ");
}

/** So that a cut for length loses few places at a time. */
const PLACES_PER_LINE = 40;

/** Prints each message once, where it first stood, with all its places. Other lines stay where they are. */
export function groupDiagnostics(items: (string | Diagnostic)[]): string[] {
  const groups = Map.groupBy(
    items.filter((item) => typeof item !== "string"),
    ({ message }) => message,
  );
  return items.flatMap((item) => {
    if (typeof item === "string") return [item];
    const group = groups.get(item.message) ?? [];
    if (group[0] !== item) return [];
    const lines = Array.from({ length: Math.ceil(group.length / PLACES_PER_LINE) }, (_, line) =>
      listPlaces(group.slice(line * PLACES_PER_LINE, (line + 1) * PLACES_PER_LINE)),
    );
    return lines.map((places) => `${places} ${item.message}`);
  });
}

/** For a pattern with the groups file, line, column and message. */
export function diagnosticOf(line: string, pattern: RegExp): string | Diagnostic {
  const [, file, row, column, message] = pattern.exec(line) ?? [];
  return file && message ? { file, place: `${row}:${column}`, message } : line;
}
