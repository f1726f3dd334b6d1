import type { Label } from '../input/labels/labeling';
import { assertReportRowCount } from '../input/limits';
import { countGroups, type ContingencyTable } from './table';
import { listSortedClasses } from './table-views';
import { computeAxisArgmax } from './argmax';

/** One row of `classReport()`. A class equals a cluster if `recall` and `precision` are 1. */
export interface ClassRow {
  class: Label;
  /** Number of samples. Those excluded as noise count as false negatives. */
  size: number;
  /** The cluster with the most samples of this class, or null if all are excluded. */
  topCluster: Label | null;
  /** Fraction of the class that is in `topCluster`. */
  recall: number;
  /** Fraction of the labeled samples in `topCluster` that have this class. */
  precision: number;
  /** Number of clusters that contain the class. Above 1, the class is split. */
  clusterCount: number;
}

export function buildClassReport(table: ContingencyTable): ClassRow[] {
  const { classSizes, excludedSizes, clusterSizes } = table;
  const sizes = classSizes.map((size, code) => size + (excludedSizes?.[code] ?? 0));
  assertReportRowCount('classReport()', countGroups(sizes, sizes), 'Use counts()');
  const { argmax, maxCounts, nonZeroCounts } = computeAxisArgmax(table, 'classes');
  return listSortedClasses(table, sizes).map(({ code, label }) => ({
    class: label,
    size: sizes[code],
    topCluster: nonZeroCounts[code] > 0 ? table.reportedLabel(argmax[code]) : null,
    recall: maxCounts[code] / sizes[code],
    precision: nonZeroCounts[code] > 0 ? maxCounts[code] / clusterSizes[argmax[code]] : 0,
    clusterCount: nonZeroCounts[code],
  }));
}
