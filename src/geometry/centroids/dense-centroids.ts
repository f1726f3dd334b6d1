/**
 * Computes the centroid statistics of dense rows. Sums and centroids are double-doubles: a
 * rounded value plus a low part with its rounding error. Hence a large offset loses no precision,
 * identical points have a scatter of exactly 0, and equal centroids are exactly equal.
 */
import { computeSquaredDistance, sumSquaredDifferences } from '../../distance/distance-functions';
import { applyRowScales, selectAllRows } from '../../distance/row-set';
import type { Points } from '../../input/points';
import type { FloatArray } from '../../numeric/buffers';
import { range } from '../../numeric/ranges';
import { iterateChunks, getRowsPerChunk, type Coroutine } from '../../numeric/coroutine';
import { computeTwoSumError } from '../../numeric/floating-point';
import type { Partition } from '../partition';
import { scanDistances } from '../tiling';
import {
  divideSums,
  RadiusAccumulator,
  summarizeDispersion,
  type CentroidStatistics,
} from './dispersion';

export interface DoubleDoublePoints extends Points {
  readonly data: Float64Array;
  readonly low: Float64Array;
}

export interface DenseCentroidStatistics extends CentroidStatistics {
  /** The centroid of each cluster, c_k. */
  readonly means: DoubleDoublePoints;
  /** The centroid of all rows, c. */
  readonly center: DoubleDoublePoints;
}

/** Cost of one coordinate in a scalar pass over X. */
const COORDINATE_COST = 16;

/** A centroid's low part is ignored at distances above this multiple of the low part's norm. */
const LOW_PART_CUTOFF = 1e14;

export function estimateCentroidCost({ sampleCount }: Partition, dimensions: number): number {
  return 2 * COORDINATE_COST * sampleCount * dimensions;
}

export function* computeCentroids(
  points: Points,
  partition: Partition,
): Coroutine<DenseCentroidStatistics> {
  const { dimensions } = points;
  const { clusterOf, clusterCount, sizes } = partition;
  const means = allocateCentroids(clusterCount, dimensions);
  yield* iterateRowChunks(points, clusterOf, (rows, clusters) => addRows(means, rows, clusters));

  const center = allocateCentroids(1, dimensions);
  const lowPartThresholds = new Float64Array(clusterCount);
  yield* iterateChunks(clusterCount, getRowsPerChunk(dimensions), 0, (from, to) => {
    const centerIndices = new Int32Array(to - from);
    addRows(center, means.data.subarray(from * dimensions), centerIndices);
    addRows(center, means.low.subarray(from * dimensions), centerIndices);
    for (let k = from; k < to; k++) {
      const squaredLow = divideSums(means, k * dimensions, (k + 1) * dimensions, sizes[k]);
      lowPartThresholds[k] = LOW_PART_CUTOFF ** 2 * squaredLow;
    }
  });
  divideSums(center, 0, dimensions, partition.sampleCount);

  const radii = new RadiusAccumulator(partition);
  yield* iterateRowChunks(points, clusterOf, (rows, clusters, first) => {
    addRadii(means, lowPartThresholds, rows, clusters, first, radii);
  });

  const squaredOffsets = new Float64Array(clusterCount);
  yield* iterateChunks(clusterCount, getRowsPerChunk(dimensions), 0, (from, to) => {
    for (let k = from; k < to; k++) squaredOffsets[k] = computeSquaredDistance(means, k, center, 0);
  });
  const centroids = selectAllRows(means);
  return {
    ...summarizeDispersion(partition, radii, squaredOffsets),
    means,
    center,
    scanRows: (indices, visit) =>
      scanDistances({ distance: 'sqeuclidean' }, { points, indices }, centroids, visit),
    scanCentroids: (visit) => scanDistances({ distance: 'euclidean' }, centroids, undefined, visit),
  };
}

function allocateCentroids(count: number, dimensions: number): DoubleDoublePoints {
  const length = count * dimensions;
  return { data: new Float64Array(length), low: new Float64Array(length), dimensions };
}

/** Visits X in row order, in chunks, with the cluster of each row. */
function iterateRowChunks(
  points: Points,
  clusterOf: Int32Array,
  visit: (rows: FloatArray, clusters: Int32Array, firstRow: number) => void,
): Coroutine {
  const { data, dimensions, scales } = points;
  const size = Math.min(getRowsPerChunk(dimensions), clusterOf.length);
  const buffer = scales && new Float64Array(size * dimensions);
  return iterateChunks(clusterOf.length, size, COORDINATE_COST * dimensions, (from, to) => {
    const rows = buffer
      ? applyRowScales({ points, indices: range(to - from, from) }, buffer).points.data
      : data.subarray(from * dimensions, to * dimensions);
    visit(rows, clusterOf.subarray(from, to), from);
  });
}

function addRows(
  { data, low, dimensions }: DoubleDoublePoints,
  rows: FloatArray,
  clusters: Int32Array,
) {
  for (let row = 0; row < clusters.length; row++) {
    const k = clusters[row];
    if (k >= 0) addRow(data, low, k * dimensions, rows, row * dimensions, dimensions);
  }
}

function addRow(
  sums: Float64Array,
  lows: Float64Array,
  offset: number,
  rows: FloatArray,
  from: number,
  count: number,
): void {
  const addCoordinate = (i: number) => {
    const previous = sums[(offset + i) | 0];
    const value = rows[(from + i) | 0];
    const sum = previous + value;
    lows[(offset + i) | 0] += computeTwoSumError(previous, value, sum);
    sums[(offset + i) | 0] = sum;
  };
  // Unrolled, as the engine repeats its array checks on every iteration.
  let i = 0;
  for (; i + 3 < count; i += 4) {
    addCoordinate(i);
    addCoordinate(i + 1);
    addCoordinate(i + 2);
    addCoordinate(i + 3);
  }
  for (; i < count; i++) addCoordinate(i);
}

function addRadii(
  means: DoubleDoublePoints,
  lowPartThresholds: Float64Array,
  rows: FloatArray,
  clusters: Int32Array,
  firstRow: number,
  radii: RadiusAccumulator,
): void {
  const { data, dimensions } = means;
  for (let row = 0; row < clusters.length; row++) {
    const k = clusters[row];
    if (k < 0) continue;
    let squared = sumSquaredDifferences(rows, row * dimensions, data, k * dimensions, dimensions);
    if (squared < lowPartThresholds[k]) {
      squared = computeSquaredDistance({ data: rows, dimensions }, row, means, k);
    }
    radii.add(firstRow + row, k, squared);
  }
}
