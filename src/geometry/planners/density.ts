/** Plans the density sparseness and density separation of each cluster, for DBCVI. */
import { estimateDistanceCost, type BaseDistance } from '../../distance/base-distances';
import { assertRowPairCount } from '../../input/limits';
import { scaleProgress, type Job } from '../../jobs/job';
import { memoizeWeak, type Lazy } from '../../jobs/lazy';
import {
  buildSpanningTrees,
  countInterClusterPairs,
  scanSeparations,
  type InternalNodes,
} from '../density/internal-nodes';
import { estimateSpanningTreeCost } from '../density/spanning-tree';
import type { Partition } from '../partition';
import { isTreeSearchUseful, searchSeparations } from '../separation/tree-search';
import type { BruteForcePlanner } from './brute-force';

export interface DensityStatistics {
  /** Per cluster, the maximum weight of an internal edge of its spanning tree. */
  readonly sparseness: Float64Array;
  /** Per cluster, the minimum mutual reachability from its internal nodes to another cluster's. */
  readonly separation: Float64Array;
}

/** An intra-cluster distance is computed twice for the cores, and once for the spanning tree. */
export const planDensity = memoizeWeak((planner: BruteForcePlanner): Lazy<DensityStatistics> => {
  const { distance, X, partition } = planner.input;
  const { sampleCount, intraClusterPairCount, interClusterPairCount } = partition;
  assertRowPairCount(sampleCount, sampleCount);
  const pairCost = estimateDistanceCost(distance, X.dimensions);
  const separationCost = interClusterPairCount * pairCost;
  const treeCost = estimateSpanningTreeCost(intraClusterPairCount, X.dimensions);
  const cost = 2 * intraClusterPairCount * pairCost + treeCost + separationCost;
  return planner.planPairwiseJob(cost, function* (space) {
    const { sparseness, nodes } = yield* buildSpanningTrees(space, partition);
    const passCost = countInterClusterPairs(nodes) * pairCost;
    const job = computeSeparations(distance, partition, nodes, passCost);
    return { sparseness, separation: yield* scaleProgress(job, separationCost / passCost) };
  });
});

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
