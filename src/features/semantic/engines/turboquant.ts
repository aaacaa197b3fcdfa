import type { Engine } from "./engine.ts";
import { LEVELS, quantizedStore } from "./quantizer.ts";

/** For each byte of a row, what each of its 256 values adds to the dot product with the query. */
function lookupTable(query: Float32Array): Float32Array {
  const table = new Float32Array((query.length / 2) * 256);
  for (let byte = 0; byte < query.length / 2; byte++) {
    const first = (byte >> 4) * 32 + (byte & 15);
    const low = query[first] as number;
    const high = query[first + 16] as number;
    for (let value = 0; value < 256; value++) {
      table[byte * 256 + value] = low * (LEVELS[value & 15] as number) + high * (LEVELS[value >> 4] as number);
    }
  }
  return table;
}

function scanAll(table: Float32Array, rows: Uint8Array, scores: Float32Array): Float32Array {
  const codes = table.length / 256;
  const factors = new DataView(rows.buffer);
  for (let row = 0, start = 0; row < scores.length; row++, start += codes + 4) {
    let sum = 0;
    for (let byte = 0; byte < codes; byte++) sum += table[(byte << 8) + (rows[start + byte] as number)] as number;
    scores[row] = sum * factors.getFloat32(start + codes, true);
  }
  return scores;
}

const turboquant: Engine = (space, local) =>
  quantizedStore(space, local, (quantizer, count) => {
    const rows = new Uint8Array(count * quantizer.bytes);
    const scores = new Float32Array(count);
    return { rows, scan: (query) => scanAll(lookupTable(quantizer.rotate(query)), rows, scores) };
  });

export default turboquant;
