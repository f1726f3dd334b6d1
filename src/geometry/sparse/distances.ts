/**
 * Computes distances between sparse rows as norm(x) + norm(y) − overlap, where only shared columns
 * contribute to the overlap. The norm is ‖x‖₁ under Manhattan distance, and otherwise ‖x‖².
 */
import { BASE_DISTANCES, type NamedBaseDistance } from '../../distance/base-distances';
import {
  computeManhattanDistance,
  computeSquaredDistance,
} from '../../distance/distance-functions';
import { scaleProgress, type Job } from '../../jobs/job';
import { computeNorm, iterateSparseRows, visitDifferences } from '../../numeric/sparse-rows';
import { scanDistances, type DistanceVisitor } from '../tiling';
import type { ColumnSplit } from './column-split';
import { createOverlapSubtractor } from './overlaps';

/** The rows of a split matrix at `indices`. */
export interface SplitRowSet extends ColumnSplit {
  readonly indices: Int32Array;
}

interface SparseScanOptions {
  readonly distance: NamedBaseDistance;
  readonly pairCost: number;
  /** Returns the range of targets for row i. Neither bound may decrease with i. */
  readonly getRange: (i: number) => [from: number, to: number];
}

/** Below this fraction of the norms, a distance has lost 12 bits and is recomputed directly. */
export const CANCELLATION_THRESHOLD = 2 ** -12;

/** The pairs plus the updates between two yields. */
const OPERATIONS_PER_CHUNK = 2 ** 16;

/** The kernel computes the dense part for a block of rows: about 8 MB of distances. */
const BLOCK_DISTANCES = 2 ** 20;
const MIN_BLOCK_ROWS = 8;
const MAX_BLOCK_ROWS = 512;

/**
 * Completes `distances[from..to)` of the current row, adds each to its target's total, and returns
 * their sum. One loop does all three, as the additions overlap with the square roots.
 */
type RangeCompleter = (from: number, to: number) => number;

export type SparseRowVisitor = (
  i: number,
  distances: Float64Array,
  from: number,
  to: number,
  completeRange: RangeCompleter,
) => void;

/**
 * Calls `visit` with the distances from each of `rows` to its range of `targets`, which must be
 * split at the same columns. It yields `pairCost` per distance.
 */
export function scanSparseDistances(
  options: SparseScanOptions,
  rows: SplitRowSet,
  targets: SplitRowSet,
  visit: DistanceVisitor,
): Job {
  const totals = new Float64Array(targets.indices.length);
  return scanSparseRows(options, rows, targets, totals, (i, distances, from, to, completeRange) => {
    completeRange(from, to);
    visit(i, distances, 0, from, to);
  });
}

/**
 * Like `scanSparseDistances`, but `visit` must complete each part of its range before reading it.
 */
export function* scanSparseRows(
  { distance, pairCost, getRange }: SparseScanOptions,
  rows: SplitRowSet,
  targets: SplitRowSet,
  totals: Float64Array,
  visit: SparseRowVisitor,
): Job {
  const { isAbsolute, isSqrtApplied, additiveDistance } = BASE_DISTANCES[distance];
  const targetRows = { points: targets.sparse, indices: targets.indices };
  const subtractOverlaps = yield* createOverlapSubtractor(rows.sparse, targetRows, isAbsolute);
  const norms = new Float64Array(targets.indices.length);
  yield* iterateSparseRows(
    targetRows,
    0,
    (row, j) => (norms[j] = computeNorm(targets.sparse, row, isAbsolute)),
  );

  const visitRow = (i: number, distances: Float64Array, from: number, to: number) => {
    const row = rows.indices[i];
    const state = {
      distances,
      totals,
      norms,
      norm: computeNorm(rows.sparse, row, isAbsolute),
      isSqrtApplied,
      sum: -0,
    };
    const updateCount = subtractOverlaps(distances, row, from, to);
    visit(i, distances, from, to, (start, end) => {
      state.sum = 0;
      for (let j = start; (j = finishDistances(state, j, end)) < end; j++) {
        const value = computeDirectDistance(rows, row, targets, targets.indices[j], isAbsolute);
        distances[j] = isSqrtApplied ? Math.sqrt(value) : value;
        totals[j] += distances[j];
        state.sum += distances[j];
      }
      return state.sum;
    });
    return updateCount;
  };

  const rowCount = rows.indices.length;
  const targetCount = targets.indices.length;
  const maxBlockRows = Math.max(
    MIN_BLOCK_ROWS,
    Math.min(MAX_BLOCK_ROWS, (BLOCK_DISTANCES / targetCount) & -8),
  );
  const blockRowCount = rows.dense ? Math.min(maxBlockRows, rowCount) : 1;
  const block = Array.from({ length: blockRowCount }, () => new Float64Array(targetCount));
  for (let i = 0, pairCount = 0, updateCount = 0; i < rowCount; i++) {
    const [from, to] = getRange(i);
    const distances = block[i % blockRowCount];
    if (!rows.dense || !targets.dense) distances.fill(0, from, to);
    else if (i % blockRowCount === 0) {
      const end = Math.min(i + blockRowCount, rowCount);
      const denseScan = scanDistances(
        { distance: additiveDistance },
        { points: rows.dense, indices: rows.indices.subarray(i, end) },
        { points: targets.dense, indices: targets.indices.subarray(from, getRange(end - 1)[1]) },
        (blockRow, values, offset, first, last) => {
          block[blockRow].set(values.subarray(offset + first, offset + last), from + first);
        },
      );
      yield* scaleProgress(denseScan, 0);
    }
    updateCount += visitRow(i, distances, from, to);
    pairCount += to - from;
    if (pairCount + updateCount < OPERATIONS_PER_CHUNK && i + 1 < rowCount) continue;
    yield pairCount * pairCost;
    pairCount = updateCount = 0;
  }
}

/** Returns the Manhattan or squared Euclidean distance, without cancellation. */
export function computeDirectDistance(
  a: ColumnSplit,
  i: number,
  b: ColumnSplit,
  j: number,
  isAbsolute = false,
): number {
  const computeDenseDistance = isAbsolute ? computeManhattanDistance : computeSquaredDistance;
  let sum = a.dense && b.dense ? computeDenseDistance(a.dense, i, b.dense, j) : 0;
  visitDifferences(a.sparse, i, b.sparse, j, (difference) => {
    sum += isAbsolute ? Math.abs(difference) : difference * difference;
  });
  return sum;
}

interface RowState {
  /** Minus the overlap with each target, plus the distance in the dense columns. */
  readonly distances: Float64Array;
  readonly totals: Float64Array;
  readonly norms: Float64Array;
  readonly norm: number;
  readonly isSqrtApplied: boolean;
  sum: number;
}

/**
 * Completes the distances [from, to). Stops at the first one that cancels, and returns its index.
 */
function finishDistances(state: RowState, from: number, to: number): number {
  const { distances, totals, norms, norm, isSqrtApplied } = state;
  let sum = 0;
  let j = from;
  for (; j < to; j++) {
    const normSum = norm + norms[j];
    const value = normSum + distances[j];
    if (value < CANCELLATION_THRESHOLD * normSum) break;
    const distance = isSqrtApplied ? Math.sqrt(value) : value;
    distances[j] = distance;
    totals[j] += distance;
    sum += distance;
  }
  state.sum += sum;
  return j;
}
