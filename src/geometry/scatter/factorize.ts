/** Computes determinants of scatter matrices, as logarithms to avoid overflow. */
import { range } from '../../numeric/ranges';
import type { Coroutine } from '../../numeric/coroutine';
import { findMax, findMin, sumCompensated } from '../../numeric/floating-point';
import type { DenseCentroidStatistics } from '../centroids/dense-centroids';
import type { SquareMatrix } from './within-scatter';

/** A pivot below this, with the diagonal scaled to 1, makes **W** singular. */
const SINGULAR_PIVOT = 1e-12;

export interface SignedLogDeterminant {
  /** The determinant's sign, which is -1, 0 or 1. */
  readonly sign: number;
  /** The logarithm of its magnitude. */
  readonly log: number;
}

export const SINGULAR: SignedLogDeterminant = { sign: 0, log: -Infinity };

/**
 * The factor R of **W** = RᵀR, after dividing columns by `scales` and permuting them by `order`.
 */
export interface CholeskyFactor extends SignedLogDeterminant {
  readonly upper: Float64Array;
  readonly scales: Float64Array;
  readonly order: Int32Array;
}

export function estimateFactorizationCost(size: number): number {
  return 4 * size ** 3;
}

/**
 * Computes the pivoted Cholesky factorization, or returns undefined if the matrix is singular. The
 * largest pivot goes first. Otherwise, two nearly equal columns can amplify rounding error enough
 * to mask a third column that is their difference.
 */
export function* factorizeCholesky({
  entries,
  size,
}: SquareMatrix): Coroutine<CholeskyFactor | undefined> {
  const scales = new Float64Array(size).map((_, i) => Math.sqrt(entries[i * size + i]));
  if (scales.includes(0)) return undefined;
  const order = range(size);
  const pivots = new Float64Array(size).fill(1);
  // Row i corresponds to column i of the unpermuted matrix.
  const lower = new Float64Array(size * size);
  let log = 2 * sumCompensated(size, (i) => Math.log(scales[i]));

  for (let step = 0; step < size; step++) {
    const pivotIndex = findArgmax(step, size, (index) => pivots[order[index]]);
    const p = order[pivotIndex];
    [order[pivotIndex], order[step]] = [order[step], p];
    if (pivots[p] < SINGULAR_PIVOT) return undefined;
    log += Math.log(pivots[p]);
    const root = (lower[p * size + step] = Math.sqrt(pivots[p]));
    for (const i of order.subarray(step + 1)) {
      const scaled = entries[p * size + i] / scales[p] / scales[i];
      const entry = (scaled - dot(lower, i * size, p * size, step)) / root;
      lower[i * size + step] = entry;
      pivots[i] -= entry * entry;
    }
    yield estimateFactorizationCost(size) / size;
  }

  const upper = new Float64Array(size * size);
  for (let j = 0; j < size; j++) {
    for (let i = 0; i <= j; i++) upper[i * size + j] = lower[order[j] * size + i];
    yield 0;
  }
  return { sign: 1, log, upper, scales, order };
}

/**
 * Returns ln(det **T** / det **W**). It never forms **T** = **W** + Σ n_k(c_k − c)(c_k − c)ᵀ, in
 * which distant clusters would absorb **W**. Each term is instead a rank-one update of the factor
 * of **W**, by Givens rotations.
 */
export function* computeLogDetRatio(
  { upper, scales, order }: CholeskyFactor,
  { means, center }: DenseCentroidStatistics,
  sizes: Int32Array,
): Coroutine<number> {
  const size = order.length;
  const factor = upper.slice();
  const deviation = new Float64Array(size);
  let log = 0;
  for (let k = 0; k < sizes.length; k++) {
    order.forEach((column, index) => {
      const entryIndex = k * size + column;
      const difference =
        means.data[entryIndex] - center.data[column] + (means.low[entryIndex] - center.low[column]);
      deviation[index] = (Math.sqrt(sizes[k]) * difference) / scales[column];
    });
    log += updateCholeskyRankOne(factor, deviation);
    yield 8 * size * size;
  }
  return log;
}

/** Updates R to the factor of RᵀR + vvᵀ, and returns the increase of the log-determinant. */
function updateCholeskyRankOne(factor: Float64Array, vector: Float64Array): number {
  const size = vector.length;
  let logIncrease = 0;
  for (let i = 0; i < size; i++) {
    const diagonal = factor[i * size + i];
    const length = Math.hypot(diagonal, vector[i]);
    const cos = diagonal / length;
    const sin = vector[i] / length;
    logIncrease += Math.abs(sin) < 0.5 ? -Math.log1p(-sin * sin) : -2 * Math.log(cos);
    for (let j = i, entryIndex = i * size + i; j < size; j++, entryIndex++) {
      const entry = factor[entryIndex];
      const value = vector[j];
      factor[entryIndex] = cos * entry + sin * value;
      vector[j] = cos * value - sin * entry;
    }
  }
  return logIncrease;
}

/** Returns a copy scaled to [0, 1], or undefined if all entries are equal. */
export function scaleMinMax({ entries, size }: SquareMatrix): SquareMatrix | undefined {
  const min = findMin(entries);
  const valueRange = findMax(entries) - min;
  if (valueRange === 0) return undefined;
  const mapped = new Float64Array(entries.length);
  for (let entryIndex = 0; entryIndex < mapped.length; entryIndex++) {
    mapped[entryIndex] = (entries[entryIndex] - min) / valueRange;
  }
  return { entries: mapped, size };
}

/** Computes the determinant by in-place LU with partial pivoting. The matrix may be indefinite. */
export function* computeLogDetLu({ entries, size }: SquareMatrix): Coroutine<SignedLogDeterminant> {
  const rows = Array.from(range(size), (i) => entries.subarray(i * size, (i + 1) * size));
  let sign = 1;
  let log = 0;
  for (let step = 0; step < size; step++) {
    const pivotIndex = findArgmax(step, size, (i) => Math.abs(rows[i][step]));
    [rows[pivotIndex], rows[step]] = [rows[step], rows[pivotIndex]];
    const pivot = rows[step][step];
    if (pivot === 0) return SINGULAR;
    sign *= pivotIndex === step ? Math.sign(pivot) : -Math.sign(pivot);
    log += Math.log(Math.abs(pivot));
    for (let i = step + 1; i < size; i++) {
      subtractRow(rows[i], rows[step], rows[i][step] / pivot, step + 1);
    }
    yield 12 * (size - step) ** 2;
  }
  return { sign, log };
}

function findArgmax(from: number, to: number, getValue: (index: number) => number): number {
  let maxIndex = from;
  for (let i = from + 1; i < to; i++) if (getValue(i) > getValue(maxIndex)) maxIndex = i;
  return maxIndex;
}

function dot(values: Float64Array, a: number, b: number, count: number): number {
  let sum = 0;
  for (let i = 0; i < count; i++) sum += values[a + i] * values[b + i];
  return sum;
}

function subtractRow(
  row: Float64Array,
  other: Float64Array,
  multiplier: number,
  from: number,
): void {
  for (let j = from; j < row.length; j++) row[j] -= multiplier * other[j];
}
