/** Reads sparse X in CSR format, and rejects the other sparse matrix formats. */
import { createNumberError, formatValue } from '../../errors';
import { assertWithinLimit, MAX_NONZEROS, MAX_SPARSE_COLUMNS, SUBSAMPLE_HINT } from '../limits';
import { isList, toRow } from '../type-guards';
import { copyNumbers, toCanonicalRows, type SparseFeatures } from './canonical-rows';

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
  /** If set, it must be `'csr'`. */
  readonly format?: string | undefined;
}

type CsrFields = Record<Exclude<keyof CsrMatrix, 'format'>, Float64Array>;

const CSC_HINT =
  'If it is CSC and its columns are the samples, as in genes × cells, reverse its shape and ' +
  "remove its format. Otherwise convert it to CSR, as by SciPy's tocsr()";
const COO_HINT =
  'Group its entries by row, and pass one { indices, values } per row, empty rows included';
const MATHJS_HINT =
  'Take { values, index, ptr, size } from math.transpose(matrix).toJSON(), and pass ' +
  '{ data: values, indices: index, indptr: ptr, shape: size.toReversed() }';

/**
 * Returns true for CSR, and for the other sparse formats, so that their errors name a conversion.
 */
export function isSparseMatrix(X: Record<string, unknown>): boolean {
  return 'indptr' in X || 'indices' in X || isCooMatrix(X) || isMathjsMatrix(X);
}

export function readCsrMatrix(X: Record<string, unknown>): SparseFeatures {
  assertCsrFormat(X);
  const fields = {
    indptr: readField(X, 'indptr'),
    indices: readField(X, 'indices'),
    data: readField(X, 'data'),
    shape: readField(X, 'shape'),
  };
  assertShape(fields);
  assertRowOffsets(fields);
  return toCanonicalRows({
    values: fields.data,
    indices: fields.indices,
    indptr: fields.indptr,
    columnCount: fields.shape[1],
    formatEntry: (field, offset) => `X.${field === 'values' ? 'data' : field}[${offset}]`,
  });
}

function isCooMatrix(X: Record<string, unknown>): boolean {
  const hasList = (...fields: string[]) => fields.some((field) => isList(X[field]));
  const hasCoordinates =
    hasList('coords') || (hasList('row', 'rows') && hasList('col', 'cols', 'columns'));
  return hasCoordinates && hasList('data', 'values');
}

function isMathjsMatrix(X: Record<string, unknown>): boolean {
  return (X.mathjs ?? X.type) === 'SparseMatrix';
}

/** A square CSC matrix has valid CSR fields, and would be read as its transpose. */
function assertCsrFormat(X: Record<string, unknown>): void {
  const createError = (received: string, hint: string) =>
    new TypeError(`${received}; expected CSR or a list of sparse rows. ${hint}`);
  if (isMathjsMatrix(X)) throw createError('X is a mathjs sparse matrix', MATHJS_HINT);
  if (!('indptr' in X)) throw createError('X has no indptr, like a COO matrix', COO_HINT);
  const { format = 'csr' } = X;
  if (typeof format === 'string' && /^csr(_matrix|_array)?$/i.test(format)) return;
  throw createError(`X.format is ${formatValue(format)}`, CSC_HINT);
}

function readField(X: Record<string, unknown>, field: keyof CsrFields): Float64Array {
  const formatName = () => `X.${field}`;
  const expected = 'a list of numbers, as sparse X is { data, indices, indptr, shape }';
  const list = toRow(X[field], formatName, expected);
  assertWithinLimit(formatName(), list.length, 'entries', MAX_NONZEROS, SUBSAMPLE_HINT);
  const numbers = new Float64Array(list.length);
  copyNumbers(list, numbers, 0, formatName, field === 'data');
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
    const hint = indptr.length === columnCount + 1 ? `. ${CSC_HINT}` : '';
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
