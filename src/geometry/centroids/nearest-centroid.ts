/** Computes distances from rows to centroids: n·K instead of n². */
import type { Job } from '../../jobs/job';
import { NearestClusters } from '../pairwise/nearest-clusters';
import type { Partition } from '../partition';
import type { CentroidStatistics } from './dispersion';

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
