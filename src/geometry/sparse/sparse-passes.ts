/** Brute-force passes over pairs of sparse rows. */
import type { NamedBaseDistance } from '../../distance/base-distances';
import type { Job } from '../../jobs/job';
import type { Coroutine } from '../../numeric/coroutine';
import { findMax, findMin } from '../../numeric/floating-point';
import type { SparsePoints } from '../../numeric/sparse-rows';
import type { PairScan } from '../pairwise/pair-scan';
import { createDistanceSums, type DistanceStatistics } from '../pairwise/statistics';
import type { Partition } from '../partition';
import type { DistanceVisitor } from '../tiling';
import { scanSparseDistances } from './distances';
import { splitFrequentColumns } from './frequent-columns';

export interface SparseSpace {
  readonly distance: NamedBaseDistance;
  readonly points: SparsePoints;
  readonly pairCost: number;
}

/**
 * Scans the rows in cluster order. Without a subsample, each distance is computed once and also
 * added to the later row's sum, which is complete when the scan leaves the cluster.
 */
export function* reduceSparsePairs(
  { distance, points, pairCost }: SparseSpace,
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
  const accumulateRow: DistanceVisitor = (i, distances, _, from) => {
    const ownCluster = clusterOf[rows[i]];
    for (let k = subsample ? 0 : ownCluster, start = from; k < clusterCount; k++) {
      const end = partition.getEndOffset(k);
      addSum(rows[i], k, accumulateRange(columnSums, distances, start, end));
      if (hasExtrema && k === ownCluster) {
        statistics.diameter = Math.max(
          statistics.diameter,
          findMax(distances.subarray(start, end)),
        );
        statistics.separation = Math.min(statistics.separation, findMin(distances.subarray(end)));
      }
      start = end;
    }
    if (subsample || from < partition.getEndOffset(ownCluster)) return;
    for (let j = from - sizes[ownCluster]; j < rows.length; j++) {
      addSum(rows[j], ownCluster, columnSums[j]);
      columnSums[j] = 0;
    }
  };
  const targets = subsample && { points, indices: partition.rows };
  const split = yield* splitFrequentColumns(points);
  yield* scanSparseDistances(
    { distance, pairCost, split },
    { points, indices: rows },
    targets,
    accumulateRow,
  );
  return statistics;
}

/** Adds `values[j]` to `totals[j]` for j in [from, to), and returns the sum of those values. */
function accumulateRange(totals: Float64Array, values: Float64Array, from: number, to: number) {
  let sum = 0;
  let j = from;
  for (; j + 3 < to; j += 4) {
    const a = values[j];
    const b = values[j + 1];
    const c = values[j + 2];
    const d = values[j + 3];
    totals[j] += a;
    totals[j + 1] += b;
    totals[j + 2] += c;
    totals[j + 3] += d;
    sum += a + b + (c + d);
  }
  for (; j < to; j++) {
    totals[j] += values[j];
    sum += values[j];
  }
  return sum;
}

export function* createSparseScan({
  distance,
  points,
  pairCost,
}: SparseSpace): Coroutine<PairScan> {
  const split = yield* splitFrequentColumns(points);
  return (partition, scope, visit) =>
    scanSparseDistances(
      { distance, pairCost, split, getRange: (i) => partition.getPairRange(i, scope) },
      { points, indices: partition.rows },
      undefined,
      (_, distances, offset, from, to) => visit(distances, offset + from, offset + to),
    );
}
