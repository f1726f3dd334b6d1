/**
 * Finds rows that are parallel to within the precision of X. Reading one representative in place
 * of each group gives its rows a cosine distance of exactly 0 under every strategy.
 *
 * Parallel rows have nearly equal projections onto any fixed direction. Sorted by that projection,
 * each row needs to be compared with only a few of its predecessors.
 */
import { mixBits } from '../../numeric/hash-table-64';
import { argsort } from '../../numeric/bucket-sort';
import type { FloatArray } from '../../numeric/buffers';
import { iterateChunks, type Coroutine } from '../../numeric/coroutine';

/** Bounds the time per row where projections are so dense that their order is rounding error. */
const MAX_COMPARISONS_PER_ROW = 32;

const ROWS_PER_CHUNK = 256;

/** Returns one coordinate of the pseudo-random direction, in [−1, 1). */
export function getProjectionWeight(column: number): number {
  return mixBits(column + 1) / 2 ** 31;
}

/**
 * Returns the machine epsilon of the values, whatever array holds them: that of float32 if it
 * represents them all, unless they are all small integers, which are exact.
 */
export function detectEpsilon(values: FloatArray): number {
  const isFloat32 = values instanceof Float32Array || values.every((x) => Math.fround(x) === x);
  const isRounded = isFloat32 && values.some((x) => x % 1 !== 0 || Math.abs(x) > 2 ** 24);
  return isRounded ? 2 ** -23 : Number.EPSILON;
}

/**
 * Returns the representative of each row. `isParallel` is called only for rows whose `projections`
 * differ by at most `maxDifference`.
 */
export function* findRepresentatives(
  projections: Float64Array,
  maxDifference: number,
  isParallel: (row: number, otherRow: number) => boolean,
): Coroutine<Int32Array> {
  const order = yield* argsort(projections.slice());
  const representatives = new Int32Array(order.length);
  const distinctRows = new Int32Array(order.length);
  let distinctCount = 0;
  const findRepresentative = (row: number) => {
    const first = Math.max(0, distinctCount - MAX_COMPARISONS_PER_ROW);
    for (let i = distinctCount - 1; i >= first; i--) {
      if (projections[row] - projections[distinctRows[i]] > maxDifference) break;
      if (isParallel(row, distinctRows[i])) return distinctRows[i];
    }
    return (distinctRows[distinctCount++] = row);
  };
  yield* iterateChunks(order.length, ROWS_PER_CHUNK, 0, (from, to) => {
    for (let i = from; i < to; i++) representatives[order[i]] = findRepresentative(order[i]);
  });
  return representatives;
}
