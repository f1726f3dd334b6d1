/**
 * Finds each row's nearest cluster exactly, by branch and bound.
 *
 * Each row has the few smallest lower bounds on its mean distance to another cluster, in ascending
 * order. The mean to each of those clusters is computed exactly until a bound exceeds the minimum
 * so far, which rules out all later clusters. A row that exhausts its bounds falls back to brute
 * force. The result is exact for any valid bounds; tighter ones only make it faster.
 */
import type { Job } from '../../jobs/job';
import { estimatePairsCost } from '../../numeric/coroutine';
import { countingSort } from '../../numeric/counting-sort';
import { reduceTiles, type ClusterSumsCallback } from '../pairwise/cluster-sums';
import { NearestClusters } from '../pairwise/nearest-clusters';
import { reduceAllPairs } from '../pairwise/passes';
import type { DistanceSpace } from '../pairwise/statistics';
import type { Partition } from '../partition';
import { getMaxPanelRows, splitIntoPanels } from '../tiling';

/** The last bound of a row is not refined. It bounds all the remaining clusters. */
export const BOUNDS_PER_ROW = 4;

/** The smallest bounds of each row and their clusters, of shape (rows, BOUNDS_PER_ROW). */
export class TopKBounds {
  readonly bounds: Float64Array;
  readonly clusters: Int32Array;

  constructor(readonly rows: Int32Array) {
    this.bounds = new Float64Array(BOUNDS_PER_ROW * rows.length).fill(Infinity);
    this.clusters = new Int32Array(BOUNDS_PER_ROW * rows.length);
  }

  /** Inserts `bound` for `rows[i]`, if it is among the smallest. */
  insert(i: number, cluster: number, bound: number): void {
    const { bounds, clusters } = this;
    let offset = BOUNDS_PER_ROW * (i + 1) - 1;
    if (bound >= bounds[offset]) return;
    for (; offset > BOUNDS_PER_ROW * i && bound < bounds[offset - 1]; offset--) {
      bounds[offset] = bounds[offset - 1];
      clusters[offset] = clusters[offset - 1];
    }
    bounds[offset] = bound;
    clusters[offset] = cluster;
  }
}

/** Fixed cost of setting up the tiles of one cluster. */
const CLUSTER_COST = 5e5;

/**
 * Estimates the cost of refining one cluster for each of `rowCount` rows, which is the best case.
 */
export function estimateRefinementCost(
  rowCount: number,
  { sampleCount: n, clusterCount, sizes }: Partition,
  dimensions: number,
): number {
  // Assumes that a cluster is the nearest with probability proportional to its size.
  const squares = sizes.reduce((sum, size) => sum + size * size, 0);
  const nearestSize =
    sizes.reduce((sum, size) => sum + (size * (squares - size * size)) / (n - size), 0) / n;
  return estimatePairsCost(rowCount * nearestSize, dimensions) + CLUSTER_COST * clusterCount;
}

/** Refines the bounds of all rows one rank at a time, so that tiles are full. */
export function* refineNearestClusters(
  space: DistanceSpace,
  partition: Partition,
  { rows, bounds, clusters }: TopKBounds,
): Job<{ nearest: NearestClusters }> {
  const nearest = new NearestClusters(partition);
  const pendingRows = new Int32Array(rows.length);
  const otherClusters = new Int32Array(rows.length);
  for (let rank = 0; rank < BOUNDS_PER_ROW; rank++) {
    let count = 0;
    for (let i = 0, offset = rank; i < rows.length; i++, offset += BOUNDS_PER_ROW) {
      if (bounds[offset] > nearest.getCutoff(rows[i])) continue;
      pendingRows[count] = rows[i];
      otherClusters[count++] = clusters[offset];
    }
    if (count === 0) break;
    const pending = pendingRows.subarray(0, count);
    if (rank < BOUNDS_PER_ROW - 1) {
      yield* refineAgainstClusters(
        space,
        partition,
        pending,
        otherClusters.subarray(0, count),
        nearest,
      );
    } else {
      yield* refineByBruteForce(space, partition, pending, nearest);
    }
  }
  return { nearest };
}

/** Updates `nearest` with the mean distance from each `rows[i]` to `otherClusters[i]`. */
function* refineAgainstClusters(
  { distance, points }: DistanceSpace,
  partition: Partition,
  rows: Int32Array,
  otherClusters: Int32Array,
  nearest: NearestClusters,
): Job {
  const { clusterCount, sizes } = partition;
  const size = getMaxPanelRows(points.dimensions);
  const { items, starts } = countingSort({ keys: otherClusters, min: 0, span: clusterCount }, rows);
  const onSums: ClusterSumsCallback = (_, cluster, { indices }, sums) => {
    indices.forEach((row, i) => nearest.update(row, cluster, sums[i] / sizes[cluster]));
  };
  for (let k = 0; k < clusterCount; k++) {
    const indices = items.subarray(starts[k], starts[k + 1]);
    if (indices.length === 0) continue;
    const rowPanels = yield* splitIntoPanels({ points, indices }, size, [partition]);
    const memberPanels = yield* splitIntoPanels(
      { points, indices: partition.getMembers(k) },
      size,
      [partition],
    );
    yield* reduceTiles({ distance }, [partition], rowPanels, memberPanels, onSums);
  }
  yield 'barrier';
}

function* refineByBruteForce(
  space: DistanceSpace,
  partition: Partition,
  rows: Int32Array,
  { means, clusters }: NearestClusters,
): Job {
  // For more than half of the rows, a symmetric pass over all rows is cheaper.
  const subsample = 2 * rows.length > partition.sampleCount ? undefined : rows;
  const [{ nearest }] = yield* reduceAllPairs(space, [partition], ['nearest'], subsample);
  for (const row of rows) {
    means[row] = nearest.means[row];
    clusters[row] = nearest.clusters[row];
  }
}
