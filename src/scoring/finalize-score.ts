/** Converts a formula's result to its public value and its rank key. */
import { UndefinedMetricError } from '../errors';
import type { FallbackOptions } from '../input/options';
import {
  LogScore,
  UndefinedScore,
  FALLBACK_MAGNITUDE,
  type MetricDefinition,
} from '../metric-definition';

/** Applies the fallback to an undefined result, and clamps a defined one to the metric's range. */
export function finalizeScore<Score>(
  metric: MetricDefinition,
  { forceFinite = true, finiteValue }: FallbackOptions,
  result: Score | LogScore | UndefinedScore<Score>,
): Score | number {
  if (result instanceof UndefinedScore) {
    if (!forceFinite) throw new UndefinedMetricError(metric.code, result.reason);
    const value = finiteValue ?? getFallbackValue(metric, result);
    return result.expandFallback?.(value) ?? value;
  }
  const score = result instanceof LogScore ? result.sign * Math.exp(result.log) : result;
  if (typeof score !== 'number') return score;
  if (!forceFinite && !Number.isFinite(score)) {
    throw new RangeError(
      `${metric.code} overflows a double on this data. Rescale X, or set forceFinite: true`,
    );
  }
  // Rounding may exceed the range by a few ulps. Adding 0 converts -0 to 0.
  const min = Math.max(metric.range[0], -Number.MAX_VALUE);
  const max = Math.min(metric.range[1], Number.MAX_VALUE);
  return Math.min(Math.max(score, min), max) + 0;
}

function getFallbackValue(metric: MetricDefinition, { kind }: UndefinedScore<unknown>): number {
  if (kind === 'perfect') {
    if (metric.kind === 'internal') return getDirectionSign(metric) * FALLBACK_MAGNITUDE;
    if (metric.best !== null) return metric.best;
  }
  if (kind === 'excluded') {
    return metric.type === 'max' ? 0 : Math.min(metric.range[1], FALLBACK_MAGNITUDE);
  }
  return metric.fallback ?? 0; // MIS, which has neither a best nor a fallback, is 0 for no samples.
}

/**
 * A candidate's sort key for one metric; higher is better. A perfect clustering has the maximum,
 * any other fallback has −Infinity, and an unrankable one has null.
 */
export type RankKey = number | null;

/** `value` is the output of `finalizeScore` for `result`. */
export function getRankKey(metric: MetricDefinition, result: unknown, value: number): RankKey {
  if (result instanceof LogScore) return getDirectionSign(metric) * getLogScoreRankKey(result);
  if (!(result instanceof UndefinedScore)) return getDirectionSign(metric) * value;
  if (result.kind === 'unrankable') return null;
  if (result.kind !== 'perfect') return -Infinity;
  return metric.best === null ? Infinity : getDirectionSign(metric) * metric.best;
}

/**
 * Returns the index of the first maximum, or −1 if no candidate is eligible. An unrankable
 * candidate may be better than all others, so only a perfect one can be selected over it.
 */
export function findBestIndex(rankKeys: readonly RankKey[]): number {
  const maxKey = rankKeys.reduce<number>(
    (max, rankKey) => Math.max(max, rankKey ?? -Infinity),
    -Infinity,
  );
  if (maxKey === -Infinity || (maxKey < Infinity && rankKeys.includes(null))) return -1;
  return rankKeys.indexOf(maxKey);
}

/** A monotonic function of sign·exp(log) that neither overflows nor underflows. */
function getLogScoreRankKey({ sign, log }: LogScore): number {
  return sign * (log >= 0 ? 1 + log : 1 / (1 - log));
}

function getDirectionSign({ type }: MetricDefinition): number {
  return type === 'max' ? 1 : -1;
}
