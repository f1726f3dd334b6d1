/**
 * A column that a fraction p of the rows has costs p² scalar updates per pair, so a few frequent
 * terms dominate the time on text. They are copied into dense rows for the SIMD kernel, which also
 * keeps a column with a large offset from cancelling every distance.
 */
import type { NamedBaseDistance } from '../../distance/base-distances';
import type { Points } from '../../input/points';
import { scaleProgress, type Job } from '../../jobs/job';
import { iterateChunks, type Coroutine } from '../../numeric/coroutine';
import { SPARSE_ROWS_PER_CHUNK, type SparsePoints } from '../../numeric/sparse-rows';
import { scanDistances } from '../tiling';

/** The rows as the sum of two parts with disjoint columns. */
export interface ColumnSplit {
  readonly frequent: Points;
  readonly rare: SparsePoints;
}

/** Minimum fraction of rows for a frequent column. The dense copy has under 7 values per nonzero. */
const MIN_FREQUENCY = 0.15;

/** The kernel's fixed cost per pair, in scalar updates. */
const KERNEL_OVERHEAD = 0.8;

/** Returns undefined if the frequent columns cost fewer scalar updates than KERNEL_OVERHEAD. */
export function* splitFrequentColumns(points: SparsePoints): Coroutine<ColumnSplit | undefined> {
  const { data, indices, indptr } = points;
  const n = indptr.length - 1;
  const counts = new Int32Array(points.dimensions);
  yield* iterateChunks(n, SPARSE_ROWS_PER_CHUNK, 0, (from, to) => {
    for (let p = indptr[from]; p < indptr[to]; p++) counts[indices[p]]++;
  });
  let dimensions = 0;
  let updatesPerPair = 0;
  const denseColumns = counts.map((count) => {
    if (count < MIN_FREQUENCY * n) return -1;
    updatesPerPair += (count / n) ** 2;
    return dimensions++;
  });
  if (updatesPerPair < KERNEL_OVERHEAD) return undefined;

  const frequent = { data: new Float64Array(n * dimensions), dimensions };
  const rare = {
    data: new Float64Array(data.length),
    indices: new Int32Array(data.length),
    indptr: new Int32Array(n + 1),
    dimensions: points.dimensions,
  };
  yield* iterateChunks(n, SPARSE_ROWS_PER_CHUNK, 0, (from, to) => {
    for (let row = from, length = rare.indptr[from]; row < to; rare.indptr[++row] = length) {
      for (let p = indptr[row]; p < indptr[row + 1]; p++) {
        const denseColumn = denseColumns[indices[p]];
        if (denseColumn >= 0) frequent.data[row * dimensions + denseColumn] = data[p];
        else {
          rare.indices[length] = indices[p];
          rare.data[length++] = data[p];
        }
      }
    }
  });
  return { frequent, rare };
}

/** Writes the distances in the frequent columns to `block[i][j]`, for `targets` from `first` on. */
export function writeFrequentDistances(
  block: Float64Array[],
  distance: NamedBaseDistance,
  points: Points,
  rows: Int32Array,
  targets: Int32Array,
  first: number,
): Job {
  const scan = scanDistances(
    { distance },
    { points, indices: rows },
    { points, indices: targets.subarray(first) },
    (i, distances, offset, from, to) => {
      block[i].set(distances.subarray(offset + from, offset + to), first + from);
    },
  );
  return scaleProgress(scan, 0);
}
