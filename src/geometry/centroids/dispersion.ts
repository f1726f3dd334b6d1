/** The centroid statistics that dense and sparse X both produce. */
import type { Job } from '../../jobs/job';
import {
  computeTwoProductError,
  computeTwoSumError,
  sumCompensated,
} from '../../numeric/floating-point';
import type { Partition } from '../partition';
import type { DistanceVisitor } from '../tiling';

export interface Dispersion {
  /** Each row's squared distance to its centroid, ‖x − c_k‖². */
  readonly squaredRadii: Float64Array;
  /** Each cluster's mean distance to its centroid, s_k. */
  readonly meanRadii: Float64Array;
  /** Each cluster's sum of squared distances to its centroid, W_k. */
  readonly scatters: Float64Array;
  /** Each centroid's squared distance to the center, ‖c_k − c‖². */
  readonly squaredOffsets: Float64Array;
  /** The scatter within clusters, W = Σ W_k. */
  readonly within: number;
  /** The scatter between clusters, B = Σ n_k‖c_k − c‖². */
  readonly between: number;
}

export interface CentroidStatistics extends Dispersion {
  /** Visits the squared distances from each of `rows` to all centroids. */
  scanRows(rows: Int32Array, visit: DistanceVisitor): Job;
  /** Visits the Euclidean distances from each centroid to the later ones. */
  scanCentroids(visit: DistanceVisitor): Job;
}

/** Accumulates the rows' squared distances to their centroids. */
export class RadiusAccumulator {
  readonly squaredRadii: Float64Array;
  readonly scatters: Float64Array;
  readonly radiusSums: Float64Array;

  constructor({ rowCount, clusterCount }: Partition) {
    this.squaredRadii = new Float64Array(rowCount);
    this.scatters = new Float64Array(clusterCount);
    this.radiusSums = new Float64Array(clusterCount);
  }

  add(row: number, cluster: number, squaredRadius: number): void {
    this.squaredRadii[row] = squaredRadius;
    this.scatters[cluster] += squaredRadius;
    this.radiusSums[cluster] += Math.sqrt(squaredRadius);
  }
}

export function summarizeDispersion(
  { clusterCount, sizes }: Partition,
  { squaredRadii, scatters, radiusSums }: RadiusAccumulator,
  squaredOffsets: Float64Array,
): Dispersion {
  const meanRadii = radiusSums.map((sum, k) => sum / sizes[k]);
  const within = sumCompensated(clusterCount, (k) => scatters[k]);
  const between = sumCompensated(clusterCount, (k) => sizes[k] * squaredOffsets[k]);
  return { squaredRadii, meanRadii, scatters, squaredOffsets, within, between };
}

/** Divides double-doubles [from, to) by `count` in place. Returns their low parts' squared norm. */
export function divideSums(
  { data, low }: { data: Float64Array; low: Float64Array },
  from: number,
  to: number,
  count: number,
): number {
  let squaredLow = 0;
  for (let offset = from; offset < to; offset++) {
    const sum = data[offset] + low[offset];
    const error = computeTwoSumError(data[offset], low[offset], sum);
    const estimate = sum / count;
    data[offset] = estimate + computeDivisionResidual(sum, error, count, estimate);
    low[offset] = computeDivisionResidual(sum, error, count, data[offset]);
    squaredLow += low[offset] * low[offset];
  }
  return squaredLow;
}

/** Returns (sum + error)/count − mean, without cancellation. */
function computeDivisionResidual(sum: number, error: number, count: number, mean: number): number {
  return (sum - mean * count - computeTwoProductError(mean, count) + error) / count;
}
