import { ClusteringMetric as LabelScores } from './clustering-metric';
import { assertNoExtraArguments } from './errors';
import * as indexes from './geometry/metrics';
import type { Score } from './geometry/metrics/internal-metric';
import { readCounts, readMatrix } from './input/counts';
import { readInputs } from './input/inputs';
import {
  ASYNC_SCHEMA,
  COMPARE_SCHEMA,
  readBatchOptions,
  type AsyncOptions,
  type CompareOptions,
} from './input/internal-schemas';
import type { Labels } from './input/labels/read';
import type {
  Data,
  DensityOptions,
  DensityReturnType,
  DeterminantOptions,
  DistanceSetOptions,
  DudaHartOptions,
  DunnOptions,
  Settings,
  SilhouetteOptions,
} from './input/options';
import { readPoints } from './input/points';
import { resolveSync } from './jobs/lazy';
import { resolveAsync } from './jobs/run-async';
import { addLongNames } from './metric-definition';
import { createScoresPlan, scoreByNames, type Scores } from './scoring/by-name';
import { readComparisonInput, type CandidateKey } from './scoring/candidates';
import { planComparison, type Comparison } from './scoring/compare';
import type { ContingencyMatrixInput } from './scoring/external-arguments';
import { InstanceCache } from './scoring/instance-cache';
import { scoreInternal, scoreInternalMultiOutput } from './scoring/internal';
import type {
  CallOptions,
  CandidateKeyOf,
  Candidates,
  DensityResult,
  InternalArguments,
  MetricDict,
  MetricSelection,
  ReportArguments,
  ResultOf,
  ResultsOf,
  SilhouetteResult,
} from './scoring/internal-arguments';
import {
  describeMetric,
  getSupportTable,
  type MetricName,
  type Support,
  type SupportTable,
} from './scoring/registry';
import {
  buildClusterReport,
  buildSampleReport,
  type ClusterRow,
  type SampleRow,
} from './scoring/reports';

/**
 * Clustering evaluation metrics: external scores against ground-truth labels, and internal indexes
 * from the feature matrix X. Each metric is a method under its code and its long name.
 *
 * @example
 * new ClusteringMetric([0, 0, 1, 1, 2, 2], [0, 0, 1, 1, 1, 2]).GAS(); // 0.6
 * new ClusteringMetric({ X: [[0], [1], [9], [11]], yPred: [0, 0, 1, 1] }).DI(); // 4
 */
export class ClusteringMetric extends LabelScores {
  /** The same object as the base class's cache. */
  readonly #cache: InstanceCache;

  /**
   * Validates and copies the data. Scores are computed lazily.
   *
   * @param yTrue The ground-truth class of each sample.
   * @param yPred The predicted cluster of each sample.
   * @param options The settings, and `X` for the internal indexes.
   * @throws {TypeError | RangeError} If the data or a setting is invalid, or the lengths differ.
   */
  constructor(yTrue: Labels | undefined, yPred: Labels, options?: Settings & Pick<Data, 'X'>);
  /**
   * Takes the data and settings in one object. Omitted data can be passed to each call.
   *
   * @param options `yTrue`, `yPred`, `X` and the settings.
   * @throws {TypeError | RangeError} If the data or a setting is invalid, or the lengths differ.
   */
  constructor(options?: Data & Settings);
  /** @internal The factories read their own inputs. */
  constructor(cache: InstanceCache);
  constructor(...args: unknown[]) {
    const cache =
      args[0] instanceof InstanceCache ? args[0] : new InstanceCache(readInputs(args, readPoints));
    super(cache);
    this.#cache = cache;
  }

  // Internal indexes from pairwise distances

  /**
   * Silhouette coefficient: normalized difference of nearest-cluster and intra-cluster distance.
   * Range: [−1, 1]; higher is better. Source: Rousseeuw (1987).
   *
   * @param args None, `(options)`, or `(X, yPred, options)`. The option `distance` selects the
   * distance, `sampleSize` and `seed` score a random subsample against all rows, and `multiOutput`
   * returns each sample's silhouette.
   * @returns The mean silhouette, or the fallback −1 for one cluster or all singletons.
   * @throws {UndefinedMetricError} If the index is undefined and `forceFinite` is false.
   */
  SI<MultiOutput extends boolean = false>(
    ...args: InternalArguments<SilhouetteOptions<MultiOutput>>
  ): SilhouetteResult<MultiOutput>;
  SI(...args: unknown[]): Score {
    return scoreInternalMultiOutput(indexes.silhouetteIndex, this.#cache, args);
  }

  /**
   * Duda-Hart index: ratio of mean intra-cluster to mean inter-cluster distance. Range: [0, ∞);
   * lower is better. Source: permetrics' adaptation of Duda and Hart (1973).
   */
  DHI(...args: InternalArguments<DudaHartOptions>): number {
    return scoreInternal(indexes.dudaHartIndex, this.#cache, args);
  }

  /**
   * Dunn index: minimum inter-cluster distance over maximum cluster diameter. Range: [0, ∞); higher
   * is better. Source: Dunn (1974).
   */
  DI(...args: InternalArguments<DunnOptions>): number {
    return scoreInternal(indexes.dunnIndex, this.#cache, args);
  }

  /**
   * Density-based clustering validation (DBCV): density separation against density sparseness, for
   * any cluster shape. Range: [−1, 1]; higher is better. Source: Moulavi and others (2014).
   */
  DBCVI<Type extends DensityReturnType = 'global'>(
    ...args: InternalArguments<DensityOptions<Type>>
  ): DensityResult<Type>;
  DBCVI(...args: unknown[]): Score {
    return scoreInternalMultiOutput(
      indexes.densityBasedClusteringValidationIndex,
      this.#cache,
      args,
    );
  }

  // Internal indexes from the sets of intra-cluster and inter-cluster distances

  /**
   * C-index: sum of the intra-cluster distances, scaled between its minimum and its maximum. Range:
   * [0, 1]; lower is better. Source: Desgraupes, "Clustering indices" (2013).
   *
   * @param args None, `(options)`, or `(X, yPred, options)`. The option `distance` selects the
   * distance, and `sampleSize` and `seed` score a random subsample alone.
   * @returns The index, or the fallback 1 for one cluster, all singletons or equal distances.
   * @throws {UndefinedMetricError} If the index is undefined and `forceFinite` is false.
   */
  CI(...args: InternalArguments<DistanceSetOptions>): number {
    return scoreInternal(indexes.cIndex, this.#cache, args);
  }

  /**
   * McClain-Rao index: mean intra-cluster distance over mean inter-cluster distance. Range: [0, ∞);
   * lower is better. Source: Desgraupes, "Clustering indices" (2013).
   *
   * @param args None, `(options)`, or `(X, yPred, options)`. The option `distance` selects the
   * distance, and `sampleSize` and `seed` score a random subsample alone.
   * @returns The index, or the fallback 1e10 for one cluster, all singletons or identical rows.
   * @throws {UndefinedMetricError} If the index is undefined and `forceFinite` is false.
   */
  MRI(...args: InternalArguments<DistanceSetOptions>): number {
    return scoreInternal(indexes.mcclainRaoIndex, this.#cache, args);
  }

  /**
   * Baker-Hubert gamma: concordant minus discordant comparisons of an intra-cluster with an inter-
   * cluster distance, over their sum. Range: [−1, 1]; higher is better. Source: Baker and Hubert
   * (1975).
   *
   * @param args None, `(options)`, or `(X, yPred, options)`. The option `distance` selects the
   * distance, and `sampleSize` and `seed` score a random subsample alone.
   * @returns The index, or the fallback −1 for one cluster, all singletons or equal distances.
   * @throws {UndefinedMetricError} If the index is undefined and `forceFinite` is false.
   * @throws {RangeError} If it would store more than 100,000,000 distances. Pass `sampleSize`.
   */
  GAI(...args: InternalArguments<DistanceSetOptions>): number {
    return scoreInternal(indexes.gammaIndex, this.#cache, args);
  }

  /**
   * G-plus index: fraction of all pairs of distances in which an intra-cluster one exceeds an
   * inter-cluster one. Range: [0, 1]; lower is better. Source: Desgraupes, "Clustering indices"
   * (2013).
   *
   * @param args None, `(options)`, or `(X, yPred, options)`. The option `distance` selects the
   * distance, and `sampleSize` and `seed` score a random subsample alone.
   * @returns The index, or the fallback 1 for one cluster or all singletons.
   * @throws {UndefinedMetricError} If the index is undefined and `forceFinite` is false.
   * @throws {RangeError} If it would store more than 100,000,000 distances. Pass `sampleSize`.
   */
  GPI(...args: InternalArguments<DistanceSetOptions>): number {
    return scoreInternal(indexes.gplusIndex, this.#cache, args);
  }

  /**
   * Tau index: rank correlation between the distance of a pair and its being inter-cluster. Range:
   * [−1, 1]; higher is better. Source: Desgraupes, "Clustering indices" (2013).
   *
   * @param args None, `(options)`, or `(X, yPred, options)`. The option `distance` selects the
   * distance, and `sampleSize` and `seed` score a random subsample alone.
   * @returns The index, or the fallback −1 for one cluster or all singletons.
   * @throws {UndefinedMetricError} If the index is undefined and `forceFinite` is false.
   * @throws {RangeError} If it would store more than 100,000,000 distances. Pass `sampleSize`.
   */
  TauI(...args: InternalArguments<DistanceSetOptions>): number {
    return scoreInternal(indexes.tauIndex, this.#cache, args);
  }

  // Internal indexes from centroids

  /**
   * Calinski-Harabasz index: ratio of between-cluster to within-cluster variance. Range: [0, ∞);
   * higher is better. Source: Caliński and Harabasz (1974).
   */
  CHI(...args: InternalArguments): number {
    return scoreInternal(indexes.calinskiHarabaszIndex, this.#cache, args);
  }

  /**
   * Davies-Bouldin index: mean similarity of each cluster to its most similar one. Range: [0, ∞);
   * lower is better. Source: Davies and Bouldin (1979).
   */
  DBI(...args: InternalArguments): number {
    return scoreInternal(indexes.daviesBouldinIndex, this.#cache, args);
  }

  /**
   * Sum of squared errors (SSE, inertia): sum of squared distances to centroids. Range: [0, ∞);
   * lower is better. Source: permetrics' documentation.
   */
  SSEI(...args: InternalArguments): number {
    return scoreInternal(indexes.sumSquaredErrorIndex, this.#cache, args);
  }

  /**
   * Mean squared error (MSE): inertia per sample. Range: [0, ∞); lower is better. Source:
   * permetrics' documentation.
   */
  MSEI(...args: InternalArguments): number {
    return scoreInternal(indexes.meanSquaredErrorIndex, this.#cache, args);
  }

  /**
   * Ball-Hall index: inertia per cluster. Range: [0, ∞); lower is better. Source: Ball and Hall
   * (1965).
   */
  BHI(...args: InternalArguments): number {
    return scoreInternal(indexes.ballHallIndex, this.#cache, args);
  }

  /**
   * R-squared: fraction of the variance that the clusters explain. Range: [0, 1]; higher is better.
   * Source: permetrics' documentation.
   */
  RSI(...args: InternalArguments): number {
    return scoreInternal(indexes.rSquaredIndex, this.#cache, args);
  }

  /**
   * Beale index: ratio of within-cluster to between-cluster variance. Range: [0, ∞); lower is
   * better. Source: permetrics' documentation.
   */
  BI(...args: InternalArguments): number {
    return scoreInternal(indexes.bealeIndex, this.#cache, args);
  }

  /**
   * Log SS ratio: log ratio of between-cluster to within-cluster scatter. Range: (−∞, ∞); higher is
   * better. Source: Hartigan (1975).
   */
  LSRI(...args: InternalArguments): number {
    return scoreInternal(indexes.logSsRatioIndex, this.#cache, args);
  }

  /**
   * Banfield-Raftery index: size-weighted sum of the clusters' log variances. Range: (−∞, ∞); lower
   * is better. Source: Banfield and Raftery (1993).
   */
  BRI(...args: InternalArguments): number {
    return scoreInternal(indexes.banfeldRafteryIndex, this.#cache, args);
  }

  /**
   * Xie-Beni index: mean squared error over the minimum squared centroid distance. Range: [0, ∞);
   * lower is better. Source: Xie and Beni (1991).
   */
  XBI(...args: InternalArguments): number {
    return scoreInternal(indexes.xieBeniIndex, this.#cache, args);
  }

  /**
   * Hartigan index: sum of each cluster's scatter over its scatter around the nearest other
   * centroid. Range: [0, ∞); lower is better. Source: permetrics' documentation.
   */
  HI(...args: InternalArguments): number {
    return scoreInternal(indexes.hartiganIndex, this.#cache, args);
  }

  // Internal indexes from scatter matrices

  /**
   * Determinant ratio: determinant of the total scatter matrix over that of the within-cluster one.
   * Range: [1, ∞); higher is better. Source: Friedman and Rubin (1967).
   */
  DRI(...args: InternalArguments): number {
    return scoreInternal(indexes.detRatioIndex, this.#cache, args);
  }

  /**
   * Log determinant ratio: n times the logarithm of DRI. Range: [0, ∞); higher is better. Source:
   * Scott and Symons (1971).
   */
  LDRI(...args: InternalArguments): number {
    return scoreInternal(indexes.logDetRatioIndex, this.#cache, args);
  }

  /**
   * Marriott's criterion: K² times the within-cluster scatter determinant; negative only if
   * normalized. Range: (−∞, ∞); lower is better. Source: Marriott (1971).
   */
  KDI(...args: InternalArguments<DeterminantOptions>): number {
    return scoreInternal(indexes.ksqDetWIndex, this.#cache, args);
  }

  // Reports

  /**
   * Reports per-cluster purity and silhouette, which identify mixed and overlapping clusters.
   *
   * @param args None, `(options)`, or `(yTrue, yPred, options)`. The options are data for this
   * call, and SI's `distance`, `sampleSize`, `seed` and fallback options.
   * @returns One plain object per cluster, in label order: its size; with `yTrue`, its majority
   * class and purity; with `X`, its mean silhouette and its nearest cluster.
   * @throws {UndefinedMetricError} If SI is undefined and `forceFinite` is false.
   * @throws {RangeError} If there are more than 5,000,000 clusters.
   * @example console.table(cm.clusterReport());
   */
  clusterReport(...args: ReportArguments): ClusterRow[] {
    return buildClusterReport(this.#cache, args);
  }

  /**
   * Reports per-sample silhouettes, which identify misassigned samples. Requires `X`.
   *
   * @param args As for `clusterReport`.
   * @returns One plain object per sample that has a silhouette, in the order of `X`: its cluster,
   * its silhouette, the nearest other cluster and, with `yTrue`, its class.
   * @throws {UndefinedMetricError} If SI is undefined and `forceFinite` is false.
   * @throws {RangeError} If there would be more than 5,000,000 rows.
   * @example cm.sampleReport().filter(({ silhouette }) => silhouette < 0);
   */
  sampleReport(...args: ReportArguments): SampleRow[] {
    return buildSampleReport(this.#cache, args);
  }

  // Model selection

  /**
   * Scores several labelings against this instance's `X` and `yTrue`, and selects the best by each
   * metric. SI, DHI, DI and MRI share distance computations among the candidates.
   *
   * @param candidates A record or Map of labelings. A Map preserves its order and numeric keys.
   * @param names A list of metric names, or a record of their options: `{ SI: { seed: 1 } }`.
   * @param options `minCoverage` is the minimum coverage for a candidate to be `best`.
   * @returns A row per candidate, the `best` key by each metric, and the same results by key.
   * @throws {TypeError | RangeError} If a candidate, a name or an option is invalid.
   * @throws {UndefinedMetricError} If a score is undefined and `forceFinite` is false.
   * @example cm.compare(new Map([[2, two], [3, three]]), ['SI', 'CHI']).best; // { SI: 2, CHI: 3 }
   */
  compare<Input extends Candidates<Input>, Name extends MetricName>(
    candidates: Input,
    names: MetricSelection<Name>,
    options?: CompareOptions,
  ): Comparison<CandidateKeyOf<Input>, Name>;
  compare(...[candidates, names, rawOptions, ...extra]: unknown[]): Comparison<CandidateKey> {
    assertNoExtraArguments(extra, 'compare(candidates, names, options)');
    const options = readBatchOptions(rawOptions, COMPARE_SCHEMA, 'compare');
    const input = readComparisonInput(this.#cache.inputs, candidates, names, options);
    return resolveSync(planComparison(input));
  }

  /**
   * Asynchronous `compare`. Runs in time slices on the calling thread, and on at most
   * `options.workers` worker threads.
   *
   * @param candidates A record or Map of labelings. They are copied before the call returns.
   * @param names A list of metric names, or a record of their options.
   * @param options `minCoverage`, `onProgress`, `signal` and `workers`.
   * @returns A promise of the result of `compare`.
   * @throws Rejects with the errors of `compare`, or with the abort reason of `signal`.
   */
  compareAsync<Input extends Candidates<Input>, Name extends MetricName>(
    candidates: Input,
    names: MetricSelection<Name>,
    options?: CompareOptions & AsyncOptions,
  ): Promise<Comparison<CandidateKeyOf<Input>, Name>>;
  async compareAsync(
    ...[candidates, names, rawOptions, ...extra]: unknown[]
  ): Promise<Comparison<CandidateKey>> {
    assertNoExtraArguments(extra, 'compareAsync(candidates, names, options)');
    const options = readBatchOptions(
      rawOptions,
      { ...COMPARE_SCHEMA, ...ASYNC_SCHEMA },
      'compareAsync',
    );
    const input = readComparisonInput(this.#cache.inputs, candidates, names, options);
    return resolveAsync(planComparison(input), options);
  }

  // Metrics by name

  /** Computes one metric by its code, long name or snake_case name: `'GAS'` → `{ GAS: 0.6 }`. */
  getMetricByName<Name extends MetricName, const Options extends CallOptions = null>(
    name: Name,
    options?: Options,
  ): Record<Name, ResultOf<Options>>;
  getMetricByName(...[name, options, ...extra]: unknown[]): Scores {
    assertNoExtraArguments(extra, 'getMetricByName(name, options)');
    return scoreByNames(this.#cache, [name], [options]);
  }

  /** Computes several metrics, keyed by `names`. `options` has an object or null per name. */
  getMetricsByListNames<
    Name extends MetricName,
    const Options extends readonly CallOptions[] = null[],
  >(names: readonly Name[], options?: Options): Record<Name, ResultOf<Options[number]>>;
  getMetricsByListNames(...[names, options, ...extra]: unknown[]): Scores {
    assertNoExtraArguments(extra, 'getMetricsByListNames(names, options)');
    return scoreByNames(this.#cache, names, options);
  }

  /** Computes several metrics from their options by name: `{ HS: null, VMS: { beta: 2 } }`. */
  getMetricsByDict<const Dict extends MetricDict>(dict: Dict): ResultsOf<Dict>;
  getMetricsByDict(...[dict, ...extra]: unknown[]): Scores {
    assertNoExtraArguments(extra, 'getMetricsByDict(dict)');
    return scoreByNames(this.#cache, dict);
  }

  /**
   * Computes several metrics asynchronously, in time slices on the calling thread and on at most
   * `options.workers` worker threads. It shares the cache of the synchronous methods.
   *
   * @param names A list of metric names.
   * @param options `onProgress`, `signal` and `workers`.
   * @returns A promise of the scores, keyed by `names`.
   * @throws Rejects with the errors of the metrics, or with the abort reason of `signal`.
   */
  getMetricsAsync<Name extends MetricName>(
    names: readonly Name[],
    options?: AsyncOptions,
  ): Promise<Record<Name, number>>;
  /**
   * Computes several metrics asynchronously, each with its own options.
   *
   * @param dict The options of each metric, or null, by name: `{ SI: { distance: 'cosine' } }`.
   * @param options `onProgress`, `signal` and `workers`.
   * @returns A promise of the scores, with the keys of `dict`.
   * @throws Rejects with the errors of the metrics, or with the abort reason of `signal`.
   */
  getMetricsAsync<const Dict extends MetricDict>(
    dict: Dict,
    options?: AsyncOptions,
  ): Promise<ResultsOf<Dict>>;
  async getMetricsAsync(...[names, rawOptions, ...extra]: unknown[]): Promise<Scores> {
    assertNoExtraArguments(extra, 'getMetricsAsync(names, options)');
    const options = readBatchOptions(rawOptions, ASYNC_SCHEMA, 'getMetricsAsync');
    return resolveAsync(createScoresPlan(this.#cache, names), options);
  }

  /** A frozen record of each metric's direction, range, best value, kind and long name, by code. */
  static get SUPPORT(): SupportTable {
    return getSupportTable();
  }

  /** Returns `ClusteringMetric.SUPPORT`. */
  static getSupport(name: 'all'): SupportTable;
  /** Returns one metric's direction, range, best value, kind and long name. */
  static getSupport(name: MetricName): Support;
  static getSupport(...[name, ...extra]: unknown[]): Support | SupportTable {
    assertNoExtraArguments(extra, 'getSupport(name)');
    return describeMetric(name);
  }

  // The factories reference the class by name, not `this`, so that they work as callbacks.

  static override fromCounts(
    rows: Iterable<Iterable<unknown>>,
    settings?: Settings,
  ): ClusteringMetric;
  static override fromCounts(...args: unknown[]): ClusteringMetric {
    return new ClusteringMetric(new InstanceCache(readCounts(args)));
  }

  static override fromContingencyMatrix(
    table: ContingencyMatrixInput,
    settings?: Settings,
  ): ClusteringMetric;
  static override fromContingencyMatrix(...args: unknown[]): ClusteringMetric {
    return new ClusteringMetric(new InstanceCache(readMatrix(args)));
  }

  // Each long name is an alias of the method with the metric's code.

  declare silhouetteIndex: ClusteringMetric['SI'];
  declare dudaHartIndex: ClusteringMetric['DHI'];
  declare dunnIndex: ClusteringMetric['DI'];
  declare densityBasedClusteringValidationIndex: ClusteringMetric['DBCVI'];
  declare cIndex: ClusteringMetric['CI'];
  declare mcclainRaoIndex: ClusteringMetric['MRI'];
  declare gammaIndex: ClusteringMetric['GAI'];
  declare gplusIndex: ClusteringMetric['GPI'];
  declare tauIndex: ClusteringMetric['TauI'];
  declare calinskiHarabaszIndex: ClusteringMetric['CHI'];
  declare daviesBouldinIndex: ClusteringMetric['DBI'];
  declare sumSquaredErrorIndex: ClusteringMetric['SSEI'];
  declare meanSquaredErrorIndex: ClusteringMetric['MSEI'];
  declare ballHallIndex: ClusteringMetric['BHI'];
  declare rSquaredIndex: ClusteringMetric['RSI'];
  declare bealeIndex: ClusteringMetric['BI'];
  declare logSsRatioIndex: ClusteringMetric['LSRI'];
  declare banfeldRafteryIndex: ClusteringMetric['BRI'];
  declare xieBeniIndex: ClusteringMetric['XBI'];
  declare hartiganIndex: ClusteringMetric['HI'];
  declare detRatioIndex: ClusteringMetric['DRI'];
  declare logDetRatioIndex: ClusteringMetric['LDRI'];
  declare ksqDetWIndex: ClusteringMetric['KDI'];
}

addLongNames(ClusteringMetric.prototype, indexes);
