/** Indexes that compare the set of intra-cluster distances with the set of inter-cluster ones. */
import { DISTANCE_SET_SCHEMA } from '../../input/internal-schemas';
import { deriveLazy } from '../../jobs/lazy';
import { createUndefinedScore, FALLBACK_MAGNITUDE } from '../../metric-definition';
import { sumCompensated } from '../../numeric/floating-point';
import type { Partition } from '../partition';
import { requestStatistics } from '../planners/planner';
import { planConcordance, planExcessSums } from '../planners/ranks';
import { ZERO_INTER_CLUSTER_DISTANCES, type InternalMetric } from './internal-metric';

const ALL_TIED = 'all distances tie';

const COMMON_FIELDS = {
  kind: 'internal',
  options: DISTANCE_SET_SCHEMA,
  allowsZeroRows: true,
  isUndefinedIfTrivial: true,
  isSubsampleIsolated: true,
} as const;

export const cIndex = {
  ...COMMON_FIELDS,
  code: 'CI',
  type: 'min',
  range: [0, 1],
  best: 0,
  fallback: 1,
  compute: (geometry, { distance }) =>
    deriveLazy(
      [planExcessSums(geometry.getPlanner(distance))],
      ({ aboveMinimum, belowMaximum, isTied }) =>
        isTied ? createUndefinedScore(ALL_TIED) : aboveMinimum / (aboveMinimum + belowMaximum),
    ),
} as const satisfies InternalMetric;

export const mcclainRaoIndex = {
  ...COMMON_FIELDS,
  code: 'MRI',
  type: 'min',
  range: [0, Infinity],
  best: 0,
  fallback: FALLBACK_MAGNITUDE,
  compute: (geometry, { distance }) =>
    requestStatistics(
      geometry.getPlanner(distance),
      ['intraClusterSums', 'interClusterSums'],
      ({ intraClusterSums, interClusterSums }) => {
        const { rows, clusterCount, intraClusterPairCount, interClusterPairCount } =
          geometry.partition;
        // Both sums count each pair twice.
        const intra = sumCompensated(rows.length, (i) => intraClusterSums[rows[i]]);
        const inter = sumCompensated(clusterCount, (k) => interClusterSums[k]);
        if (inter === 0) return createUndefinedScore(ZERO_INTER_CLUSTER_DISTANCES);
        return intra / intraClusterPairCount / (inter / interClusterPairCount);
      },
    ),
} as const satisfies InternalMetric;

export const gammaIndex = {
  ...COMMON_FIELDS,
  code: 'GAI',
  type: 'max',
  range: [-1, 1],
  best: 1,
  fallback: -1,
  compute: (geometry, { distance }) =>
    deriveLazy([planConcordance(geometry.getPlanner(distance))], ({ concordant, discordant }) => {
      if (concordant + discordant === 0n) return createUndefinedScore(ALL_TIED);
      return Number(concordant - discordant) / Number(concordant + discordant);
    }),
} as const satisfies InternalMetric;

export const gplusIndex = {
  ...COMMON_FIELDS,
  code: 'GPI',
  type: 'min',
  range: [0, 1],
  best: 0,
  fallback: 1,
  compute: (geometry, { distance }) =>
    deriveLazy(
      [planConcordance(geometry.getPlanner(distance))],
      ({ discordant }) => Number(discordant) / countPairsOfDistances(geometry.partition),
    ),
} as const satisfies InternalMetric;

export const tauIndex = {
  ...COMMON_FIELDS,
  code: 'TauI',
  type: 'max',
  range: [-1, 1],
  best: null,
  fallback: -1,
  compute: (geometry, { distance }) =>
    deriveLazy([planConcordance(geometry.getPlanner(distance))], ({ concordant, discordant }) => {
      const { partition } = geometry;
      const comparisonCount = partition.intraClusterPairCount * partition.interClusterPairCount;
      return (
        Number(concordant - discordant) /
        Math.sqrt(comparisonCount * countPairsOfDistances(partition))
      );
    }),
} as const satisfies InternalMetric;

/** Returns M = N(N − 1)/2, for N distances. */
function countPairsOfDistances({ pairCount }: Partition): number {
  return (pairCount * (pairCount - 1)) / 2;
}
