import { messageOf } from "../base/errors.ts";
import type { ToolContext } from "./context.ts";
import { type Feature, isOn, type Lazy } from "./feature.ts";

export interface SymbolRef {
  /** `symbols.key` */
  key: number;
  name: string;
  qualifiedName: string;
  path: string;
}

/** What a feature adds to another's answer. Most important line first: the end may be cut. */
export interface Section {
  title: string;
  lines: string[];
}

export interface Ranking {
  /** Best first, with scores from 0 to 1. */
  hits: { key: number; score: number }[];
  /** A line for the answer, such as why the signal is missing or partial. */
  note?: string;
}

export interface Answer {
  /** The MCP name, also on the command line. */
  tool: string;
  text: string;
  /** What `run` returned; undefined if it threw. */
  data: unknown;
  isError: boolean;
}

export interface Step {
  /** `index --force`: drop what was derived and start again. */
  force: boolean;
}

/** A sentence about work that could not be done, for which the command need not fail. */
type Warning = string;

type Async<T> = T | Promise<T>;

export interface Hooks {
  /** Runs beside a sync of many files, to fetch what a later hook will need. Its failure is ignored. */
  duringSync(context: ToolContext, step: Step): Async<void>;
  /** Ends every barrier, so it must cost next to nothing when no file changed, as `workspace.derive` does. */
  afterSync(context: ToolContext, step: Step): Async<void>;
  /** Slow work that no answer waits for. `index` and `sync` finish it; a server starts it after each change. */
  background(context: ToolContext, step: Step): Async<void> | Async<Warning | undefined>;
  /** One more signal for `context`, and the last resort of `search`. */
  rank(context: ToolContext, query: { text: string; limit: number }): Async<Ranking>;
  contextSection(context: ToolContext, subject: { task: string; symbols: SymbolRef[] }): Async<Section | undefined>;
  /** `symbols` starts with the ones that were asked about. */
  impactSection(context: ToolContext, subject: { symbols: SymbolRef[] }): Async<Section | undefined>;
  statusSection(context: ToolContext, subject: Record<string, never>): Async<Section | undefined>;
  /** Sees every answer to a tool that works on a project. */
  afterAnswer(context: ToolContext, answer: Answer): Async<void>;
}

/** The loaders of one hook, for the features that are on. */
export function hooksOf<Name extends keyof Hooks>(context: ToolContext, name: Name): [Feature, Lazy<Hooks[Name]>][] {
  return context.features.flatMap((feature) => {
    const load: Lazy<Hooks[Name]> | undefined = feature.hooks?.[name];
    return load && isOn(feature.flag, context.config) ? [[feature, load] as [Feature, Lazy<Hooks[Name]>]] : [];
  });
}

type SectionHook = "contextSection" | "impactSection" | "statusSection";

/** A feature that fails says so in its section, and spoils nothing else. */
export async function collectSections<Name extends SectionHook>(
  context: ToolContext,
  name: Name,
  subject: Parameters<Hooks[Name]>[1],
): Promise<Section[]> {
  const sections: Section[] = [];
  for (const [feature, load] of hooksOf(context, name)) {
    try {
      const hook = (await load()).default as (context: ToolContext, subject: unknown) => Async<Section | undefined>;
      const section = await hook(context, subject);
      if (section?.lines.length) sections.push(section);
    } catch (error) {
      context.signal.throwIfAborted();
      sections.push({ title: feature.name, lines: [`Not available: ${messageOf(error)}`] });
    }
  }
  return sections;
}

export async function collectRankings(context: ToolContext, text: string, limit: number): Promise<Ranking[]> {
  const rankings: Ranking[] = [];
  for (const [feature, load] of hooksOf(context, "rank")) {
    try {
      rankings.push(await (await load()).default(context, { text, limit }));
    } catch (error) {
      context.signal.throwIfAborted();
      rankings.push({ hits: [], note: `Ranked without ${feature.name}: ${messageOf(error)}` });
    }
  }
  return rankings;
}
