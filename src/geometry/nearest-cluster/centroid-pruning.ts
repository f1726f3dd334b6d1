/**
 * By convexity, the distance to a centroid is a lower bound on the mean distance to its cluster. It
 * rules out nearly all well-separated clusters.
 */
import { selectAllRows, type RowSet } from '../../distance/row-set';
import type { Job } from '../../jobs/job';
import { estimatePairsCost } from '../../numeric/coroutine';
import { selectEvenlySpaced } from '../../numeric/ranges';
import { estimateCentroidCost, type DenseCentroidStatistics } from '../centroids/dense-centroids';
import { findNearestCentroids } from '../centroids/nearest-centroid';
import type { DistanceStatistics } from '../pairwise/statistics';
import type { Partition } from '../partition';
import { scanDistances } from '../tiling';
import { BOUNDS_PER_ROW, refineNearestClusters, TopKBounds } from './branch-and-bound';

const PROBE_ROW_COUNT = 64;

/** Estimates the cost of the bounds for `rowCount` rows. */
export function estimatePruningCost(
  rowCount: number,
  partition: Partition,
  dimensions: number,
): number {
  const distanceCost = estimatePairsCost(2 * rowCount * partition.clusterCount, dimensions);
  return distanceCost + estimateCentroidCost(partition, dimensions);
}

export function* pruneByCentroids(
  { points, indices: rows }: RowSet,
  partition: Partition,
  centroids: DenseCentroidStatistics,
): Job<Partial<DistanceStatistics>> {
  const topBounds = yield* boundByCentroids({ points, indices: rows }, partition, centroids);
  return yield* refineNearestClusters({ distance: 'euclidean', points }, partition, topBounds);
}

/** Estimates from a few rows the cost of refining the clusters after each row's first. */
export function* probePruning(
  { points, indices: rows }: RowSet,
  partition: Partition,
  centroids: DenseCentroidStatistics,
) {
  const probe = { points, indices: selectEvenlySpaced(rows, PROBE_ROW_COUNT) };
  const { bounds, clusters } = yield* boundByCentroids(probe, partition, centroids);
  // A mean distance is at most the root mean square, so a larger bound rules a cluster out.
  const variances = centroids.scatters.map((scatter, k) => scatter / partition.sizes[k]);
  const { means: squares } = yield* findNearestCentroids(
    probe.indices,
    partition,
    centroids,
    variances,
  );
  let pairs = 0;
  probe.indices.forEach((row, i) => {
    for (let rank = 1; rank < BOUNDS_PER_ROW; rank++) {
      const offset = BOUNDS_PER_ROW * i + rank;
      if (bounds[offset] ** 2 >= squares[row]) return;
      pairs +=
        rank < BOUNDS_PER_ROW - 1 ? partition.sizes[clusters[offset]] : partition.sampleCount;
    }
  });
  return estimatePairsCost((pairs * rows.length) / PROBE_ROW_COUNT, points.dimensions);
}

function* boundByCentroids(
  rows: RowSet,
  { clusterOf }: Partition,
  { means }: DenseCentroidStatistics,
) {
  const topBounds = new TopKBounds(rows.indices);
  yield* scanDistances(
    { distance: 'euclidean' },
    rows,
    selectAllRows(means),
    (i, distances, offset, from, to) => {
      const ownCluster = clusterOf[rows.indices[i]];
      for (let k = from; k < to; k++) {
        if (k !== ownCluster) topBounds.insert(i, k, distances[offset + k]);
      }
    },
  );
  return topBounds;
}
