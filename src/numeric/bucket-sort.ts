/**
 * Bucket sort, finished by insertion sort. A large bucket is sorted recursively over its own range,
 * so an offset is free and an outlier costs one more level. Each level divides the range by the
 * bucket count, so the finite precision of doubles bounds the depth.
 */
import { countingSort } from './counting-sort';
import { range } from './ranges';
import { iterateChunks, type Coroutine } from './coroutine';

/** Keeps bucket collisions rare. */
const BUCKETS_PER_VALUE = 2;

/** The buckets of a longer run would not fit in cache, so it is first split coarsely. */
const MAX_CACHED_RUN_LENGTH = 2 ** 18;
const COARSE_BUCKET_COUNT = 2 ** 11;

/** Maximum size of a bucket that is left to insertion sort. */
const INSERTION_SORT_THRESHOLD = 32;

const CHUNK_LENGTH = 65_536;

/** Returns the indices that sort `values` in ascending order. The values must be finite. */
export function* argsort(values: Float64Array): Coroutine<Int32Array> {
  const order = range(values.length);
  const runs = [order];
  for (const run of runs) {
    const buckets = toBuckets(values, run);
    yield 0;
    if (!buckets) continue;
    const { items, starts } = countingSort(buckets, run);
    run.set(items);
    enqueueLargeBuckets(runs, run, starts);
    yield 0;
  }
  yield* iterateChunks(order.length, CHUNK_LENGTH, 0, (from, to) =>
    sortByInsertion(values, order, from, to),
  );
  return order;
}

/** Returns the bucket key of each value in `run`, or undefined if all values are equal. */
function toBuckets(values: Float64Array, run: Int32Array) {
  let min = Infinity;
  let max = -Infinity;
  for (let i = 0; i < run.length; i++) {
    const value = values[run[i]];
    if (value < min) min = value;
    if (value > max) max = value;
  }
  if (min === max) return undefined;
  const span =
    run.length < MAX_CACHED_RUN_LENGTH ? BUCKETS_PER_VALUE * run.length : COARSE_BUCKET_COUNT;
  const keys = new Int32Array(run.length);
  // Divides by the range, as the reciprocal of a subnormal range would overflow.
  for (let i = 0; i < run.length; i++) {
    keys[i] = ((values[run[i]] - min) / (max - min)) * (span - 1);
  }
  return { keys, min: 0, span };
}

function enqueueLargeBuckets(runs: Int32Array[], run: Int32Array, starts: Int32Array): void {
  for (let bucket = 1, start = 0; bucket < starts.length; bucket++) {
    const end = starts[bucket];
    if (end - start > INSERTION_SORT_THRESHOLD) runs.push(run.subarray(start, end));
    start = end;
  }
}

/** Inserts `order[from..to)` into the sorted prefix. */
function sortByInsertion(values: Float64Array, order: Int32Array, from: number, to: number): void {
  for (let i = from; i < to; i++) {
    const index = order[i];
    const value = values[index];
    let target = i;
    for (; target > 0 && values[order[target - 1]] > value; target--) {
      order[target] = order[target - 1];
    }
    order[target] = index;
  }
}
