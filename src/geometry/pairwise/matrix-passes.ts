/** Passes over a precomputed distance matrix. */
import { getStoredEntries } from '../../input/distance-matrix';
import type { Points } from '../../input/points';
import type { FloatArray } from '../../numeric/buffers';
import { estimatePairsCost, type Coroutine } from '../../numeric/coroutine';
import type { Partition } from '../partition';
import type { PairScan } from './pair-scan';
import {
  accumulateRowSums,
  createDistanceSums,
  type DistanceStatistics,
  type DistanceSums,
} from './statistics';

export function estimateMatrixRowCost({ rowCount }: Partition): number {
  return estimatePairsCost(rowCount, 0);
}

export function* sumMatrixRows(
  matrix: Points,
  partition: Partition,
  rows: Int32Array,
): Coroutine<DistanceSums> {
  const statistics = createDistanceSums(partition);
  const sums = new Float64Array(partition.clusterCount);
  for (const row of rows) {
    sumByCluster(sums, getStoredEntries(matrix, row), row, partition.rows, partition.sizes);
    accumulateRowSums(statistics, partition, row, sums);
    yield estimateMatrixRowCost(partition);
  }
  return statistics;
}

/** `columns` is sorted by cluster, so each sum stays in a register. */
function sumByCluster(
  sums: Float64Array,
  entries: FloatArray,
  row: number,
  columns: Int32Array,
  sizes: Int32Array,
): void {
  for (let k = 0, i = 0; k < sizes.length; k++) {
    let sum = 0;
    for (const end = i + sizes[k]; i < end; i++) {
      // Within the tolerance, an entry may be negative, and the diagonal positive.
      const entry = entries[columns[i]];
      if (entry >= 0 && columns[i] !== row) sum += entry;
    }
    sums[k] = sum;
  }
}

export function* findMatrixExtrema(
  matrix: Points,
  partition: Partition,
): Coroutine<Pick<DistanceStatistics, 'separation' | 'diameter'>> {
  const { clusterOf, rows } = partition;
  let separation = Infinity;
  let diameter = 0;
  for (const row of rows) {
    const [min, max] = findRowExtrema(row, getStoredEntries(matrix, row), clusterOf);
    separation = Math.min(separation, Math.max(min, 0));
    diameter = Math.max(diameter, max);
    yield estimateMatrixRowCost(partition);
  }
  return { separation, diameter };
}

/**
 * Returns a row's minimum inter-cluster and maximum intra-cluster distance. It reads the whole row:
 * the two triangles may differ slightly, and the result must not depend on the row order.
 */
function findRowExtrema(row: number, entries: FloatArray, clusterOf: Int32Array): [number, number] {
  let min = Infinity;
  let max = 0;
  for (let column = 0; column < entries.length; column++) {
    const entry = entries[column];
    if (clusterOf[column] === clusterOf[row]) {
      if (entry > max && column !== row) max = entry;
    } else if (entry < min && clusterOf[column] >= 0) {
      min = entry;
    }
  }
  return [min, max];
}

/** A distance is the mean of its two entries, so that it does not depend on the row order. */
export function createMatrixScan({ data, dimensions: n }: Points): PairScan {
  const distances = new Float64Array(n);
  const writeDistances = (row: number, rows: Int32Array, from: number, to: number) => {
    for (let j = from; j < to; j++) {
      const sum = data[row * n + rows[j]] + data[rows[j] * n + row];
      distances[j] = sum > 0 ? sum / 2 : 0;
    }
  };
  return function* (partition, scope, visit) {
    const { rows } = partition;
    for (let i = 0; i < rows.length; i++) {
      const [from, to] = partition.getPairRange(i, scope);
      writeDistances(rows[i], rows, from, to);
      visit(distances, from, to);
      yield estimatePairsCost(to - from, 0);
    }
  };
}
