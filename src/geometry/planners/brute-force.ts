/**
 * Plans the brute-force passes, which support any distance between dense rows. A custom function
 * uses only these; the planners of the named distances add fast paths.
 */
import { estimateDistanceCost, type BaseDistance } from '../../distance/base-distances';
import { assertRowPairCount } from '../../input/limits';
import type { Points } from '../../input/points';
import type { Job } from '../../jobs/job';
import { createLazy, deriveLazy, type Lazy } from '../../jobs/lazy';
import type { DenseCentroidStatistics } from '../centroids/dense-centroids';
import { selectTileLayout } from '../pairwise/layout';
import { createDenseScan } from '../pairwise/pair-scan';
import { reduceAllPairs, reduceIntraClusterPairs } from '../pairwise/passes';
import type {
  DistanceSpace,
  DistanceStatistics,
  PairwiseStatisticName,
  StatisticName,
} from '../pairwise/statistics';
import type { CentroidInput } from './centroids';
import { Planner, type DenseInput, type Strategy } from './planner';
import { planSeparation } from './separation';

export interface DenseCentroidInput extends DenseInput, CentroidInput<Points> {
  readonly centroids: Lazy<DenseCentroidStatistics>;
}

export interface BruteForceInput extends DenseCentroidInput {
  readonly distance: BaseDistance;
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
    const { input, subsample } = this;
    const { distance, X, partition } = input;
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
    const { distance, points } = this.input;
    return createLazy(
      [points],
      cost,
      (validatedPoints) => job({ distance, points: validatedPoints }),
      supersededBy,
    );
  }

  planPairScan() {
    const { distance, X, points } = this.input;
    return {
      scan: deriveLazy([points], (rows) => createDenseScan({ distance, points: rows })),
      pairCost: estimateDistanceCost(distance, X.dimensions),
    };
  }

  protected selectStrategy(name: StatisticName): Strategy {
    assertRowPairCount(this.scoredRowCount, this.input.partition.sampleCount);
    if (name === 'separation') {
      return planSeparation(this.input, this.planSeparationPass(), this.allPairsPass);
    }
    if (name !== 'intraClusterSums' && name !== 'diameter') return this.allPairsPass;
    return (this.#intraClusterPass ??= this.#planIntraClusterPass());
  }

  /** Plans the pass that computes the separation if a k-d tree can't prune enough. */
  protected planSeparationPass(): Strategy {
    return this.allPairsPass;
  }

  #planIntraClusterPass(): Strategy {
    const { input, subsample } = this;
    const { distance, X, partition } = input;
    // A subsample can't use symmetry, so each of its rows is paired with its whole cluster.
    const fraction = subsample ? (2 * subsample.size) / partition.sampleCount : 1;
    const cost =
      fraction * partition.intraClusterPairCount * estimateDistanceCost(distance, X.dimensions);
    const requestedNames = subsample
      ? (['intraClusterSums'] as const)
      : (['intraClusterSums', 'diameter'] as const);
    const runIntraClusterPass = (space: DistanceSpace) =>
      reduceIntraClusterPairs(space, partition, requestedNames, subsample?.rows);
    return this.planPairwiseJob<Partial<DistanceStatistics>>(
      cost,
      runIntraClusterPass,
      this.allPairsPass,
    );
  }
}
