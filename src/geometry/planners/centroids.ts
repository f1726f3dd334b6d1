/** Plans the centroids, and the statistics that follow from distances to them. */
import { assertPairCount, assertRowPairCount } from '../../input/limits';
import { createLazy, deriveLazy, type Lazy } from '../../jobs/lazy';
import { findMin } from '../../numeric/floating-point';
import { computeCentroidDistances, type CentroidDistances } from '../centroids/centroid-distances';
import {
  computeCentroids,
  estimateCentroidCost,
  type DenseCentroidStatistics,
} from '../centroids/dense-centroids';
import type { CentroidStatistics } from '../centroids/dispersion';
import { findNearestCentroids } from '../centroids/nearest-centroid';
import type { NearestClusters } from '../pairwise/nearest-clusters';
import type { DenseInput, Planner, PlannerInput, Strategy } from './planner';

export interface CentroidInput<Rows = unknown> extends PlannerInput<Rows> {
  readonly centroids: Lazy<CentroidStatistics>;
  /** The estimated cost of one distance between a row and a centroid. */
  readonly pairCost: number;
}

export function planCentroids({ X, points, partition }: DenseInput): Lazy<DenseCentroidStatistics> {
  const cost = estimateCentroidCost(partition, X.dimensions);
  return createLazy([points], cost, (validatedPoints) =>
    computeCentroids(validatedPoints, partition),
  );
}

export function planCentroidSeparation(planner: Planner<CentroidInput>): Strategy {
  const offsets = deriveLazy([], () => new Float64Array(planner.input.partition.clusterCount));
  return deriveLazy([planNearestCentroids(planner, offsets)], ({ means }) => {
    return { centroidSeparation: Math.sqrt(findMin(means)) };
  });
}

export function planNearestCentroids(
  planner: Planner<CentroidInput>,
  offsets: Lazy<Float64Array>,
): Lazy<NearestClusters> {
  const { centroids, partition, pairCost } = planner.input;
  assertRowPairCount(planner.scoredRowCount, partition.clusterCount);
  const cost = planner.scoredRowCount * partition.clusterCount * pairCost;
  return createLazy([centroids, offsets], cost, (...values) =>
    findNearestCentroids(planner.rows, partition, ...values),
  );
}

export function planCentroidDistances({
  partition: { clusterCount },
  centroids,
  pairCost,
}: CentroidInput): Lazy<CentroidDistances> {
  assertPairCount(clusterCount, clusterCount, 'centroids', 'CHI, RSI and SSEI have no such limit');
  return createLazy([centroids], (clusterCount ** 2 / 2) * pairCost, computeCentroidDistances);
}
