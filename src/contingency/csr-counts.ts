/** Counts the samples in each pair of class and cluster, in O(n) time and memory. */
import type { Labeling } from '../input/labels/labeling';
import { countingSort } from '../numeric/counting-sort';

/**
 * A table in compressed sparse row (CSR) format. The non-zero cells of row i have the indices
 * [rowStarts[i], rowStarts[i + 1]). The columns within a row are unsorted.
 */
export interface CsrCounts {
  readonly rowStarts: Int32Array;
  readonly columns: Int32Array;
  /** The count of each cell, n_ij. */
  readonly counts: Float64Array;
}

type LabelCodes = Labeling['values'];

export function countCells(yTrue: Labeling, yPred: Labeling, weights?: Float64Array): CsrCounts {
  const maxDenseLength = Math.min(2 * yTrue.values.length + 64, 2 ** 31); // Indices are 32-bit.
  const isDense = !weights && yTrue.span * yPred.span <= maxDenseLength;
  return isDense ? countCellsDense(yTrue, yPred) : countCellsSparse(yTrue, yPred, weights);
}

/** Counts in one pass, into a dense row-major array of shape (classes, clusters). */
export function countCellsDense(yTrue: Labeling, yPred: Labeling): CsrCounts {
  const { length } = yTrue.values;
  const denseCounts = new Int32Array(yTrue.span * yPred.span);
  const originIndex = Math.imul(yTrue.min, yPred.span) + yPred.min;
  for (let from = 0; from < length; from += CHUNK_LENGTH) {
    countChunk(
      denseCounts,
      getLabelChunk(yTrue, from),
      getLabelChunk(yPred, from),
      yPred.span | 0,
      originIndex | 0,
    );
  }
  return convertDenseToCsr(denseCounts, yTrue.span, yPred.span, length);
}

const CHUNK_LENGTH = 2048;

function getLabelChunk({ values }: Labeling, from: number): LabelCodes {
  return values.length <= CHUNK_LENGTH ? values : values.subarray(from, from + CHUNK_LENGTH);
}

const countChunk = /* @__PURE__ */ createChunkCounter();

/**
 * Labels are copied into two Int32Arrays, so that the hot loop is monomorphic. The buffers are
 * local to a function for the reason given in input/labels/chunk-buffer.ts.
 */
function createChunkCounter() {
  const rows = new Int32Array(CHUNK_LENGTH);
  const columns = new Int32Array(CHUNK_LENGTH);
  return (
    denseCounts: Int32Array,
    classes: LabelCodes,
    clusters: LabelCodes,
    columnCount: number,
    originIndex: number,
  ) => {
    rows.set(classes);
    columns.set(clusters);
    // The product may overflow 32 bits; subtracting `originIndex` wraps it back into range.
    const getCellIndex = (i: number) =>
      (Math.imul(rows[i], columnCount) + columns[i] - originIndex) | 0;
    const length = classes.length | 0;
    let i = 0;
    for (; i + 3 < length; i += 4) {
      denseCounts[getCellIndex(i)]++;
      denseCounts[getCellIndex(i + 1)]++;
      denseCounts[getCellIndex(i + 2)]++;
      denseCounts[getCellIndex(i + 3)]++;
    }
    for (; i < length; i++) denseCounts[getCellIndex(i)]++;
  };
}

/** Returns 1 for a negative integer, else 0. It replaces unpredictable branches. */
function getSignBit(integer: number): number {
  return integer >>> 31;
}

function convertDenseToCsr(
  denseCounts: Int32Array,
  rowCount: number,
  columnCount: number,
  sampleCount: number,
): CsrCounts {
  const rowStarts = new Int32Array(rowCount + 1);
  const columns = new Int32Array(Math.min(denseCounts.length, sampleCount) + 1);
  for (let row = 0; row < rowCount; row++) {
    rowStarts[row + 1] = appendNonZeroColumns(
      denseCounts,
      row * columnCount,
      columnCount,
      columns,
      rowStarts[row],
    );
  }
  const counts = new Float64Array(rowStarts[rowCount]);
  for (let row = 0, cell = 0; row < rowCount; row++) {
    const start = row * columnCount;
    for (const end = rowStarts[row + 1]; cell < end; cell++) {
      counts[cell] = denseCounts[start + columns[cell]];
    }
  }
  return { rowStarts, columns: columns.subarray(0, counts.length), counts };
}

/** Appends the column indices of one row's non-zero cells, and returns the new length. */
function appendNonZeroColumns(
  denseCounts: Int32Array,
  start: number,
  columnCount: number,
  columns: Int32Array,
  end: number,
) {
  for (let column = 0; column < columnCount; column++) {
    columns[end] = column; // If the cell is empty, the next column overwrites this.
    end = (end + getSignBit(0 - denseCounts[(start + column) | 0])) | 0;
  }
  return end;
}

/** Sorts the samples by class, then allocates a cell for each cluster that occurs in a class. */
export function countCellsSparse(
  yTrue: Labeling,
  yPred: Labeling,
  weights?: Float64Array,
): CsrCounts {
  const byClass = { keys: toInt32Array(yTrue), min: yTrue.min, span: yTrue.span };
  // Both arrays are rewritten in place; the write index never passes the read index.
  const { items: columns, starts: rowStarts } = countingSort(byClass, toInt32Array(yPred));
  const sortedWeights = weights && selectWeights(weights, countingSort(byClass).items);
  const counts = new Float64Array(columns.length);
  const lastCellByColumn = new Int32Array(yPred.span).fill(-1);
  const min = yPred.min | 0;

  let cellCount = 0;
  for (let row = 0, sample = 0; row < yTrue.span; row++) {
    const first = cellCount;
    for (const end = rowStarts[row + 1]; sample < end; sample++) {
      const weight = sortedWeights === undefined ? 1 : sortedWeights[sample];
      if (weight === 0) continue;
      const column = (columns[sample] - min) | 0;
      const lastCell = lastCellByColumn[column];
      const isNew = getSignBit(lastCell - first);
      const cell = (lastCell + Math.imul(isNew, cellCount - lastCell)) | 0;
      cellCount = (cellCount + isNew) | 0;
      lastCellByColumn[column] = cell;
      columns[cell] = column;
      counts[cell] += weight;
    }
    rowStarts[row + 1] = cellCount;
  }
  return {
    rowStarts,
    columns: columns.subarray(0, cellCount),
    counts: counts.subarray(0, cellCount),
  };
}

function toInt32Array({ values }: Labeling): Int32Array {
  return values instanceof Int32Array ? values : new Int32Array(values);
}

function selectWeights(weights: Float64Array, indices: Int32Array): Float64Array {
  const selected = new Float64Array(indices.length);
  for (let i = 0; i < selected.length; i++) selected[i] = weights[indices[i]];
  return selected;
}

/**
 * Removes `removedRow` and `removedColumn` in place; -1 removes nothing. Also returns the number of
 * removed samples, in total and for each remaining row.
 */
export function removeRowAndColumn(
  cells: CsrCounts,
  removedRow: number,
  removedColumn: number,
): CsrCounts & { excludedCount: number; excludedByRow?: Float64Array } {
  const { rowStarts, columns, counts } = cells;
  let excludedCount = 0;
  if (removedRow < 0 && removedColumn < 0) return { rowStarts, columns, counts, excludedCount };
  const excludedByRow = new Float64Array(rowStarts.length - 1);
  let keptCount = 0;
  for (let row = 0, cell = 0; row + 1 < rowStarts.length; row++) {
    for (const end = rowStarts[row + 1]; cell < end; cell++) {
      if (row === removedRow || columns[cell] === removedColumn) {
        excludedCount += counts[cell];
        if (row !== removedRow) excludedByRow[row] = counts[cell];
      } else {
        columns[keptCount] = columns[cell];
        counts[keptCount++] = counts[cell];
      }
    }
    rowStarts[row + 1] = keptCount;
  }
  return {
    rowStarts,
    columns: columns.slice(0, keptCount),
    counts: counts.slice(0, keptCount),
    excludedCount,
    excludedByRow,
  };
}
