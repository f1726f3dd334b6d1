/**
 * Computes the centroid statistics of sparse rows. The centroids are sparse double-doubles. Squared
 * distances are additive over columns, so the columns that are split off use the dense routine.
 */
import { scaleProgress, type Job } from '../../jobs/job';
import type { Coroutine } from '../../numeric/coroutine';
import { range } from '../../numeric/ranges';
import {
  computeNorm,
  iterateSparseRows,
  SparseRowBuilder,
  type SparsePoints,
} from '../../numeric/sparse-rows';
import { computeCentroids } from '../centroids/dense-centroids';
import {
  divideSums,
  RadiusAccumulator,
  summarizeDispersion,
  type CentroidStatistics,
} from '../centroids/dispersion';
import type { Partition } from '../partition';
import { splitForCentroids, type SparseRows } from './column-split';
import { CANCELLATION_THRESHOLD, computeDirectDistance, scanSparseDistances } from './distances';

/** Disjoint groups of rows. */
type RowGroups = Pick<Partition, 'clusterCount' | 'getMembers'>;

/** Cost of one row in each of the two passes over X. */
const ROW_COST = 1000;

export function estimateSparseCentroidCost({ sampleCount, clusterCount }: Partition): number {
  return 2 * ROW_COST * (sampleCount + clusterCount);
}

export function* computeSparseCentroids(
  rows: SparseRows,
  partition: Partition,
  pairCost: number,
): Job<CentroidStatistics> {
  const { clusterCount, sampleCount, sizes } = partition;
  const split = yield* splitForCentroids(rows);
  const dense = split.dense && (yield* scaleProgress(computeCentroids(split.dense, partition), 0));
  const allClusters = { clusterCount: 1, getMembers: () => range(clusterCount) };
  const means = yield* sumGroups(split.sparse, partition);
  const center = yield* sumGroups(means, allClusters);
  yield* divideRows(means, sizes);
  yield* divideRows(center, [sampleCount]);

  const radii = new RadiusAccumulator(partition);
  yield* visitRadii(split.sparse, partition, means, dense?.squaredRadii, (row, k, squared) =>
    radii.add(row, k, squared),
  );
  const squaredOffsets = new Float64Array(clusterCount);
  yield* visitRadii(means, allClusters, center, dense?.squaredOffsets, (k, _, squared) => {
    squaredOffsets[k] = squared;
  });
  const centroids = { sparse: means, dense: dense?.means, indices: range(clusterCount) };
  return {
    ...summarizeDispersion(partition, radii, squaredOffsets),
    scanRows: (indices, visit) =>
      scanSparseDistances(
        { distance: 'sqeuclidean', pairCost, getRange: () => [0, clusterCount] },
        { ...split, indices },
        centroids,
        visit,
      ),
    scanCentroids: (visit) =>
      scanSparseDistances(
        { distance: 'euclidean', pairCost, getRange: (k) => [k + 1, clusterCount] },
        centroids,
        centroids,
        visit,
      ),
  };
}

function* sumGroups(points: SparsePoints, groups: RowGroups): Coroutine<Required<SparsePoints>> {
  const { data, low, indices, indptr, dimensions } = points;
  const { clusterCount } = groups;
  const capacity = Math.min(data.length, clusterCount * dimensions);
  const builder = new SparseRowBuilder(clusterCount, dimensions, capacity, true);
  for (let k = 0; k < clusterCount; k++) {
    yield* iterateSparseRows({ points, indices: groups.getMembers(k) }, ROW_COST, (row) => {
      builder.addEntries(data, indices, indptr[row], indptr[row + 1]);
      if (low) builder.addEntries(low, indices, indptr[row], indptr[row + 1]);
    });
    builder.finishRow();
  }
  return builder.build() as Required<SparsePoints>;
}

function divideRows(sums: Required<SparsePoints>, counts: ArrayLike<number>): Coroutine {
  return iterateSparseRows({ points: sums, indices: range(counts.length) }, 0, (k) => {
    divideSums(sums, sums.indptr[k], sums.indptr[k + 1], counts[k]);
  });
}

/**
 * Calls `visit` with the squared distance from each row to the centroid of its group. `denseParts`
 * has each row's part of it in the other columns.
 */
function* visitRadii(
  points: SparsePoints,
  groups: RowGroups,
  means: SparsePoints,
  denseParts: Float64Array | undefined,
  visit: (row: number, group: number, squaredRadius: number) => void,
): Coroutine {
  const { data, indices, indptr } = points;
  const centroid = new Float64Array(points.dimensions);
  for (let k = 0; k < groups.clusterCount; k++) {
    const [from, to] = [means.indptr[k], means.indptr[k + 1]];
    for (let q = from; q < to; q++) centroid[means.indices[q]] = means.data[q];
    const centroidNorm = computeNorm(means, k);
    yield* iterateSparseRows({ points, indices: groups.getMembers(k) }, ROW_COST, (row) => {
      let dot = 0;
      let norm = 0;
      for (let p = indptr[row]; p < indptr[row + 1]; p++) {
        dot += data[p] * centroid[indices[p]];
        norm += data[p] * data[p];
      }
      const densePart = denseParts?.[row] ?? 0;
      let squared = centroidNorm + norm - 2 * dot + densePart;
      if (squared < CANCELLATION_THRESHOLD * (centroidNorm + norm)) {
        squared = computeDirectDistance({ sparse: points }, row, { sparse: means }, k) + densePart;
      }
      visit(row, k, squared);
    });
    for (let q = from; q < to; q++) centroid[means.indices[q]] = 0;
  }
}
