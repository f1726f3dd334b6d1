/** Information-theoretic scores, computed from the cached entropies. */
import { AVERAGE_SCHEMA, BETA_SCHEMA } from '../../input/external-schemas';
import type { ContingencyCache } from '../contingency-cache';
import { computeHarmonicMean } from './arithmetic';
import { ONE_CLUSTER, createUndefinedScore } from '../../metric-definition';
import type { ExternalMetric } from './external-metric';

const ONE_CLASS = 'there are fewer than 2 classes';

/** Each returns mean(base + x, base + y) − base, without cancellation. */
const MEANS = {
  arithmetic: (x: number, y: number) => (x + y) / 2,
  geometric: (x: number, y: number, base: number) =>
    x === y ? x : (base * (x + y) + x * y) / (Math.sqrt((base + x) * (base + y)) + base),
  min: (x: number, y: number) => Math.min(x, y),
  max: (x: number, y: number) => Math.max(x, y),
};

function computeHomogeneity({ table, entropies }: ContingencyCache): number | undefined {
  return table.classCount < 2 ? undefined : entropies.mutual / entropies.classes;
}

function computeCompleteness({ table, entropies }: ContingencyCache): number | undefined {
  return table.clusterCount < 2 ? undefined : entropies.mutual / entropies.clusters;
}

export const homogeneityScore = {
  code: 'HS',
  kind: 'external',
  type: 'max',
  range: [0, 1],
  best: 1,
  fallback: 1,
  compute: (contingency) => computeHomogeneity(contingency) ?? createUndefinedScore(ONE_CLASS),
} as const satisfies ExternalMetric;

export const completenessScore = {
  code: 'CS',
  kind: 'external',
  type: 'max',
  range: [0, 1],
  best: 1,
  fallback: 1,
  compute: (contingency) => computeCompleteness(contingency) ?? createUndefinedScore(ONE_CLUSTER),
} as const satisfies ExternalMetric;

export const mutualInfoScore = {
  code: 'MIS',
  kind: 'external',
  type: 'max',
  range: [0, Infinity],
  best: null,
  compute: ({ entropies }) => entropies.mutual,
} as const satisfies ExternalMetric;

export const normalizedMutualInfoScore = {
  code: 'NMIS',
  kind: 'external',
  type: 'max',
  range: [0, 1],
  best: 1,
  fallback: 0,
  options: AVERAGE_SCHEMA,
  compute({ table, entropies }, { averageMethod = 'arithmetic' }) {
    if (table.classCount < 2) return createUndefinedScore(ONE_CLASS);
    if (table.clusterCount < 2) return createUndefinedScore(ONE_CLUSTER);
    return entropies.mutual / MEANS[averageMethod](entropies.classes, entropies.clusters, 0);
  },
} as const satisfies ExternalMetric;

export const vMeasureScore = {
  code: 'VMS',
  kind: 'external',
  type: 'max',
  range: [0, 1],
  best: 1,
  fallback: 0,
  options: BETA_SCHEMA,
  compute(contingency, { beta = 1 }) {
    const h = computeHomogeneity(contingency) ?? 1;
    const c = computeCompleteness(contingency) ?? 1;
    if (h === 0 && c === 0) return createUndefinedScore('the labelings are independent');
    return computeHarmonicMean(h, c, beta);
  },
} as const satisfies ExternalMetric;

export const entropyScore = {
  code: 'EnS',
  kind: 'external',
  type: 'min',
  range: [0, Infinity],
  best: 0,
  compute: ({ entropies }) => entropies.classesGivenClusters / Math.LN2,
} as const satisfies ExternalMetric;

export const variationOfInformationScore = {
  code: 'VIS',
  kind: 'external',
  type: 'min',
  range: [0, Infinity],
  best: 0,
  compute: ({ entropies }) =>
    (entropies.classesGivenClusters + entropies.clustersGivenClasses) / Math.LN2,
} as const satisfies ExternalMetric;

export const adjustedMutualInfoScore = {
  code: 'AMIS',
  kind: 'external',
  type: 'max',
  range: [-Infinity, 1],
  best: 1,
  options: AVERAGE_SCHEMA,
  compute(contingency, { averageMethod = 'arithmetic' }) {
    const { table, entropies } = contingency;
    if (entropies.classesGivenClusters === 0 && entropies.clustersGivenClasses === 0) return 1;
    const groupCounts = [table.classCount, table.clusterCount];
    if (groupCounts.includes(1) || groupCounts.includes(table.total)) return 0;

    // H(Y) − E[I] = E[H(Y|P)] and I − E[I] = E[H(Y|P)] − H(Y|P), and likewise for P.
    const { classesGivenClusters: y, clustersGivenClasses: p } = contingency.expectedEntropies;
    const gain = y <= p ? y - entropies.classesGivenClusters : p - entropies.clustersGivenClasses;
    const expected = Math.min(entropies.classes, entropies.clusters) - Math.min(y, p);
    return gain / MEANS[averageMethod](y, p, expected);
  },
} as const satisfies ExternalMetric;
