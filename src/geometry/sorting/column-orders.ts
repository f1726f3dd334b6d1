/** Sorts each column of X. The orders do not depend on the labels, so all labelings share them. */
import { getRowCount, type Points } from '../../input/points';
import { argsort } from '../../numeric/bucket-sort';
import type { Coroutine } from '../../numeric/coroutine';

/** Cost of sorting a column, or of reading it in sorted order: fixed, and per value. */
const COLUMN_COST = 40_000;
const VALUE_COST = 300;

/** A longer column misses the caches, and the cost per value grows about as √length. */
const MAX_CACHED_ROWS = 150_000;

/** Estimates the cost of sorting every column, or of reading every column in sorted order. */
export function estimateColumnsCost(X: Points): number {
  const n = getRowCount(X);
  const cacheMissFactor = Math.max(1, Math.sqrt(n / MAX_CACHED_ROWS));
  return X.dimensions * (COLUMN_COST + n * VALUE_COST * cacheMissFactor);
}

export function* argsortColumns(X: Points): Coroutine<Int32Array[]> {
  const values = new Float64Array(getRowCount(X));
  const orders: Int32Array[] = [];
  for (let column = 0; column < X.dimensions; column++) {
    copyColumn(X, column, values);
    orders.push(yield* argsort(values));
    yield estimateColumnsCost(X) / X.dimensions;
  }
  return orders;
}

export function copyColumn(
  { data, dimensions }: Points,
  column: number,
  values: Float64Array,
): void {
  for (let row = 0; row < values.length; row++) values[row] = data[row * dimensions + column];
}
