/**
 * Sums Manhattan distances by sorting, in O(d·n·(log n + K)), without iterating over pairs.
 *
 * A Manhattan distance is a sum over columns, and one sweep of a sorted column gives every row its
 * sums to all clusters in that column (see sorted-column.ts). The n × K table of sums may exceed
 * the memory budget, so it is computed in blocks of rows. The table is proportional to n, so the
 * number of blocks, and of sweeps, is at most K/8 for any n.
 */
import type { Points } from '../../input/points';
import { getRowsPerChunk, iterateChunks, type Coroutine } from '../../numeric/coroutine';
import { getMemoryBudget } from '../pairwise/layout';
import { accumulateRowSums, createDistanceSums, type DistanceSums } from '../pairwise/statistics';
import type { Partition } from '../partition';
import { copyColumn, estimateColumnsCost } from './column-orders';
import { SortedColumn } from './sorted-column';

/** Cost of passing one value in a sweep, of adding one term to a sum, and of reducing a sum. */
const SWEEP_COST = 45;
const TERM_COST = 15;
const SUM_COST = 60;

/** Cost between two yields of a sweep. */
const CHUNK_COST = 2e6;

/**
 * Up to this many sorted columns are retained between blocks, at 20 bytes per value. Wider X has
 * few blocks, as the budget grows with d, so it reloads each column per block instead.
 */
const MAX_RETAINED_COLUMNS = 64;

export function estimateSweepCost(X: Points, partition: Partition, scoredRowCount: number): number {
  const { sampleCount: n, clusterCount: K } = partition;
  const blockCount = Math.ceil(scoredRowCount / getBlockRowCount(X, partition));
  const loadCount = X.dimensions <= MAX_RETAINED_COLUMNS ? 1 : blockCount;
  const sweepCost = blockCount * n * X.dimensions * SWEEP_COST;
  const tableCost = scoredRowCount * K * (X.dimensions * TERM_COST + SUM_COST);
  return loadCount * estimateColumnsCost(X) + sweepCost + tableCost;
}

/**
 * Returns the rows per block such that the `rows × clusterCount` table uses half of the memory
 * budget, or 8 doubles per row of X if that is more. The argsort indices use the other half.
 */
function getBlockRowCount({ dimensions }: Points, partition: Partition): number {
  const tableLength = Math.max(getMemoryBudget(partition, dimensions) / 2, 8 * partition.rowCount);
  return Math.ceil(tableLength / partition.clusterCount);
}

export function* sumColumns(
  X: Points,
  orders: Int32Array[],
  partition: Partition,
  scoredRows: Int32Array,
): Coroutine<DistanceSums> {
  const { rowCount, sampleCount: n, clusterCount: K } = partition;
  // In the order of X, a block is a range of row indices, which a sweep tests without a lookup.
  const isScored = new Uint8Array(rowCount);
  for (let i = 0; i < scoredRows.length; i++) isScored[scoredRows[i]] = 1;
  const rows = new Int32Array(scoredRows.length);
  for (let row = 0, count = 0; row < rowCount; row++) if (isScored[row]) rows[count++] = row;

  const blockSize = Math.min(getBlockRowCount(X, partition), rows.length);
  const table = new Float64Array(blockSize * K);
  const tableRows = new Int32Array(rowCount).fill(-1);
  const isRetained = blockSize < rows.length && X.dimensions <= MAX_RETAINED_COLUMNS;
  const columns = Array.from(
    { length: isRetained ? X.dimensions : 1 },
    () => new SortedColumn(partition),
  );
  const scratch = new Float64Array(rowCount);
  const statistics = createDistanceSums(partition);

  for (let first = 0; first < rows.length; first += blockSize) {
    const blockRows = rows.subarray(first, first + blockSize);
    for (let i = 0; i < blockRows.length; i++) tableRows[blockRows[i]] = i;
    const block = {
      table,
      tableRows,
      firstRow: blockRows[0],
      lastRow: blockRows[blockRows.length - 1],
    };
    const costPerItem = SWEEP_COST + (blockRows.length * K * TERM_COST) / n;
    for (const [index, order] of orders.entries()) {
      const column = columns[isRetained ? index : 0];
      if (first === 0 || !isRetained) {
        copyColumn(X, index, scratch);
        yield* column.load(scratch, order, estimateColumnsCost(X) / X.data.length);
      }
      column.startSweep();
      yield* iterateChunks(n, Math.ceil(CHUNK_COST / costPerItem), costPerItem, (from, to) => {
        column.sweep(from, to, block);
      });
    }
    yield* iterateChunks(blockRows.length, getRowsPerChunk(K), K * SUM_COST, (from, to) => {
      for (let i = from; i < to; i++) {
        accumulateRowSums(statistics, partition, blockRows[i], table, i * K);
      }
      table.fill(0, from * K, to * K);
    });
  }
  return statistics;
}
