/**
 * Bucket sort, finished by insertion sort. A large bucket is sorted recursively over its own range,
 * so an offset is free and an outlier costs one more level. Each level divides the range by the
 * bucket count, so the finite precision of doubles bounds the depth.
 */
import { iterateChunks, type Coroutine } from './coroutine';
import { range } from './ranges';

/** Keeps bucket collisions rare. */
const BUCKETS_PER_VALUE = 2;

/** The buckets of a longer run would not fit in cache, so it is first split coarsely. */
const MAX_CACHED_RUN_LENGTH = 2 ** 16;
const COARSE_BUCKET_COUNT = 2 ** 9;

/** Maximum size of a bucket that is left to insertion sort. */
const INSERTION_SORT_THRESHOLD = 32;

const CHUNK_LENGTH = 65_536;

/** Values, and optionally an item that moves with each. */
interface SortArrays {
  readonly values: Float64Array;
  readonly items?: Int32Array;
}

/** Sorts finite `values` in place, in ascending order. `scratch` must be at least as long. */
export function sortValues(
  values: Float64Array,
  scratch: Float64Array = new Float64Array(values.length),
  costPerValue = 0,
): Coroutine {
  return sortByBuckets(
    { values, items: undefined },
    { values: scratch, items: undefined },
    costPerValue,
  );
}

/** Sorts finite `values` in place and stably, and returns the former index of each. */
export function* argsort(values: Float64Array): Coroutine<Int32Array> {
  const { length } = values;
  const items = range(length);
  yield* sortByBuckets(
    { values, items },
    { values: new Float64Array(length), items: new Int32Array(length) },
  );
  return items;
}

function* sortByBuckets(arrays: SortArrays, scratch: SortArrays, costPerValue = 0): Coroutine {
  const { length } = arrays.values;
  const cursors = new Int32Array(BUCKETS_PER_VALUE * Math.min(length, MAX_CACHED_RUN_LENGTH));
  const runs = length > INSERTION_SORT_THRESHOLD ? [[0, length]] : [];
  // Runs are processed from the end, so the values after the current one need no further level.
  for (let run, pendingCount = length; (run = runs.pop()); pendingCount = run[1]) {
    yield (pendingCount - run[1]) * costPerValue;
    yield* distributeRun(arrays, scratch, cursors, run, runs);
  }
  yield* iterateChunks(length, CHUNK_LENGTH, 0, (from, to) => sortByInsertion(arrays, from, to));
}

/** Sorts the values [start, end) by bucket, and appends the large buckets to `runs`. */
function* distributeRun(
  arrays: SortArrays,
  scratch: SortArrays,
  cursors: Int32Array,
  [start, end]: number[],
  runs: number[][],
): Coroutine {
  const length = end - start;
  const values = arrays.values.subarray(start, end);
  const items = arrays.items?.subarray(start, end);
  const iterateValues = (processChunk: (from: number, to: number) => void) =>
    iterateChunks(length, CHUNK_LENGTH, 0, processChunk);

  const bounds = Float64Array.of(Infinity, -Infinity);
  yield* iterateValues((from, to) => extendBounds(bounds, values, from, to));
  const [min, max] = bounds;
  if (min === max) return;
  const span = length <= MAX_CACHED_RUN_LENGTH ? BUCKETS_PER_VALUE * length : COARSE_BUCKET_COUNT;
  // The factor is applied twice, as its square would overflow for a subnormal range.
  const factor = Math.sqrt(span - 0.5) / Math.sqrt(max - min);

  cursors.fill(0, 0, span);
  yield* iterateValues((from, to) => countBuckets(cursors, values, min, factor, from, to));
  convertCountsToOffsets(cursors, span, start, runs);
  yield* iterateValues((from, to) =>
    scatterValues(scratch, cursors, { values, items }, min, factor, from, to),
  );
  yield* iterateValues((from, to) => {
    values.set(scratch.values.subarray(from, to), from);
    if (scratch.items) items?.set(scratch.items.subarray(from, to), from);
  });
}

function getBucket(value: number, min: number, factor: number): number {
  return ((value - min) * factor * factor) | 0;
}

function extendBounds(bounds: Float64Array, values: Float64Array, from: number, to: number): void {
  let min = bounds[0];
  let max = bounds[1];
  for (let i = from; i < to; i++) {
    const value = values[i];
    if (value < min) min = value;
    if (value > max) max = value;
  }
  bounds[0] = min;
  bounds[1] = max;
}

function countBuckets(
  counts: Int32Array,
  values: Float64Array,
  min: number,
  factor: number,
  from: number,
  to: number,
): void {
  for (let i = from; i < to; i++) counts[getBucket(values[i], min, factor)]++;
}

/** Also appends each large bucket to `runs`, as a range relative to `start`. */
function convertCountsToOffsets(
  cursors: Int32Array,
  span: number,
  start: number,
  runs: number[][],
): void {
  for (let bucket = 0, offset = 0; bucket < span; bucket++) {
    const count = cursors[bucket];
    if (count > INSERTION_SORT_THRESHOLD) runs.push([start + offset, start + offset + count]);
    cursors[bucket] = offset;
    offset += count;
  }
}

function scatterValues(
  { values: targetValues, items: targetItems }: SortArrays,
  cursors: Int32Array,
  { values, items }: SortArrays,
  min: number,
  factor: number,
  from: number,
  to: number,
): void {
  const move = (i: number, value: number, target: number) => {
    targetValues[target] = value;
    if (items && targetItems) targetItems[target] = items[i];
  };
  // Unrolled with the loads first, as a load may stall on an earlier store's unknown address.
  let i = from;
  for (; i + 3 < to; i += 4) {
    const w = values[i];
    const x = values[i + 1];
    const y = values[i + 2];
    const z = values[i + 3];
    const p = cursors[getBucket(w, min, factor)]++;
    const q = cursors[getBucket(x, min, factor)]++;
    const r = cursors[getBucket(y, min, factor)]++;
    const s = cursors[getBucket(z, min, factor)]++;
    move(i, w, p);
    move(i + 1, x, q);
    move(i + 2, y, r);
    move(i + 3, z, s);
  }
  for (; i < to; i++) move(i, values[i], cursors[getBucket(values[i], min, factor)]++);
}

/** Inserts the values [from, to) into the sorted prefix. */
function sortByInsertion({ values, items }: SortArrays, from: number, to: number): void {
  for (let i = Math.max(from, 1); i < to; i++) {
    const value = values[i];
    if (values[i - 1] <= value) continue;
    const item = items ? items[i] : 0;
    let target = i;
    do {
      values[target] = values[target - 1];
      if (items) items[target] = items[target - 1];
    } while (--target > 0 && values[target - 1] > value);
    values[target] = value;
    if (items) items[target] = item;
  }
}
