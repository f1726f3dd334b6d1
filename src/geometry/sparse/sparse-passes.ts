/** Brute-force passes over pairs of sparse rows. */
import type { NamedBaseDistance } from '../../distance/base-distances';
import type { Job } from '../../jobs/job';
import type { Coroutine } from '../../numeric/coroutine';
import { findMax, findMin } from '../../numeric/floating-point';
import type { PairScan } from '../pairwise/pair-scan';
import { createDistanceSums, type DistanceStatistics } from '../pairwise/statistics';
import type { Partition } from '../partition';
import { splitForPairs, type SparseRows } from './column-split';
import { scanSparseDistances, scanSparseRows, type SparseRowVisitor } from './distances';

export interface SparseSpace extends SparseRows {
  readonly distance: NamedBaseDistance;
  readonly pairCost: number;
}

/**
 * Scans the rows in cluster order. Without a subsample, each distance is computed once and also
 * added to the later row's sum, which is complete when the scan leaves the cluster.
 */
export function* reduceSparsePairs(
  { distance, pairCost, ...sparseRows }: SparseSpace,
  partition: Partition,
  hasExtrema: boolean,
  subsample?: Int32Array,
): Job<Partial<DistanceStatistics>> {
  const { clusterOf, clusterCount, sizes } = partition;
  const rows = subsample ?? partition.rows;
  const statistics = { ...createDistanceSums(partition), separation: Infinity, diameter: 0 };
  const addSum = (row: number, cluster: number, sum: number) => {
    if (cluster === clusterOf[row]) statistics.intraClusterSums[row] += sum;
    else {
      statistics.interClusterSums[clusterOf[row]] += sum;
      statistics.nearest.update(row, cluster, sum / sizes[cluster]);
    }
  };
  const columnSums = new Float64Array(partition.sampleCount);
  const accumulateRow: SparseRowVisitor = (i, distances, from, _, completeRange) => {
    const ownCluster = clusterOf[rows[i]];
    for (let k = subsample ? 0 : ownCluster, start = from; k < clusterCount; k++) {
      const end = partition.getEndOffset(k);
      addSum(rows[i], k, completeRange(start, end));
      start = end;
    }
    const ownEnd = partition.getEndOffset(ownCluster);
    if (hasExtrema) {
      statistics.diameter = Math.max(
        statistics.diameter,
        findMax(distances.subarray(from, ownEnd)),
      );
      statistics.separation = Math.min(statistics.separation, findMin(distances.subarray(ownEnd)));
    }
    if (subsample || from < ownEnd) return;
    for (let j = from - sizes[ownCluster]; j < rows.length; j++) {
      addSum(rows[j], ownCluster, columnSums[j]);
      columnSums[j] = 0;
    }
  };
  const split = yield* splitForPairs(sparseRows);
  yield* scanSparseRows(
    { distance, pairCost, getRange: (i) => [subsample ? 0 : i + 1, partition.sampleCount] },
    { ...split, indices: rows },
    { ...split, indices: partition.rows },
    columnSums,
    accumulateRow,
  );
  return statistics;
}

export function* createSparseScan({
  distance,
  pairCost,
  ...sparseRows
}: SparseSpace): Coroutine<PairScan> {
  const split = yield* splitForPairs(sparseRows);
  return (partition, scope, visit) => {
    const rows = { ...split, indices: partition.rows };
    const getRange = (i: number) => partition.getPairRange(i, scope);
    return scanSparseDistances(
      { distance, pairCost, getRange },
      rows,
      rows,
      (_, distances, offset, from, to) => visit(distances, offset + from, offset + to),
    );
  };
}
