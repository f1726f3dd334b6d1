/** Sizes the brackets and the batches, within a memory budget of 64 MB. */

export type Interval = readonly [low: number, high: number];

/** Half-width of a bracket, in standard deviations of a sample quantile's rank. */
const MARGIN = 4;

/** Returns the maximum distances in a bracket or a sample. Two brackets and one sort take 64 MB. */
export function getBracketCapacity(): number {
  return 2_000_000;
}

/** Returns the part of `interval` that probably contains `quantile`, given a sorted sample of it. */
export function narrowInterval(
  [low, high]: Interval,
  sample: Float64Array,
  quantile: number,
): Interval {
  const rank = quantile * sample.length;
  const margin = MARGIN * (1 + Math.sqrt(rank * (1 - quantile)));
  return [sample[Math.floor(rank - margin)] ?? low, sample[Math.ceil(rank + margin)] ?? high];
}

/** A range of this many stored distances takes 48 kB, about the size of an L1 cache. */
const MIN_RANGE_SIZE = 4096;

/** With more batches, appending to them would miss the cache instead of the lookups. */
const MAX_RANGE_COUNT = 512;

/** Bounds the time of one flush, which does not yield. */
const MAX_BATCH_LENGTH = 2 ** 17;
const MAX_BATCHED_DISTANCES = 6_000_000;

export function getMinRangeSize(storedCount: number): number {
  return Math.max(MIN_RANGE_SIZE, storedCount / MAX_RANGE_COUNT);
}

/**
 * Returns the length of each range's batch, given the ranks of the ranges' edges. It is proportional
 * to the range's size, as nearly equal distances, such as those of disjoint sparse rows, share one.
 */
export function getBatchLengths(ranks: Int32Array, distanceCount: number): Int32Array {
  const sizes = ranks.subarray(1).map((rank, i) => Math.max(rank - ranks[i], MIN_RANGE_SIZE));
  // Each batch is reused several times, as touching new memory costs as much as a lookup.
  const totalLength = Math.min(distanceCount / 8, MAX_BATCHED_DISTANCES);
  const ratio = Math.min(4, totalLength / sizes.reduce((sum, size) => sum + size));
  // An odd length spreads the batches' cursors over the cache sets.
  return sizes.map((size) => Math.min(MAX_BATCH_LENGTH, ratio * size) | 1);
}
