/** A precomputed matrix has one pass for the sums, and one for the extrema. */
import { createLazy, deriveLazy } from '../../jobs/lazy';
import { estimatePairsCost } from '../../numeric/coroutine';
import {
  createMatrixScan,
  estimateMatrixRowCost,
  findMatrixExtrema,
  sumMatrixRows,
} from '../pairwise/matrix-passes';
import { isExtremum, type StatisticName } from '../pairwise/statistics';
import { Planner, type DenseInput, type Strategy } from './planner';

export function createPrecomputedPlanner(input: DenseInput): Planner {
  return new PrecomputedPlanner({ ...input, points: input.features.distanceMatrix });
}

class PrecomputedPlanner extends Planner<DenseInput> {
  #sums?: Strategy;
  #extrema?: Strategy;

  planPairScan() {
    return {
      scan: deriveLazy([this.input.points], createMatrixScan),
      pairCost: estimatePairsCost(1, 0),
    };
  }

  protected selectStrategy(name: StatisticName): Strategy {
    const { points, partition } = this.input;
    const cost = this.scoredRowCount * estimateMatrixRowCost(partition);
    if (isExtremum(name)) {
      return (this.#extrema ??= createLazy([points], cost, (X) => findMatrixExtrema(X, partition)));
    }
    return (this.#sums ??= createLazy([points], cost, (X) =>
      sumMatrixRows(X, partition, this.rows),
    ));
  }
}
