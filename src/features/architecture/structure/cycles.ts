import { comparePaths } from "../../../graph/index.ts";
import type { FileImport } from "./imports.ts";

/** All the imports from one file or package to another. */
export interface Step {
  from: string;
  to: string;
  imports: FileImport[];
}

export interface Cycle {
  /** Each of them reaches every other. */
  members: string[];
  /** One short way round. */
  loop: Step[];
  /** Without these steps no cycle is left among the members. The set is small, though not always the smallest. */
  closedBy: Step[];
}

export function stepsOf(imports: readonly FileImport[], unitOf: (path: string) => string | undefined): Step[] {
  const steps = new Map<string, Step>();
  for (const entry of imports) {
    const [from, to] = [unitOf(entry.from), unitOf(entry.to)];
    if (from === undefined || to === undefined || from === to) continue;
    steps.getOrInsertComputed(`${from}\0${to}`, () => ({ from, to, imports: [] })).imports.push(entry);
  }
  return [...steps.values()].sort((a, b) => comparePaths(a.from, b.from) || comparePaths(a.to, b.to));
}

/** Kosaraju's algorithm, without recursion. Gives each unit the name of its strongly connected component. */
function componentsOf(steps: readonly Step[]): Map<string, string> {
  const outgoing = Map.groupBy(steps, ({ from }) => from);
  const incoming = Map.groupBy(steps, ({ to }) => to);
  const finished: string[] = [];
  const seen = new Set<string>();
  for (const start of outgoing.keys()) {
    const stack = seen.has(start) ? [] : [{ unit: start, next: 0 }];
    seen.add(start);
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const to = outgoing.get(top.unit)?.[top.next++]?.to;
      if (to === undefined) {
        finished.push(top.unit);
        stack.pop();
      } else if (!seen.has(to)) {
        seen.add(to);
        stack.push({ unit: to, next: 0 });
      }
    }
  }
  const components = new Map<string, string>();
  for (const start of finished.reverse()) {
    const queue = [start];
    for (const unit of queue) {
      if (components.has(unit)) continue;
      components.set(unit, start);
      for (const { from } of incoming.get(unit) ?? []) queue.push(from);
    }
  }
  return components;
}

/** The heuristic of Eades, Lin and Smyth: line the units up so that few imports point backwards, and return those. */
function backwardSteps(steps: readonly Step[]): Step[] {
  const units = new Map<string, { steps: Step[]; out: number; in: number }>();
  const unit = (name: string) => units.getOrInsertComputed(name, () => ({ steps: [], out: 0, in: 0 }));
  const weigh = ({ from, to, imports }: Step, sign: number): void => {
    unit(from).out += sign * imports.length;
    unit(to).in += sign * imports.length;
  };
  for (const step of steps) {
    weigh(step, 1);
    unit(step.from).steps.push(step);
    unit(step.to).steps.push(step);
  }
  const backward: Step[] = [];
  while (units.size > 0) {
    let [next, highest] = ["", -Infinity];
    for (const [name, weights] of units) {
      const score = weights.out === 0 || weights.in === 0 ? Infinity : weights.out - weights.in;
      if (score > highest) [next, highest] = [name, score];
      if (score === Infinity) break;
    }
    for (const step of unit(next).steps) {
      if (!units.has(step.from) || !units.has(step.to)) continue;
      if (step.to === next && highest !== Infinity) backward.push(step);
      weigh(step, -1);
    }
    units.delete(next);
  }
  return backward.sort((a, b) => a.imports.length - b.imports.length || comparePaths(a.from, b.from));
}

function shortestLoop(steps: readonly Step[], closing: Step): Step[] {
  const outgoing = Map.groupBy(steps, ({ from }) => from);
  const arrivals = new Map([[closing.to, closing]]);
  for (const unit of arrivals.keys()) for (const step of outgoing.get(unit) ?? []) arrivals.getOrInsert(step.to, step);
  const loop = [closing];
  for (let step = arrivals.get(closing.from); step && step !== closing; step = arrivals.get(step.from)) loop.push(step);
  return loop.reverse();
}

/** Largest first. */
export function cyclesOf(steps: readonly Step[]): Cycle[] {
  const components = componentsOf(steps);
  const inner = steps.filter(({ from, to }) => components.get(from) === components.get(to));
  return [...Map.groupBy(inner, ({ from }) => components.get(from)).values()]
    .map((within) => {
      const closedBy = backwardSteps(within);
      const members = [...new Set(within.map(({ from }) => from))];
      return { members, loop: shortestLoop(within, closedBy[0] as Step), closedBy };
    })
    .sort((a, b) => b.members.length - a.members.length || comparePaths(a.members[0] ?? "", b.members[0] ?? ""));
}
