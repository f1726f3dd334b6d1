/** The contingency table, from which every external score is computed. */
import type { Inputs } from '../input/inputs';
import type { Labeling } from '../input/labels/labeling';
import { findSentinelCode } from '../input/labels/sentinel';
import { computeClusterSizes, type NoiseAdjustedLabels } from '../input/noise';
import { countCells, removeRowAndColumn, type CsrCounts } from './csr-counts';

/**
 * Rows are class codes and columns are cluster codes. An unused code has size 0.
 *
 * A column is one cluster, except for counted noise under `noise: 'singletons'`: one column then
 * represents all the singletons, in O(1) memory. `cellSamples` and `clusterSamples` count the
 * samples that a cell or column represents. Otherwise they alias `counts` and `clusterSizes`.
 */
export interface ContingencyTable extends CsrCounts {
  /** The number of samples that are scored, n. */
  readonly total: number;
  /** The number of samples that the settings exclude. */
  readonly excludedCount: number;
  /** The size of each class, a_i. */
  readonly classSizes: Float64Array;
  /** The number of samples of each class that are excluded as noise, if any sample is excluded. */
  readonly excludedSizes?: Float64Array;
  /** The size of each cluster, b_j. */
  readonly clusterSizes: Float64Array;
  readonly cellSamples: Float64Array;
  readonly clusterSamples: Float64Array;
  readonly classCount: number;
  readonly clusterCount: number;
  readonly classLabel: Labeling['label'];
  readonly clusterLabel: Labeling['label'];
  /** Equals `clusterLabel`, except that noise singletons all have the noise label. */
  readonly reportedLabel: Labeling['label'];
}

export function buildContingencyTable(
  yTrue: Labeling,
  { labels: yPred, excluded, firstSingleton, reportedLabel }: NoiseAdjustedLabels,
  { weights, settings }: Inputs,
): ContingencyTable {
  const unlabeled = findSentinelCode(yTrue, settings.unlabeled);
  const cells = removeRowAndColumn(countCells(yTrue, yPred, weights), unlabeled, excluded);
  const { rowStarts, columns, counts: cellSamples, excludedCount } = cells;

  const classSizes = new Float64Array(yTrue.span);
  const clusterSamples = new Float64Array(yPred.span);
  const total = computeMarginals(cells, classSizes, clusterSamples);

  let counts = cellSamples;
  let clusterSizes: Float64Array = clusterSamples;
  if (weights && firstSingleton < yPred.span) {
    counts = counts.map((count, cell) => (columns[cell] < firstSingleton ? count : 1));
    clusterSizes = computeClusterSizes(clusterSamples, firstSingleton);
  }
  return {
    total,
    excludedCount,
    rowStarts,
    columns,
    counts,
    classSizes,
    excludedSizes: cells.excludedByRow,
    clusterSizes,
    cellSamples,
    clusterSamples,
    classCount: countGroups(classSizes, classSizes),
    clusterCount: countGroups(clusterSizes, clusterSamples),
    classLabel: yTrue.label,
    clusterLabel: yPred.label,
    reportedLabel,
  };
}

/** Writes `rowSums` and `columnSums`, and returns the grand total. */
function computeMarginals(
  cells: CsrCounts,
  rowSums: Float64Array,
  columnSums: Float64Array,
): number {
  const { rowStarts, columns, counts } = cells;
  let total = 0;
  for (let row = 0, cell = 0; row < rowSums.length; row++) {
    let rowSum = 0;
    for (const end = rowStarts[row + 1]; cell < end; cell++) {
      rowSum += counts[cell];
      columnSums[columns[cell]] += counts[cell];
    }
    rowSums[row] = rowSum;
    total += rowSum;
  }
  return total;
}

export function countGroups(sizes: Float64Array, samples: Float64Array): number {
  let groupCount = 0;
  for (let i = 0; i < sizes.length; i++) if (sizes[i] > 0) groupCount += samples[i] / sizes[i];
  return groupCount;
}
