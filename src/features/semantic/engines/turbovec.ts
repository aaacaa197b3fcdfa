import type { Engine } from "./engine.ts";
import { LEVELS, type Quantizer, quantizedStore } from "./quantizer.ts";
import type { Scanner } from "./table.ts";
import { assembleKernel } from "./turbovec-kernel.ts" with { type: "macro" };

type Scan = (queryEnd: number, rows: number, scores: number, scoresEnd: number, unit: number) => void;

const KERNEL = new WebAssembly.Module(Uint8Array.from(await assembleKernel()));
const PAGE_BYTES = 2 ** 16;
/** No coordinate of a unit vector exceeds 1, so this fits 16 bits, and a row's sum fits 32. */
const QUERY_SCALE = 2 ** 14;

function scannerFor(quantizer: Quantizer, count: number): Scanner {
  const scoresAt = LEVELS.length + 2 * quantizer.width;
  const rowsAt = scoresAt + 4 * count;
  const memory = new WebAssembly.Memory({ initial: Math.ceil((rowsAt + count * quantizer.bytes) / PAGE_BYTES) });
  const scanAll = new WebAssembly.Instance(KERNEL, { host: { memory } }).exports.scan as Scan;
  new Int8Array(memory.buffer).set(LEVELS);
  const query = new Int16Array(memory.buffer, LEVELS.length, quantizer.width);
  const scores = new Float32Array(memory.buffer, scoresAt, count);
  return {
    rows: new Uint8Array(memory.buffer, rowsAt),
    scan(vector) {
      const rotated = quantizer.rotate(vector);
      for (let i = 0; i < query.length; i++) query[i] = Math.round((rotated[i] as number) * QUERY_SCALE);
      if (count > 0) scanAll(scoresAt, rowsAt, scoresAt, rowsAt, 1 / QUERY_SCALE);
      return scores;
    },
  };
}

const turbovec: Engine = (space, local) => quantizedStore(space, local, scannerFor);

export default turbovec;
