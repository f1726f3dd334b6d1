/** Computes several metrics in one call, so that they share passes over the data. */
import { createArgumentError, formatValue } from '../errors';
import type { MetricResult, Score } from '../geometry/metrics/internal-metric';
import type { Evaluation } from '../geometry/planners/planner';
import { readPoints } from '../input/points';
import { isIterable, isRecord } from '../input/type-guards';
import { deriveLazy, deriveLazyFromAll, resolveSync, type PlanningCoroutine } from '../jobs/lazy';
import { mapWithYields } from '../numeric/coroutine';
import type { InstanceCache } from './instance-cache';
import { readMetricCall, type CallContext } from './call';
import { findMetric, type Metric } from './registry';
import { computeExternalResult } from './external';
import { createInternalEvaluation } from './internal';
import { finalizeScore } from './finalize-score';

export interface NamedMetric {
  /** The name that the caller passed, which is the key of the result. */
  readonly key: string;
  readonly metric: Metric;
  /** Not yet validated. */
  readonly options: unknown;
}

/** Reads a record of options by name, or a list of names with an optional list of options. */
export function readMetricNames(names: unknown, optionsList?: unknown): NamedMetric[] {
  const toNamedMetric = (key: unknown, options: unknown) => {
    const metric = findMetric(key);
    if (options === undefined || options === null || isRecord(options)) {
      return { key: key as string, metric, options: options ?? undefined };
    }
    throw createArgumentError(
      `The options argument of ${metric.code}`,
      options,
      'an object or null',
    );
  };
  if (optionsList === undefined || optionsList === null) {
    if (isRecord(names)) {
      return Object.entries(names).map(([key, value]) => toNamedMetric(key, value));
    }
    if (!isIterable(names)) {
      throw createArgumentError('names', names, 'a list of metric names, or a record of options');
    }
    return [...names].map((key) => toNamedMetric(key, null));
  }

  if (!isIterable(names)) {
    throw createArgumentError('names', names, 'a list of metric names when options is passed');
  }
  const list = [...names];
  if (!Array.isArray(optionsList) || optionsList.length !== list.length) {
    throw createArgumentError(
      'options',
      optionsList,
      `an array of length ${list.length}, one for each name`,
    );
  }
  const repeated = list.find((key, index) => list.indexOf(key) < index);
  if (repeated !== undefined) {
    throw new RangeError(
      `names has ${formatValue(repeated)} twice; expected distinct names, as they key the result`,
    );
  }
  return list.map((key, index) => toNamedMetric(key, optionsList[index]));
}

export type Scores = Record<string, Score>;

export function scoreByNames(cache: InstanceCache, names: unknown, optionsList?: unknown): Scores {
  return resolveSync(createScoresPlan(cache, names, optionsList));
}

/**
 * Validates and copies the arguments immediately. Returns a coroutine that plans the scores, which
 * an asynchronous call runs later.
 */
export function createScoresPlan(
  cache: InstanceCache,
  names: unknown,
  optionsList?: unknown,
): PlanningCoroutine<Scores> {
  const namedMetrics = readMetricNames(names, optionsList);
  const calls = namedMetrics.map(({ metric, options }) => {
    return readMetricCall(metric, cache, options ? [options] : [], readPoints);
  });
  return planScores(namedMetrics, calls);
}

function* planScores(namedMetrics: NamedMetric[], calls: CallContext[]): PlanningCoroutine<Scores> {
  const plans = yield* mapWithYields(namedMetrics, ({ metric }, i) => {
    return createEvaluation(metric, calls[i]).plan();
  });
  return deriveLazyFromAll(plans, (results) => {
    const scores = namedMetrics.map(({ key, metric }, i): [string, Score] => {
      return [key, finalizeScore(metric, calls[i].options, results[i])];
    });
    return Object.fromEntries(scores);
  });
}

export function createEvaluation(metric: Metric, call: CallContext): Evaluation<MetricResult> {
  if (metric.kind === 'internal') return createInternalEvaluation(metric, call);
  const contingency = call.cache.getContingencyCache(metric.code);
  return {
    plan: () => deriveLazy([], () => computeExternalResult(metric, contingency, call.options)),
  };
}
