// Tells a stack trace that was pasted alone from a report that holds one.

/** Of Python; of Node, the JVM, .NET and Rust; of Go; of Ruby; of PHP; and the place of Rust's panic. */
const FRAME_LINE =
  /^\s*(File "[^"]+", line \d|at (.*\.\w+(:\d+|:line \d+)+\)?|((async|new) )?[^\s(]+( \[as \w+\])? ?\([^()]*\))( ~?\[[^\]]*\]| \{)?$|at .*\bnode:|\S+\.\w+:\d+( \+0x\w+)?$|(from |# )?\S+:\d+:in [`']|#\d+ \S+\(\d+\): |thread '.* panicked at \S+:\d+)/;
/** What runtimes print between the frames. */
const FILLER =
  /^\s*(Traceback \(most recent|During handling of the above|The above exception was|\[Previous line repeated|\.\.\. \d+ |-+ End of |goroutine \d+ \[|\[signal |exit status \d|stack backtrace:|Stack trace:|note: .*RUST_BACKTRACE|Node\.js v\d|\d+: +\S+( as \S+)?$)/;
const ERROR = /^\s*(Caused by: |-+> |panic: |[\w.$]*(Error|Exception)(:|$))/;
const CAUSE = /^\s*Caused by: /;
const LONGEST_LINE = 1000;

const isFrame = (line = ""): boolean => line.length < LONGEST_LINE && FRAME_LINE.test(line.trimEnd());

export interface BareTrace {
  /** Without fillers. A cause comes before the exception that wraps it. */
  lines: string[];
  /** The line that says what went wrong. */
  title?: string;
}

/** Undefined if the text has no frame, or more than one line that is not a usual part of a trace. */
export function bareTraceOf(all: string[]): BareTrace | undefined {
  if (all.length < 2 || !all.some(isFrame)) return undefined;
  const isPrinted = (line: string, i: number): boolean => {
    const isSource = /^\s/.test(line) && isFrame(all[i - 1]);
    const isGoCall = /\)$|^created by /.test(line) && isFrame(all[i + 1]);
    return !/\p{L}/u.test(line) || isFrame(line) || FILLER.test(line) || ERROR.test(line) || isSource || isGoCall;
  };
  const own = all.filter((line, i) => !isPrinted(line, i));
  if (own.length > 1) return undefined;
  const lines = all.filter((line) => !FILLER.test(line));
  const starts = [0, ...lines.flatMap((line, i) => (i > 0 && CAUSE.test(line) ? i : []))];
  return {
    lines: starts
      .map((start, i) => lines.slice(start, starts[i + 1]))
      .reverse()
      .flat(),
    title: own[0] ?? all.find((line) => ERROR.test(line)),
  };
}

/** As the JVM and .NET print one: by its type, with a file's bare name at most. */
export const TYPED_FRAME = /^\s*at (?:\S*\/)?([\w.$+`<>]+)(?:\[[\w,]*\])?\((?:([\w$]+\.\w+):(\d+)|[^()]*)\)(?! in )/;

/** The path that the package implies, and the member as `Type.member`, without what a compiler adds to the two. */
export function typedFrameOf(qualified: string, file?: string): { path: string; member: string } {
  // .NET moves the body of an async method or a lambda into a type that has the method's name in brackets.
  const parts = qualified
    .replace(/[.+](?:<>\w*\.)?<+(\w+)>.*/, ".$1")
    .replace(/`\d+/g, "")
    .replace(/(\w+)\.\.c?ctor$/, "$1.$1")
    .split(/[.+]/);
  const [type = "", ...inner] = (parts.at(-2) ?? "").split("$");
  const names = [...inner, ...(parts.at(-1) ?? "").split("$")].filter((name) => /^(?!lambda$)[a-z]/i.test(name));
  const owners = type.endsWith("Kt") ? [] : [type];
  const last = names.findIndex((name) => /^[a-z]/.test(name));
  return {
    path: file ? [...parts.slice(0, -2), file].join("/") : "",
    member: [...owners, ...(last < 0 ? names : names.slice(0, last + 1))].slice(-2).join("."),
  };
}
