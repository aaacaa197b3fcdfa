import { bytesOf, dot } from "../vectors.ts";
import type { Engine } from "./engine.ts";
import { tableStore } from "./table.ts";

function scanAll(query: Float32Array, matrix: Float32Array, scores: Float32Array): Float32Array {
  for (let row = 0; row < scores.length; row++) scores[row] = dot(query, matrix, row * query.length);
  return scores;
}

const cosine: Engine = (space, local) =>
  tableStore(space, local, {
    bytes: space.dimensions * Float32Array.BYTES_PER_ELEMENT,
    encode: bytesOf,
    scannerFor(count) {
      const matrix = new Float32Array(count * space.dimensions);
      const scores = new Float32Array(count);
      return { rows: bytesOf(matrix), scan: (query) => scanAll(query, matrix, scores) };
    },
  });

export default cosine;
