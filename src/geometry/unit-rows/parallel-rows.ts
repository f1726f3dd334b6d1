/**
 * Finds rows that are parallel to within the precision of X. Reading one representative in place
 * of each group gives its rows a cosine distance of exactly 0 under every strategy.
 *
 * Parallel rows have nearly equal projections onto any fixed direction. Sorted by that projection,
 * each row needs to be compared with only a few of its predecessors.
 */
import { argsort } from '../../numeric/bucket-sort';
import type { FloatArray } from '../../numeric/buffers';
import { getRowsPerChunk, iterateChunks, type Coroutine } from '../../numeric/coroutine';
import { mixBits } from '../../numeric/hash-table-64';
import { range } from '../../numeric/ranges';

/** Bounds the time per row where projections are so dense that their order is rounding error. */
const MAX_COMPARISONS_PER_ROW = 32;

const ROWS_PER_CHUNK = 256;

/** Returns one coordinate of the pseudo-random direction, in [−1, 1). */
export function getProjectionWeight(column: number): number {
  return mixBits(column + 1) / 2 ** 31;
}

export const FLOAT32_EPSILON = 2 ** -23;

/**
 * Returns true if the row `values[from..to)` appears rounded to float32, whatever array holds it:
 * float32 represents all of its values, and one of them is not exact. Exact values are integers up
 * to 2²⁴, and those of at most 16 significant bits, such as 5000.5.
 */
export function isRoundedToFloat32(values: FloatArray, from: number, to: number): boolean {
  const isFloat32Array = values instanceof Float32Array;
  let isRounded = false;
  for (let i = from; i < to && !(isRounded && isFloat32Array); i++) {
    const x = values[i];
    if (Math.fround(x) !== x) return false;
    const isSmallInteger = Math.floor(x) === x && Math.abs(x) <= 2 ** 24;
    // Multiplying by 2⁸ + 1 adds 8 significant bits.
    isRounded ||= !isSmallInteger && Math.fround(257 * x) !== 257 * x;
  }
  return isRounded;
}

export interface ParallelRowQuery {
  /** The projection of each unit row. The search sorts them in place. */
  readonly projections: Float64Array;
  /** Per row, 1 if it is rounded to float32. */
  readonly roundedFlags: Uint8Array;
  /** `isParallel` is called only for rows whose projections differ by at most this. */
  readonly maxDifference: number;
  readonly isParallel: (row: number, otherRow: number) => boolean;
}

/**
 * Returns the representative of each row. A rounded row never represents a precise one, or it could
 * merge two precise rows that are both within its own tolerance.
 */
export function* findRepresentatives({
  projections,
  roundedFlags,
  maxDifference,
  isParallel,
}: ParallelRowQuery): Coroutine<Int32Array> {
  const order = yield* argsort(projections);
  const representatives = range(order.length);
  // The indices in `order` of the representatives so far, in ascending order.
  const distinct = new Int32Array(order.length);
  let distinctCount = 0;
  const assignRepresentative = (index: number) => {
    const row = order[index];
    const first = Math.max(0, distinctCount - MAX_COMPARISONS_PER_ROW);
    for (let i = distinctCount - 1; i >= first; i--) {
      if (projections[index] - projections[distinct[i]] > maxDifference) break;
      const other = order[distinct[i]];
      if (!isParallel(row, other)) continue;
      if (roundedFlags[other] <= roundedFlags[row]) return void (representatives[row] = other);
      representatives[other] = row;
      distinct.copyWithin(i, i + 1, distinctCount--);
      break;
    }
    distinct[distinctCount++] = index;
  };
  yield* iterateChunks(order.length, ROWS_PER_CHUNK, 0, (from, to) => {
    for (let index = from; index < to; index++) assignRepresentative(index);
  });
  // A replaced representative forwards its rows to its successor.
  yield* iterateChunks(order.length, getRowsPerChunk(1), 0, (from, to) => {
    for (let row = from; row < to; row++) {
      representatives[row] = representatives[representatives[row]];
    }
  });
  return representatives;
}
