/**
 * Compares every intra-cluster distance with every inter-cluster one, for GAI, GPI and TauI. The
 * smaller set is stored and sorted, and each distance of the other is ranked in it.
 */
import { PAIR_SCOPES } from '../../distance/tile';
import type { Job } from '../../jobs/job';
import { collectDistances, type PairScan } from '../pairwise/pair-scan';
import type { Partition } from '../partition';
import { BatchRanker } from './batch-ranker';
import { buildRankIndex, SENTINEL_COUNT } from './rank-index';

export interface Concordance {
  /** The number of comparisons in which the intra-cluster distance is smaller, S₊. */
  readonly concordant: bigint;
  /** The number in which it is larger, S₋. */
  readonly discordant: bigint;
}

export function* countConcordance(scan: PairScan, partition: Partition): Job<Concordance> {
  const isIntraStored = partition.intraClusterPairCount <= partition.interClusterPairCount;
  const [storedScope, rankedScope] = isIntraStored ? PAIR_SCOPES : PAIR_SCOPES.toReversed();
  const rankedCount = partition.countPairs(rankedScope);
  const storedCount = partition.countPairs(storedScope);
  const stored = new Float64Array(storedCount + SENTINEL_COUNT).fill(Infinity, storedCount);
  yield* collectDistances(scan, partition, storedScope, stored);
  const index = yield* buildRankIndex(stored);
  const ranker = new BatchRanker(index, rankedCount);
  yield* scan(partition, rankedScope, (distances, from, to) => ranker.add(distances, from, to));
  const { smaller, tied } = yield* ranker.finish();
  const larger = BigInt(storedCount) * BigInt(rankedCount) - smaller - tied;
  return isIntraStored
    ? { concordant: smaller, discordant: larger }
    : { concordant: larger, discordant: smaller };
}
