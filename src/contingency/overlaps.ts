import { CompensatedSum } from '../numeric/floating-point';
import type { ContingencyTable } from './table';

/** Sums over the contingency table, in samples, for purity and B-cubed. */
export interface SetMatchingSums {
  /** The sum of each cluster's largest cell, Σ_j max_i n_ij. */
  readonly clusterMaxSum: number;
  /** The sum of each class's largest cell, Σ_i max_j n_ij. */
  readonly classMaxSum: number;
  /** The sum of each sample's B-cubed precision, Σ n_ij²/b_j. */
  readonly precisionSum: number;
  /** The sum of each sample's B-cubed recall, Σ n_ij²/a_i. */
  readonly recallSum: number;
}

export function computeOverlaps(table: ContingencyTable): SetMatchingSums {
  const { rowStarts, columns, counts, cellSamples, classSizes, clusterSizes } = table;
  const columnMaxima = new Float64Array(clusterSizes.length);
  const precisionSum = new CompensatedSum();
  const recallSum = new CompensatedSum();
  let classMaxSum = 0;
  for (let row = 0, cell = 0; row < classSizes.length; row++) {
    let rowMax = 0;
    for (const end = rowStarts[row + 1]; cell < end; cell++) {
      const column = columns[cell];
      const samples = cellSamples[cell];
      rowMax = Math.max(rowMax, counts[cell]);
      columnMaxima[column] = Math.max(columnMaxima[column], samples);
      precisionSum.add(samples * (counts[cell] / clusterSizes[column]));
      recallSum.add(samples * (counts[cell] / classSizes[row]));
    }
    classMaxSum += rowMax;
  }
  return {
    clusterMaxSum: columnMaxima.reduce((sum, max) => sum + max, 0),
    classMaxSum,
    precisionSum: precisionSum.value,
    recallSum: recallSum.value,
  };
}
