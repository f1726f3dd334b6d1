/**
 * Computes entropies in nats, where Y is `yTrue` and P is `yPred`. Each is a sum of non-negative
 * terms, so zeros are exact and there is no cancellation.
 */
import { computeLogRatio, computeTwoProductError, CompensatedSum } from '../numeric/floating-point';
import type { ContingencyTable } from './table';

export interface ConditionalEntropies {
  /** The entropy of the classes within the clusters, H(Y|P). */
  readonly classesGivenClusters: number;
  /** The entropy of the clusters within the classes, H(P|Y). */
  readonly clustersGivenClasses: number;
}

export interface Entropies extends ConditionalEntropies {
  /** The entropy of the classes, H(Y). */
  readonly classes: number;
  /** The entropy of the clusters, H(P). */
  readonly clusters: number;
  /** The mutual information, I. */
  readonly mutual: number;
}

/** Below this fraction of the entropy, I = H − H(·|·) loses too many digits to cancellation. */
const CANCELLATION_THRESHOLD = 1 / 64;

export function computeEntropies(table: ContingencyTable): Entropies {
  const { classesGivenClusters, clustersGivenClasses } = computeConditionalEntropies(table);
  const classes = computeEntropy(table.classSizes, table.classSizes, table.total);
  const isIdentical = classesGivenClusters === 0 && clustersGivenClasses === 0;
  const clusters = isIdentical
    ? classes
    : computeEntropy(table.clusterSizes, table.clusterSamples, table.total);

  // Subtracting the smaller conditional entropy gives exactly I = H(Y) for pure clusters.
  let mutual =
    classesGivenClusters <= clustersGivenClasses
      ? classes - classesGivenClusters
      : clusters - clustersGivenClasses;
  if (mutual < CANCELLATION_THRESHOLD * Math.min(classes, clusters)) {
    mutual = computeMutualInfoNearZero(table);
  }
  return { classes, clusters, mutual, classesGivenClusters, clustersGivenClasses };
}

function computeEntropy(sizes: Float64Array, samples: Float64Array, total: number): number {
  const logTotal = Math.log(total);
  const sum = new CompensatedSum();
  for (let i = 0; i < sizes.length; i++) {
    const size = sizes[i];
    if (size === 0) continue;
    sum.add(
      samples[i] *
        (64 * size < total ? logTotal - computeLogRatio(size, 1) : computeLogRatio(total, size)),
    );
  }
  return sum.value / total;
}

function computeConditionalEntropies(table: ContingencyTable): ConditionalEntropies {
  const { rowStarts, columns, counts, cellSamples, classSizes, clusterSizes } = table;
  const givenClusters = new CompensatedSum();
  const givenClasses = new CompensatedSum();
  for (let row = 0, cell = 0; row < classSizes.length; row++) {
    const classSize = classSizes[row];
    for (const end = rowStarts[row + 1]; cell < end; cell++) {
      const count = counts[cell];
      const samples = cellSamples[cell];
      givenClusters.add(samples * computeLogRatio(clusterSizes[columns[cell]], count));
      givenClasses.add(samples * computeLogRatio(classSize, count));
    }
  }
  return {
    classesGivenClusters: givenClusters.value / table.total,
    clustersGivenClasses: givenClasses.value / table.total,
  };
}

/**
 * Evaluates n²·I = Σ a_i·b_j·computeKlTerm(n·n_ij/(a_i·b_j) − 1) over all cells, where the term of
 * an empty cell is 1. `excess` is exact, so independent labelings give exactly 0.
 */
function computeMutualInfoNearZero(table: ContingencyTable): number {
  const { total, rowStarts, columns, counts, classSizes, clusterSizes, clusterSamples } = table;
  const sum = new CompensatedSum();
  for (let row = 0, cell = 0; row < classSizes.length; row++) {
    const a = classSizes[row];
    let inEmptyColumns = total;
    for (const end = rowStarts[row + 1]; cell < end; cell++) {
      const b = clusterSizes[columns[cell]];
      const count = counts[cell];
      const excess =
        total * count -
        a * b +
        (computeTwoProductError(total, count) - computeTwoProductError(a, b));
      const samples = clusterSamples[columns[cell]];
      sum.add(a * samples * computeKlTerm(excess / (a * b)));
      inEmptyColumns -= samples;
    }
    sum.add(a * inEmptyColumns);
  }
  return sum.value / (total * total);
}

/** Returns (1 + x)·ln(1 + x) − x. Near 0 the terms cancel, so it sums the Taylor series. */
function computeKlTerm(x: number): number {
  if (Math.abs(x) > 1 / 64) return (1 + x) * Math.log1p(x) - x;
  let series = 0;
  for (let k = 10; k >= 2; k--) series = 1 / (k * (k - 1)) - x * series;
  return x * x * series;
}
