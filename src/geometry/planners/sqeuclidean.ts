/** Sums of squared distances have a closed form. Only the extrema need a brute-force pass. */
import { deriveLazy } from '../../jobs/lazy';
import {
  computeClosedFormSums,
  computeMeanOffsets,
  setZeroRowMeans,
} from '../centroids/closed-form';
import { isExtremum, type PairwiseStatisticName, type StatisticName } from '../pairwise/statistics';
import { BruteForcePlanner } from './brute-force';
import { planNearestCentroids, type CentroidInput } from './centroids';
import type { Planner, Strategy } from './planner';

export class SqeuclideanPlanner extends BruteForcePlanner {
  override isShareable(name: StatisticName): name is PairwiseStatisticName {
    return isExtremum(name);
  }

  protected override selectStrategy(name: StatisticName): Strategy {
    return isExtremum(name) ? super.selectStrategy(name) : planClosedForm(this, name);
  }
}

export function planClosedForm(planner: Planner<CentroidInput>, name: StatisticName): Strategy {
  const { partition, centroids, zeroRows = deriveLazy([], () => []) } = planner.input;
  if (name === 'interClusterSums') return planner.getStrategy('intraClusterSums');
  if (name === 'intraClusterSums') {
    return deriveLazy([centroids, zeroRows], (...values) =>
      computeClosedFormSums(partition, ...values),
    );
  }
  const offsets = deriveLazy([centroids, zeroRows], (...values) =>
    computeMeanOffsets(partition, ...values),
  );
  return deriveLazy([planNearestCentroids(planner, offsets), zeroRows], (...values) => ({
    nearest: setZeroRowMeans(...values),
  }));
}
