/** Compares the sum of the intra-cluster distances with its two extremes, for CI. */
import { PAIR_SCOPES } from '../../distance/tile';
import { scaleProgress, type Job } from '../../jobs/job';
import { sortValues } from '../../numeric/bucket-sort';
import { collectDistances, type PairScan, type RunVisitor } from '../pairwise/pair-scan';
import type { Partition } from '../partition';
import { groupRandomly } from '../subsample';
import { Bracket, type Cut } from './bracket';
import { TIE_TOLERANCE } from './rank-index';
import { getSampleSize, narrowInterval, type Interval } from './sizing';

export interface ExcessSums {
  /** S_W − S_min. */
  readonly aboveMinimum: number;
  /** S_max − S_W, which is also the excess of the inter-cluster distances. */
  readonly belowMaximum: number;
  /** True if S_min and S_max tie. */
  readonly isTied: boolean;
}

const ALL_DISTANCES: Interval = [0, Number.MAX_VALUE];

const MAX_RUN_LENGTH = 512;

export function* computeExcessSums(scan: PairScan, partition: Partition): Job<ExcessSums> {
  const searches: (Bracket | Cut)[] = yield* createBrackets(scan, partition);
  while (searches.some((search) => search instanceof Bracket)) {
    const [intra, inter] = searches.map((search) =>
      search instanceof Bracket ? search : undefined,
    );
    yield* scan(partition, 'intra-cluster', createBracketVisitor(intra, inter));
    yield* scan(partition, 'inter-cluster', createBracketVisitor(inter, intra));
    for (const [i, search] of searches.entries()) {
      if (search instanceof Bracket) searches[i] = yield* search.selectCut();
    }
  }
  const [intra, inter] = searches as Cut[];
  // If the sums are near a tie, all distances are nearly equal, so this approximates S_max.
  const maxSum = partition.intraClusterPairCount * inter.distance;
  const isTied = intra.excess + inter.excess <= TIE_TOLERANCE * maxSum;
  return { aboveMinimum: intra.excess, belowMaximum: inter.excess, isTied };
}

/**
 * Returns a visitor that passes the distances of one scope to its `own` bracket and to the `other`.
 * Most distances matter to neither, so they are first filtered without a branch.
 */
function createBracketVisitor(own?: Bracket, other?: Bracket): RunVisitor {
  const thresholds = Float64Array.of(own?.interval[0] ?? Infinity, other?.interval[1] ?? -Infinity);
  const upperTail = new Float64Array(MAX_RUN_LENGTH);
  const lowerTail = new Float64Array(MAX_RUN_LENGTH);
  const counts = new Int32Array(2);
  return (distances, from, to) => {
    for (let start = from; start < to; start += MAX_RUN_LENGTH) {
      const end = Math.min(start + MAX_RUN_LENGTH, to);
      selectTails(upperTail, lowerTail, counts, distances, start, end, thresholds);
      own?.add(true, upperTail, counts[0]);
      other?.add(false, lowerTail, counts[1]);
    }
  };
}

/**
 * Copies the values of at least `thresholds[0]`, and of at most `thresholds[1]`, and counts each.
 */
function selectTails(
  upperTail: Float64Array,
  lowerTail: Float64Array,
  counts: Int32Array,
  values: Float64Array,
  from: number,
  to: number,
  thresholds: Float64Array,
): void {
  const min = thresholds[0];
  const max = thresholds[1];
  let upperCount = 0;
  let lowerCount = 0;
  for (let i = from; i < to; i++) {
    const value = values[i];
    upperTail[upperCount] = lowerTail[lowerCount] = value;
    upperCount = (upperCount + +(value >= min)) | 0;
    lowerCount = (lowerCount + +(value <= max)) | 0;
  }
  counts[0] = upperCount;
  counts[1] = lowerCount;
}

/**
 * Returns a bracket per scope, from a sample of pairs: those within random groups of rows. Every
 * row is in equally many of them, so they estimate a quantile as well as independent pairs do.
 */
function* createBrackets(scan: PairScan, partition: Partition): Job<Bracket[]> {
  const { sampleCount: n, pairCount } = partition;
  const groups = groupRandomly(partition, 1 + Math.ceil((2 * getSampleSize(pairCount)) / n));
  const sample = new Float64Array(groups.intraClusterPairCount);
  yield* scaleProgress(collectDistances(scan, groups, 'intra-cluster', sample), 0);
  yield* sortValues(sample);
  return PAIR_SCOPES.map((scope) => {
    const quantile = partition.countPairs(scope) / pairCount;
    return new Bracket(narrowInterval(ALL_DISTANCES, sample, quantile), ALL_DISTANCES);
  });
}
