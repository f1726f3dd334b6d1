/** Determinant indexes. **W** is the within-cluster scatter matrix, and **T** the total one. */
import { DETERMINANT_SCHEMA } from '../../input/internal-schemas';
import { deriveLazy } from '../../jobs/lazy';
import { LogScore, createUndefinedScore, FALLBACK_MAGNITUDE } from '../../metric-definition';
import type { InternalMetric } from './internal-metric';

const IS_SINGULAR = 'the within-cluster scatter matrix is singular';
const ALL_EQUAL = 'all entries of the scatter matrix are equal';

export const detRatioIndex = {
  code: 'DRI',
  kind: 'internal',
  type: 'max',
  range: [1, Infinity],
  best: null,
  fallback: -FALLBACK_MAGNITUDE,
  diverges: 'if degenerate',
  compute: (geometry) =>
    deriveLazy([geometry.getScatterMatrices().logRatio], (log) =>
      log === undefined ? createUndefinedScore(IS_SINGULAR) : new LogScore(1, log),
    ),
} as const satisfies InternalMetric;

export const logDetRatioIndex = {
  code: 'LDRI',
  kind: 'internal',
  type: 'max',
  range: [0, Infinity],
  best: null,
  fallback: -FALLBACK_MAGNITUDE,
  diverges: 'if degenerate',
  compute: (geometry) =>
    deriveLazy([geometry.getScatterMatrices().logRatio], (log) =>
      log === undefined ? createUndefinedScore(IS_SINGULAR) : geometry.partition.sampleCount * log,
    ),
} as const satisfies InternalMetric;

export const ksqDetWIndex = {
  code: 'KDI',
  kind: 'internal',
  type: 'min',
  range: [-Infinity, Infinity],
  best: null,
  fallback: FALLBACK_MAGNITUDE,
  diverges: 'if degenerate',
  options: DETERMINANT_SCHEMA,
  compute(geometry, { useNormalized }) {
    const { within, normalized } = geometry.getScatterMatrices();
    const K = geometry.partition.clusterCount;
    return deriveLazy([useNormalized ? normalized : within], (determinant) => {
      if (!determinant) return createUndefinedScore(useNormalized ? ALL_EQUAL : IS_SINGULAR);
      return new LogScore(determinant.sign, determinant.log + 2 * Math.log(K));
    });
  },
} as const satisfies InternalMetric;
