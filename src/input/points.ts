/** Reads X in any supported format. Dense X is copied into one row-major array. */
import {
  CONVERSION_HINT,
  createArgumentError,
  createFormatError,
  createNumberError,
  getTypeName,
} from '../errors';
import { ensureCapacity, type FloatArray } from '../numeric/buffers';
import { toExactNumber } from './labels/labeling';
import { assertWithinLimit, MAX_VALUES, SUBSAMPLE_HINT } from './limits';
import { assertMagnitudes, createElementError } from './magnitudes';
import type { SparseFeatures } from './sparse/canonical-rows';
import { isSparseMatrix, readCsrMatrix, type CsrMatrix } from './sparse/csr';
import { isSparseRow, readSparseRows, type SparseRow } from './sparse/row-list';
import {
  assertNotArrowDecimal,
  assertNotRawFloat16,
  getMatrixShape,
  isIterable,
  isList,
  isMap,
  isObject,
  isRecord,
  isTypedArray,
  toIterable,
  toRow,
  type IndexableList,
  type MatrixLike,
} from './type-guards';

/** Arrow's types always allow null. It throws when read. */
type FeatureRow = Iterable<number | bigint | boolean | null>;

/**
 * The feature matrix, with a row per sample: rows, flat data, a tensor, a matrix or sparse rows.
 */
export type Features =
  | Iterable<FeatureRow | null>
  | { readonly data: FeatureRow; readonly columns: number }
  | { readonly data: Iterable<unknown>; readonly dims: readonly number[] }
  | MatrixLike
  | Iterable<SparseRow>
  | CsrMatrix;

/** A dense matrix of points, such as X or the centroids. */
export interface Points {
  /** Row-major values. Float32 and narrower input is stored as float32, which halves its memory. */
  readonly data: FloatArray;
  readonly dimensions: number;
  /**
   * If set, each value is a double-double: the unevaluated sum of `data` and `low`. Centroids far
   * from the origin need the extra precision.
   */
  readonly low?: Float64Array;
  /**
   * Under cosine and correlation distance, four numbers per row that scale it to unit norm, as
   * ((x − origin)·prescale − mean)·factor.
   */
  readonly scales?: Float64Array;
  /** With `scales`, the row to read in place of each row. Parallel rows share one. */
  readonly representatives?: Int32Array;
}

const FORMATS =
  'a list of rows, { data, columns }, { data, dims }, a matrix with get(i, j), CSR { data, indices, indptr, shape }, or a list of { indices, values }';
const ROW = 'a row of numbers (for 1-D data, pass { data, columns: 1 })';
const RECORD_ROW =
  'a row of numbers. Convert fixed fields as in rows.map(({ x, y }) => [x, y]). For sparse data, such as ' +
  'weights by term, number the columns and pass one { indices, values } per row, or CSR';

/** X after validation. */
export type FeatureMatrix = Points | SparseFeatures;

export function readPoints(X: unknown): FeatureMatrix {
  if (isObject(X) && isSparseMatrix(X)) return readCsrMatrix(X);
  const [matrixRowCount] = getMatrixShape(X) ?? [];
  const isFlat = !matrixRowCount && isObject(X) && 'data' in X && ('dims' in X || !isIterable(X));
  if (isFlat) return readFlatMatrix(X);
  const iterable = toIterable(X, 'X', FORMATS);
  const [firstRow, rows] = peekFirst(iterable);
  if (isSparseRow(firstRow)) return readSparseRows(rows);
  const points = concatenateRows(rows, matrixRowCount ?? (iterable as IndexableList).length);
  assertMagnitudes(points.data, points.dimensions);
  return points;
}

/** Returns the first item, and an iterable that still includes it. */
function peekFirst(items: Iterable<unknown>): [unknown, Iterable<unknown>] {
  if (isList(items)) return [items[0], items];
  const iterator = Iterator.from(items);
  const first = iterator.next();
  function* iterateAll() {
    if (first.done) return;
    yield first.value;
    yield* iterator;
  }
  return [first.value, iterateAll()];
}

export function getRowCount(X: FeatureMatrix): number {
  return 'indptr' in X ? X.indptr.length - 1 : X.data.length / X.dimensions;
}

function readFlatMatrix(X: Record<string, unknown>): Points {
  assertNotRawFloat16(X, 'X');
  const { dims } = X;
  if (dims === undefined && X.columns === undefined) throw createFormatError('X', X, FORMATS);
  if (dims !== undefined && !(isList(dims) && dims.length === 2)) {
    throw createArgumentError('X.dims', dims, '[rows, columns]');
  }
  const columns = dims ? dims[1] : X.columns;
  if (typeof columns !== 'number' || !Number.isInteger(columns) || columns < 1) {
    throw createNumberError(dims ? 'X.dims[1]' : 'X.columns', columns, 'a positive integer');
  }
  const values = toIterable(X.data, 'X.data', 'a flat list of numbers');
  const chunks = isList(values) ? [values] : Iterator.from(values).map((value) => [value]);
  const points = concatenateRows(chunks, undefined, columns);
  const rows = getRowCount(points);
  if (!Number.isInteger(rows) || (dims && dims[0] !== rows)) {
    const shape = dims ? `${String(dims[0])} × ${columns}` : `a multiple of ${columns}`;
    throw new RangeError(`X.data has ${points.data.length} values; expected ${shape}`);
  }
  assertMagnitudes(points.data, columns);
  return points;
}

/**
 * Concatenates rows of equal length into a buffer that grows beyond `expectedRowCount` if needed.
 * `dimensions` defaults to the row length.
 */
function concatenateRows(rows: Iterable<unknown>, expectedRowCount = 1, dimensions = 0): Points {
  let data: FloatArray = new Float32Array(0);
  let isFloat32 = true;
  let rowLength = 0;
  let count = 0;
  const formatName = () => `X[${count}]`;
  for (const entry of rows) {
    const row = isList(entry)
      ? entry
      : toRow(entry, formatName, isRecord(entry) || isMap(entry) ? RECORD_ROW : ROW);
    if (count === 0) {
      assertNotArrowDecimal(row, 'X');
      rowLength = row.length;
      dimensions ||= rowLength;
    } else if (row.length !== rowLength) {
      throw new RangeError(
        `${formatName()} has ${row.length} columns; expected ${rowLength}, as in X[0]`,
      );
    }
    if (isFloat32 && !isFloat32Exact(row)) {
      data = new Float64Array(data);
      isFloat32 = false;
    }
    const length = Math.max(count + 1, expectedRowCount) * rowLength;
    assertWithinLimit('X', length, 'or more values', MAX_VALUES, SUBSAMPLE_HINT);
    data = ensureCapacity(data, length, MAX_VALUES);
    copyValues(row, data, rowLength * count++, dimensions);
  }
  if (data.length === 0) {
    throw new RangeError(
      'X is empty; expected at least one row and one column. An iterator can be read only once',
    );
  }
  return { data: data.subarray(0, rowLength * count), dimensions };
}

/** Returns true if float32 represents every value of the row's element type. */
function isFloat32Exact(row: IndexableList): boolean {
  return (
    isTypedArray(row) &&
    ((row as Int8Array).BYTES_PER_ELEMENT <= 2 || getTypeName(row) === 'Float32Array')
  );
}

function copyValues(values: IndexableList, data: FloatArray, index: number, columns: number): void {
  if (isTypedArray(values) && typeof values[0] === 'number') {
    data.set(values as ArrayLike<number>, index);
    return;
  }
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    data[index + i] = typeof value === 'number' ? value : toDouble(value, index + i, columns);
  }
}

function toDouble(value: unknown, index: number, columns: number): number {
  if (typeof value === 'boolean') return Number(value);
  assertNotArrowDecimal(value, 'X');
  if (typeof value === 'bigint') {
    const number = toExactNumber(value);
    if (number !== undefined) return number;
    throw createElementError(value, index, columns, 'a bigint that converts exactly to a double');
  }
  if (typeof value === 'string') {
    const hint =
      'Remove any header row, and convert numeric strings with row.map((x) => Number(String(x).trim() || NaN))';
    throw createElementError(value, index, columns, `a finite number. ${hint}`);
  }
  throw createElementError(
    value,
    index,
    columns,
    `a finite number${isObject(value) ? CONVERSION_HINT : ''}`,
  );
}
