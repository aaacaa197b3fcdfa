// A macro: it runs while the program is bundled, and only its result goes into the executable.
import createWabt from "wabt";

/** Eight 16-bit numbers of the query times eight looked-up levels, in four sums. */
const products = (levels: string, half: string, offset: number): string =>
  `(i32x4.dot_i16x8_s (i16x8.extend_${half}_i8x16_s (local.get $${levels})) (v128.load offset=${offset} (local.get $at)))`;

/** The 16 levels lie at address 0, and the query from 16 to `queryEnd`. */
const SOURCE = `(module
  (import "host" "memory" (memory 1))
  (func (export "scan") (param $queryEnd i32) (param $row i32) (param $score i32) (param $scoresEnd i32) (param $unit f32)
    (local $at i32) (local $levels v128) (local $codes v128) (local $low v128) (local $high v128) (local $sums v128)
    (local $nibble v128)
    (local.set $levels (v128.load (i32.const 0)))
    (local.set $nibble (i8x16.splat (i32.const 15)))
    (loop $rows
      (local.set $at (i32.const 16))
      (local.set $sums (i32x4.splat (i32.const 0)))
      (loop $blocks
        (local.set $codes (v128.load (local.get $row)))
        (local.set $low (i8x16.swizzle (local.get $levels) (v128.and (local.get $codes) (local.get $nibble))))
        (local.set $high (i8x16.swizzle (local.get $levels)
          (v128.and (i16x8.shr_u (local.get $codes) (i32.const 4)) (local.get $nibble))))
        (local.set $sums (i32x4.add (local.get $sums) (i32x4.add
          (i32x4.add ${products("low", "low", 0)} ${products("low", "high", 16)})
          (i32x4.add ${products("high", "low", 32)} ${products("high", "high", 48)}))))
        (local.set $row (i32.add (local.get $row) (i32.const 16)))
        (br_if $blocks (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 64))) (local.get $queryEnd))))
      (f32.store (local.get $score) (f32.mul
        (f32.mul (f32.load (local.get $row)) (local.get $unit))
        (f32.convert_i32_s (i32.add
          (i32.add (i32x4.extract_lane 0 (local.get $sums)) (i32x4.extract_lane 1 (local.get $sums)))
          (i32.add (i32x4.extract_lane 2 (local.get $sums)) (i32x4.extract_lane 3 (local.get $sums)))))))
      (local.set $row (i32.add (local.get $row) (i32.const 4)))
      (br_if $rows (i32.lt_u (local.tee $score (i32.add (local.get $score) (i32.const 4))) (local.get $scoresEnd))))))`;

export async function assembleKernel(): Promise<number[]> {
  return [...(await createWabt()).parseWat("scan.wat", SOURCE, { simd: true }).toBinary({}).buffer];
}
