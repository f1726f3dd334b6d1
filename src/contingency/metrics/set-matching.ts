/** Set-matching scores, computed from the intersections of classes and clusters. */
import { BETA_SCHEMA } from '../../input/external-schemas';
import type { ExternalMetric } from './external-metric';
import { computeHarmonicMean } from './arithmetic';

export const purityScore = {
  code: 'PuS',
  kind: 'external',
  type: 'max',
  range: [0, 1],
  best: 1,
  compute: ({ table, overlaps }) => overlaps.clusterMaxSum / table.total,
} as const satisfies ExternalMetric;

export const inversePurityScore = {
  code: 'IPuS',
  kind: 'external',
  type: 'max',
  range: [0, 1],
  best: 1,
  compute: ({ table, overlaps }) => overlaps.classMaxSum / table.total,
} as const satisfies ExternalMetric;

export const bcubedPrecisionScore = {
  code: 'BPrS',
  kind: 'external',
  type: 'max',
  range: [0, 1],
  best: 1,
  compute: ({ table, overlaps }) => overlaps.precisionSum / table.total,
} as const satisfies ExternalMetric;

export const bcubedRecallScore = {
  code: 'BReS',
  kind: 'external',
  type: 'max',
  range: [0, 1],
  best: 1,
  compute: ({ table, overlaps }) => overlaps.recallSum / table.total,
} as const satisfies ExternalMetric;

export const bcubedFScore = {
  code: 'BFS',
  kind: 'external',
  type: 'max',
  range: [0, 1],
  best: 1,
  options: BETA_SCHEMA,
  compute({ table: { total }, overlaps }, { beta = 1 }) {
    const precision = overlaps.precisionSum / total;
    const recall = overlaps.recallSum / total;
    return computeHarmonicMean(precision, recall, beta * beta);
  },
} as const satisfies ExternalMetric;

export const matchedAccuracyScore = {
  code: 'MAS',
  kind: 'external',
  type: 'max',
  range: [0, 1],
  best: 1,
  compute: ({ table, matching }) => matching.matchedCount / table.total,
} as const satisfies ExternalMetric;
