/**
 * Ranks a distance among sorted distances in expected constant time. Linear interpolation within
 * its range estimates the rank, which is the distance's bucket. Buckets are monotonic in the
 * distance, so a table of their starts leaves about one stored distance to compare.
 */
import { gallop, searchSorted } from '../../numeric/binary-search';
import { sortValues } from '../../numeric/bucket-sort';
import { iterateChunks, runToCompletion, type Coroutine } from '../../numeric/coroutine';
import { getMinRangeSize } from './sizing';
import { splitIntoRanges, type ValueRanges } from './value-ranges';

/** Two distances tie if they differ by at most this fraction of the larger. */
export const TIE_TOLERANCE = 1e-10;

const TIE_FACTOR = 1 / (1 - TIE_TOLERANCE);
const SQUARED_TIE_FACTOR = TIE_FACTOR * TIE_FACTOR;

/** The distances must be followed by this many sentinels, which are Infinity. */
export const SENTINEL_COUNT = 4;

/** Cost of sorting and indexing one distance. */
export const SORT_COST = 500;

const CHUNK_LENGTH = 65_536;

/** Keeps the engine from removing the loads of a prefetch. */
const prefetchSink = /* @__PURE__ */ new Float64Array(1);

export interface RankIndex {
  /** For each stored distance, the largest distance that ties with it. Sorted, with sentinels. */
  readonly limits: Float64Array;
  readonly size: number;
  readonly ranges: ValueRanges;
  /** Per bucket, the number of limits in earlier buckets. */
  readonly starts: Int32Array;
  /** The part of the sort's scratch memory that `starts` leaves unused. */
  readonly freeSpace: Float64Array;
}

/** Counts the comparisons of stored distances with ranked ones. */
export interface RankCounts {
  /** The stored distance is smaller, and does not tie. */
  smaller: bigint;
  tied: bigint;
}

/** Overwrites `distances`, which end in the sentinels, and allocates as many bytes again. */
export function* buildRankIndex(distances: Float64Array): Coroutine<RankIndex> {
  const size = distances.length - SENTINEL_COUNT;
  const limits = distances.subarray(0, size);
  yield* iterateChunks(size, CHUNK_LENGTH, 0, (from, to) => {
    for (let i = from; i < to; i++) limits[i] *= TIE_FACTOR;
  });
  const scratch = new Float64Array(size + 1);
  yield* sortValues(limits, scratch, SORT_COST);

  const ranges = splitIntoRanges(limits, getMinRangeSize(size));
  const starts = new Int32Array(scratch.buffer, 0, size + 2);
  yield* iterateChunks(starts.length, CHUNK_LENGTH, 0, (from, to) => starts.fill(0, from, to));
  for (let range = 0; range + 1 < ranges.ranks.length; range++) {
    const first = ranges.ranks[range];
    yield* iterateChunks(ranges.ranks[range + 1] - first, CHUNK_LENGTH, 0, (from, to) => {
      countBuckets(starts, limits, ranges, range, first + from, first + to);
    });
  }
  yield* iterateChunks(size + 1, CHUNK_LENGTH, 0, (from, to) => {
    for (let i = from, start = starts[from]; i < to; i++) starts[i + 1] = start += starts[i + 1];
  });
  return { limits: distances, size, ranges, starts, freeSpace: scratch.subarray(2 + (size >> 1)) };
}

/**
 * Compares each distance of `batch`, which must be in `range`, with all stored ones. Overwrites it.
 */
export function addRanks(
  counts: RankCounts,
  index: RankIndex,
  range: number,
  batch: Float64Array,
): void {
  const { limits, size, ranges, starts } = index;
  const edge = ranges.edges[range];
  const first = ranges.ranks[range];
  if (first === size) return void (counts.smaller += BigInt(size * batch.length));
  const distances = removeDominantTies(counts, limits, first, ranges.ranks[range + 1], batch);
  const slope = getSlope(ranges, range);
  prefetchRange(index, first, Math.min(ranges.ranks[range + 1], first + 8 * distances.length));
  let smaller = 0;
  let deferredCount = 0;
  // Three comparisons without a branch resolve about 98% of the lookups. The others, and ties, are
  // deferred.
  for (let i = 0; i < distances.length; i++) {
    const distance = distances[i];
    let rank = starts[getBucket(distance, edge, slope, first)];
    rank =
      (rank +
        +(limits[rank] < distance) +
        +(limits[(rank + 1) | 0] < distance) +
        +(limits[(rank + 2) | 0] < distance)) |
      0;
    if (limits[rank] > distance * SQUARED_TIE_FACTOR) smaller += rank;
    else distances[deferredCount++] = distance;
  }
  counts.smaller += BigInt(smaller);
  addRanksByMerging(counts, limits, first, distances.subarray(0, deferredCount));
}

/** Reads each cache line in order, which is much faster than missing it at random in a lookup. */
function prefetchRange({ limits, starts }: RankIndex, from: number, to: number): void {
  let sum = 0;
  for (let i = from; i < to; i += 8) sum += limits[i] + starts[i];
  prefetchSink[0] = sum;
}

/**
 * On gridded, binary or sparse rows, most of a range [from, to) is one distance, up to rounding.
 * Counts the `distances` that tie with exactly those, and returns the others.
 */
function removeDominantTies(
  counts: RankCounts,
  limits: Float64Array,
  from: number,
  to: number,
  distances: Float64Array,
): Float64Array {
  const median = limits[(from + to) >> 1];
  const first = searchSorted(limits, median / SQUARED_TIE_FACTOR ** 2, 0, to);
  const end = gallop(limits, getMaxTiedLimit(median * SQUARED_TIE_FACTOR), first);
  if (2 * (end - first) < to - from) return distances;
  // These tie with the whole group, and are too far from the limits outside it.
  const min = limits[end - 1] / SQUARED_TIE_FACTOR;
  const max = limits[first];
  let count = 0;
  for (let i = 0; i < distances.length; i++) {
    if (distances[i] < min || distances[i] > max) distances[count++] = distances[i];
  }
  counts.smaller += BigInt(first * (distances.length - count));
  counts.tied += BigInt((end - first) * (distances.length - count));
  return distances.subarray(0, count);
}

/** Returns the exclusive upper bound of the limits that tie with `distance`. */
function getMaxTiedLimit(distance: number): number {
  // The factor has no effect on 0 and on the smallest subnormals, which tie with their equals.
  const scaled = distance * SQUARED_TIE_FACTOR;
  return scaled > distance ? scaled : distance + Number.MIN_VALUE;
}

/** Sorts `distances`, whose ranks are at least `first`, and merges them with the limits. */
function addRanksByMerging(
  counts: RankCounts,
  limits: Float64Array,
  first: number,
  distances: Float64Array,
): void {
  runToCompletion(sortValues(distances));
  let smaller = 0;
  let tied = 0;
  for (let i = 0, rank = first, end = first; i < distances.length; i++) {
    rank = gallop(limits, distances[i], rank);
    end = gallop(limits, getMaxTiedLimit(distances[i]), Math.max(rank, end));
    smaller += rank;
    tied += end - rank;
  }
  counts.smaller += BigInt(smaller);
  counts.tied += BigInt(tied);
}

function getSlope({ edges, ranks }: ValueRanges, range: number): number {
  return (ranks[range + 1] - ranks[range]) / (edges[range + 1] - edges[range]);
}

function getBucket(value: number, edge: number, slope: number, firstRank: number): number {
  return (firstRank + (((value - edge) * slope) | 0)) | 0;
}

function countBuckets(
  starts: Int32Array,
  limits: Float64Array,
  ranges: ValueRanges,
  range: number,
  from: number,
  to: number,
): void {
  const edge = ranges.edges[range];
  const first = ranges.ranks[range];
  const slope = getSlope(ranges, range);
  for (let i = from; i < to; i++) starts[getBucket(limits[i], edge, slope, first) + 1]++;
}
