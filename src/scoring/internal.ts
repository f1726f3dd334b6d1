/** Evaluates an internal index: validates X, plans the formula, then applies any fallback. */
import { formatValue } from '../errors';
import { DenseGeometry } from '../geometry/caches/dense-geometry';
import type { GeometryCache } from '../geometry/caches/geometry-cache';
import type { InternalMetric, MetricResult, Score } from '../geometry/metrics/internal-metric';
import { getTrivialPartitionReason, partitionRows, type Partition } from '../geometry/partition';
import { isPerfectPartition } from '../geometry/caches/perfect-partition';
import { assertNoZeroRows } from '../geometry/planners/cosine';
import type { Evaluation } from '../geometry/planners/planner';
import { SparseGeometry } from '../geometry/caches/sparse-geometry';
import { getRequiredInput } from '../input/inputs';
import { applyNoisePolicy } from '../input/noise';
import type { Distance } from '../input/options';
import { readPoints, type FeatureMatrix } from '../input/points';
import { Lazy, deriveLazy, memoizeWeak } from '../jobs/lazy';
import { ALL_EXCLUDED, UndefinedScore, createUndefinedScore } from '../metric-definition';
import type { InstanceCache } from './instance-cache';
import { readMetricCall, type CallContext } from './call';
import { finalizeScore } from './finalize-score';

function createGeometryCache(X: FeatureMatrix, partition: Partition): GeometryCache {
  return 'indptr' in X ? new SparseGeometry(X, partition) : new DenseGeometry(X, partition);
}

/** Stored outside InstanceCache, so that the labels entry point bundles without geometry/. */
export const getGeometryCache = memoizeWeak((cache: InstanceCache, caller: string) => {
  const X = getRequiredInput(cache.inputs, 'X', caller);
  return createGeometryCache(X, partitionRows(cache.getPredictions(caller)));
});

/** Excludes noise and singleton clusters under every `noise` policy, as DBCVI defines. */
const getGeometryCacheWithoutNoise = memoizeWeak(({ inputs }: InstanceCache, caller: string) => {
  const [X, yPred] = [
    getRequiredInput(inputs, 'X', caller),
    getRequiredInput(inputs, 'yPred', caller),
  ];
  const predictions = applyNoisePolicy(yPred, { ...inputs.settings, noise: 'exclude' });
  return createGeometryCache(X, partitionRows(predictions, 2));
});

/** Scores an index whose result is always a number. */
export function scoreInternal(
  metric: InternalMetric,
  cache: InstanceCache,
  args: unknown[],
): number {
  return scoreInternalMultiOutput(metric, cache, args) as number;
}

/** Scores an index whose options may select per-sample or per-cluster output. */
export function scoreInternalMultiOutput(
  metric: InternalMetric,
  cache: InstanceCache,
  args: unknown[],
): Score {
  const call = readMetricCall(metric, cache, args, readPoints);
  return finalizeScore(
    metric,
    call.options,
    createInternalEvaluation(metric, call).plan().resolve(),
  );
}

export function createInternalEvaluation(
  metric: InternalMetric,
  { cache, options }: CallContext,
): Evaluation<MetricResult> {
  const getCache = metric.isNoiseExcluded ? getGeometryCacheWithoutNoise : getGeometryCache;
  let geometry = getCache(cache, metric.code);
  if (metric.isSubsampleIsolated) {
    geometry = geometry.withSubsample(options.sampleSize, options.seed);
  }
  // X is validated for the distance even if the index is undefined.
  const validation = planPointValidation(metric, geometry, options.distance);
  const reason = metric.isUndefinedIfTrivial && getTrivialPartitionReason(geometry.partition);
  const formula = reason ? createUndefinedScore(reason) : metric.compute(geometry, options);
  if (formula instanceof UndefinedScore || geometry.partition.sampleCount === 0) {
    const result = formula instanceof UndefinedScore ? formula : createUndefinedScore(ALL_EXCLUDED);
    return { plan: () => deriveLazy<[unknown], MetricResult>([validation], () => result) };
  }
  const planClassification = (planned: Lazy<MetricResult>) =>
    deriveLazy([validation, planned], (_, result) =>
      classifyUndefinedScore(metric, geometry, result),
    );
  if (formula instanceof Lazy) return { plan: () => planClassification(formula) };
  return { ...formula, plan: (shared) => planClassification(formula.plan(shared)) };
}

/**
 * Without an explicit distance, X must not resemble a distance matrix. An index that has no
 * `distance` option is Euclidean by definition, so X must hold coordinates.
 */
function planPointValidation(
  metric: InternalMetric,
  geometry: GeometryCache,
  distance?: Distance,
): Lazy {
  if (distance === undefined) return geometry.featureValidation;
  if (metric.options?.distance) {
    const { points, zeroRows } = geometry.getPlanner(distance).input;
    if (!zeroRows || (distance === 'cosine' && metric.allowsZeroRows)) return points;
    return deriveLazy([zeroRows], (rows) => assertNoZeroRows(rows, distance, metric.code));
  }
  if (distance === 'precomputed' || typeof distance === 'function') {
    throw new TypeError(
      `distance is ${formatValue(distance)}; expected an instance without that setting, as ${metric.code} ` +
        'reads X as Euclidean coordinates. Use a pairwise index such as SI, or pass the coordinates to a new instance',
    );
  }
  return deriveLazy([], () => undefined);
}

/** Sets the kind of an undefined result of a diverging formula, unless the formula has set it. */
function classifyUndefinedScore(
  metric: InternalMetric,
  geometry: GeometryCache,
  result: MetricResult,
): MetricResult {
  if (!(result instanceof UndefinedScore) || result.kind || !metric.diverges) return result;
  if (isPerfectPartition(geometry)) return result.withKind('perfect');
  const hasNonSingleton = geometry.partition.clusterCount < geometry.partition.sampleCount;
  const isUnrankable = metric.diverges === 'if degenerate' && hasNonSingleton;
  return result.withKind(isUnrankable ? 'unrankable' : 'imperfect');
}
