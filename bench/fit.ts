// Fits the weights of a ranking, so that the right items of each task get as much chance as they can, and are named.
import { softmax, UNFITTED, weigh } from "../src/graph/ranking/weights.ts";

export type Weights = Record<string, number>;

export interface Case {
  repository: string;
  items: { signals: Weights; isRight: boolean }[];
}

const STEPS = 16;
/** Pulls each weight toward 0. */
const PENALTY = 1;
/** A task whose right items get far less chance than this is taken to be hopeless, and hardly steers the fit. */
const HOPELESS = 0.01;

/** What it costs, beside the logarithm of the chance, if no right item is among those that an answer names. */
const UNNAMED = { cost: 3, softness: 0.5 };

/** By item: how that cost grows with its score. Places are counted softly, so that it has a slope. */
function slopesOfPlace(scores: number[], items: Case["items"], places: number): number[] {
  const { cost, softness } = UNNAMED;
  const best = Math.max(...scores.filter((_, k) => items[k]?.isRight));
  const ahead = scores.map((score, k) => (items[k]?.isRight ? 0 : 1 / (1 + Math.exp((best - score) / softness))));
  const place = ahead.reduce((a, b) => a + b, 0.5);
  const missed = 1 / (1 + (places / place) ** 3);
  const slopes = ahead.map((share) => (((cost * 3 * missed * (1 - missed)) / place) * share * (1 - share)) / softness);
  return slopes.with(scores.indexOf(best), -slopes.reduce((a, b) => a + b, 0));
}

/** Solves `matrix · x = vector`. The matrix is positive definite, so no pivot is needed. */
function solve(matrix: Float64Array[], vector: Float64Array): number[] {
  const rows = matrix.map((row, i) => [...row, vector[i] ?? 0]);
  rows.forEach((pivot, i) => {
    for (const row of rows) {
      const factor = row === pivot ? 0 : (row[i] ?? 0) / (pivot[i] ?? 1);
      pivot.forEach((value, j) => {
        row[j] = (row[j] ?? 0) - factor * value;
      });
    }
  });
  return rows.map((row, i) => (row.at(-1) ?? 0) / (row[i] ?? 1));
}

/**
 * Newton's method. `start` gives the weights that are not fitted; the others start from 0.
 * With `named`, the number of items that an answer names, a right one should also be among those.
 */
export function fit(cases: Case[], start: Weights, named?: number): Weights {
  const names = Object.keys(start).filter((name) => !UNFITTED.includes(name));
  const weights = { ...start, ...Object.fromEntries(names.map((name) => [name, 0])) };
  const tables = cases
    .filter(({ items }) => items.some(({ isRight }) => isRight))
    .map(({ items }) => ({ items, rows: items.map(({ signals }) => names.map((name) => signals[name] ?? 0)) }));
  for (let step = 0; step < STEPS; step++) {
    const slope = Float64Array.from(names, (name) => -2 * PENALTY * (weights[name] ?? 0));
    const curve = names.map((_, i) => Float64Array.from(names, (_name, j) => (i === j ? 2 * PENALTY : 0)));
    for (const { items, rows } of tables) {
      const scores = items.map(({ signals }) => weigh(signals, weights));
      const chances = softmax(scores);
      (named ? slopesOfPlace(scores, items, named) : []).forEach((own, k) => {
        rows[k]?.forEach((value, i) => {
          slope[i] = (slope[i] ?? 0) - own * value;
        });
      });
      const right = items.reduce((sum, { isRight }, k) => sum + (isRight ? (chances[k] ?? 0) : 0), 1e-12);
      const say = right / (right + HOPELESS);
      const mean = names.map((_, i) => rows.reduce((sum, row, k) => sum + (row[i] ?? 0) * (chances[k] ?? 0), 0));
      rows.forEach((row, k) => {
        const chance = say * (chances[k] ?? 0);
        const share = items[k]?.isRight ? chance / right : 0;
        if (chance < 1e-4 && !share) return;
        const apart = row.map((value, i) => value - (mean[i] ?? 0));
        curve.forEach((line, i) => {
          slope[i] = (slope[i] ?? 0) + share * (apart[i] ?? 0);
          for (let j = 0; j < line.length; j++) line[j] = (line[j] ?? 0) + chance * (apart[i] ?? 0) * (apart[j] ?? 0);
        });
      });
    }
    // Whole steps overshoot while the weights are far off.
    solve(curve, slope).forEach((change, i) => {
      const name = names[i] ?? "";
      weights[name] = (weights[name] ?? 0) + change * (step < STEPS / 3 ? 0.4 : 0.7);
    });
  }
  return weights;
}

/** The place of the first right item, from 1. */
export const placeOf = ({ items }: Case, weights: Weights): number =>
  items
    .map(({ signals, isRight }) => ({ isRight, score: weigh(signals, weights) }))
    .sort((a, b) => b.score - a.score)
    .findIndex(({ isRight }) => isRight) + 1 || Infinity;

/** The place of each case, by weights that were fitted without its repository. */
export function placesLeftOut(cases: Case[], start: Weights, named: number): number[] {
  const fits = new Map<string, Weights>();
  const without = (left: string): Weights =>
    fit(
      cases.filter(({ repository }) => repository !== left),
      start,
      named,
    );
  return cases.map((one) => placeOf(one, fits.getOrInsertComputed(one.repository, without)));
}
