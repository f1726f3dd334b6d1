/** Validates sparse X in CSR format, and copies it into canonical form. */
import { createNumberError } from '../errors';
import { HashTable64 } from '../numeric/hash-table-64';
import { range } from '../numeric/ranges';
import { compareSparseRows, SparseRowBuilder, type SparsePoints } from '../numeric/sparse-rows';
import { toExactNumber } from './labels/labeling';
import { assertWithinLimit, MAX_NONZEROS, MAX_SPARSE_COLUMNS, SUBSAMPLE_HINT } from './limits';
import { assertNoDistanceUnderflow, assertValuesInRange } from './magnitudes';
import { isTypedArray, toRow } from './type-guards';

/** A sparse matrix in compressed sparse row format, with SciPy's field names. */
export interface CsrMatrix {
  /** The stored values, row by row. Explicit zeros are allowed. */
  readonly data: Iterable<number | bigint | boolean>;
  /** The column of each value. A row's columns may be unsorted, and duplicates are summed. */
  readonly indices: Iterable<number | bigint>;
  /** The values of row i are at the indices from `indptr[i]` up to `indptr[i + 1]`. */
  readonly indptr: Iterable<number | bigint>;
  /** The numbers of rows and columns. */
  readonly shape: Iterable<number | bigint>;
}

/** Validated sparse X. If it has more columns than stored values, its empty columns are removed. */
export interface SparseFeatures extends SparsePoints {
  /** For each of the `dimensions` columns, its index in the caller's matrix, in ascending order. */
  readonly columnIds: Uint32Array;
  readonly columnCount: number;
}

type CsrFields = Record<keyof CsrMatrix, Float64Array>;

export function readCsrMatrix(X: Record<string, unknown>): SparseFeatures {
  const fields = {
    indptr: readField(X, 'indptr'),
    indices: readField(X, 'indices'),
    data: readField(X, 'data'),
    shape: readField(X, 'shape'),
  };
  assertShape(fields);
  assertRowOffsets(fields);
  const { data, indptr, shape } = fields;
  const [rowCount, columnCount] = shape;
  const columns = readColumns(fields.indices, columnCount);
  const columnIds =
    columnCount > columns.length ? renumberColumns(columns) : new Uint32Array(range(columnCount));
  const hasValueBelowMinimum = assertValuesInRange(data, (index, expected) =>
    createNumberError(`X.data[${index}]`, data[index], expected),
  );

  const builder = new SparseRowBuilder(rowCount, columnIds.length, data.length);
  for (let row = 0; row < rowCount; row++) {
    builder.addEntries(data, columns, indptr[row], indptr[row + 1]);
    builder.finishRow();
  }
  const points = builder.build();
  if (hasValueBelowMinimum) {
    assertNoDistanceUnderflow(points.data, rowCount, (values, a, b) =>
      compareSparseRows({ ...points, data: values }, a, b),
    );
  }
  return { ...points, columnIds, columnCount };
}

function readField(X: Record<string, unknown>, field: keyof CsrMatrix): Float64Array {
  const name = `X.${field}`;
  const expected = 'a list of numbers, as sparse X is { data, indices, indptr, shape }';
  const list = toRow(X[field], () => name, expected);
  assertWithinLimit(name, list.length, 'entries', MAX_NONZEROS, SUBSAMPLE_HINT);
  if (isTypedArray(list) && typeof list[0] === 'number') {
    return new Float64Array(list as ArrayLike<number>);
  }
  const numbers = new Float64Array(list.length);
  for (let i = 0; i < list.length; i++) {
    const value = list[i];
    const number = typeof value === 'bigint' ? toExactNumber(value) : value;
    if (typeof number !== 'number' && !(typeof number === 'boolean' && field === 'data')) {
      throw createNumberError(`${name}[${i}]`, value, 'a number that a double represents exactly');
    }
    numbers[i] = Number(number);
  }
  return numbers;
}

function assertShape({ data, indices, indptr, shape }: CsrFields): void {
  if (shape.length !== 2) {
    throw new RangeError(`X.shape has ${shape.length} entries; expected [rows, columns]`);
  }
  const axis = shape.findIndex((size) => !Number.isInteger(size) || size < 1);
  if (axis >= 0) throw createNumberError(`X.shape[${axis}]`, shape[axis], 'a positive integer');
  const [rowCount, columnCount] = shape;
  assertWithinLimit(
    'X',
    columnCount,
    'columns',
    MAX_SPARSE_COLUMNS,
    'Hash the column indices to 32 bits',
  );
  if (indptr.length !== rowCount + 1) {
    const hint = indptr.length === columnCount + 1 ? '. If X is CSC, convert it to CSR' : '';
    throw new RangeError(
      `X.indptr has ${indptr.length} entries; expected ${rowCount + 1}, as X.shape[0] is ${rowCount}${hint}`,
    );
  }
  if (indices.length !== data.length) {
    throw new RangeError(
      `X.indices has ${indices.length} entries; expected ${data.length}, the length of X.data`,
    );
  }
}

function assertRowOffsets({ data, indptr }: CsrFields): void {
  const createError = (index: number, expected: string) =>
    createNumberError(`X.indptr[${index}]`, indptr[index], expected);
  const last = indptr.length - 1;
  if (indptr[0] !== 0) throw createError(0, '0');
  for (let i = 1; i <= last; i++) {
    if (Number.isInteger(indptr[i]) && indptr[i] >= indptr[i - 1]) continue;
    throw createError(i, `an integer of at least ${indptr[i - 1]}, which is X.indptr[${i - 1}]`);
  }
  if (indptr[last] !== data.length) throw createError(last, `${data.length}, the length of X.data`);
}

function readColumns(indices: Float64Array, columnCount: number): Int32Array {
  const columns = new Int32Array(indices.length);
  for (let i = 0; i < indices.length; i++) {
    const column = indices[i];
    if (column >>> 0 !== column || column >= columnCount) {
      const expected = `an integer from 0 to ${columnCount - 1}, as X.shape[1] is ${columnCount}`;
      throw createNumberError(`X.indices[${i}]`, column, expected);
    }
    columns[i] = column;
  }
  return columns;
}

/** Numbers the distinct columns from 0 in ascending order, in place. Returns their former indices. */
function renumberColumns(columns: Int32Array): Uint32Array {
  const table = new HashTable64();
  for (let i = 0; i < columns.length; i++) columns[i] = table.getOrInsert(columns[i], 0);
  const columnIds = new Uint32Array(table.size).map((_, code) => table.keys[2 * code]).sort();
  const ranks = new Int32Array(table.size);
  columnIds.forEach((id, rank) => (ranks[table.getOrInsert(id | 0, 0)] = rank));
  for (let i = 0; i < columns.length; i++) columns[i] = ranks[columns[i]];
  return columnIds;
}
