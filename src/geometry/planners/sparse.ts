/** Plans the statistics of sparse rows: in closed form where one exists, or else by one pass. */
import type { NamedBaseDistance } from '../../distance/base-distances';
import { assertRowPairCount } from '../../input/limits';
import type { SparseFeatures } from '../../input/sparse/canonical-rows';
import { createLazy, deriveLazy, type Lazy } from '../../jobs/lazy';
import { estimatePairsCost } from '../../numeric/coroutine';
import type { SparsePoints } from '../../numeric/sparse-rows';
import { isExtremum, type StatisticName } from '../pairwise/statistics';
import type { Partition } from '../partition';
import type { SparseRows } from '../sparse/column-split';
import { computeSparseCentroids, estimateSparseCentroidCost } from '../sparse/sparse-centroids';
import { createSparseScan, reduceSparsePairs } from '../sparse/sparse-passes';
import { planCentroidSeparation, type CentroidInput } from './centroids';
import { getSparseFeatureCache } from './feature-cache';
import { Planner, type Strategy } from './planner';
import { planClosedForm } from './sqeuclidean';

export interface SparseInput extends CentroidInput<SparseRows> {
  readonly distance: NamedBaseDistance;
}

export class SparsePlanner extends Planner<SparseInput> {
  #sumsPass?: Strategy;
  #fullPass?: Strategy;

  planPairScan() {
    const { distance, points, pairCost } = this.input;
    const scan = createLazy([points], 0, (rows) =>
      createSparseScan({ ...rows, distance, pairCost }),
    );
    return { scan, pairCost };
  }

  protected selectStrategy(name: StatisticName): Strategy {
    const { distance, points, partition, pairCost } = this.input;
    if (name === 'centroidSeparation') return planCentroidSeparation(this);
    assertRowPairCount(this.scoredRowCount, partition.sampleCount);
    const pairCount = (this.scoredRowCount * partition.sampleCount) / (this.subsample ? 1 : 2);
    const planPass = (hasExtrema: boolean, supersededBy?: Strategy) =>
      createLazy(
        [points],
        pairCount * pairCost,
        (rows) =>
          reduceSparsePairs(
            { ...rows, distance, pairCost },
            partition,
            hasExtrema,
            this.subsample?.rows,
          ),
        supersededBy,
      );
    this.#fullPass ??= planPass(true);
    return isExtremum(name) ? this.#fullPass : (this.#sumsPass ??= planPass(false, this.#fullPass));
  }
}

export class SparseSqeuclideanPlanner extends SparsePlanner {
  protected override selectStrategy(name: StatisticName): Strategy {
    return isExtremum(name) ? super.selectStrategy(name) : planClosedForm(this, name);
  }
}

export function createSparseCosinePlanner(X: SparseFeatures, partition: Partition): Planner {
  const isEmpty = (row: number) => X.indptr[row] === X.indptr[row + 1];
  return new SparseSqeuclideanPlanner({
    ...createCentroidInput(X, getSparseFeatureCache(X).unitRows, partition),
    distance: 'sqeuclidean',
    zeroRows: deriveLazy([], () => partition.filterRows(isEmpty)),
  });
}

export function createCentroidInput(
  X: SparsePoints,
  points: Lazy<SparseRows>,
  partition: Partition,
) {
  const pairCost = estimatePairsCost(1, X.data.length / partition.rowCount);
  const centroids = createLazy([points], estimateSparseCentroidCost(partition), (rows) =>
    computeSparseCentroids(rows, partition, pairCost),
  );
  return { points, partition, pairCost, centroids };
}
