/**
 * Sums of squared distances need no pairs of rows. By Huygens' theorem, the sum from x to cluster
 * k is n_k‖x − c_k‖² + W_k.
 *
 * Under cosine distance, an all-zero row counts as orthogonal to every other row: at a squared
 * distance of 2. Its unit row is 0, so each all-zero row of a pair adds 1 to the closed form.
 */
import type { NearestClusters } from '../pairwise/nearest-clusters';
import { ORTHOGONAL_DISTANCE } from '../pairwise/pair-scan';
import type { DistanceStatistics } from '../pairwise/statistics';
import type { Partition } from '../partition';
import type { Dispersion } from './dispersion';

/** Computes the sums from each row to its own cluster, and from each cluster to all the others. */
export function computeClosedFormSums(
  partition: Partition,
  { squaredRadii, scatters, squaredOffsets, within, between }: Dispersion,
  zeroRows: number[],
): Pick<DistanceStatistics, 'intraClusterSums' | 'interClusterSums'> {
  const { clusterOf, sampleCount: n, sizes } = partition;
  const zeroCounts = countByCluster(partition, zeroRows);
  const intraClusterSums = new Float64Array(clusterOf.length);
  for (let row = 0; row < clusterOf.length; row++) {
    const k = clusterOf[row];
    if (k >= 0) intraClusterSums[row] = sizes[k] * squaredRadii[row] + scatters[k] + zeroCounts[k];
  }
  for (const row of zeroRows) {
    intraClusterSums[row] = ORTHOGONAL_DISTANCE * (sizes[clusterOf[row]] - 1);
  }
  const interClusterSums = scatters.map((scatter, k) => {
    // This is Σ n_j‖c_k − c_j‖² over all j, in which the term for k itself is 0.
    const centroidScatter = n * squaredOffsets[k] + between;
    const otherScatter = within - scatter + (zeroRows.length - zeroCounts[k]);
    return (n - sizes[k]) * (scatter + zeroCounts[k]) + sizes[k] * (centroidScatter + otherScatter);
  });
  return { intraClusterSums, interClusterSums };
}

/** Returns each cluster's mean squared distance from a row, less that to its centroid. */
export function computeMeanOffsets(
  partition: Partition,
  { scatters }: Dispersion,
  zeroRows: number[],
): Float64Array {
  const { sizes } = partition;
  return countByCluster(partition, zeroRows).map((count, k) => (scatters[k] + count) / sizes[k]);
}

export function setZeroRowMeans(nearest: NearestClusters, zeroRows: number[]): NearestClusters {
  for (const row of zeroRows) nearest.means[row] = ORTHOGONAL_DISTANCE;
  return nearest;
}

function countByCluster({ clusterOf, clusterCount }: Partition, rows: number[]): Float64Array {
  const counts = new Float64Array(clusterCount);
  for (const row of rows) counts[clusterOf[row]]++;
  return counts;
}
