/**
 * The overlap of two rows is what their shared columns subtract from the sum of their norms: 2·x·y,
 * or Σ (|x| + |y| − |x − y|) for absolute differences.
 */
import { searchSorted } from '../../numeric/binary-search';
import { getRowsPerChunk, iterateChunks, type Coroutine } from '../../numeric/coroutine';
import { iterateSparseRows, type SparsePoints, type SparseRowSet } from '../../numeric/sparse-rows';

/**
 * Subtracts from `distances[j]` the overlap of `row` with target j, for j in [from, to), and
 * returns the number of updates. `from` must not decrease between calls.
 */
export type OverlapSubtractor = (
  distances: Float64Array,
  row: number,
  from: number,
  to: number,
) => number;

/** Up to this many targets, a dense table is faster than the short lists of an inverted index. */
const MAX_TABLE_TARGETS = 64;

/** Bounds the table's memory, and the time to fill it. */
const MAX_TABLE_VALUES_PER_NONZERO = 4;

/** The number of dot products that one loop accumulates in registers. */
const LANES = 4;

export function* createOverlapSubtractor(
  points: SparsePoints,
  targets: SparseRowSet,
  isAbsolute: boolean,
): Coroutine<OverlapSubtractor> {
  const stride = LANES * Math.ceil(targets.indices.length / LANES);
  const isTableSmall =
    stride * points.dimensions <= MAX_TABLE_VALUES_PER_NONZERO * points.data.length;
  if (!isAbsolute && stride <= MAX_TABLE_TARGETS && isTableSmall) {
    const table = yield* buildTable(targets, stride);
    return (distances, row, from, to) =>
      subtractDotProducts(distances, points, row, table, stride, from, to);
  }
  const index = yield* buildInvertedIndex(targets);
  return (distances, row, from, to) =>
    subtractOverlaps(distances, points, row, index, from, to, isAbsolute);
}

/** Returns the targets as a dense matrix of shape (dimensions, stride). */
function* buildTable(targets: SparseRowSet, stride: number): Coroutine<Float64Array> {
  const { data, indices, indptr, dimensions } = targets.points;
  const table = new Float64Array(dimensions * stride);
  yield* iterateSparseRows(targets, 0, (row, j) => {
    for (let p = indptr[row]; p < indptr[row + 1]; p++) table[indices[p] * stride + j] = data[p];
  });
  return table;
}

function subtractDotProducts(
  distances: Float64Array,
  { data, indices, indptr }: SparsePoints,
  row: number,
  table: Float64Array,
  stride: number,
  from: number,
  to: number,
): number {
  const start = indptr[row];
  const end = indptr[row + 1];
  const subtract = (j: number, dot: number) => {
    if (j >= from && j < to) distances[j] -= 2 * dot;
  };
  for (let j = from - (from % LANES); j < to; j += LANES) {
    let a = 0;
    let b = 0;
    let c = 0;
    let d = 0;
    for (let p = start; p < end; p++) {
      const x = data[p];
      const offset = indices[p] * stride + j;
      a += x * table[offset];
      b += x * table[offset + 1];
      c += x * table[offset + 2];
      d += x * table[offset + 3];
    }
    subtract(j, a);
    subtract(j + 1, b);
    subtract(j + 2, c);
    subtract(j + 3, d);
  }
  return (end - start) * (to - from);
}

/** The entries of a row set by column (CSC), with each column's rows in ascending order. */
interface InvertedIndex {
  /** Per column, the offset of its first entry that is not yet skipped, and its end offset. */
  readonly starts: Int32Array;
  readonly ends: Int32Array;
  readonly rows: Int32Array;
  readonly values: Float64Array;
}

function* buildInvertedIndex(rowSet: SparseRowSet): Coroutine<InvertedIndex> {
  const { data, indices: columns, indptr, dimensions } = rowSet.points;
  // A counting sort, in which `ends` holds the counts and then the write cursors.
  const starts = new Int32Array(dimensions);
  const ends = new Int32Array(dimensions);
  yield* iterateSparseRows(rowSet, 0, (row) => {
    for (let p = indptr[row]; p < indptr[row + 1]; p++) ends[columns[p]]++;
  });
  let length = 0;
  yield* iterateChunks(dimensions, getRowsPerChunk(1), 0, (from, to) => {
    for (let column = from; column < to; column++) {
      starts[column] = length;
      length += ends[column];
      ends[column] = starts[column];
    }
  });
  const rows = new Int32Array(length);
  const values = new Float64Array(length);
  yield* iterateSparseRows(rowSet, 0, (row, i) => {
    for (let p = indptr[row]; p < indptr[row + 1]; p++) {
      const offset = ends[columns[p]]++;
      rows[offset] = i;
      values[offset] = data[p];
    }
  });
  return { starts, ends, rows, values };
}

function subtractOverlaps(
  distances: Float64Array,
  { data, indices, indptr }: SparsePoints,
  row: number,
  { starts, ends, rows, values }: InvertedIndex,
  from: number,
  to: number,
  isAbsolute: boolean,
): number {
  let updateCount = 0;
  for (let p = indptr[row]; p < indptr[row + 1]; p++) {
    const x = data[p];
    const column = indices[p];
    let q = starts[column];
    let end = ends[column];
    if (from > 0) {
      while (q < end && rows[q] < from) q++;
      starts[column] = q;
    }
    if (to < distances.length) end = searchSorted(rows, to, q, end);
    updateCount += end - q;
    // Unrolled with the loads first, as a load may stall on an earlier store's unknown address.
    for (; q < end - 3; q += 4) {
      const a = rows[q];
      const b = rows[(q + 1) | 0];
      const c = rows[(q + 2) | 0];
      const d = rows[(q + 3) | 0];
      const aSum = distances[a] - computeOverlap(x, values[q], isAbsolute);
      const bSum = distances[b] - computeOverlap(x, values[(q + 1) | 0], isAbsolute);
      const cSum = distances[c] - computeOverlap(x, values[(q + 2) | 0], isAbsolute);
      const dSum = distances[d] - computeOverlap(x, values[(q + 3) | 0], isAbsolute);
      distances[a] = aSum;
      distances[b] = bSum;
      distances[c] = cSum;
      distances[d] = dSum;
    }
    for (; q < end; q++) distances[rows[q]] -= computeOverlap(x, values[q], isAbsolute);
  }
  return updateCount;
}

function computeOverlap(x: number, y: number, isAbsolute: boolean): number {
  return isAbsolute ? Math.abs(x) + Math.abs(y) - Math.abs(x - y) : 2 * x * y;
}
