/** Scales sparse rows to unit norm for cosine distance. An all-zero row stays empty. */
import type { SparseFeatures } from '../../input/csr';
import { getRowCount } from '../../input/points';
import { iterateChunks, type Coroutine } from '../../numeric/coroutine';
import { computeNorm, SPARSE_ROWS_PER_CHUNK, type SparsePoints } from '../../numeric/sparse-rows';
import { detectEpsilon, findRepresentatives, getProjectionWeight } from './parallel-rows';

export function* computeSparseUnitRows(X: SparseFeatures): Coroutine<SparsePoints> {
  const { indices, indptr, columnIds } = X;
  const n = getRowCount(X);
  const data = new Float64Array(X.data);
  const points = { ...X, data };
  const projections = new Float64Array(n);
  let maxLength = 0;
  yield* iterateChunks(n, SPARSE_ROWS_PER_CHUNK, 0, (from, to) => {
    for (let row = from; row < to; row++) {
      projections[row] = normalizeRow(points, row, columnIds);
      maxLength = Math.max(maxLength, indptr[row + 1] - indptr[row]);
    }
  });

  // The relative error of two unit vectors' coordinates, due to the rounding of X and of its scaling.
  const tolerance = 2 * (2 * detectEpsilon(X.data) + maxLength * Number.EPSILON);
  const isParallel = (a: number, b: number) => {
    if (indptr[a + 1] - indptr[a] !== indptr[b + 1] - indptr[b]) return false;
    for (let p = indptr[a], q = indptr[b]; p < indptr[a + 1]; p++, q++) {
      if (indices[p] !== indices[q]) return false;
      if (Math.abs(data[p] - data[q]) > tolerance * Math.abs(data[p])) return false;
    }
    return true;
  };
  const maxDifference = 2 * tolerance * Math.sqrt(maxLength);
  const representatives = yield* findRepresentatives(projections, maxDifference, isParallel);
  representatives.forEach((source, row) => {
    if (source !== row) data.copyWithin(indptr[row], indptr[source], indptr[source + 1]);
  });
  return points;
}

/** Scales the row in place, and returns its projection for `findRepresentatives`. */
function normalizeRow(points: SparsePoints, row: number, columnIds: Uint32Array): number {
  const { data, indices, indptr } = points;
  const [from, to] = [indptr[row], indptr[row + 1]];
  // The first division keeps the squares from underflowing.
  const manhattanNorm = computeNorm(points, row, true);
  for (let p = from; p < to; p++) data[p] /= manhattanNorm;
  const norm = Math.sqrt(computeNorm(points, row));
  let projection = 0;
  for (let p = from; p < to; p++) {
    data[p] /= norm;
    projection += data[p] * getProjectionWeight(columnIds[indices[p]]);
  }
  return projection;
}
