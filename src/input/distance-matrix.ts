/** Validates that X is, or is not, a distance matrix. The checks yield often, so they can pause. */
import type { FloatArray } from '../numeric/buffers';
import type { Coroutine } from '../numeric/coroutine';
import { range, selectEvenlySpaced } from '../numeric/ranges';
import { getRowCount, type FeatureMatrix, type Points } from './points';

/** Allowed error of an entry, relative to itself or the median: a few dozen float32 roundings. */
const RELATIVE_TOLERANCE = 4e-6;

/** A formula such as 1 − r has this absolute error in float32, however small its result is. */
const ABSOLUTE_TOLERANCE = 1e-6;

/** The matrix is compared with its transpose in square blocks of this size, which fit in cache. */
const BLOCK_SIZE = 256;

/** The median entry is estimated from this many rows and columns. */
const MEDIAN_ROW_COUNT = 64;

/** A feature matrix with fewer rows can resemble a distance matrix by chance. */
const MIN_DETECTION_ROWS = 4;

export const DENSE_DISTANCES_HINT =
  "If X holds distances, pass all of them as dense rows, with distance: 'precomputed'. A " +
  'neighbor graph is not sufficient, as its missing entries are not distances of 0';

export function* assertDistanceMatrix(matrix: Points): Coroutine<Points> {
  const n = matrix.dimensions;
  if (getRowCount(matrix) !== n) {
    throw new RangeError(
      `X has shape ${getRowCount(matrix)} × ${n}; expected a square matrix for distance: 'precomputed'`,
    );
  }
  const tolerance = estimateTolerance(matrix);
  const row = range(n).findIndex((i) => Math.abs(getDiagonalEntry(matrix, i)) > tolerance);
  if (row >= 0) throw createViolationError(formatEntry(matrix, row, row), 'a zero diagonal');
  for (let top = 0; top < n; top += BLOCK_SIZE) {
    for (let left = top; left < n; left += BLOCK_SIZE) {
      assertSymmetricBlock(matrix, top, left, tolerance);
      yield 0;
    }
  }
  return matrix;
}

/**
 * Throws if X is square and non-negative with a zero diagonal, as distances that are read as
 * features give a plausible but wrong score. Symmetry is not required, so a triangle or a neighbor
 * graph is detected.
 */
export function* assertNotDistanceMatrix(X: FeatureMatrix): Coroutine<void> {
  const n = getRowCount(X);
  const isSparse = 'indptr' in X;
  if (n !== (isSparse ? X.columnCount : X.dimensions) || n < MIN_DETECTION_ROWS) return;
  const tolerance = estimateTolerance(X);
  let hasPositiveEntry = false;
  for (let row = 0; row < n; row++) {
    const entries = getStoredEntries(X, row);
    if (Math.abs(getDiagonalEntry(X, row)) > tolerance) return;
    if (entries.some((entry) => entry < -tolerance)) return;
    hasPositiveEntry ||= entries.some((entry) => entry > 0);
    yield 0;
  }
  if (!hasPositiveEntry) return;
  throw new TypeError(
    'X is square and non-negative with a zero diagonal, like a distance matrix; expected an ' +
      "explicit distance. If its rows are features, pass distance: 'euclidean' to the constructor. " +
      (isSparse
        ? DENSE_DISTANCES_HINT
        : "If it holds distances, pass distance: 'precomputed', and use a pairwise index such as SI"),
  );
}

/** Returns the absolute tolerance. It follows the median entry, so no single entry can widen it. */
function estimateTolerance(X: FeatureMatrix): number {
  const selectIndices = (count: number) =>
    selectEvenlySpaced(range(count), Math.min(count, MEDIAN_ROW_COUNT));
  const sample: number[] = [];
  for (const row of selectIndices(getRowCount(X))) {
    const entries = getStoredEntries(X, row);
    // Duplicate rows have the diagonal's value, which is only rounding error.
    const diagonal = Math.abs(getDiagonalEntry(X, row));
    for (const j of selectIndices(entries.length)) {
      if (entries[j] > diagonal) sample.push(entries[j]);
    }
  }
  const median = Float64Array.from(sample).sort()[(sample.length - 1) >> 1] ?? 0;
  return Math.max(RELATIVE_TOLERANCE * median, Math.min(ABSOLUTE_TOLERANCE, median / 100));
}

export function getStoredEntries(X: FeatureMatrix, row: number): FloatArray {
  if ('indptr' in X) return X.data.subarray(X.indptr[row], X.indptr[row + 1]);
  return X.data.subarray(row * X.dimensions, (row + 1) * X.dimensions);
}

function getDiagonalEntry(X: FeatureMatrix, row: number): number {
  if (!('indptr' in X)) return X.data[row * X.dimensions + row];
  const columns = X.indices.subarray(X.indptr[row], X.indptr[row + 1]);
  return getStoredEntries(X, row)[columns.findIndex((column) => X.columnIds[column] === row)] ?? 0;
}

/** Checks the sign and symmetry of the block's entries on and above the diagonal. */
function assertSymmetricBlock(matrix: Points, top: number, left: number, tolerance: number): void {
  const { data, dimensions: n } = matrix;
  const right = Math.min(left + BLOCK_SIZE, n);
  for (let i = top; i < Math.min(top + BLOCK_SIZE, n); i++) {
    for (let j = Math.max(left, i), transposed = j * n + i; j < right; j++, transposed += n) {
      const entry = data[i * n + j];
      if (entry < -tolerance) {
        throw createViolationError(formatEntry(matrix, i, j), 'non-negative entries');
      }
      const asymmetry = Math.abs(entry - data[transposed]);
      if (asymmetry <= tolerance || asymmetry <= RELATIVE_TOLERANCE * entry) continue;
      throw createViolationError(
        `${formatEntry(matrix, i, j)} and ${formatEntry(matrix, j, i)}`,
        'a symmetric matrix',
        '. Add a triangular matrix to its transpose, or average the two triangles',
      );
    }
  }
}

function formatEntry({ data, dimensions: n }: Points, row: number, column: number): string {
  return `X[${row}][${column}] is ${data[row * n + column]}`;
}

function createViolationError(received: string, expected: string, hint = ''): RangeError {
  return new RangeError(`${received}; expected ${expected} for distance: 'precomputed'${hint}`);
}
