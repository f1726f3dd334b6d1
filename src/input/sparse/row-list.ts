/** Reads sparse X as a list of rows, which is how vector databases return sparse vectors. */
import { createArgumentError } from '../../errors';
import { ensureCapacity } from '../../numeric/buffers';
import { assertWithinLimit, MAX_NONZEROS, SUBSAMPLE_HINT } from '../limits';
import { isObject, toRow } from '../type-guards';
import { copyNumbers, toCanonicalRows, type SparseFeatures } from './canonical-rows';

/** One sparse row. Its indices may be unsorted, and duplicates are summed. */
export interface SparseRow {
  /** The column of each value. */
  readonly indices: Iterable<number | bigint>;
  readonly values: Iterable<number | bigint | boolean>;
}

export function isSparseRow(row: unknown): row is Record<keyof SparseRow, unknown> {
  return isObject(row) && 'indices' in row;
}

export function readSparseRows(rows: Iterable<unknown>): SparseFeatures {
  const buffers = { indices: new Float64Array(0), values: new Float64Array(0) };
  let indptr = new Int32Array(1);
  let rowCount = 0;
  const appendField = (row: Record<keyof SparseRow, unknown>, field: keyof SparseRow) => {
    const formatName = () => `X[${rowCount}].${field}`;
    const list = toRow(
      row[field],
      formatName,
      'a list of numbers, as a sparse row is { indices, values }',
    );
    const end = indptr[rowCount] + list.length;
    assertWithinLimit('X', end, 'or more stored values', MAX_NONZEROS, SUBSAMPLE_HINT);
    buffers[field] = ensureCapacity(buffers[field], end, MAX_NONZEROS);
    copyNumbers(list, buffers[field], indptr[rowCount], formatName, field === 'values');
    return list.length;
  };
  for (const row of rows) {
    if (!isSparseRow(row)) {
      throw createArgumentError(`X[${rowCount}]`, row, '{ indices, values }, as in X[0]');
    }
    const indexCount = appendField(row, 'indices');
    const valueCount = appendField(row, 'values');
    if (indexCount !== valueCount) {
      throw new RangeError(
        `X[${rowCount}] has ${indexCount} indices and ${valueCount} values; expected equal lengths`,
      );
    }
    indptr = ensureCapacity(indptr, ++rowCount + 1);
    indptr[rowCount] = indptr[rowCount - 1] + valueCount;
  }
  return toCanonicalRows({
    values: buffers.values.subarray(0, indptr[rowCount]),
    indices: buffers.indices.subarray(0, indptr[rowCount]),
    indptr: indptr.subarray(0, rowCount + 1),
    formatEntry: (field, offset) => {
      const row = indptr.findIndex((start) => start > offset) - 1;
      return `X[${row}].${field}[${offset - indptr[row]}]`;
    },
  });
}
