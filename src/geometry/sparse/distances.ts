/**
 * Computes distances between sparse rows as norm(x) + norm(y) − overlap, where only shared columns
 * contribute to the overlap. The norm is ‖x‖₁ under Manhattan distance, and otherwise ‖x‖².
 */
import { BASE_DISTANCES, type NamedBaseDistance } from '../../distance/base-distances';
import type { Job } from '../../jobs/job';
import { iterateChunks, type Coroutine } from '../../numeric/coroutine';
import {
  computeNorm,
  SPARSE_ROWS_PER_CHUNK,
  visitDifferences,
  type SparsePoints,
} from '../../numeric/sparse-rows';
import type { DistanceVisitor } from '../tiling';
import { writeFrequentDistances, type ColumnSplit } from './frequent-columns';

export interface SparseRowSet {
  readonly points: SparsePoints;
  readonly indices: Int32Array;
}

interface SparseScanOptions {
  readonly distance: NamedBaseDistance;
  readonly pairCost: number;
  readonly split?: ColumnSplit;
  readonly getRange?: (i: number) => [from: number, to: number];
}

/** The entries of a row set by column (CSC), with each column's rows in ascending order. */
interface InvertedIndex {
  readonly starts: Int32Array;
  readonly rows: Int32Array;
  readonly values: Float64Array;
  readonly norms: Float64Array;
}

/** Below this fraction of the norms, a distance has lost 12 bits and is recomputed directly. */
export const CANCELLATION_THRESHOLD = 2 ** -12;

const PAIRS_PER_CHUNK = 2 ** 14;

/** A block of rows for the SIMD kernel stores one double per row and target, up to 64 MB. */
const MAX_BLOCK_ROWS = 128;
const MAX_BLOCK_DISTANCES = 2 ** 23;

/**
 * Calls `visit` with the distances from each of `rows` to all `targets`, or without `targets` to
 * the later rows. It yields `pairCost` per distance. `split` requires both to have the same points.
 */
export function* scanSparseDistances(
  { distance, pairCost, split, getRange }: SparseScanOptions,
  rows: SparseRowSet,
  targets: SparseRowSet | undefined,
  visit: DistanceVisitor,
): Job {
  const { isAbsolute, isSqrtApplied, additiveDistance } = BASE_DISTANCES[distance];
  const { points, indices } = targets ?? rows;
  const queries = split?.rare ?? rows.points;
  const index = yield* buildInvertedIndex({ points: split?.rare ?? points, indices }, isAbsolute);
  const completeDistanceRow = (distances: Float64Array, row: number, from: number) => {
    const norm = computeNorm(queries, row, isAbsolute);
    subtractOverlaps(distances, queries, row, index, from, isAbsolute);
    for (let j = from; ; j++) {
      j = finishDistances(distances, norm, index.norms, j, isSqrtApplied);
      if (j === distances.length) return;
      const value = computeDirectDistance(rows.points, row, points, indices[j], isAbsolute);
      distances[j] = isSqrtApplied ? Math.sqrt(value) : value;
    }
  };

  const maxBlockRows = Math.min(MAX_BLOCK_ROWS, Math.ceil(MAX_BLOCK_DISTANCES / indices.length));
  const blockRowCount = split ? Math.min(maxBlockRows, rows.indices.length) : 1;
  const block = Array.from({ length: blockRowCount }, () => new Float64Array(indices.length));
  let pairCount = 0;
  for (let i = 0; i < rows.indices.length; i++) {
    const from = targets ? 0 : i + 1;
    const distances = block[i % blockRowCount];
    if (!split) distances.fill(0, from);
    else if (i % blockRowCount === 0) {
      const blockRows = rows.indices.subarray(i, i + blockRowCount);
      yield* writeFrequentDistances(
        block,
        additiveDistance,
        split.frequent,
        blockRows,
        indices,
        from,
      );
    }
    completeDistanceRow(distances, rows.indices[i], from);
    visit(i, distances, 0, ...(getRange?.(i) ?? [from, distances.length]));
    pairCount += distances.length - from;
    if (pairCount < PAIRS_PER_CHUNK) continue;
    yield pairCount * pairCost;
    pairCount = 0;
  }
  yield pairCount * pairCost;
}

/** Returns the Manhattan or squared Euclidean distance, without cancellation. */
export function computeDirectDistance(
  a: SparsePoints,
  i: number,
  b: SparsePoints,
  j: number,
  isAbsolute = false,
): number {
  let sum = 0;
  visitDifferences(a, i, b, j, (difference) => {
    sum += isAbsolute ? Math.abs(difference) : difference * difference;
  });
  return sum;
}

function* buildInvertedIndex(rowSet: SparseRowSet, isAbsolute: boolean): Coroutine<InvertedIndex> {
  const { data, indices: columns, indptr, dimensions } = rowSet.points;
  const { indices } = rowSet;
  // A counting sort, with the cursor of each column one index after its start.
  const cursors = new Int32Array(dimensions + 2);
  const norms = new Float64Array(indices.length);
  yield* iterateChunks(indices.length, SPARSE_ROWS_PER_CHUNK, 0, (from, to) => {
    for (let i = from; i < to; i++) {
      norms[i] = computeNorm(rowSet.points, indices[i], isAbsolute);
      for (let p = indptr[indices[i]]; p < indptr[indices[i] + 1]; p++) cursors[columns[p] + 2]++;
    }
  });
  for (let column = 2; column < cursors.length; column++) cursors[column] += cursors[column - 1];
  const rows = new Int32Array(cursors[dimensions + 1]);
  const values = new Float64Array(rows.length);
  yield* iterateChunks(indices.length, SPARSE_ROWS_PER_CHUNK, 0, (from, to) => {
    for (let i = from; i < to; i++) {
      for (let p = indptr[indices[i]]; p < indptr[indices[i] + 1]; p++) {
        const offset = cursors[columns[p] + 1]++;
        rows[offset] = i;
        values[offset] = data[p];
      }
    }
  });
  return { starts: cursors, rows, values, norms };
}

/** Subtracts the overlap of `row` with each indexed row from `from` on. */
function subtractOverlaps(
  distances: Float64Array,
  { data, indices, indptr }: SparsePoints,
  row: number,
  { starts, rows, values }: InvertedIndex,
  from: number,
  isAbsolute: boolean,
): void {
  for (let p = indptr[row]; p < indptr[row + 1]; p++) {
    const x = data[p];
    const start = starts[indices[p]];
    // Descending order ends at `from` without a search.
    let q = starts[indices[p] + 1] - 1;
    // Unrolled with the loads first, as a load may stall on an earlier store's unknown address.
    for (; q - 3 >= start && rows[q - 3] >= from; q -= 4) {
      const a = rows[q];
      const b = rows[q - 1];
      const c = rows[q - 2];
      const d = rows[q - 3];
      const aSum = distances[a] - computeOverlap(x, values[q], isAbsolute);
      const bSum = distances[b] - computeOverlap(x, values[q - 1], isAbsolute);
      const cSum = distances[c] - computeOverlap(x, values[q - 2], isAbsolute);
      const dSum = distances[d] - computeOverlap(x, values[q - 3], isAbsolute);
      distances[a] = aSum;
      distances[b] = bSum;
      distances[c] = cSum;
      distances[d] = dSum;
    }
    for (; q >= start && rows[q] >= from; q--) {
      distances[rows[q]] -= computeOverlap(x, values[q], isAbsolute);
    }
  }
}

function computeOverlap(x: number, y: number, isAbsolute: boolean): number {
  return isAbsolute ? Math.abs(x) + Math.abs(y) - Math.abs(x - y) : 2 * x * y;
}

/**
 * Adds the norms to `distances` from index `from` on, and takes any square root. Stops at the first
 * sum that cancels, and returns its index.
 */
function finishDistances(
  distances: Float64Array,
  norm: number,
  norms: Float64Array,
  from: number,
  isSqrtApplied: boolean,
): number {
  const finishDistance = (j: number) => {
    const normSum = norm + norms[j];
    const value = normSum + distances[j];
    if (value < CANCELLATION_THRESHOLD * normSum) return false;
    distances[j] = isSqrtApplied ? Math.sqrt(value) : value;
    return true;
  };
  // Unrolled, as the engine repeats its array checks on every iteration.
  let j = from;
  while (j + 3 < distances.length) {
    if (!(finishDistance(j) && finishDistance(++j) && finishDistance(++j) && finishDistance(++j))) {
      return j;
    }
    j++;
  }
  while (j < distances.length && finishDistance(j)) j++;
  return j;
}
