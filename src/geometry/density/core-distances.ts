/**
 * A point's core distance in DBCVI is (Σ dist^−d / (n_k − 1))^(−1/d) over the rest of its cluster.
 */
import type { Job } from '../../jobs/job';
import { computeTwoSumError } from '../../numeric/floating-point';
import type { Partition } from '../partition';
import { scanDistances, type DistanceVisitor } from '../tiling';
import type { DistanceSpace } from '../pairwise/statistics';

/**
 * Returns the core distances in the order of `partition.rows`. Ties between them determine the
 * spanning tree, so their error must stay within its tolerance for any row order. Dot products and
 * naive summation can exceed it, so distances use direct differences and sums are compensated.
 */
export function* computeCoreDistances(
  { distance, points }: DistanceSpace,
  partition: Partition,
): Job<Float64Array> {
  const { rows, clusterOf, sizes } = partition;
  const { dimensions } = points;
  const scanPairs = (visit: DistanceVisitor) => {
    const visitIntraCluster: DistanceVisitor = (i, distances, offset, from, to) => {
      visit(i, distances, offset, from, Math.min(to, partition.getEndOffset(clusterOf[rows[i]])));
    };
    const tileOptions = { distance, scope: 'intra-cluster', isDirect: true } as const;
    return scanDistances(
      tileOptions,
      { points, indices: rows },
      undefined,
      visitIntraCluster,
      partition,
    );
  };

  // Terms are scaled by the minimum distance, so that no power overflows.
  const minDistances = new Float64Array(rows.length).fill(Infinity);
  yield* scanPairs((i, distances, offset, from, to) => {
    for (let j = from; j < to; j++) {
      const pairDistance = distances[offset + j];
      if (pairDistance < minDistances[i] && pairDistance > 0) minDistances[i] = pairDistance;
      if (pairDistance < minDistances[j] && pairDistance > 0) minDistances[j] = pairDistance;
    }
  });

  const sums = new Float64Array(rows.length);
  const errors = new Float64Array(rows.length);
  const addTerm = (i: number, pairDistance: number) => {
    const term = computeIntegerPower(minDistances[i] / pairDistance, dimensions);
    const sum = sums[i] + term;
    errors[i] += computeTwoSumError(sums[i], term, sum);
    sums[i] = sum;
  };
  yield* scanPairs((i, distances, offset, from, to) => {
    for (let j = from; j < to; j++) {
      if (distances[offset + j] === 0) continue;
      addTerm(i, distances[offset + j]);
      addTerm(j, distances[offset + j]);
    }
  });

  return minDistances.map((pairDistance, i) => {
    const mean = (sums[i] + errors[i]) / (sizes[clusterOf[rows[i]]] - 1);
    return pairDistance === Infinity ? 0 : pairDistance * mean ** (-1 / dimensions);
  });
}

/** Raises to a power by repeated squaring, which is several times faster than `**`. */
function computeIntegerPower(base: number, exponent: number): number {
  let result = 1;
  for (; exponent > 1; exponent >>= 1, base *= base) if (exponent & 1) result *= base;
  return result * base;
}
