export const bytesOf = (vector: Float32Array): Uint8Array =>
  new Uint8Array(vector.buffer, vector.byteOffset, vector.byteLength);

export const vectorOf = (bytes: Uint8Array): Float32Array => new Float32Array(bytes.slice().buffer);

/** The dot product of `a` with the stretch of `b` that starts at `offset`. For vectors of length 1 it is the cosine. */
export function dot(a: Float32Array, b: Float32Array, offset = 0): number {
  let even = 0;
  let odd = 0;
  let i = 0;
  for (; i + 1 < a.length; i += 2) {
    even += (a[i] as number) * (b[offset + i] as number);
    odd += (a[i + 1] as number) * (b[offset + i + 1] as number);
  }
  return even + odd + (i < a.length ? (a[i] as number) * (b[offset + i] as number) : 0);
}

/** The positions of the highest scores, best first. */
export function highest(scores: Float32Array, limit: number): number[] {
  const best: number[] = [];
  let least = -Infinity;
  for (let index = 0; index < scores.length; index++) {
    const score = scores[index] as number;
    if (score <= least) continue;
    let place = best.length;
    while (place > 0 && (scores[best[place - 1] as number] as number) < score) place--;
    best.splice(place, 0, index);
    if (best.length > limit) best.pop();
    if (best.length === limit) least = scores[best[limit - 1] as number] as number;
  }
  return best;
}

export function* chunksOf<T>(items: readonly T[], size: number): Generator<T[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}
