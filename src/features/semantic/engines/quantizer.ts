// TurboQuant (Zandieh, Daliri, Hadian and Mirrokni, 2025). After a random rotation every coordinate of a unit vector is
// close to normal, whatever the data, so one fixed scalar quantiser suits them all and nothing has to be trained.
import { dot } from "../vectors.ts";
import type { Local, Space, Store } from "./engine.ts";
import { type Scanner, tableStore } from "./table.ts";

/** The upper half of the 16 Lloyd-Max levels for the standard normal distribution. */
const UPPER_LEVELS = [0.1284, 0.3881, 0.6568, 0.9424, 1.2562, 1.618, 2.069, 2.7326];

/** As signed bytes, so that SIMD can look them up. Each row's own factor undoes the scale. */
export const LEVELS = Int8Array.from([...UPPER_LEVELS.map((level) => -level).reverse(), ...UPPER_LEVELS], (level) =>
  Math.round((level * 127) / 2.7326),
);
const BOUNDS = Array.from(
  { length: 15 },
  (_, i) => (((LEVELS[i] as number) + (LEVELS[i + 1] as number)) * 2.7326) / 254,
);

/** Coordinates in 16 bytes: the first 16 in the low halves, the next 16 in the high ones. */
export const BLOCK = 32;
const ROUNDS = 3;

/** In place, on each stretch of `size` numbers. */
function hadamard(values: Float32Array, size: number): void {
  for (let half = 1; half < size; half *= 2) {
    for (let start = 0; start < values.length; start += 2 * half) {
      for (let i = start; i < start + half; i++) {
        const a = values[i] as number;
        const b = values[i + half] as number;
        values[i] = a + b;
        values[i + half] = a - b;
      }
    }
  }
}

/** Stored rows depend on these numbers. */
function xorshift(): () => number {
  let state = 0x9e3779b9;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return state >>> 0;
  };
}

export class Quantizer {
  /** The dimensions, padded to whole blocks. */
  readonly width: number;
  /** Of a row: the codes, then a 32-bit factor. */
  readonly bytes: number;
  private readonly stretch: number;
  private readonly rounds: { order: number[]; signs: Float32Array }[];

  constructor(dimensions: number) {
    this.width = Math.ceil(dimensions / BLOCK) * BLOCK;
    this.bytes = this.width / 2 + 4;
    this.stretch = this.width & -this.width;
    const random = xorshift();
    this.rounds = Array.from({ length: ROUNDS }, () => {
      const keys = Array.from({ length: this.width }, random);
      const signs = Float32Array.from(keys, () => (random() & 1024 ? 1 : -1) / Math.sqrt(this.stretch));
      return { order: [...keys.keys()].sort((a, b) => (keys[a] as number) - (keys[b] as number)), signs };
    });
  }

  /** Shuffles, sign flips and Hadamard transforms stand in for the paper's dense matrix, in d log d steps. */
  rotate(vector: Float32Array): Float32Array {
    let values = new Float32Array(this.width);
    let next = new Float32Array(this.width);
    values.set(vector);
    for (const { order, signs } of this.rounds) {
      for (let i = 0; i < next.length; i++) next[i] = (values[order[i] as number] as number) * (signs[i] as number);
      hadamard(next, this.stretch);
      [values, next] = [next, values];
    }
    return values;
  }

  encode(vector: Float32Array): Uint8Array {
    const rotated = this.rotate(vector);
    const row = new Uint8Array(this.bytes);
    let likeness = 0;
    for (let i = 0; i < this.width; i++) {
      const value = rotated[i] as number;
      const standard = value * Math.sqrt(this.width);
      let code = 0;
      for (let step = 8; step > 0; step >>= 1) if (standard > (BOUNDS[code + step - 1] as number)) code += step;
      const byte = (i >> 5) * 16 + (i & 15);
      row[byte] = (row[byte] as number) | (i & 16 ? code << 4 : code);
      likeness += value * (LEVELS[code] as number);
    }
    // Quantising shrinks dot products. The paper spends a bit a coordinate on that; one factor a row also removes the bias.
    new DataView(row.buffer).setFloat32(this.width / 2, 1 / likeness, true);
    return row;
  }
}

/** The scan proposes twice as many as are wanted, and their exact vectors decide. */
export function quantizedStore(
  space: Space,
  local: Local,
  scannerFor: (quantizer: Quantizer, count: number) => Scanner,
): Store {
  const quantizer = new Quantizer(space.dimensions);
  const store = tableStore(space, local, {
    bytes: quantizer.bytes,
    encode: (vector) => quantizer.encode(vector),
    scannerFor: (count) => scannerFor(quantizer, count),
  });
  return {
    ...store,
    async search(query) {
      const hits = await store.search({ ...query, limit: 2 * query.limit });
      for (const hit of hits) {
        const exact = local.exact(hit.id);
        if (exact) hit.score = dot(query.vector, exact);
      }
      return hits.sort((a, b) => b.score - a.score).slice(0, query.limit);
    },
  };
}
