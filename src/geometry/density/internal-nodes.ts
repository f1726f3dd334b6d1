/** Finds the internal nodes of each cluster's spanning tree, and their separations, for DBCVI. */
import type { BaseDistance } from '../../distance/base-distances';
import type { RowSet } from '../../distance/row-set';
import type { Job } from '../../jobs/job';
import type { DistanceSpace } from '../pairwise/statistics';
import type { Partition } from '../partition';
import { scanDistances, type DistanceVisitor } from '../tiling';
import { computeCoreDistances } from './core-distances';
import { buildSpanningTree } from './spanning-tree';

/** The internal nodes of all spanning trees, sorted by cluster. */
export interface InternalNodes {
  readonly rows: RowSet;
  readonly cores: Float64Array;
  /** The end offset of each cluster's nodes. */
  readonly ends: Int32Array;
}

export function* buildSpanningTrees(
  space: DistanceSpace,
  partition: Partition,
): Job<{ sparseness: Float64Array; nodes: InternalNodes }> {
  const { distance, points } = space;
  const { sampleCount, clusterCount } = partition;
  const allCores = yield* computeCoreDistances(space, partition);
  const sparseness = new Float64Array(clusterCount);
  const rows = new Int32Array(sampleCount);
  const cores = new Float64Array(sampleCount);
  const ends = new Int32Array(clusterCount);
  let count = 0;
  for (let k = 0; k < clusterCount; k++) {
    const indices = partition.getMembers(k);
    const clusterCores = allCores.subarray(
      partition.getEndOffset(k - 1),
      partition.getEndOffset(k),
    );
    const tree = yield* buildSpanningTree(distance, { points, indices }, clusterCores);
    sparseness[k] = tree.sparseness;
    for (const i of tree.internal) {
      rows[count] = indices[i];
      cores[count++] = clusterCores[i];
    }
    ends[k] = count;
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
  { rows, cores, ends }: InternalNodes,
): Job<Float64Array> {
  const { clusterOf, clusterCount } = partition;
  const clusters = rows.indices.map((row) => clusterOf[row]);
  const separations = new Float64Array(clusterCount).fill(Infinity);
  const updateSeparations: DistanceVisitor = (i, distances, offset, from, to) => {
    let min = separations[clusters[i]];
    for (let j = Math.max(from, ends[clusters[i]]); j < to; j++) {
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
