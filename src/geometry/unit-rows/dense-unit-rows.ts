/**
 * Scales dense rows to unit norm, for cosine and correlation distance. Wide X is not copied: each
 * row gets `scales`, which are applied whenever it is read.
 */
import {
  applyRowScales,
  FACTOR,
  MEAN,
  ORIGIN,
  PRESCALE,
  SCALES_PER_ROW,
} from '../../distance/row-set';
import { getRowCount, type Points } from '../../input/points';
import { getRowsPerChunk, iterateChunks, type Coroutine } from '../../numeric/coroutine';
import { range } from '../../numeric/ranges';
import {
  findRepresentatives,
  FLOAT32_EPSILON,
  getProjectionWeight,
  isRoundedToFloat32,
} from './parallel-rows';

export interface UnitRows {
  readonly points: Points;
  /** Per row, 1 if it has zero norm, or zero variance if it is centered. Its unit row is then 0. */
  readonly zeroFlags: Uint8Array;
}

/** Up to this width, a copy takes no more memory than the scales, and is faster to read. */
const MAX_COPIED_DIMENSIONS = SCALES_PER_ROW;

/** Centering amplifies rounding error without bound, but rows this far apart are never merged. */
const MAX_TOLERANCE = 2 ** -10;

export function* computeUnitRows(X: Points, isCentered: boolean): Coroutine<UnitRows> {
  const { data, dimensions } = X;
  const n = getRowCount(X);
  const scales = new Float64Array(SCALES_PER_ROW * n);
  const weights = new Float64Array(dimensions).map((_, column) => getProjectionWeight(column));
  const projections = new Float64Array(n);
  const tolerances = new Float64Array(n);
  const zeroFlags = new Uint8Array(n);
  const roundedFlags = new Uint8Array(n);
  let maxTolerance = 0;
  yield* iterateChunks(n, getRowsPerChunk(dimensions), dimensions, (from, to) => {
    for (let row = from; row < to; row++) {
      projections[row] = scaleRow(X, row, isCentered, weights, scales);
      zeroFlags[row] = Number(scales[SCALES_PER_ROW * row + FACTOR] === 0);
      const isRounded = isRoundedToFloat32(data, row * dimensions, (row + 1) * dimensions);
      const epsilon = isRounded ? FLOAT32_EPSILON : Number.EPSILON;
      roundedFlags[row] = Number(isRounded);
      tolerances[row] = estimateTolerance(scales, row, dimensions, epsilon);
      maxTolerance = Math.max(maxTolerance, tolerances[row]);
    }
  });

  const getCoordinate = (row: number, column: number) => {
    const offset = SCALES_PER_ROW * row;
    const prescaled =
      (data[row * dimensions + column] - scales[offset + ORIGIN]) * scales[offset + PRESCALE];
    return (prescaled - scales[offset + MEAN]) * scales[offset + FACTOR];
  };
  // Centering spreads the error of every coordinate over the others, small ones included.
  const minMagnitude = isCentered ? 1 / Math.sqrt(dimensions) : 0;
  const isParallel = (a: number, b: number) => {
    const tolerance = tolerances[a] + tolerances[b];
    for (let column = 0; column < dimensions; column++) {
      const x = getCoordinate(a, column);
      const difference = Math.abs(x - getCoordinate(b, column));
      if (difference > tolerance * (Math.abs(x) + minMagnitude)) return false;
    }
    return true;
  };
  // The bound of Cauchy-Schwarz on the difference that `isParallel` allows, plus rounding error.
  const weightNorm = Math.sqrt(weights.reduce((sum, weight) => sum + weight * weight, 0));
  const maxDifference = (isCentered ? 5 : 3) * maxTolerance * weightNorm;
  const representatives = yield* findRepresentatives({
    projections,
    roundedFlags,
    maxDifference,
    isParallel,
  });
  const points = { ...X, scales, representatives };
  return {
    points: dimensions <= MAX_COPIED_DIMENSIONS ? yield* copyUnitRows(points) : points,
    zeroFlags,
  };
}

function* copyUnitRows(points: Points): Coroutine<Points> {
  const { dimensions } = points;
  const data = new Float64Array(points.data.length);
  const indices = range(getRowCount(points));
  yield* iterateChunks(indices.length, getRowsPerChunk(dimensions), 0, (from, to) => {
    const buffer = data.subarray(from * dimensions, to * dimensions);
    applyRowScales({ points, indices: indices.subarray(from, to) }, buffer);
  });
  return { data, dimensions };
}

/**
 * Writes the row's scales, and returns the projection of its unit vector onto `weights`. The
 * prescale keeps the squares from underflowing. A centered row is first taken relative to its first
 * entry, so that a large offset costs no digits.
 */
function scaleRow(
  { data, dimensions }: Points,
  row: number,
  isCentered: boolean,
  weights: Float64Array,
  scales: Float64Array,
): number {
  const start = row * dimensions;
  const origin = isCentered ? data[start] : 0;
  let maxMagnitude = 0;
  let sum = 0;
  for (let i = start; i < start + dimensions; i++) {
    const entry = data[i] - origin;
    sum += entry;
    if (Math.abs(entry) > maxMagnitude) maxMagnitude = Math.abs(entry);
  }
  if (maxMagnitude === 0) return 0;
  const prescale = Math.min(1 / maxMagnitude, Number.MAX_VALUE);
  const mean = isCentered ? (sum * prescale) / dimensions : 0;
  let squaredNorm = 0;
  let projection = 0;
  for (let column = 0; column < dimensions; column++) {
    const entry = (data[start + column] - origin) * prescale - mean;
    squaredNorm += entry * entry;
    projection += entry * weights[column];
  }
  const factor = 1 / Math.sqrt(squaredNorm);
  scales[SCALES_PER_ROW * row + ORIGIN] = origin;
  scales[SCALES_PER_ROW * row + PRESCALE] = prescale;
  scales[SCALES_PER_ROW * row + MEAN] = mean;
  scales[SCALES_PER_ROW * row + FACTOR] = factor;
  return projection * factor;
}

/**
 * Bounds the relative error of a unit vector's coordinates, due to the rounding of X and of its
 * scaling.
 */
function estimateTolerance(scales: Float64Array, row: number, dimensions: number, epsilon: number) {
  const offset = SCALES_PER_ROW * row;
  const scaledMean =
    (scales[offset + ORIGIN] * scales[offset + PRESCALE] + scales[offset + MEAN]) *
    scales[offset + FACTOR];
  // The norm of the row over that of the centered row, which is 1 without centering.
  const conditionNumber = Math.sqrt(1 + dimensions * scaledMean * scaledMean);
  return Math.min(2 * epsilon * conditionNumber + dimensions * Number.EPSILON, MAX_TOLERANCE);
}
