/** Plans the within-cluster scatter matrix **W** and its determinants. */
import { assertScatterColumnCount } from '../../input/limits';
import type { Points } from '../../input/points';
import { createLazy, deriveLazy, type Lazy } from '../../jobs/lazy';
import type { DenseCentroidStatistics } from '../centroids/dense-centroids';
import type { Partition } from '../partition';
import {
  computeLogDetLu,
  computeLogDetRatio,
  estimateFactorizationCost,
  factorizeCholesky,
  scaleMinMax,
  SINGULAR,
  type CholeskyFactor,
  type SignedLogDeterminant,
} from '../scatter/factorize';
import { computeWithinScatter, estimateScatterCost } from '../scatter/within-scatter';

export interface ScatterMatrices {
  /** det **W**, or undefined if **W** is singular. */
  readonly within: Lazy<SignedLogDeterminant | undefined>;
  /** ln(det **T** / det **W**), or undefined if **W** is singular. */
  readonly logRatio: Lazy<number | undefined>;
  /** The determinant of **W** scaled to [0, 1], or undefined if all its entries are equal. */
  readonly normalized: Lazy<SignedLogDeterminant | undefined>;
}

export function planScatterMatrices(
  points: Points,
  partition: Partition,
  centroids: Lazy<DenseCentroidStatistics>,
): ScatterMatrices {
  const { dimensions } = points;
  assertScatterColumnCount(dimensions);
  // Deviations from K centroids span n − K dimensions at most.
  const rank = partition.sampleCount - partition.clusterCount;
  const scatter = createLazy([centroids], estimateScatterCost(partition, dimensions), ({ means }) =>
    computeWithinScatter(points, partition, means),
  );
  const cost = estimateFactorizationCost(dimensions);
  const factor: Lazy<CholeskyFactor | undefined> =
    rank < dimensions
      ? deriveLazy([], () => undefined)
      : createLazy([scatter], cost, factorizeCholesky);
  const updateCost = 8 * partition.clusterCount * dimensions ** 2;

  return {
    within: factor,
    logRatio: createLazy([factor, centroids], updateCost, function* (cholesky, centroidStatistics) {
      return cholesky && (yield* computeLogDetRatio(cholesky, centroidStatistics, partition.sizes));
    }),
    normalized: createLazy([scatter], cost, function* (within) {
      const matrix = scaleMinMax(within);
      // Subtracting a constant from every entry adds at most 1 to the rank.
      return matrix && (rank + 1 < dimensions ? SINGULAR : yield* computeLogDetLu(matrix));
    }),
  };
}
