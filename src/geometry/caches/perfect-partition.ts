import type { GeometryCache } from './geometry-cache';
import { getTrivialPartitionReason } from '../partition';

/** Returns true if 1 < K < n, and two rows are equal exactly when they are in the same cluster. */
export function isPerfectPartition(geometry: GeometryCache): boolean {
  const { partition } = geometry;
  const { clusterOf, clusterCount } = partition;
  if (getTrivialPartitionReason(partition)) return false;
  const compareRows = (a: number, b: number) => geometry.compareRows(a, b);
  const firstRows = new Int32Array(clusterCount).fill(-1);
  for (let row = 0; row < clusterOf.length; row++) {
    const k = clusterOf[row];
    if (k < 0) continue;
    if (firstRows[k] < 0) firstRows[k] = row;
    else if (compareRows(row, firstRows[k]) !== 0) return false;
  }
  firstRows.sort(compareRows);
  return firstRows.every((row, i) => i === 0 || compareRows(row, firstRows[i - 1]) !== 0);
}
