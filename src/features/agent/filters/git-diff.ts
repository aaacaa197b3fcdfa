import { type Filter, runsGit } from "./filter.ts";

const HUNK = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/;
const CONTEXT_LINES = { normal: 3, aggressive: 1, ultra: 0 };

/** No changed line is ever dropped. The result is for reading: it does not apply as a patch. */
export const gitDiff: Filter = {
  name: "git",
  command: runsGit("diff|show"),
  shape: /^diff --git /,
  quotes: true,
  rewrite(lines, { level, failed }) {
    // Within a hunk, a line such as `--- a/x` is content.
    let [oldLeft, newLeft] = [0, 0];
    const roles = lines.map((line) => {
      const sign = line[0] ?? " ";
      if (oldLeft + newLeft > 0 && " +-".includes(sign)) {
        if (sign !== "+") oldLeft--;
        if (sign !== "-") newLeft--;
        return sign === " " ? "context" : "change";
      }
      const hunk = HUNK.exec(line);
      if (hunk) [oldLeft, newLeft] = [Number(hunk[1] ?? 1), Number(hunk[2] ?? 1)];
      return "other";
    });
    const reach = CONTEXT_LINES[level];
    const keepsContext = (at: number): boolean =>
      level === "normal" || failed || roles.slice(Math.max(0, at - reach), at + reach + 1).includes("change");
    return lines.flatMap((line, at) => {
      if (roles[at] !== "other") return roles[at] === "change" || keepsContext(at) ? line : [];
      const isNamedAbove =
        /^(?:--- a\/|\+\+\+ b\/|(?:---|\+\+\+) \/dev\/null)/.test(line) &&
        lines.slice(Math.max(0, at - 8), at).some((above) => above.startsWith("diff --git "));
      if (isNamedAbove || /^index [\da-f]+\.\.[\da-f]+(?: \d+)?$/.test(line)) return [];
      return line.replace(/^diff --git a\/(.*) b\/\1$/, "diff $1");
    });
  },
};
