/**
 * Under Euclidean distance, cheap lower bounds rule out most inter-cluster pairs. In one dimension
 * it equals Manhattan distance, whose sums are computed by sorting.
 */
import { getKernelForDistance } from '../../distance/compute-tile';
import { estimateFilterCost, findSeparationByFilter } from '../nearest-cluster/quantized-filter';
import { isExtremum, type StatisticName } from '../pairwise/statistics';
import { BruteForcePlanner } from './brute-force';
import { planCentroidSeparation } from './centroids';
import { planNearestClusters } from './nearest-cluster';
import type { Strategy } from './planner';
import { isSortingCheaper, planSortedSums } from './sorting';

export class EuclideanPlanner extends BruteForcePlanner {
  protected override selectStrategy(name: StatisticName): Strategy {
    if (name === 'centroidSeparation') return planCentroidSeparation(this);
    const isSortingSelected =
      this.input.X.dimensions === 1 && !isExtremum(name) && isSortingCheaper(this);
    if (isSortingSelected) return planSortedSums(this);
    const bruteForce = super.selectStrategy(name); // The pair limit applies to the fast paths too.
    return name === 'nearest' ? planNearestClusters(this) : bruteForce;
  }

  protected override planSeparationPass(): Strategy {
    const { X, partition } = this.input;
    const cost = estimateFilterCost(partition.interClusterPairCount, partition, X.dimensions);
    if (2 * cost >= this.allPairsPass.cost || !getKernelForDistance('euclidean')) {
      return this.allPairsPass;
    }
    return this.planPairwiseJob(
      cost,
      (space) => findSeparationByFilter(space, partition),
      this.allPairsPass,
    );
  }
}
