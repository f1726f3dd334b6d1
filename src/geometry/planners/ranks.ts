/** Plans the statistics of the ranks of all pair distances, on any planner's pair scan. */
import { assertRowPairCount, assertStoredDistanceCount } from '../../input/limits';
import { scaleProgress, type Job } from '../../jobs/job';
import { createLazy, deriveLazy, memoizeWeak, type Lazy } from '../../jobs/lazy';
import { withZeroRows, type PairScan } from '../pairwise/pair-scan';
import type { Partition } from '../partition';
import { countConcordance, type Concordance } from '../ranks/concordance';
import { computeExcessSums, type ExcessSums } from '../ranks/excess-sums';
import type { Planner } from './planner';

/** Cost per pair, beyond that of its distance, of comparing it with two brackets, and of ranking it. */
const BRACKET_COST = 16;
const RANK_COST = 80;

export const planExcessSums = memoizeWeak((planner: Planner): Lazy<ExcessSums> => {
  return planScanJob(planner, BRACKET_COST, computeExcessSums);
});

export const planConcordance = memoizeWeak((planner: Planner): Lazy<Concordance> => {
  const { intraClusterPairCount, interClusterPairCount } = planner.input.partition;
  assertStoredDistanceCount(Math.min(intraClusterPairCount, interClusterPairCount));
  return planScanJob(planner, RANK_COST, countConcordance);
});

function planScanJob<Value>(
  planner: Planner,
  costPerPair: number,
  job: (scan: PairScan, partition: Partition) => Job<Value>,
): Lazy<Value> {
  const { partition, zeroRows = deriveLazy([], () => []) } = planner.input;
  assertRowPairCount(partition.sampleCount, partition.sampleCount);
  const { scan, pairCost } = planner.planPairScan();
  const cost = partition.pairCount * (pairCost + costPerPair);
  return createLazy([scan, zeroRows], cost, (...values) =>
    scaleProgress(job(withZeroRows(...values), partition), 1 + costPerPair / pairCost),
  );
}
