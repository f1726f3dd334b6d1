/**
 * Plans the brute-force passes, which support any distance between dense rows. A custom function
 * uses only these; the planners of the named distances add fast paths.
 */
import { estimateDistanceCost, type BaseDistance } from '../../distance/distance-functions';
import { checkRowPairCount } from '../../input/limits';
import type { Points } from '../../input/points';
import type { Job } from '../../jobs/job';
import { createLazy, type Lazy } from '../../jobs/lazy';
import {
  estimateCentroidCost,
  findCentroids,
  type DenseCentroidStatistics,
} from '../centroids/centroids';
import type { CentroidInput } from '../centroids/nearest-centroid';
import { selectTileLayout } from '../pairwise/layout';
import { reduceAllPairs, reduceIntraClusterPairs } from '../pairwise/passes';
import type {
  PairwiseStatisticName,
  DistanceSpace,
  StatisticName,
  DistanceStatistics,
} from '../pairwise/statistics';
import { planSeparation } from '../separation/select-strategy';
import { Planner, type Strategy, type DenseInput } from './planner';

export interface BruteForceInput extends DenseInput, CentroidInput<Points> {
  readonly distance: BaseDistance;
  readonly centroids: Lazy<DenseCentroidStatistics>;
}

export function planCentroids({ X, points, partition }: DenseInput): Lazy<DenseCentroidStatistics> {
  const cost = estimateCentroidCost(partition, X.dimensions);
  return createLazy([points], cost, (validatedPoints) => findCentroids(validatedPoints, partition));
}

export class BruteForcePlanner extends Planner<BruteForceInput> {
  #allPairsPass?: Strategy;
  #intraClusterPass?: Strategy;

  /**
   * Computes every pairwise statistic that it can, so a later index is free. It supersedes the fast
   * paths: they are skipped if it is planned or cached.
   */
  get allPairsPass(): Strategy {
    if (this.#allPairsPass) return this.#allPairsPass;
    const { source, subsample } = this;
    const { distance, X, partition } = source;
    const requestedNames: PairwiseStatisticName[] = ['intraClusterSums', 'nearest'];
    if (!subsample) requestedNames.push('interClusterSums', 'separation', 'diameter');
    const { cost } = selectTileLayout(distance, X.dimensions, [partition], subsample?.size);
    return (this.#allPairsPass = this.planPairwiseJob(cost, function* (space) {
      return (yield* reduceAllPairs(space, [partition], requestedNames, subsample?.rows))[0];
    }));
  }

  /** Returns true if a pass shared with other labelings may be the cheapest strategy for `name`. */
  isShareable(name: StatisticName): name is PairwiseStatisticName {
    return name !== 'centroidSeparation';
  }

  /** Plans a job that computes distances between rows. */
  planPairwiseJob<Value>(
    cost: number,
    job: (space: DistanceSpace) => Job<Value>,
    supersededBy?: Lazy<Value>,
  ) {
    const { distance, points } = this.source;
    return createLazy(
      [points],
      cost,
      (validatedPoints) => job({ distance, points: validatedPoints }),
      supersededBy,
    );
  }

  protected selectStrategy(name: StatisticName): Strategy {
    checkRowPairCount(this.scoredRowCount, this.source.partition.sampleCount);
    if (name === 'separation') {
      return planSeparation(this.source, this.planSeparationPass(), this.allPairsPass);
    }
    if (name !== 'intraClusterSums' && name !== 'diameter') return this.allPairsPass;
    return (this.#intraClusterPass ??= this.#planIntraClusterPass());
  }

  /** Plans the pass that computes the separation if a k-d tree can't prune enough. */
  protected planSeparationPass(): Strategy {
    return this.allPairsPass;
  }

  #planIntraClusterPass(): Strategy {
    const { source, subsample } = this;
    const { distance, X, partition } = source;
    // A subsample can't use symmetry, so each of its rows is paired with its whole cluster.
    const fraction = subsample ? (2 * subsample.size) / partition.sampleCount : 1;
    const cost =
      fraction * partition.intraClusterPairCount * estimateDistanceCost(distance, X.dimensions);
    const requestedNames = subsample
      ? (['intraClusterSums'] as const)
      : (['intraClusterSums', 'diameter'] as const);
    const job = (space: DistanceSpace) =>
      reduceIntraClusterPairs(space, partition, requestedNames, subsample?.rows);
    return this.planPairwiseJob<Partial<DistanceStatistics>>(cost, job, this.allPairsPass);
  }
}
