/** Sizes the brackets and the batches, within a memory budget of 64 MB. */
import type { Partition } from '../partition';

export type Interval = readonly [low: number, high: number];

/** Half-width of a bracket, in standard deviations of a sample quantile's rank. */
const MARGIN = 4;

/** Returns the maximum distances in a bracket or a sample. Two brackets and one sort take 64 MB. */
export function getBracketCapacity(): number {
  return 2_000_000;
}

/**
 * Returns the size of the initial sample, which balances sorting it against sorting the brackets.
 */
export function getSampleSize(pairCount: number): number {
  return Math.min((3 * pairCount) ** (2 / 3), getBracketCapacity());
}

/**
 * Returns 2 if the initial brackets are expected to overflow, from about 35,000 rows, and else 1.
 */
export function estimatePassCount({ pairCount, intraClusterPairCount }: Partition): number {
  const sampleSize = getSampleSize(pairCount);
  const fraction = (2 * getMargin(sampleSize, intraClusterPairCount / pairCount)) / sampleSize;
  return fraction * pairCount > getBracketCapacity() ? 2 : 1;
}

function getMargin(sampleSize: number, quantile: number): number {
  return MARGIN * (1 + Math.sqrt(sampleSize * quantile * (1 - quantile)));
}

/**
 * Returns the part of `interval` that probably contains `quantile`, given a sorted sample of it.
 */
export function narrowInterval(
  [low, high]: Interval,
  sample: Float64Array,
  quantile: number,
): Interval {
  const rank = quantile * sample.length;
  const margin = getMargin(sample.length, quantile);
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
 * Returns the length of each range's batch, given the ranks of the ranges' edges. It is
 * proportional to the range's size, which is large if many distances are nearly equal.
 */
export function getBatchLengths(
  ranks: Int32Array,
  distanceCount: number,
  freeLength: number,
): Int32Array {
  const sizes = ranks.subarray(1).map((rank, i) => Math.max(rank - ranks[i], MIN_RANGE_SIZE));
  // New memory must be reused several times, as touching it costs as much as a lookup. Free memory
  // needs a margin for rounding the lengths.
  const totalLength = Math.max(
    Math.min(distanceCount / 8, MAX_BATCHED_DISTANCES),
    0.99 * freeLength,
  );
  const ratio = Math.min(4, totalLength / sizes.reduce((sum, size) => sum + size));
  // An odd length spreads the batches' cursors over the cache sets.
  return sizes.map((size) => Math.min(MAX_BATCH_LENGTH, ratio * size) | 1);
}
