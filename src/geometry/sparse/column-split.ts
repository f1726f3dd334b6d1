/**
 * Moves a few columns of sparse X into dense rows, whose distances come from the SIMD kernel.
 *
 * - A column of large values, such as a year, would cancel every distance that is computed from
 *   norms. Dense rows use direct differences where that happens.
 * - A column that a fraction p of the rows has costs p² scalar updates per pair of rows, so on long
 *   documents a few frequent terms take most of the time.
 */
import type { Points } from '../../input/points';
import { getRowsPerChunk, iterateChunks, type Coroutine } from '../../numeric/coroutine';
import { invertIndices, range } from '../../numeric/ranges';
import { iterateSparseRows, type SparsePoints } from '../../numeric/sparse-rows';
import type { LargeColumn } from './large-columns';

/** The rows that a distance reads, and the large columns of X before any scaling of its rows. */
export interface SparseRows {
  readonly points: SparsePoints;
  readonly largeColumns: readonly LargeColumn[];
}

/** The rows as the sum of two parts with disjoint columns. */
export interface ColumnSplit {
  readonly sparse: SparsePoints;
  readonly dense?: Points;
}

/** In a pass over pairs, the fraction of the rows from which a column is faster in the kernel. */
const MIN_FREQUENCY = 0.25;

/** The kernel's fixed cost per pair, in scalar updates. */
const KERNEL_OVERHEAD = 5;

/** Splits off the large columns, for distances to centroids. */
export function splitForCentroids({ points, largeColumns }: SparseRows): Coroutine<ColumnSplit> {
  return splitColumns(
    points,
    largeColumns.map(([column]) => column),
  );
}

/** Splits off the frequent columns, if they outweigh the kernel's overhead or one is large. */
export function* splitForPairs({ points, largeColumns }: SparseRows): Coroutine<ColumnSplit> {
  const { indices, indptr } = points;
  const n = indptr.length - 1;
  const counts = new Int32Array(points.dimensions);
  yield* iterateChunks(indices.length, getRowsPerChunk(1), 0, (from, to) => {
    for (let p = from; p < to; p++) counts[indices[p]]++;
  });
  const frequentColumns: number[] = [];
  let updatesPerPair = 0;
  for (let column = 0; column < counts.length; column++) {
    if (counts[column] < MIN_FREQUENCY * n) continue;
    frequentColumns.push(column);
    updatesPerPair += (counts[column] / n) ** 2;
  }
  // Cancellation costs more than an update, so it matters at a lower frequency.
  const cancellingColumns = largeColumns.flatMap(([column, count]) =>
    count < (MIN_FREQUENCY / 2) * n ? [] : column,
  );
  if (updatesPerPair < KERNEL_OVERHEAD && cancellingColumns.length === 0) return { sparse: points };
  return yield* splitColumns(points, [...new Set([...cancellingColumns, ...frequentColumns])]);
}

function* splitColumns(points: SparsePoints, columns: number[]): Coroutine<ColumnSplit> {
  const dimensions = columns.length;
  if (dimensions === 0) return { sparse: points };
  const { data, indices, indptr } = points;
  const n = indptr.length - 1;
  const denseColumns = invertIndices(Int32Array.from(columns), points.dimensions);
  const dense = { data: new Float64Array(n * dimensions), dimensions };
  const sparse = {
    data: new Float64Array(data.length),
    indices: new Int32Array(data.length),
    indptr: new Int32Array(n + 1),
    dimensions: points.dimensions,
  };
  yield* iterateSparseRows({ points, indices: range(n) }, 0, (row) => {
    let length = sparse.indptr[row];
    for (let p = indptr[row]; p < indptr[row + 1]; p++) {
      const denseColumn = denseColumns[indices[p]];
      if (denseColumn >= 0) dense.data[row * dimensions + denseColumn] = data[p];
      else {
        sparse.indices[length] = indices[p];
        sparse.data[length++] = data[p];
      }
    }
    sparse.indptr[row + 1] = length;
  });
  return { sparse, dense };
}
