/** Computes the argmax of each row, or of each column, of the contingency table. */
import { compareLabels } from '../input/labels/labeling';
import type { ContingencyTable } from './table';

/** Each array is indexed by the class code, or by the cluster code. */
export interface AxisArgmax {
  /** Code of the largest cell on the other axis. A tie goes to the first in label order. */
  readonly argmax: Int32Array;
  /** Sample count of the largest cell. */
  readonly maxCounts: Float64Array;
  /** Number of non-zero cells. */
  readonly nonZeroCounts: Float64Array;
}

export function computeAxisArgmax(
  table: ContingencyTable,
  axis: 'classes' | 'clusters',
): AxisArgmax {
  const { rowStarts, columns, counts, cellSamples } = table;
  const isClassAxis = axis === 'classes';
  const { length } = isClassAxis ? table.classSizes : table.clusterSizes;
  const label = isClassAxis ? table.reportedLabel : table.classLabel;
  const argmax = new Int32Array(length);
  const maxCounts = new Float64Array(length);
  const nonZeroCounts = new Float64Array(length);
  for (let row = 0, cell = 0; cell < counts.length; cell++) {
    while (cell === rowStarts[row + 1]) row++;
    const group = isClassAxis ? row : columns[cell];
    const other = isClassAxis ? columns[cell] : row;
    nonZeroCounts[group] += isClassAxis ? cellSamples[cell] / counts[cell] : 1;
    const comparison =
      counts[cell] - maxCounts[group] || compareLabels(label(argmax[group]), label(other));
    if (comparison <= 0) continue;
    argmax[group] = other;
    maxCounts[group] = counts[cell];
  }
  return { argmax, maxCounts, nonZeroCounts };
}
