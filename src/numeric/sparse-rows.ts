/** Sparse rows in canonical CSR form: each row's columns are sorted and distinct. */
import type { Coroutine } from './coroutine';
import { computeTwoSumError } from './floating-point';

export interface SparsePoints {
  readonly data: Float64Array;
  /** If set, each value is a double-double, as in `Points`. */
  readonly low?: Float64Array;
  readonly indices: Int32Array;
  readonly indptr: Int32Array;
  readonly dimensions: number;
}

export interface SparseRowSet {
  readonly points: SparsePoints;
  readonly indices: Int32Array;
}

/** A chunk ends after this many stored values, or after one longer row. A row counts as 16. */
const VALUES_PER_CHUNK = 2 ** 14;
const ROW_OVERHEAD = 16;

export function getRowLength({ indptr }: SparsePoints, row: number): number {
  return indptr[row + 1] - indptr[row];
}

/** Calls `visit` with each row and its index in the set, and yields `costPerRow` for it. */
export function* iterateSparseRows(
  rows: SparseRowSet,
  costPerRow: number,
  visit: (row: number, index: number) => void,
): Coroutine {
  for (let from = 0; from < rows.indices.length;) {
    const to = visitChunk(rows, from, visit);
    yield (to - from) * costPerRow;
    from = to;
  }
}

/** Returns the end index of the chunk that starts at index `i`. */
function visitChunk(
  { points, indices }: SparseRowSet,
  i: number,
  visit: (row: number, index: number) => void,
): number {
  for (let size = 0; i < indices.length && size < VALUES_PER_CHUNK; i++) {
    visit(indices[i], i);
    size += ROW_OVERHEAD + getRowLength(points, indices[i]);
  }
  return i;
}

/** Builds each row as a sum of entries, in a dense accumulator (Gustavson's algorithm). */
export class SparseRowBuilder {
  private readonly points: SparsePoints;
  private rowCount = 0;
  private length = 0;

  // Per column: the sum in the current row, its rounding error, and the last row that has it, + 1.
  private readonly sums: Float64Array;
  private readonly errors: Float64Array;
  private readonly markers: Int32Array;

  /** With `isDoubleDouble`, the result includes the rounding error of each sum. */
  constructor(rowCount: number, dimensions: number, capacity: number, isDoubleDouble = false) {
    this.points = {
      data: new Float64Array(capacity),
      low: isDoubleDouble ? new Float64Array(capacity) : undefined,
      indices: new Int32Array(capacity),
      indptr: new Int32Array(rowCount + 1),
      dimensions,
    };
    this.sums = new Float64Array(dimensions);
    this.errors = new Float64Array(dimensions);
    this.markers = new Int32Array(dimensions);
  }

  /** Adds the entries [from, to) of `values` and `columns` to the current row. */
  addEntries(values: Float64Array, columns: Int32Array, from: number, to: number): void {
    const { sums, errors, markers, points } = this;
    const marker = this.rowCount + 1;
    for (let i = from; i < to; i++) {
      const column = columns[i];
      if (markers[column] === marker) {
        const sum = sums[column] + values[i];
        errors[column] += computeTwoSumError(sums[column], values[i], sum);
        sums[column] = sum;
      } else {
        markers[column] = marker;
        sums[column] = values[i];
        errors[column] = 0;
        points.indices[this.length++] = column;
      }
    }
  }

  /** Appends the current row without its zeros, and starts the next. */
  finishRow(): void {
    const { sums, errors } = this;
    const { data, low, indices, indptr } = this.points;
    let length = indptr[this.rowCount];
    this.sortColumns(length);
    for (let i = length; i < this.length; i++) {
      const column = indices[i];
      if (sums[column] === 0 && !(low && errors[column] !== 0)) continue;
      if (low) low[length] = errors[column];
      indices[length] = column;
      data[length++] = sums[column];
    }
    indptr[++this.rowCount] = this.length = length;
  }

  build(): SparsePoints {
    const { points, length } = this;
    const [data, low] = [points.data.subarray(0, length), points.low?.subarray(0, length)];
    return { ...points, data, low, indices: points.indices.subarray(0, length) };
  }

  /** Sorts the current row's columns, which start at `from`. Most input is sorted already. */
  private sortColumns(from: number): void {
    const { markers, length, rowCount } = this;
    const { indices } = this.points;
    let i = from + 1;
    while (i < length && indices[i - 1] < indices[i]) i++;
    if (i >= length) return;
    if (16 * (length - from) < markers.length) return void indices.subarray(from, length).sort();
    // For a row with many of the columns, such as a centroid, a scan is faster.
    for (let column = 0; from < length; column++) {
      if (markers[column] === rowCount + 1) indices[from++] = column;
    }
  }
}

/** Calls `visit` with a[i] − b[j] in each column that either row has, in column order. */
export function visitDifferences(
  a: SparsePoints,
  i: number,
  b: SparsePoints,
  j: number,
  visit: (difference: number) => void,
): void {
  const aEnd = a.indptr[i + 1];
  const bEnd = b.indptr[j + 1];
  for (let p = a.indptr[i], q = b.indptr[j]; p < aEnd || q < bEnd;) {
    const order = p === aEnd ? 1 : q === bEnd ? -1 : a.indices[p] - b.indices[q];
    if (order < 0) visit(a.data[p++]);
    else if (order > 0) visit(-b.data[q++]);
    else {
      const lowDifference = (a.low?.[p] ?? 0) - (b.low?.[q] ?? 0);
      visit(a.data[p++] - b.data[q++] + lowDifference);
    }
  }
}

/** Compares rows `a` and `b` lexicographically. */
export function compareSparseRows(points: SparsePoints, a: number, b: number): number {
  let firstDifference = 0;
  visitDifferences(points, a, points, b, (difference) => (firstDifference ||= difference));
  return firstDifference;
}

/** Returns ‖x‖₁ if `isAbsolute`, and otherwise ‖x‖². */
export function computeNorm({ data, indptr }: SparsePoints, row: number, isAbsolute = false) {
  let norm = 0;
  for (let p = indptr[row]; p < indptr[row + 1]; p++) {
    norm += isAbsolute ? Math.abs(data[p]) : data[p] * data[p];
  }
  return norm;
}
