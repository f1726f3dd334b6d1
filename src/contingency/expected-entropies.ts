/**
 * Computes the expected conditional entropies of random labelings with the table's marginals, under
 * the hypergeometric model. AMIS uses these, as E[I] = H(Y) − E[H(Y|P)] cancels if I is near H.
 */
import { computeLogRatio, CompensatedSum } from '../numeric/floating-point';
import type { ContingencyTable } from './table';
import type { ConditionalEntropies } from './entropies';
import { buildSizeHistogram } from './size-histogram';

/** From this mean cell count, the series is accurate to rounding and the direct sum is slow. */
const MIN_SERIES_MEAN = 30_000;

/**
 * E[x·ln(b/x)] and E[x·ln(a/x)], for the overlap x of a class of size a and a cluster of size b.
 */
type ExpectedEntropyTerms = [givenCluster: number, givenClass: number];

export function computeExpectedEntropies(table: ContingencyTable): ConditionalEntropies {
  const n = table.total;
  const classes = buildSizeHistogram(table.classSizes, table.classSizes);
  const clusters = buildSizeHistogram(table.clusterSizes, table.clusterSamples);
  const givenClusters = new CompensatedSum();
  const givenClasses = new CompensatedSum();
  for (const { size: a, weight: classWeight } of classes) {
    for (const { size: b, weight: clusterWeight } of clusters) {
      const terms =
        (a * b) / n < MIN_SERIES_MEAN
          ? sumHypergeometricTerms(a, b, n)
          : approximateHypergeometricTerms(a, b, n);
      givenClusters.add(classWeight * clusterWeight * terms[0]);
      givenClasses.add(classWeight * clusterWeight * terms[1]);
    }
  }
  return {
    classesGivenClusters: givenClusters.value / n,
    clustersGivenClasses: givenClasses.value / n,
  };
}

function computeHypergeometricVariance(a: number, b: number, n: number): number {
  return ((a * b) / n) * ((n - a) / n) * ((n - b) / (n - 1));
}

/** Sums outward from the mode, by the ratio of adjacent probabilities, which needs no log-gamma. */
function sumHypergeometricTerms(a: number, b: number, n: number): ExpectedEntropyTerms {
  const minSize = Math.min(a, b);
  const remainder = n - a - b;
  const mode = Math.min(Math.max(Math.floor(((a + 1) * (b + 1)) / (n + 2)), -remainder), minSize);
  // At low variance the mode's term may be 0, and the improbable adjacent terms are the whole sum.
  const minWeight = 1e-18 * Math.min(1, computeHypergeometricVariance(a, b, n));
  const computeEntropyTerm = (x: number) => (x > 0 ? x * computeLogRatio(minSize, x) : 0);

  let totalWeight = 1;
  let sum = computeEntropyTerm(mode);
  for (let x = mode + 1, weight = 1; x <= minSize && weight > minWeight; x++) {
    weight *= ((a - x + 1) * (b - x + 1)) / (x * (remainder + x));
    totalWeight += weight;
    sum += weight * computeEntropyTerm(x);
  }
  for (let x = mode - 1, weight = 1; x >= Math.max(0, -remainder) && weight > minWeight; x--) {
    weight *= ((x + 1) * (remainder + x + 1)) / ((a - x) * (b - x));
    totalWeight += weight;
    sum += weight * computeEntropyTerm(x);
  }
  // ln(size/x) = ln(size/minSize) + ln(minSize/x), and the mean of x is known.
  const computeTerm = (size: number) =>
    sum / totalWeight + ((a * b) / n) * computeLogRatio(size, minSize);
  return [computeTerm(b), computeTerm(a)];
}

/** Expands x·ln x in a Taylor series around the mean. The relative error is about 1/(12·mean³). */
function approximateHypergeometricTerms(a: number, b: number, n: number): ExpectedEntropyTerms {
  const mean = (a * b) / n;
  const dispersion = computeHypergeometricVariance(a, b, n) / mean;
  const skew = ((n - 2 * a) / n) * ((n - 2 * b) / (n - 2));
  const curvature = dispersion * (1 / 2 + (dispersion / 4 - skew / 6) / mean);
  return [mean * computeLogRatio(n, a) - curvature, mean * computeLogRatio(n, b) - curvature];
}
