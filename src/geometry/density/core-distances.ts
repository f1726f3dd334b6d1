/**
 * A point's core distance in DBCVI is (Σ dist^−d / (n_k − 1))^(−1/d) over the rest of its cluster.
 * Both routines return the core distances in the order of `partition.rows`.
 *
 * Ties between them determine the spanning tree, so their error must stay within its tolerance.
 * Distances therefore use direct differences, and no plain sum has more terms than a panel.
 */
import { BASE_DISTANCES, type NamedBaseDistance } from '../../distance/base-distances';
import type { Points } from '../../input/points';
import type { Job } from '../../jobs/job';
import { getRowsPerChunk, iterateChunks, type Coroutine } from '../../numeric/coroutine';
import { computeIntegerPower, computeTwoSumError } from '../../numeric/floating-point';
import { reduceIntraClusterPairs } from '../pairwise/passes';
import type { DistanceSpace } from '../pairwise/statistics';
import type { Partition } from '../partition';
import { scanDistances, type DistanceVisitor } from '../tiling';

/** Within this range, no term that matters has overflowed, underflowed or been capped. */
const MIN_SUM = 1e-270;
const MAX_SUM = 1e270;

/** Sums the powers in the tiles. Returns undefined if one is beyond the range of a double. */
export function* computeCoresUnscaled(
  distance: NamedBaseDistance,
  points: Points,
  partition: Partition,
): Job<Float64Array | undefined> {
  const { dimensions } = points;
  const { isSqrtApplied, additiveDistance } = BASE_DISTANCES[distance];
  const tileOptions =
    isSqrtApplied && dimensions % 2 === 0
      ? { distance: additiveDistance, inversePower: dimensions / 2 }
      : { distance, inversePower: dimensions };
  const { intraClusterSums } = yield* reduceIntraClusterPairs(
    { ...tileOptions, points, isDirect: true },
    partition,
    ['intraClusterSums'],
  );
  const isInRange = (sum: number) => sum === 0 || (sum > MIN_SUM && sum < MAX_SUM);
  if (!intraClusterSums.every(isInRange)) return undefined;
  const { rows } = partition;
  return yield* convertSumsToCores(
    partition,
    dimensions,
    (i) => intraClusterSums[rows[i]],
    () => 1,
  );
}

/** Scales each row's terms by its minimum distance so far, so that no power overflows. */
export function* computeCoresScaled(
  { distance, points }: DistanceSpace,
  partition: Partition,
): Job<Float64Array> {
  const { rows } = partition;
  const { dimensions } = points;
  const minDistances = new Float64Array(rows.length).fill(Infinity);
  const sums = new Float64Array(rows.length);
  const errors = new Float64Array(rows.length);
  const addTerm = (i: number, pairDistance: number) => {
    if (pairDistance < minDistances[i]) {
      const factor = computeIntegerPower(pairDistance / minDistances[i], dimensions);
      sums[i] *= factor;
      errors[i] *= factor;
      minDistances[i] = pairDistance;
    }
    const term = computeIntegerPower(minDistances[i] / pairDistance, dimensions);
    const sum = sums[i] + term;
    errors[i] += computeTwoSumError(sums[i], term, sum);
    sums[i] = sum;
  };
  const addTerms: DistanceVisitor = (i, distances, offset, from, to) => {
    for (let j = from; j < to; j++) {
      if (distances[offset + j] === 0) continue;
      addTerm(i, distances[offset + j]);
      addTerm(j, distances[offset + j]);
    }
  };
  const tileOptions = { distance, scope: 'intra-cluster', isDirect: true } as const;
  yield* scanDistances(tileOptions, { points, indices: rows }, undefined, addTerms, partition);
  return yield* convertSumsToCores(
    partition,
    dimensions,
    (i) => sums[i] + errors[i],
    (i) => minDistances[i],
  );
}

function* convertSumsToCores(
  { rows, clusterOf, sizes }: Partition,
  dimensions: number,
  getSum: (index: number) => number,
  getScale: (index: number) => number,
): Coroutine<Float64Array> {
  const cores = new Float64Array(rows.length);
  yield* iterateChunks(rows.length, getRowsPerChunk(1), 0, (from, to) => {
    for (let i = from; i < to; i++) {
      const mean = getSum(i) / (sizes[clusterOf[rows[i]]] - 1);
      cores[i] = mean && getScale(i) * mean ** (-1 / dimensions);
    }
  });
  return cores;
}
