import type { Stored } from "../model.ts";
import { detached } from "./cells.ts";

/** What a whole table may hold in memory: different values in sets, and numbers in arrays. */
const SET_VALUES = 720_000;
const ARRAY_NUMBERS = 16_000_000;
const MAX_TEXT_LENGTH = 200;

/** Counts a column's different values exactly, or gives up if that would take too much memory. */
export class Distinct {
  private set: Set<Stored> | undefined = new Set();
  /** Takes over from a full set, since sorting numbers is several times quicker than asking SQLite. */
  private numbers: Float64Array | undefined;
  private length = 0;
  private readonly maxSetSize: number;

  constructor(
    private readonly rows: number,
    private readonly columns: number,
  ) {
    this.maxSetSize = SET_VALUES / Math.max(12, columns);
  }

  add(value: NonNullable<Stored>): void {
    const { set } = this;
    if (!set) {
      if (this.numbers && typeof value === "number") this.numbers[this.length++] = value;
      else this.numbers = undefined;
    } else if (typeof value === "string" && value.length > MAX_TEXT_LENGTH) this.set = undefined;
    else if (!set.has(value) && set.add(typeof value === "string" ? detached(value) : value).size > this.maxSetSize) {
      this.set = undefined;
      if (typeof value === "number" && this.rows * this.columns <= ARRAY_NUMBERS)
        this.numbers = new Float64Array(this.rows);
      for (const each of set) this.add(each as NonNullable<Stored>);
    }
  }

  count(): number | undefined {
    const sorted = this.numbers?.subarray(0, this.length).sort();
    return this.set?.size ?? sorted?.reduce((count, value, at) => count + Number(value !== sorted[at - 1]), 0);
  }
}
