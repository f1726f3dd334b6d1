/** Plans the density sparseness and density separation of each cluster, for DBCVI. */
import { estimateDistanceCost, type BaseDistance } from '../../distance/base-distances';
import { assertRowPairCount } from '../../input/limits';
import { scaleProgress, type Job } from '../../jobs/job';
import { memoizeWeak, type Lazy } from '../../jobs/lazy';
import { computeCoresScaled, computeCoresUnscaled } from '../density/core-distances';
import {
  buildSpanningTrees,
  countInterClusterPairs,
  scanSeparations,
  sortByCoordinates,
  type InternalNodes,
} from '../density/internal-nodes';
import { estimatePrimCost } from '../density/prim';
import type { DistanceSpace } from '../pairwise/statistics';
import type { Partition } from '../partition';
import { isTreeSearchUseful, searchSeparations } from '../separation/tree-search';
import type { BruteForcePlanner } from './brute-force';

export interface DensityStatistics {
  /** Per cluster, the maximum weight of an internal edge of its spanning tree. */
  readonly sparseness: Float64Array;
  /** Per cluster, the minimum mutual reachability from its internal nodes to another cluster's. */
  readonly separation: Float64Array;
}

/** The powers of distances in more dimensions are often beyond the range of a double. */
const MAX_UNSCALED_DIMENSIONS = 64;

export const planDensity = memoizeWeak((planner: BruteForcePlanner): Lazy<DensityStatistics> => {
  const { distance, X, partition } = planner.input;
  const { sampleCount, intraClusterPairCount, interClusterPairCount } = partition;
  assertRowPairCount(sampleCount, sampleCount);
  const pairCost = estimateDistanceCost(distance, X.dimensions);
  const separationCost = interClusterPairCount * pairCost;
  const treeCost = estimatePrimCost(intraClusterPairCount, X.dimensions);
  const cost = intraClusterPairCount * pairCost + treeCost + separationCost;
  return planner.planPairwiseJob(cost, function* (space) {
    const sorted = yield* sortByCoordinates(X, partition);
    const cores = yield* computeCores(space, sorted);
    const { sparseness, nodes } = yield* buildSpanningTrees(space, sorted, cores);
    const passCost = countInterClusterPairs(nodes) * pairCost;
    const job = computeSeparations(distance, partition, nodes, passCost);
    return { sparseness, separation: yield* scaleProgress(job, separationCost / passCost) };
  });
});

function* computeCores(space: DistanceSpace, partition: Partition): Job<Float64Array> {
  const { distance, points } = space;
  const isUnscaled = typeof distance !== 'function' && points.dimensions <= MAX_UNSCALED_DIMENSIONS;
  const cores = isUnscaled && (yield* computeCoresUnscaled(distance, points, partition));
  return cores || (yield* computeCoresScaled(space, partition));
}

/** Searches a k-d tree where it may prune, and otherwise scans all inter-cluster pairs. */
function* computeSeparations(
  distance: BaseDistance,
  partition: Partition,
  nodes: InternalNodes,
  passCost: number,
): Job<Float64Array> {
  const { rows, cores } = nodes;
  if (isTreeSearchUseful(distance, rows.indices.length, rows.points.dimensions, passCost)) {
    const { separations } = yield* searchSeparations(
      { distance, rows, partition, cores },
      passCost,
    );
    if (separations) return separations;
  }
  return yield* scanSeparations(distance, partition, nodes);
}
