/** The distance statistics from which SI, DHI and DI are computed. */
import type { BaseDistance } from '../../distance/base-distances';
import type { Points } from '../../input/points';
import type { Partition } from '../partition';
import { NearestClusters } from './nearest-clusters';

/** A set of points and the distance between them. */
export interface DistanceSpace {
  readonly distance: BaseDistance;
  readonly points: Points;
}

export interface DistanceStatistics {
  /** Per row, the sum of its distances to the other rows of its cluster. */
  readonly intraClusterSums: Float64Array;
  readonly nearest: NearestClusters;
  /** Per cluster, the sum of the distances from its rows to those of all other clusters. */
  readonly interClusterSums: Float64Array;
  /** The minimum inter-cluster distance. */
  readonly separation: number;
  /** The minimum distance from a centroid to a point of another cluster. */
  readonly centroidSeparation: number;
  /** The maximum intra-cluster distance. */
  readonly diameter: number;
}

export type StatisticName = keyof DistanceStatistics;

/** The all-pairs pass computes these; for a subsample, only `intraClusterSums` and `nearest`. */
export type PairwiseStatisticName = Exclude<StatisticName, 'centroidSeparation'>;

/** The statistics that follow from each row's per-cluster sums. SI and DHI read only these. */
export type DistanceSums = Pick<
  DistanceStatistics,
  'intraClusterSums' | 'nearest' | 'interClusterSums'
>;

/** Returns true for the minimum and maximum distance, which do not follow from sums. */
export function isExtremum(name: StatisticName): boolean {
  return name === 'separation' || name === 'diameter';
}

export function createDistanceSums(partition: Partition): DistanceSums {
  const { rowCount, clusterCount } = partition;
  return {
    intraClusterSums: new Float64Array(rowCount),
    nearest: new NearestClusters(partition),
    interClusterSums: new Float64Array(clusterCount),
  };
}

/** Accumulates a row's K per-cluster sums, which start at `sums[offset]`. */
export function accumulateRowSums(
  { intraClusterSums, nearest, interClusterSums }: DistanceSums,
  { clusterOf, sizes }: Partition,
  row: number,
  sums: Float64Array,
  offset = 0,
): void {
  const ownCluster = clusterOf[row];
  let interClusterSum = 0;
  let cutoff = Infinity;
  for (let k = 0; k < sizes.length; k++) {
    if (k === ownCluster) continue;
    const sum = sums[offset + k];
    interClusterSum += sum;
    if (sum <= sizes[k] * cutoff) cutoff = nearest.update(row, k, sum / sizes[k]);
  }
  intraClusterSums[row] = sums[offset + ownCluster];
  interClusterSums[ownCluster] += interClusterSum;
}

/** Collects each named statistic from the object that `getSource` returns for it. */
export function pickStatistics<Name extends StatisticName>(
  names: readonly Name[],
  getSource: (name: Name, index: number) => Partial<DistanceStatistics>,
): Pick<DistanceStatistics, Name> {
  const entries = names.map((name, index) => [name, getSource(name, index)[name]]);
  return Object.fromEntries(entries) as Pick<DistanceStatistics, Name>;
}
