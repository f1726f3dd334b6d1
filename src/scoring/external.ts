/** Evaluates an external score: applies its formula to the cached table, then any fallback. */
import type { ContingencyCache } from '../contingency/contingency-cache';
import type { ExternalMetric } from '../contingency/metrics/external-metric';
import type { MergedOptions } from '../input/options';
import { ALL_EXCLUDED, UndefinedScore, createUndefinedScore } from '../metric-definition';
import type { InstanceCache } from './instance-cache';
import { readMetricCall } from './call';
import { finalizeScore } from './finalize-score';

export function scoreExternal(
  metric: ExternalMetric,
  instanceCache: InstanceCache,
  args: unknown[],
): number {
  const { cache, options } = readMetricCall(metric, instanceCache, args);
  return finalizeScore(
    metric,
    options,
    computeExternalResult(metric, cache.getContingencyCache(metric.code), options),
  );
}

/** Every score is undefined for an empty table, so no formula handles one. */
export function computeExternalResult(
  metric: ExternalMetric,
  contingency: ContingencyCache,
  options: MergedOptions,
): number | UndefinedScore {
  const { total, excludedCount } = contingency.table;
  if (total === 0 && excludedCount > 0) {
    return createUndefinedScore(ALL_EXCLUDED).withKind('excluded');
  }
  if (total === 0) return createUndefinedScore('there are no samples').withKind('perfect');
  const result = metric.compute(contingency, options);
  if (!(result instanceof UndefinedScore)) return result;
  const { yn, ny } = contingency.pairs;
  return result.withKind(yn + ny === 0n ? 'perfect' : 'imperfect');
}
