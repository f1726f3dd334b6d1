/** Computes distances from rows to centroids: n·K instead of n². */
import { checkRowPairCount } from '../../input/limits';
import type { Job } from '../../jobs/job';
import { createLazy, deriveLazy, type Lazy } from '../../jobs/lazy';
import { findMin } from '../../numeric/floating-point';
import { NearestClusters } from '../nearest-cluster/nearest-clusters';
import type { Partition } from '../partition';
import type { Planner, PlannerInput, Strategy } from '../planners/planner';
import type { CentroidStatistics } from './statistics';

export interface CentroidInput<Rows = unknown> extends PlannerInput<Rows> {
  readonly centroids: Lazy<CentroidStatistics>;
  /** The estimated cost of one distance between a row and a centroid. */
  readonly pairCost: number;
}

export function planCentroidSeparation(planner: Planner<CentroidInput>): Strategy {
  const offsets = deriveLazy([], () => new Float64Array(planner.source.partition.clusterCount));
  return deriveLazy([planNearestCentroids(planner, offsets)], ({ means }) => {
    return { centroidSeparation: Math.sqrt(findMin(means)) };
  });
}

export function planNearestCentroids(
  planner: Planner<CentroidInput>,
  offsets: Lazy<Float64Array>,
): Lazy<NearestClusters> {
  const { centroids, partition, pairCost } = planner.source;
  checkRowPairCount(planner.scoredRowCount, partition.clusterCount);
  const cost = planner.scoredRowCount * partition.clusterCount * pairCost;
  return createLazy([centroids, offsets], cost, (...values) =>
    findNearestCentroids(planner.rows, partition, ...values),
  );
}

/** Finds, for each of `rows`, the other cluster k that minimizes ‖x − c_k‖² + offsets[k]. */
export function* findNearestCentroids(
  rows: Int32Array,
  partition: Partition,
  centroids: CentroidStatistics,
  offsets: Float64Array,
): Job<NearestClusters> {
  const { clusterOf } = partition;
  const nearest = new NearestClusters(partition);
  yield* centroids.scanRows(rows, (i, squares, offset, from, to) => {
    const row = rows[i];
    let cutoff = nearest.getCutoff(row);
    for (let k = from; k < to; k++) {
      const mean = squares[offset + k] + offsets[k];
      if (mean <= cutoff && k !== clusterOf[row]) cutoff = nearest.update(row, k, mean);
    }
  });
  return nearest;
}
