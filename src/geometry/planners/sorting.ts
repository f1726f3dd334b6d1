/** Plans the sums of Manhattan distances by sorting, where that is cheaper than a pass. */
import { assertRowPairCount } from '../../input/limits';
import { createLazy, memoizeWeak } from '../../jobs/lazy';
import type { Coroutine } from '../../numeric/coroutine';
import type { DistanceSums } from '../pairwise/statistics';
import { estimateColumnsCost } from '../sorting/column-orders';
import { estimateSweepCost, sumColumns } from '../sorting/sorted-sums';
import type { BruteForcePlanner } from './brute-force';
import type { Strategy } from './planner';

/** Sorting must cost less than this fraction of the all-pairs pass, which also computes DI. */
const MAX_COST_FRACTION = 0.55;

export function isSortingCheaper({
  input,
  scoredRowCount,
  allPairsPass,
}: BruteForcePlanner): boolean {
  const { X, partition } = input;
  const cost = estimateColumnsCost(X) + estimateSweepCost(X, partition, scoredRowCount);
  return cost < MAX_COST_FRACTION * allPairsPass.cost;
}

export const planSortedSums = memoizeWeak((planner: BruteForcePlanner): Strategy => {
  const { X, features, partition } = planner.input;
  assertRowPairCount(planner.scoredRowCount, partition.clusterCount);
  return createLazy(
    [features.columnOrders],
    estimateSweepCost(X, partition, planner.scoredRowCount),
    (orders): Coroutine<Partial<DistanceSums>> => sumColumns(X, orders, partition, planner.rows),
    planner.allPairsPass,
  );
});
