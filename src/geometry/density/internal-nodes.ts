/** Finds the internal nodes of each cluster's spanning tree, and their separations, for DBCVI. */
import type { BaseDistance } from '../../distance/base-distances';
import type { RowSet } from '../../distance/row-set';
import type { Points } from '../../input/points';
import type { Job } from '../../jobs/job';
import { compareRows } from '../../numeric/buffers';
import { iterateChunks, type Coroutine } from '../../numeric/coroutine';
import type { DistanceSpace } from '../pairwise/statistics';
import type { Partition } from '../partition';
import { scanDistances, type DistanceVisitor } from '../tiling';
import { buildSpanningTree } from './spanning-tree';

/** The internal nodes of all spanning trees, sorted by cluster. */
export interface InternalNodes {
  readonly rows: RowSet;
  readonly cores: Float64Array;
  /** The end offset of each cluster's nodes. */
  readonly ends: Int32Array;
}

/**
 * Returns the partition with each cluster's members sorted by their coordinates. Sums and ties in
 * that order do not depend on the row order of X.
 */
export function* sortByCoordinates(
  { data, dimensions }: Points,
  partition: Partition,
): Coroutine<Partition> {
  const rows = partition.rows.slice();
  const compareCoordinates = (a: number, b: number) => compareRows(data, dimensions, a, b);
  yield* iterateChunks(partition.clusterCount, 1, 0, (k) => {
    rows
      .subarray(partition.getEndOffset(k - 1), partition.getEndOffset(k))
      .sort(compareCoordinates);
  });
  return partition.selectRows(rows);
}

/** `allCores` is in the order of `partition.rows`, and is overwritten. */
export function* buildSpanningTrees(
  { distance, points }: DistanceSpace,
  partition: Partition,
  allCores: Float64Array,
): Coroutine<{ sparseness: Float64Array; nodes: InternalNodes }> {
  const { sampleCount, clusterCount } = partition;
  const sparseness = new Float64Array(clusterCount);
  const rows = new Int32Array(sampleCount);
  const cores = new Float64Array(sampleCount);
  const ends = new Int32Array(clusterCount);
  let count = 0;
  for (let k = 0; k < clusterCount; k++) {
    const clusterCores = allCores.subarray(
      partition.getEndOffset(k - 1),
      partition.getEndOffset(k),
    );
    const tree = yield* buildSpanningTree(
      distance,
      { points, indices: partition.getMembers(k) },
      clusterCores,
    );
    sparseness[k] = tree.sparseness;
    rows.set(tree.internalRows, count);
    cores.set(tree.internalCores, count);
    ends[k] = count += tree.internalRows.length;
  }
  return { sparseness, nodes: { rows: { points, indices: rows.subarray(0, count) }, cores, ends } };
}

export function countInterClusterPairs({ ends }: InternalNodes): number {
  return ends.reduce((sum, end, k) => (k === 0 ? 0 : sum + ends[k - 1] * (end - ends[k - 1])), 0);
}

/** Computes each cluster's density separation from all inter-cluster pairs of internal nodes. */
export function* scanSeparations(
  distance: BaseDistance,
  partition: Partition,
  { rows, cores }: InternalNodes,
): Job<Float64Array> {
  const { clusterOf, clusterCount } = partition;
  const clusters = rows.indices.map((row) => clusterOf[row]);
  const separations = new Float64Array(clusterCount).fill(Infinity);
  const updateSeparations: DistanceVisitor = (i, distances, offset, from, to) => {
    let min = separations[clusters[i]];
    for (let j = from; j < to; j++) {
      const pairDistance = distances[offset + j];
      if (pairDistance >= min && pairDistance >= separations[clusters[j]]) continue;
      const reachability = Math.max(pairDistance, cores[i], cores[j]);
      min = Math.min(min, reachability);
      separations[clusters[j]] = Math.min(separations[clusters[j]], reachability);
    }
    separations[clusters[i]] = min;
  };
  yield* scanDistances(
    { distance, scope: 'inter-cluster' },
    rows,
    undefined,
    updateSeparations,
    partition,
  );
  return separations;
}
