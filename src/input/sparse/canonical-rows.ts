/** Validates the entries of sparse X in any format, and copies them into canonical CSR form. */
import { createNumberError } from '../../errors';
import { findMax } from '../../numeric/floating-point';
import { HashTable64 } from '../../numeric/hash-table-64';
import { range } from '../../numeric/ranges';
import { compareSparseRows, SparseRowBuilder, type SparsePoints } from '../../numeric/sparse-rows';
import { toExactNumber } from '../labels/labeling';
import { MAX_SPARSE_COLUMNS } from '../limits';
import { assertNoDistanceUnderflow, assertValuesInRange } from '../magnitudes';
import { isTypedArray, type IndexableList } from '../type-guards';

/** Validated sparse X. If it has more columns than stored values, its empty columns are removed. */
export interface SparseFeatures extends SparsePoints {
  /** For each of the `dimensions` columns, its index in the caller's matrix, in ascending order. */
  readonly columnIds: Uint32Array;
  readonly columnCount: number;
}

/** The entries of X as the caller stored them, row by row. */
export interface RawEntries {
  readonly values: Float64Array;
  readonly indices: Float64Array;
  readonly indptr: ArrayLike<number>;
  /** If omitted, the largest index determines it. */
  readonly columnCount?: number;
  /** Returns the name of an entry in error messages. */
  readonly formatEntry: (field: 'values' | 'indices', offset: number) => string;
}

export function toCanonicalRows(entries: RawEntries): SparseFeatures {
  const { values, indptr, formatEntry } = entries;
  const rowCount = indptr.length - 1;
  const columns = readColumns(entries);
  const { columnCount = 1 + Math.max(0, findMax(entries.indices)) } = entries;
  const columnIds =
    columnCount > columns.length ? renumberColumns(columns) : new Uint32Array(range(columnCount));
  const hasValueBelowMinimum = assertValuesInRange(values, (offset, expected) =>
    createNumberError(formatEntry('values', offset), values[offset], expected),
  );

  const raw = {
    data: values,
    indices: columns,
    indptr: new Int32Array(indptr),
    dimensions: columnIds.length,
  };
  const points = isCanonical(raw) ? raw : rebuildRows(raw);
  if (hasValueBelowMinimum) {
    assertNoDistanceUnderflow(points.data, rowCount, (data, a, b) =>
      compareSparseRows({ ...points, data }, a, b),
    );
  }
  return { ...points, columnIds, columnCount };
}

function isCanonical({ data, indices, indptr }: SparsePoints): boolean {
  for (let row = 0; row + 1 < indptr.length; row++) {
    for (let p = indptr[row] + 1, end = indptr[row + 1]; p < end; p++) {
      if (indices[p - 1] >= indices[p]) return false;
    }
  }
  return !data.includes(0);
}

/** Sorts each row's columns, sums duplicates, and removes zeros. */
function rebuildRows({ data, indices, indptr, dimensions }: SparsePoints): SparsePoints {
  const builder = new SparseRowBuilder(indptr.length - 1, dimensions, data.length);
  for (let row = 0; row + 1 < indptr.length; row++) {
    builder.addEntries(data, indices, indptr[row], indptr[row + 1]);
    builder.finishRow();
  }
  return builder.build();
}

/** Copies `list` to `target` from `offset`. Only values, and not indices, may be booleans. */
export function copyNumbers(
  list: IndexableList,
  target: Float64Array,
  offset: number,
  formatName: () => string,
  isBooleanAllowed: boolean,
): void {
  if (isTypedArray(list) && typeof list[0] === 'number') {
    return target.set(list as ArrayLike<number>, offset);
  }
  for (let i = 0; i < list.length; i++) {
    const value = list[i];
    const number = typeof value === 'bigint' ? toExactNumber(value) : value;
    if (typeof number !== 'number' && !(typeof number === 'boolean' && isBooleanAllowed)) {
      throw createNumberError(
        `${formatName()}[${i}]`,
        value,
        'a number that a double represents exactly',
      );
    }
    target[offset + i] = Number(number);
  }
}

function readColumns({
  indices,
  columnCount = MAX_SPARSE_COLUMNS,
  formatEntry,
}: RawEntries): Int32Array {
  const columns = new Int32Array(indices.length);
  for (let i = 0; i < indices.length; i++) {
    const column = indices[i];
    if (column >>> 0 !== column || column >= columnCount) {
      throw createNumberError(
        formatEntry('indices', i),
        column,
        `an integer from 0 to ${columnCount - 1}`,
      );
    }
    columns[i] = column;
  }
  return columns;
}

/**
 * Numbers the distinct columns from 0 in ascending order, in place. Returns their former indices.
 */
function renumberColumns(columns: Int32Array): Uint32Array {
  const table = new HashTable64();
  for (let i = 0; i < columns.length; i++) columns[i] = table.getOrInsert(columns[i], 0);
  const columnIds = new Uint32Array(table.size).map((_, code) => table.keys[2 * code]).sort();
  const ranks = new Int32Array(table.size);
  columnIds.forEach((id, rank) => (ranks[table.getOrInsert(id | 0, 0)] = rank));
  for (let i = 0; i < columns.length; i++) columns[i] = ranks[columns[i]];
  return columnIds;
}
