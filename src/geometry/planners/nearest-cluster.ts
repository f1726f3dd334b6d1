/**
 * Finds each row's nearest cluster under Euclidean distance, by the cheapest of three exact
 * strategies.
 *
 * - Centroid pruning suits well-separated clusters, as for map points.
 * - The quantized filter gives tighter bounds from an int16 pass. It suits overlapping clusters, as
 *   for embeddings.
 * - The all-pairs pass. With few clusters, bounds save nothing.
 *
 * Both bounds are needed: pruning fails on overlapping clusters, but on two columns it is 2 to 3
 * times as fast as the filter. The cost of pruning depends on the data, so it is probed on a few
 * rows if it may be the cheapest.
 */
import { getKernelForDistance } from '../../distance/compute-tile';
import type { Points } from '../../input/points';
import { scaleProgress, type Job } from '../../jobs/job';
import { createLazy } from '../../jobs/lazy';
import { estimatePairsCost } from '../../numeric/coroutine';
import type { DenseCentroidStatistics } from '../centroids/dense-centroids';
import { estimateRefinementCost, refineNearestClusters } from '../nearest-cluster/branch-and-bound';
import {
  estimatePruningCost,
  probePruning,
  pruneByCentroids,
} from '../nearest-cluster/centroid-pruning';
import { boundByQuantization, estimateFilterCost } from '../nearest-cluster/quantized-filter';
import type { DistanceSpace, DistanceStatistics } from '../pairwise/statistics';
import type { BruteForcePlanner } from './brute-force';
import type { Strategy } from './planner';

export function planNearestClusters(planner: BruteForcePlanner): Strategy {
  const { allPairsPass } = planner;
  const { points, partition, centroids } = planner.input;
  const { bruteForceCost, filterCost, minPruningCost } = estimateStrategyCosts(planner);
  const isFilterCheaper = filterCost < bruteForceCost && getKernelForDistance('euclidean');
  const fallbackStrategy = isFilterCheaper
    ? planQuantizedFilter(planner, filterCost)
    : allPairsPass;
  const plannedCost = isFilterCheaper ? filterCost : bruteForceCost;
  if (minPruningCost >= plannedCost) return fallbackStrategy;

  const probedCost = createLazy([points, centroids], 0, function* (X, centroidStatistics) {
    return Math.min(
      minPruningCost +
        (yield* probePruning({ points: X, indices: planner.rows }, partition, centroidStatistics)),
      plannedCost,
    );
  });
  const runCheaperStrategy = (
    X: Points,
    centroidStatistics: DenseCentroidStatistics,
    cost: number,
  ) =>
    cost < plannedCost
      ? scaleProgress(
          pruneByCentroids({ points: X, indices: planner.rows }, partition, centroidStatistics),
          plannedCost / cost,
        )
      : scaleProgress(
          fallbackStrategy.computeWithDependencies(),
          plannedCost / fallbackStrategy.cost,
        );
  const strategy = createLazy(
    [points, centroids, probedCost],
    plannedCost,
    runCheaperStrategy,
    allPairsPass,
  );
  return Object.assign(strategy, { probe: { minCost: minPruningCost, cost: probedCost } });
}

function estimateStrategyCosts({ input, subsample, scoredRowCount }: BruteForcePlanner) {
  const { partition } = input;
  const { dimensions } = input.X;
  const pairs = subsample
    ? scoredRowCount * partition.sampleCount
    : partition.interClusterPairCount;
  const refinementCost = estimateRefinementCost(scoredRowCount, partition, dimensions);
  return {
    bruteForceCost: estimatePairsCost(pairs, dimensions),
    filterCost: refinementCost + estimateFilterCost(pairs, partition, dimensions),
    minPruningCost: refinementCost + estimatePruningCost(scoredRowCount, partition, dimensions),
  };
}

function planQuantizedFilter(planner: BruteForcePlanner, cost: number): Strategy {
  const { input, subsample, allPairsPass } = planner;
  function* runFilter(space: DistanceSpace): Job<Partial<DistanceStatistics>> {
    const topBounds = yield* boundByQuantization(space, input.partition, subsample?.rows);
    return yield* refineNearestClusters(space, input.partition, topBounds);
  }
  return planner.planPairwiseJob(cost, runFilter, allPairsPass);
}
