/**
 * Brute-force passes over pairs of rows.
 *
 * A pass sums each row's distances to each cluster. It keeps the intra-cluster sum, the minimum
 * mean to another cluster and an inter-cluster total, so the result takes O(n) memory. Distances do
 * not depend on the labels, so one pass can serve several labelings of the same X.
 */
import { getPaddedLength, type Panel, type TileOptions } from '../../distance/tile';
import type { Job } from '../../jobs/job';
import type { Coroutine } from '../../numeric/coroutine';
import { countingSort } from '../../numeric/counting-sort';
import { range } from '../../numeric/ranges';
import type { Partition } from '../partition';
import { getMaxPanelRows, splitIntoPanels } from '../tiling';
import { reduceTiles, type ClusterSumsCallback } from './cluster-sums';
import { selectTileLayout } from './layout';
import {
  createDistanceSums,
  isExtremum,
  pickStatistics,
  type DistanceSpace,
  type DistanceStatistics,
  type PairwiseStatisticName,
} from './statistics';

/** The running statistics of one labeling. A pass returns only those that it completes. */
type StatisticsAccumulator = {
  -readonly [Name in PairwiseStatisticName]: DistanceStatistics[Name];
};

/** Consecutive small clusters are grouped into one tile of up to this many rows. */
const MAX_GROUPED_ROWS = 64;

/**
 * Computes the requested statistics of each labeling in one pass. With `subsample`, it computes
 * only the distances from those rows to all rows.
 */
export function* reduceAllPairs<Name extends PairwiseStatisticName>(
  { distance, points }: DistanceSpace,
  partitions: readonly Partition[],
  requestedNames: readonly Name[],
  subsample?: Int32Array,
): Job<Pick<DistanceStatistics, Name>[]> {
  const layout = selectTileLayout(distance, points.dimensions, partitions, subsample?.length);
  const { rowSize, columnSize, isSymmetric } = layout;
  const indices = yield* sortRows(partitions);
  const rows = yield* splitIntoPanels(
    { points, indices: subsample ?? indices },
    rowSize,
    partitions,
  );
  const columns = isSymmetric
    ? undefined
    : yield* splitIntoPanels({ points, indices }, columnSize, partitions);

  const accumulators = partitions.map(createAccumulator);
  const tileOptions = { distance, hasExtrema: requestedNames.some(isExtremum) };
  yield* accumulatePanels(accumulators, tileOptions, partitions, rows, columns);
  yield 'barrier';
  return accumulators.map((each) => pickStatistics(requestedNames, () => each));
}

/** Computes only the intra-cluster distances, from all rows or from `subsample`. */
export function* reduceIntraClusterPairs<Name extends 'intraClusterSums' | 'diameter'>(
  { points, ...options }: DistanceSpace & Pick<TileOptions, 'inversePower' | 'isDirect'>,
  partition: Partition,
  requestedNames: readonly Name[],
  subsample?: Int32Array,
): Job<Pick<DistanceStatistics, Name>> {
  const { rows, clusterOf, clusterCount } = partition;
  const accumulator = createAccumulator(partition);
  const tileOptions = {
    ...options,
    scope: 'intra-cluster',
    hasExtrema: requestedNames.some(isExtremum),
  } as const;
  const size = getMaxPanelRows(points.dimensions);
  const createPanels = (indices: Int32Array) =>
    splitIntoPanels({ points, indices }, size, [partition]);
  for (let k = 0, from = 0, subsampleEnd = 0; k < clusterCount; k++) {
    const to = partition.getEndOffset(k);
    if (k + 1 < clusterCount && partition.getEndOffset(k + 1) - from <= MAX_GROUPED_ROWS) continue;
    const first = subsampleEnd;
    while (
      subsample &&
      subsampleEnd < subsample.length &&
      clusterOf[subsample[subsampleEnd]] <= k
    ) {
      subsampleEnd++;
    }
    const memberPanels = yield* createPanels(rows.subarray(from, to));
    const subsamplePanels =
      subsample && (yield* createPanels(subsample.subarray(first, subsampleEnd)));
    yield* accumulatePanels(
      [accumulator],
      tileOptions,
      [partition],
      subsamplePanels ?? memberPanels,
      subsamplePanels && memberPanels,
    );
    from = to;
  }
  yield 'barrier';
  return pickStatistics(requestedNames, () => accumulator);
}

/**
 * Returns the rows that any labeling scores, sorted lexicographically by their clusters, as the
 * kernel is fastest on long runs of one cluster.
 */
function* sortRows(partitions: readonly Partition[]): Coroutine<Int32Array> {
  if (partitions.length === 1) return partitions[0].rows;
  let rows: Int32Array = range(partitions[0].rowCount).filter((row) => {
    return partitions.some(({ clusterOf }) => clusterOf[row] >= 0);
  });
  for (const { clusterOf, clusterCount } of partitions.toReversed()) {
    const keys = rows.map((row) => clusterOf[row]);
    rows = countingSort({ keys, min: -1, span: clusterCount + 1 }, rows).items;
    yield 0;
  }
  return rows;
}

function accumulatePanels(
  accumulators: StatisticsAccumulator[],
  tileOptions: TileOptions,
  partitions: readonly Partition[],
  rowPanels: Panel[],
  columnPanels?: Panel[],
): Job {
  const onSums: ClusterSumsCallback = (labeling, cluster, rows, sums) => {
    accumulateClusterSums(
      accumulators[labeling],
      partitions[labeling],
      labeling,
      cluster,
      rows,
      sums,
    );
  };
  return reduceTiles(tileOptions, partitions, rowPanels, columnPanels, onSums, (extrema) => {
    accumulators.forEach((each, labeling) => {
      each.separation = Math.min(each.separation, extrema[2 * labeling]);
      each.diameter = Math.max(each.diameter, extrema[2 * labeling + 1]);
    });
  });
}

function createAccumulator(partition: Partition): StatisticsAccumulator {
  return { separation: Infinity, diameter: 0, ...createDistanceSums(partition) };
}

/** Accumulates the complete sums from a panel's rows to `cluster`. */
function accumulateClusterSums(
  { intraClusterSums, nearest, interClusterSums }: StatisticsAccumulator,
  { sizes }: Partition,
  labeling: number,
  cluster: number,
  { indices, clusters }: Panel,
  sums: Float64Array,
): void {
  const size = sizes[cluster];
  let total = 0;
  const offset = labeling * getPaddedLength({ indices });
  for (let i = 0; i < indices.length; i++) {
    const row = indices[i];
    const ownCluster = clusters[offset + i];
    const sum = sums[i];
    if (ownCluster === cluster) {
      intraClusterSums[row] = sum;
    } else if (ownCluster >= 0) {
      total += sum;
      if (sum <= size * nearest.getCutoff(row)) nearest.update(row, cluster, sum / size);
    }
  }
  interClusterSums[cluster] += total;
}
