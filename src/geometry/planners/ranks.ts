/** Plans the statistics of the ranks of all pair distances, on any planner's pair scan. */
import { assertRowPairCount, assertStoredDistanceCount } from '../../input/limits';
import { scaleProgress } from '../../jobs/job';
import { createLazy, deriveLazy, memoizeWeak, type Lazy } from '../../jobs/lazy';
import { withZeroRows, type PairScan } from '../pairwise/pair-scan';
import { countConcordance, type Concordance } from '../ranks/concordance';
import { computeExcessSums, type ExcessSums } from '../ranks/excess-sums';
import { SORT_COST } from '../ranks/rank-index';
import { estimatePassCount } from '../ranks/sizing';
import type { Planner } from './planner';

/**
 * Cost per pair, beyond that of its distance, of comparing it with two brackets, and of ranking it.
 */
const BRACKET_COST = 32;
const RANK_COST = 160;

export const planExcessSums = memoizeWeak((planner: Planner): Lazy<ExcessSums> => {
  const { partition } = planner.input;
  const { scan, cost } = planScan(planner, BRACKET_COST);
  return createLazy([scan], estimatePassCount(partition) * cost, (pairScan) =>
    computeExcessSums(pairScan, partition),
  );
});

export const planConcordance = memoizeWeak((planner: Planner): Lazy<Concordance> => {
  const { partition } = planner.input;
  const storedCount = Math.min(partition.intraClusterPairCount, partition.interClusterPairCount);
  assertStoredDistanceCount(storedCount);
  const { scan, cost } = planScan(planner, RANK_COST);
  return createLazy([scan], cost + SORT_COST * storedCount, (pairScan) =>
    countConcordance(pairScan, partition),
  );
});

/** Returns the scan, and the cost of visiting all pairs with a visitor of `visitCost` per pair. */
function planScan(planner: Planner, visitCost: number): { scan: Lazy<PairScan>; cost: number } {
  const { partition, zeroRows = deriveLazy([], () => []) } = planner.input;
  assertRowPairCount(partition.sampleCount, partition.sampleCount);
  const { scan, pairCost } = planner.planPairScan();
  return {
    scan: deriveLazy([scan, zeroRows], (...values): PairScan => {
      const pairScan = withZeroRows(...values);
      return (...args) => scaleProgress(pairScan(...args), 1 + visitCost / pairCost);
    }),
    cost: partition.pairCount * (pairCost + visitCost),
  };
}
