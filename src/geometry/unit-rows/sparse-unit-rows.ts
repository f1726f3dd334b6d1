/** Scales sparse rows to unit norm for cosine distance. An all-zero row stays empty. */
import { getRowCount } from '../../input/points';
import type { SparseFeatures } from '../../input/sparse/canonical-rows';
import type { Coroutine } from '../../numeric/coroutine';
import { range } from '../../numeric/ranges';
import {
  computeNorm,
  getRowLength,
  iterateSparseRows,
  type SparsePoints,
} from '../../numeric/sparse-rows';
import {
  findRepresentatives,
  FLOAT32_EPSILON,
  getProjectionWeight,
  isRoundedToFloat32,
} from './parallel-rows';

export function* computeSparseUnitRows(X: SparseFeatures): Coroutine<SparsePoints> {
  const { indices, indptr } = X;
  const n = getRowCount(X);
  const data = new Float64Array(X.data.length);
  const points = { ...X, data };
  const allRows = { points, indices: range(n) };
  const projections = new Float64Array(n);
  const roundedFlags = new Uint8Array(n);
  // The relative error of a unit vector's coordinates, due to the rounding of X and of its scaling.
  const getTolerance = (row: number) =>
    2 * (roundedFlags[row] ? FLOAT32_EPSILON : Number.EPSILON) +
    getRowLength(X, row) * Number.EPSILON;
  let maxDifference = 0;
  yield* iterateSparseRows(allRows, 0, (row) => {
    roundedFlags[row] = Number(isRoundedToFloat32(X.data, indptr[row], indptr[row + 1]));
    projections[row] = normalizeRow(X, row, data);
    maxDifference = Math.max(
      maxDifference,
      4 * getTolerance(row) * Math.sqrt(getRowLength(X, row)),
    );
  });

  const isParallel = (a: number, b: number) => {
    if (getRowLength(X, a) !== getRowLength(X, b)) return false;
    const tolerance = getTolerance(a) + getTolerance(b);
    for (let p = indptr[a], q = indptr[b]; p < indptr[a + 1]; p++, q++) {
      if (indices[p] !== indices[q]) return false;
      if (Math.abs(data[p] - data[q]) > tolerance * Math.abs(data[p])) return false;
    }
    return true;
  };
  const representatives = yield* findRepresentatives({
    projections,
    roundedFlags,
    maxDifference,
    isParallel,
  });
  yield* iterateSparseRows(allRows, 0, (row) => {
    const source = representatives[row];
    if (source !== row) data.copyWithin(indptr[row], indptr[source], indptr[source + 1]);
  });
  return points;
}

/** Writes the unit row to `unitData`, and returns its projection for `findRepresentatives`. */
function normalizeRow(X: SparseFeatures, row: number, unitData: Float64Array): number {
  const { data, indices, indptr, columnIds } = X;
  const from = indptr[row];
  const to = indptr[row + 1];
  // The prescale keeps the squares from underflowing.
  const prescale = Math.min(1 / computeNorm(X, row, true), Number.MAX_VALUE);
  let squaredNorm = 0;
  let projection = 0;
  for (let p = from; p < to; p++) {
    const entry = data[p] * prescale;
    squaredNorm += entry * entry;
    projection += entry * getProjectionWeight(columnIds[indices[p]]);
  }
  const factor = from < to ? 1 / Math.sqrt(squaredNorm) : 0;
  for (let p = from; p < to; p++) unitData[p] = data[p] * prescale * factor;
  return projection * factor;
}
