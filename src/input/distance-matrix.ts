/** Validates that X is, or is not, a distance matrix. The checks yield often, so they can pause. */
import { selectEvenlySpaced, range } from '../numeric/ranges';
import type { Coroutine } from '../numeric/coroutine';
import type { SparseFeatures } from './csr';
import { getRowCount, type Points } from './points';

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

export function* assertDistanceMatrix(matrix: Points): Coroutine<Points> {
  const n = matrix.dimensions;
  if (getRowCount(matrix) !== n) {
    throw new RangeError(
      `X has shape ${getRowCount(matrix)} × ${n}; expected a square matrix for distance: 'precomputed'`,
    );
  }
  const tolerance = estimateTolerance(matrix);
  const row = findNonZeroDiagonal(matrix, tolerance);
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
 * features give a plausible but wrong score. Symmetry is not required, so a triangle is detected.
 */
export function* assertNotDistanceMatrix(matrix: Points): Coroutine<void> {
  const { data, dimensions: n } = matrix;
  if (getRowCount(matrix) !== n || n < MIN_DETECTION_ROWS) return;
  const tolerance = estimateTolerance(matrix);
  if (findNonZeroDiagonal(matrix, tolerance) >= 0) return;
  let hasPositiveEntry = false;
  for (let row = 0; row < n; row++) {
    const entries = data.subarray(row * n, (row + 1) * n);
    if (entries.some((entry) => entry < -tolerance)) return;
    hasPositiveEntry ||= entries.some((entry) => entry > 0);
    yield 0;
  }
  if (hasPositiveEntry) throw createAmbiguousMatrixError();
}

/** The same check for sparse X, which may be a neighbor graph. */
export function assertNotSparseDistanceMatrix(X: SparseFeatures): void {
  const { data, indices, indptr, columnIds, columnCount: n } = X;
  if (getRowCount(X) !== n || n < MIN_DETECTION_ROWS || data.length === 0) return;
  for (let row = 0; row < n; row++) {
    for (let i = indptr[row]; i < indptr[row + 1]; i++) {
      if (data[i] < 0 || columnIds[indices[i]] === row) return;
    }
  }
  throw createAmbiguousMatrixError();
}

function createAmbiguousMatrixError(): TypeError {
  return new TypeError(
    'X is square and non-negative with a zero diagonal, like a distance matrix; expected an ' +
      "explicit distance. If X holds distances, pass distance: 'precomputed' to the constructor, " +
      "and use SI, DHI or DI. If its rows are features, pass distance: 'euclidean' to it",
  );
}

/** Returns the absolute tolerance. It follows the median entry, so no single entry can widen it. */
function estimateTolerance({ data, dimensions: n }: Points): number {
  const rows = selectEvenlySpaced(range(n), Math.min(n, MEDIAN_ROW_COUNT));
  const entries: number[] = [];
  for (const i of rows) {
    // Duplicate rows have the diagonal's value, which is only rounding error.
    for (const j of rows) {
      if (data[i * n + j] > Math.abs(data[i * n + i])) entries.push(data[i * n + j]);
    }
  }
  const median = Float64Array.from(entries).sort()[(entries.length - 1) >> 1] ?? 0;
  return Math.max(RELATIVE_TOLERANCE * median, Math.min(ABSOLUTE_TOLERANCE, median / 100));
}

function findNonZeroDiagonal({ data, dimensions: n }: Points, tolerance: number): number {
  return range(n).findIndex((i) => Math.abs(data[i * n + i]) > tolerance);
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
