/** Centroid indexes. W is the within-cluster scatter, and B the between-cluster scatter. */
import { findMin, sumCompensated } from '../../numeric/floating-point';
import { deriveLazy } from '../../jobs/lazy';
import { ONE_CLUSTER, createUndefinedScore, FALLBACK_MAGNITUDE } from '../../metric-definition';
import type { InternalMetric } from './internal-metric';

const ZERO_WITHIN_SCATTER = 'the points of each cluster are identical';
const ZERO_BETWEEN_SCATTER = 'all centroids coincide';
const SAME_CENTROID = 'two centroids coincide';

export const sumSquaredErrorIndex = {
  code: 'SSEI',
  kind: 'internal',
  type: 'min',
  range: [0, Infinity],
  best: 0,
  fallback: FALLBACK_MAGNITUDE,
  compute: ({ centroids }) => deriveLazy([centroids], ({ within }) => within),
} as const satisfies InternalMetric;

export const meanSquaredErrorIndex = {
  code: 'MSEI',
  kind: 'internal',
  type: 'min',
  range: [0, Infinity],
  best: 0,
  fallback: FALLBACK_MAGNITUDE,
  compute: ({ centroids, partition }) =>
    deriveLazy([centroids], ({ within }) => within / partition.sampleCount),
} as const satisfies InternalMetric;

export const ballHallIndex = {
  code: 'BHI',
  kind: 'internal',
  type: 'min',
  range: [0, Infinity],
  best: 0,
  fallback: FALLBACK_MAGNITUDE,
  compute: ({ centroids, partition }) =>
    deriveLazy([centroids], ({ within }) => within / partition.clusterCount),
} as const satisfies InternalMetric;

export const rSquaredIndex = {
  code: 'RSI',
  kind: 'internal',
  type: 'max',
  range: [0, 1],
  best: 1,
  fallback: 0,
  compute: ({ centroids }) =>
    deriveLazy([centroids], ({ within, between }) => {
      if (within + between === 0) return createUndefinedScore('all points are identical');
      return between / (within + between);
    }),
} as const satisfies InternalMetric;

export const calinskiHarabaszIndex = {
  code: 'CHI',
  kind: 'internal',
  type: 'max',
  range: [0, Infinity],
  best: null,
  fallback: 0,
  diverges: 'if perfect',
  isUndefinedIfTrivial: true,
  compute({ centroids, partition: { sampleCount: n, clusterCount: K } }) {
    return deriveLazy([centroids], ({ within, between }) => {
      if (within === 0) return createUndefinedScore(ZERO_WITHIN_SCATTER);
      return between / (K - 1) / (within / (n - K));
    });
  },
} as const satisfies InternalMetric;

export const bealeIndex = {
  code: 'BI',
  kind: 'internal',
  type: 'min',
  range: [0, Infinity],
  best: 0,
  fallback: FALLBACK_MAGNITUDE,
  isUndefinedIfTrivial: true,
  compute({ centroids, partition: { sampleCount: n, clusterCount: K } }) {
    return deriveLazy([centroids], ({ within, between }) => {
      if (between === 0) return createUndefinedScore(ZERO_BETWEEN_SCATTER);
      return within / (n - K) / (between / (K - 1));
    });
  },
} as const satisfies InternalMetric;

export const logSsRatioIndex = {
  code: 'LSRI',
  kind: 'internal',
  type: 'max',
  range: [-Infinity, Infinity],
  best: null,
  fallback: -FALLBACK_MAGNITUDE,
  diverges: 'if perfect',
  compute({ centroids, partition: { clusterCount: K } }) {
    if (K < 2) return createUndefinedScore(ONE_CLUSTER);
    return deriveLazy([centroids], ({ within, between }) => {
      if (within === 0) return createUndefinedScore(ZERO_WITHIN_SCATTER);
      if (between === 0) return createUndefinedScore(ZERO_BETWEEN_SCATTER);
      return Math.log(between) - Math.log(within);
    });
  },
} as const satisfies InternalMetric;

export const banfeldRafteryIndex = {
  code: 'BRI',
  kind: 'internal',
  type: 'min',
  range: [-Infinity, Infinity],
  best: null,
  fallback: FALLBACK_MAGNITUDE,
  diverges: 'if degenerate',
  compute: ({ centroids, partition: { sizes } }) =>
    deriveLazy([centroids], ({ scatters }) => {
      if (scatters.includes(0)) {
        return createUndefinedScore('the points of a cluster are identical');
      }
      return sumCompensated(sizes.length, (k) => sizes[k] * Math.log(scatters[k] / sizes[k]));
    }),
} as const satisfies InternalMetric;

export const xieBeniIndex = {
  code: 'XBI',
  kind: 'internal',
  type: 'min',
  range: [0, Infinity],
  best: 0,
  fallback: FALLBACK_MAGNITUDE,
  isUndefinedIfTrivial: true,
  compute(geometry) {
    const { sampleCount: n } = geometry.partition;
    return deriveLazy(
      [geometry.centroids, geometry.centroidDistances],
      ({ within }, { nearest }) => {
        if (nearest.includes(0)) return createUndefinedScore(SAME_CENTROID);
        return within / n / findMin(nearest) ** 2;
      },
    );
  },
} as const satisfies InternalMetric;

export const daviesBouldinIndex = {
  code: 'DBI',
  kind: 'internal',
  type: 'min',
  range: [0, Infinity],
  best: 0,
  fallback: FALLBACK_MAGNITUDE,
  isUndefinedIfTrivial: true,
  compute(geometry) {
    const { clusterCount: K } = geometry.partition;
    return deriveLazy(
      [geometry.centroids, geometry.centroidDistances],
      (_, { nearest, maxSimilarity }) => {
        if (nearest.includes(0)) return createUndefinedScore(SAME_CENTROID);
        return sumCompensated(K, (k) => maxSimilarity[k]) / K;
      },
    );
  },
} as const satisfies InternalMetric;

export const hartiganIndex = {
  code: 'HI',
  kind: 'internal',
  type: 'min',
  range: [0, Infinity],
  best: 0,
  fallback: FALLBACK_MAGNITUDE,
  isUndefinedIfTrivial: true,
  compute(geometry) {
    const { clusterCount: K, sizes } = geometry.partition;
    return deriveLazy(
      [geometry.centroids, geometry.centroidDistances],
      ({ scatters }, { nearest }) => {
        const merged = scatters.map((scatter, k) => scatter + sizes[k] * nearest[k] ** 2);
        if (merged.includes(0)) {
          return createUndefinedScore('all points of a cluster equal another centroid');
        }
        return sumCompensated(K, (k) => scatters[k] / merged[k]);
      },
    );
  },
} as const satisfies InternalMetric;
