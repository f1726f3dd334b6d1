/**
 * Detects the columns of sparse X whose values dominate their rows, such as a year among term
 * weights. A missed column costs time, but no accuracy.
 */
import { getRowsPerChunk, iterateChunks, type Coroutine } from '../../numeric/coroutine';
import { mixBits } from '../../numeric/hash-table-64';
import type { SparsePoints } from '../../numeric/sparse-rows';

/** A value is large if its square exceeds a typical row's squared norm by this factor. */
const LARGE_VALUE_FACTOR = 2 ** 8;

/** The typical magnitude of a value is estimated from this many stored values. */
const MAGNITUDE_SAMPLE_SIZE = 512;

/** Fewer rows with a large value cost less by direct differences than a split does. */
const MIN_LARGE_VALUE_COUNT = 32;

/** Bounds the memory of the dense copy of the large columns. */
const MAX_DENSE_VALUES_PER_NONZERO = 8;

/** A column, and its number of large values. */
export type LargeColumn = readonly [column: number, count: number];

/** Returns the columns that have many large values, most frequent first. */
export function* findLargeColumns(points: SparsePoints): Coroutine<LargeColumn[]> {
  const { data, indices, indptr } = points;
  const meanLength = data.length / (indptr.length - 1);
  const threshold = Math.sqrt(LARGE_VALUE_FACTOR * meanLength) * estimateTypicalMagnitude(points);
  const counts = new Map<number, number>();
  yield* iterateChunks(data.length, getRowsPerChunk(1), 0, (from, to) => {
    for (let p = from; p < to; p++) {
      if (Math.abs(data[p]) > threshold) counts.set(indices[p], (counts.get(indices[p]) ?? 0) + 1);
    }
  });
  return [...counts]
    .filter(([, count]) => count >= MIN_LARGE_VALUE_COUNT)
    .sort((a, b) => b[1] - a[1])
    .slice(0, MAX_DENSE_VALUES_PER_NONZERO * meanLength);
}

/** Returns a median over distinct columns, so that columns that every row has can't dominate it. */
function estimateTypicalMagnitude({ data, indices }: SparsePoints): number {
  const magnitudes = new Map<number, number>();
  for (let i = 0; i < Math.min(data.length, MAGNITUDE_SAMPLE_SIZE); i++) {
    const offset = (mixBits(i) >>> 0) % data.length;
    magnitudes.set(indices[offset], Math.abs(data[offset]));
  }
  return Float64Array.from(magnitudes.values()).sort()[(magnitudes.size - 1) >> 1] ?? 0;
}
