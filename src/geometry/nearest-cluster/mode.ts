import type { Partition } from '../partition';

/**
 * Returns the mode of `nearestClusters` over each cluster's rows, or -1 if none has a nearest
 * cluster. A tie goes to the first in label order.
 */
export function findModalNearestClusters(
  partition: Partition,
  nearestClusters: Int32Array,
): Int32Array {
  const { clusterCount } = partition;
  const modes = new Int32Array(clusterCount).fill(-1);
  const counts = new Int32Array(clusterCount);
  for (let k = 0; k < clusterCount; k++) {
    const members = partition.getMembers(k);
    for (const row of members) if (nearestClusters[row] >= 0) counts[nearestClusters[row]]++;
    let max = 0;
    for (const row of members) {
      const other = nearestClusters[row];
      if (other < 0 || counts[other] === 0) continue;
      const comparison =
        counts[other] - max || partition.labelRanks[modes[k]] - partition.labelRanks[other];
      if (comparison > 0) [modes[k], max] = [other, counts[other]];
      counts[other] = 0; // Resets the count for the next cluster.
    }
  }
  return modes;
}
