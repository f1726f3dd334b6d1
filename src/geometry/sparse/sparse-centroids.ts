/** Computes the centroid statistics of sparse rows. The centroids are sparse double-doubles. */
import { iterateChunks, type Coroutine } from '../../numeric/coroutine';
import { range } from '../../numeric/ranges';
import {
  computeNorm,
  SPARSE_ROWS_PER_CHUNK,
  SparseRowBuilder,
  type SparsePoints,
} from '../../numeric/sparse-rows';
import {
  divideSums,
  RadiusAccumulator,
  summarizeDispersion,
  type CentroidStatistics,
} from '../centroids/dispersion';
import type { Partition } from '../partition';
import { CANCELLATION_THRESHOLD, computeDirectDistance, scanSparseDistances } from './distances';

/** Disjoint groups of rows. */
type RowGroups = Pick<Partition, 'clusterCount' | 'getMembers'>;

/** Cost of one row in each of the three passes over X. */
const ROW_COST = 1000;

export function estimateSparseCentroidCost({ sampleCount, clusterCount }: Partition): number {
  return ROW_COST * (3 * sampleCount + clusterCount);
}

export function* computeSparseCentroids(
  points: SparsePoints,
  partition: Partition,
  pairCost: number,
): Coroutine<CentroidStatistics> {
  const means = yield* averageGroups(points, partition);
  const center = yield* averageGroups(points, createSingleGroup(partition.rows));
  const centroids = { points: means, indices: range(partition.clusterCount) };
  const radii = new RadiusAccumulator(partition);
  yield* visitRadii(points, partition, means, (row, k, squared) => radii.add(row, k, squared));
  const squaredOffsets = new Float64Array(partition.clusterCount);
  yield* visitRadii(means, createSingleGroup(centroids.indices), center, (k, _, squared) => {
    squaredOffsets[k] = squared;
  });
  return {
    ...summarizeDispersion(partition, radii, squaredOffsets),
    scanRows: (indices, visit) =>
      scanSparseDistances(
        { distance: 'sqeuclidean', pairCost },
        { points, indices },
        centroids,
        visit,
      ),
    scanCentroids: (visit) =>
      scanSparseDistances({ distance: 'euclidean', pairCost }, centroids, undefined, visit),
  };
}

function createSingleGroup(rows: Int32Array): RowGroups {
  return { clusterCount: 1, getMembers: () => rows };
}

function iterateRows(rows: Int32Array, visit: (row: number) => void): Coroutine {
  return iterateChunks(rows.length, SPARSE_ROWS_PER_CHUNK, ROW_COST, (from, to) => {
    for (let i = from; i < to; i++) visit(rows[i]);
  });
}

function* averageGroups(points: SparsePoints, groups: RowGroups): Coroutine<SparsePoints> {
  const { data, indices, indptr, dimensions } = points;
  const { clusterCount } = groups;
  const capacity = Math.min(data.length, clusterCount * dimensions);
  const builder = new SparseRowBuilder(clusterCount, dimensions, capacity, true);
  for (let k = 0; k < clusterCount; k++) {
    yield* iterateRows(groups.getMembers(k), (row) =>
      builder.addEntries(data, indices, indptr[row], indptr[row + 1]),
    );
    builder.finishRow();
  }
  const means = builder.build() as Required<SparsePoints>;
  for (let k = 0; k < clusterCount; k++) {
    divideSums(means, means.indptr[k], means.indptr[k + 1], groups.getMembers(k).length);
    yield 0;
  }
  return means;
}

/** Calls `visit` with the squared distance from each row to the centroid of its group. */
function* visitRadii(
  points: SparsePoints,
  groups: RowGroups,
  means: SparsePoints,
  visit: (row: number, group: number, squaredRadius: number) => void,
): Coroutine {
  const { data, indices, indptr } = points;
  const centroid = new Float64Array(points.dimensions);
  for (let k = 0; k < groups.clusterCount; k++) {
    const [from, to] = [means.indptr[k], means.indptr[k + 1]];
    for (let q = from; q < to; q++) centroid[means.indices[q]] = means.data[q];
    const centroidNorm = computeNorm(means, k);
    yield* iterateRows(groups.getMembers(k), (row) => {
      let dot = 0;
      for (let p = indptr[row]; p < indptr[row + 1]; p++) dot += data[p] * centroid[indices[p]];
      const normSum = centroidNorm + computeNorm(points, row);
      const isAccurate = normSum - 2 * dot >= CANCELLATION_THRESHOLD * normSum;
      visit(row, k, isAccurate ? normSum - 2 * dot : computeDirectDistance(points, row, means, k));
    });
    for (let q = from; q < to; q++) centroid[means.indices[q]] = 0;
  }
}
