import { buildClassReport, type ClassRow } from './contingency/class-report';
import type { ContingencyCache } from './contingency/contingency-cache';
import * as scores from './contingency/metrics';
import type { PairCounts } from './contingency/pair-confusion';
import {
  listCounts,
  mapClustersToClasses,
  toDenseMatrix,
  toPairCounts,
  type ContingencyMatrix,
  type Count,
} from './contingency/table-views';
import { throwReadOnlyError } from './errors';
import { readCounts, readMatrix } from './input/counts';
import { readInputs } from './input/inputs';
import type { Label } from './input/labels/labeling';
import type { Labels } from './input/labels/read';
import { computeCoverageSummary } from './input/noise';
import type { AverageOptions, BetaOptions, LabelData, Settings } from './input/options';
import { addLongNames } from './metric-definition';
import { createCallContext, readLabelArguments } from './scoring/call';
import { scoreExternal } from './scoring/external';
import type {
  ContingencyMatrixInput,
  ExternalArguments,
  TableArguments,
} from './scoring/external-arguments';
import { InstanceCache } from './scoring/instance-cache';

/**
 * External clustering metrics, which compare predicted labels with ground-truth labels. Each is a
 * method under its code and its long name. The main entry point adds the internal indexes.
 *
 * @example
 * const cm = new ClusteringMetric([0, 0, 1, 1, 2, 2], [0, 0, 1, 1, 1, 2]);
 * cm.GAS(); // 0.6
 * cm.RaS(); // 0.8, from the same cached contingency table
 */
export class ClusteringMetric {
  /**
   * Each of these is computed on first use, and shared by every score that reads it:
   *
   *     contingency.table       the contingency table, from the labels
   *     contingency.pairs       the pair confusion matrix, from the table: GAS, RaS, …
   *     contingency.entropies   the entropies, from the table: HS, CS, MIS, …
   */
  readonly #cache: InstanceCache;

  /**
   * Validates and copies the labels. Scores are computed lazily.
   *
   * @param yTrue The ground-truth class of each sample.
   * @param yPred The predicted cluster of each sample.
   * @param settings Handling of noise, unlabeled samples and undefined scores.
   * @throws {TypeError | RangeError} If a label or a setting is invalid, or the lengths differ.
   */
  constructor(yTrue: Labels | undefined, yPred: Labels, settings?: Settings);
  /**
   * Takes the labels and settings in one object. Omitted labels can be passed to each call.
   *
   * @param options `yTrue`, `yPred` and the settings.
   * @throws {TypeError | RangeError} If a label or a setting is invalid, or the lengths differ.
   */
  constructor(options?: LabelData & Settings);
  /** @internal The factories and the subclass read their own inputs. */
  constructor(cache: InstanceCache);
  constructor(...args: unknown[]) {
    this.#cache = args[0] instanceof InstanceCache ? args[0] : new InstanceCache(readInputs(args));
  }

  /**
   * Gamma score: fraction of concordant sample pairs minus the fraction of discordant pairs. Range:
   * [−1, 1]; higher is better. Source: permetrics, which credits Goodman and Kruskal (1954) and
   * Baker and Hubert (1975). Also known as Hubert's index (1977).
   *
   * @param args None, `(options)`, or `(yTrue, yPred, options)` to score other labels.
   * @returns The score, or the fallback 1 if there are fewer than 2 samples.
   * @throws {UndefinedMetricError} If the score is undefined and `forceFinite` is false.
   * @example new ClusteringMetric([0, 0, 1, 1, 2, 2], [0, 0, 1, 1, 1, 2]).GAS(); // 0.6
   */
  GAS(...args: ExternalArguments): number {
    return scoreExternal(scores.gammaScore, this.#cache, args);
  }

  /**
   * Rand index (RI): fraction of sample pairs on which the two labelings agree. Range: [0, 1];
   * higher is better. Source: Rand (1971).
   *
   * @param args None, `(options)`, or `(yTrue, yPred, options)` to score other labels.
   * @returns The score, or the fallback 1 if there are no samples.
   * @throws {UndefinedMetricError} If the score is undefined and `forceFinite` is false.
   * @example new ClusteringMetric([0, 0, 1, 1, 2, 2], [0, 0, 1, 1, 1, 2]).RaS(); // 0.8
   */
  RaS(...args: ExternalArguments): number {
    return scoreExternal(scores.randScore, this.#cache, args);
  }

  /**
   * Homogeneity: degree to which each cluster contains only one class. Range: [0, 1]; higher is
   * better. Source: Rosenberg and Hirschberg (2007).
   *
   * @param args None, `(options)`, or `(yTrue, yPred, options)` to score other labels.
   * @returns The score, or the fallback 1 if there are fewer than 2 classes.
   * @throws {UndefinedMetricError} If the score is undefined and `forceFinite` is false.
   * @example new ClusteringMetric([0, 0, 1, 1, 2, 2], [0, 0, 1, 1, 1, 2]).HS(); // 0.7103…
   */
  HS(...args: ExternalArguments): number {
    return scoreExternal(scores.homogeneityScore, this.#cache, args);
  }

  /**
   * Completeness: degree to which each class is assigned to one cluster. Range: [0, 1]; higher is
   * better. Source: Rosenberg and Hirschberg (2007).
   *
   * @param args None, `(options)`, or `(yTrue, yPred, options)` to score other labels.
   * @returns The score, or the fallback 1 if there are fewer than 2 clusters.
   * @throws {UndefinedMetricError} If the score is undefined and `forceFinite` is false.
   * @example new ClusteringMetric([0, 0, 1, 1, 2, 2], [0, 0, 1, 1, 1, 2]).CS(); // 0.7715…
   */
  CS(...args: ExternalArguments): number {
    return scoreExternal(scores.completenessScore, this.#cache, args);
  }

  /**
   * Mutual information (MI) between `yTrue` and `yPred`, in nats. Range: [0, ∞); higher is better.
   * Source: Cover and Thomas (2006).
   *
   * @param args None, `(options)`, or `(yTrue, yPred, options)` to score other labels.
   * @returns The score, or the fallback 0 if there are no samples.
   * @throws {UndefinedMetricError} If the score is undefined and `forceFinite` is false.
   * @example new ClusteringMetric([0, 0, 1, 1, 2, 2], [0, 0, 1, 1, 1, 2]).MIS(); // 0.7803…
   */
  MIS(...args: ExternalArguments): number {
    return scoreExternal(scores.mutualInfoScore, this.#cache, args);
  }

  // Pair counting

  /**
   * Adjusted Rand index (ARI): Rand index adjusted for chance. Range: [−1, 1]; higher is better.
   * Source: Hubert and Arabie (1985).
   */
  ARS(...args: ExternalArguments): number {
    return scoreExternal(scores.adjustedRandScore, this.#cache, args);
  }

  /**
   * G-plus index: fraction of discordant sample pairs. Range: [0, 1]; lower is better. Source:
   * permetrics, which credits Goodman and Kruskal (1954).
   */
  GPS(...args: ExternalArguments): number {
    return scoreExternal(scores.gplusScore, this.#cache, args);
  }

  /**
   * Fowlkes-Mallows index (FMI): geometric mean of pairwise precision and recall. Range: [0, 1];
   * higher is better. Source: Fowlkes and Mallows (1983).
   */
  FMS(...args: ExternalArguments): number {
    return scoreExternal(scores.fowlkesMallowsScore, this.#cache, args);
  }

  /**
   * Pairwise precision: fraction of same-cluster pairs that are same-class pairs. Range: [0, 1];
   * higher is better. Source: Desgraupes, "Clustering indices" (2013).
   */
  PrS(...args: ExternalArguments): number {
    return scoreExternal(scores.precisionScore, this.#cache, args);
  }

  /**
   * Pairwise recall: fraction of same-class pairs that are same-cluster pairs. Range: [0, 1];
   * higher is better. Source: Desgraupes, "Clustering indices" (2013).
   */
  ReS(...args: ExternalArguments): number {
    return scoreExternal(scores.recallScore, this.#cache, args);
  }

  /**
   * Pairwise F-measure: harmonic mean of pairwise precision and recall. Range: [0, 1]; higher is
   * better. Source: Desgraupes, "Clustering indices" (2013).
   */
  FS(...args: ExternalArguments<BetaOptions>): number {
    return scoreExternal(scores.fMeasureScore, this.#cache, args);
  }

  /**
   * Czekanowski-Dice index: Dice coefficient of the same-class and same-cluster pairs. Range: [0,
   * 1]; higher is better. Source: Dice (1945).
   */
  CDS(...args: ExternalArguments): number {
    return scoreExternal(scores.czekanowskiDiceScore, this.#cache, args);
  }

  /**
   * Jaccard index: intersection over union of the same-class and same-cluster pairs. Range: [0, 1];
   * higher is better. Source: Jaccard (1912).
   */
  JS(...args: ExternalArguments): number {
    return scoreExternal(scores.jaccardScore, this.#cache, args);
  }

  /**
   * Kulczynski index: arithmetic mean of pairwise precision and recall. Range: [0, 1]; higher is
   * better. Source: Desgraupes, "Clustering indices" (2013).
   */
  KS(...args: ExternalArguments): number {
    return scoreExternal(scores.kulczynskiScore, this.#cache, args);
  }

  /**
   * Phi coefficient: correlation of the same-class and same-cluster indicators. Range: [−1, 1];
   * higher is better. Source: Desgraupes, "Clustering indices" (2013).
   */
  PhS(...args: ExternalArguments): number {
    return scoreExternal(scores.phiScore, this.#cache, args);
  }

  /**
   * Hubert's normalized gamma: pairwise correlation, equal to PhS. Range: [−1, 1]; higher is
   * better. Source: Hubert and Arabie (1985).
   */
  HGS(...args: ExternalArguments): number {
    return scoreExternal(scores.hubertGammaScore, this.#cache, args);
  }

  /**
   * McNemar index: standardized difference of true negative and false positive pairs. Range: (−∞,
   * ∞); higher is better. Source: Desgraupes, "Clustering indices" (2013).
   */
  MNS(...args: ExternalArguments): number {
    return scoreExternal(scores.mcNemarScore, this.#cache, args);
  }

  /**
   * Rogers-Tanimoto index: Rand index with discordant pairs weighted 2. Range: [0, 1]; higher is
   * better. Source: Desgraupes, "Clustering indices" (2013).
   */
  RTS(...args: ExternalArguments): number {
    return scoreExternal(scores.rogersTanimotoScore, this.#cache, args);
  }

  /**
   * Russel-Rao index: fraction of all pairs that are true positives. Range: [0, 1]; higher is
   * better. Source: Desgraupes, "Clustering indices" (2013).
   */
  RRS(...args: ExternalArguments): number {
    return scoreExternal(scores.russelRaoScore, this.#cache, args);
  }

  /**
   * Sokal-Sneath index 1: Jaccard index with discordant pairs weighted 2. Range: [0, 1]; higher is
   * better. Source: Desgraupes, "Clustering indices" (2013).
   */
  SS1S(...args: ExternalArguments): number {
    return scoreExternal(scores.sokalSneath1Score, this.#cache, args);
  }

  /**
   * Sokal-Sneath index 2: Rand index with discordant pairs weighted 1/2. Range: [0, 1]; higher is
   * better. Source: Desgraupes, "Clustering indices" (2013).
   */
  SS2S(...args: ExternalArguments): number {
    return scoreExternal(scores.sokalSneath2Score, this.#cache, args);
  }

  /**
   * Tau index: concordant minus discordant pairs, adjusted for ties. Range: [−1, ∞); higher is
   * better. Source: permetrics, which credits Kendall (1938).
   */
  TauS(...args: ExternalArguments): number {
    return scoreExternal(scores.tauScore, this.#cache, args);
  }

  // Information

  /**
   * Normalized mutual information (NMI): mutual information divided by the mean entropy. Range: [0,
   * 1]; higher is better. Source: Strehl and Ghosh (2002), who use the geometric mean. The default
   * is scikit-learn's.
   */
  NMIS(...args: ExternalArguments<AverageOptions>): number {
    return scoreExternal(scores.normalizedMutualInfoScore, this.#cache, args);
  }

  /**
   * Adjusted mutual information (AMI): mutual information adjusted for chance. Range: (−∞, 1];
   * higher is better. Source: Vinh, Epps and Bailey (2010).
   */
  AMIS(...args: ExternalArguments<AverageOptions>): number {
    return scoreExternal(scores.adjustedMutualInfoScore, this.#cache, args);
  }

  /**
   * V-measure: harmonic mean of homogeneity and completeness. Range: [0, 1]; higher is better.
   * Source: Rosenberg and Hirschberg (2007).
   */
  VMS(...args: ExternalArguments<BetaOptions>): number {
    return scoreExternal(scores.vMeasureScore, this.#cache, args);
  }

  /**
   * Cluster entropy: conditional entropy of `yTrue` given `yPred`, in bits. Range: [0, ∞); lower is
   * better. Source: permetrics' documentation.
   */
  EnS(...args: ExternalArguments): number {
    return scoreExternal(scores.entropyScore, this.#cache, args);
  }

  /**
   * Variation of information (VI): sum of the two conditional entropies, in bits. Range: [0, ∞);
   * lower is better. Source: Meilă (2007).
   */
  VIS(...args: ExternalArguments): number {
    return scoreExternal(scores.variationOfInformationScore, this.#cache, args);
  }

  // Set matching

  /**
   * Purity: fraction of samples in their cluster's majority class. Range: [0, 1]; higher is better.
   * Source: permetrics' documentation.
   */
  PuS(...args: ExternalArguments): number {
    return scoreExternal(scores.purityScore, this.#cache, args);
  }

  /**
   * Inverse purity: fraction of samples in their class's majority cluster. Range: [0, 1]; higher is
   * better. Source: permetrics' purity, with the labelings swapped.
   */
  IPuS(...args: ExternalArguments): number {
    return scoreExternal(scores.inversePurityScore, this.#cache, args);
  }

  /**
   * B-cubed precision: mean fraction of a sample's cluster that has its class. Range: [0, 1];
   * higher is better. Source: Bagga and Baldwin (1998).
   */
  BPrS(...args: ExternalArguments): number {
    return scoreExternal(scores.bcubedPrecisionScore, this.#cache, args);
  }

  /**
   * B-cubed recall: mean fraction of a sample's class that is in its cluster. Range: [0, 1]; higher
   * is better. Source: Bagga and Baldwin (1998).
   */
  BReS(...args: ExternalArguments): number {
    return scoreExternal(scores.bcubedRecallScore, this.#cache, args);
  }

  /**
   * B-cubed F-measure: harmonic mean of B-cubed precision and recall. Range: [0, 1]; higher is
   * better. Source: Bagga and Baldwin (1998).
   */
  BFS(...args: ExternalArguments<BetaOptions>): number {
    return scoreExternal(scores.bcubedFScore, this.#cache, args);
  }

  /**
   * Clustering accuracy (ACC): accuracy under the optimal one-to-one `matching()`. Range: [0, 1];
   * higher is better. Source: the usual definition, by the Hungarian algorithm.
   */
  MAS(...args: ExternalArguments): number {
    return scoreExternal(scores.matchedAccuracyScore, this.#cache, args);
  }

  // Contingency table

  /**
   * Reports per-class precision and recall, which identify split and merged classes.
   *
   * @param args None, or `({ yTrue, yPred })` or `(yTrue, yPred)` to report on other labels.
   * @returns One plain object per class, in label order.
   * @throws {RangeError} If there are more than 5,000,000 classes.
   * @example console.table(cm.classReport());
   */
  classReport(...args: TableArguments): ClassRow[] {
    return buildClassReport(this.#getContingencyCache('classReport()', args).table);
  }

  /** Returns the non-zero cells of the contingency table in label order, for `fromCounts`. */
  counts(...args: TableArguments): Count[] {
    return listCounts(this.#getContingencyCache('counts()', args).table);
  }

  /** Returns the dense contingency matrix, with sorted labels. For a large one, use `counts()`. */
  contingencyMatrix(...args: TableArguments): ContingencyMatrix {
    return toDenseMatrix(this.#getContingencyCache('contingencyMatrix()', args).table);
  }

  /** Returns the pair confusion matrix. Each unordered pair of samples is counted once. */
  pairCounts(...args: TableArguments): PairCounts {
    return toPairCounts(this.#getContingencyCache('pairCounts()', args));
  }

  /** Returns the class of each matched cluster under the optimal assignment that MAS scores. */
  matching(...args: TableArguments): Map<Label | null, Label> {
    return mapClustersToClasses(this.#getContingencyCache('matching()', args));
  }

  /** Returns the fraction of samples that are not noise. Report it if scores exclude noise. */
  coverage(...args: TableArguments): number {
    const data = readLabelArguments('coverage()', args);
    if (data.yTrue && !data.yPred) {
      throw new TypeError('coverage() received only yTrue; expected yPred. Pass { yPred }');
    }
    return computeCoverageSummary(createCallContext(this.#cache, data, []).cache.inputs).coverage;
  }

  #getContingencyCache(caller: string, args: TableArguments): ContingencyCache {
    const { cache } = createCallContext(this.#cache, readLabelArguments(caller, args), ['yTrue']);
    return cache.getContingencyCache(caller);
  }

  /**
   * Creates an instance from counts, such as those of a SQL `GROUP BY`. Duplicate cells are summed,
   * so shards merge by concatenation.
   *
   * @param rows `[trueLabel, predLabel, count]` rows. A count is an integer, a bigint or a string
   * of digits.
   * @param settings The constructor's settings.
   * @returns An instance for the external scores.
   * @throws {TypeError | RangeError} If a row is invalid, or the counts sum to 0.
   */
  static fromCounts(rows: Iterable<Iterable<unknown>>, settings?: Settings): ClusteringMetric;
  static fromCounts(...args: unknown[]): ClusteringMetric {
    return new ClusteringMetric(new InstanceCache(readCounts(args)));
  }

  /**
   * Creates an instance from a contingency matrix.
   *
   * @param table Counts of shape (classes, clusters), or `{ classes, clusters, matrix }`. The
   * labels default to the row and column indices.
   * @param settings The constructor's settings.
   * @returns An instance for the external scores.
   * @throws {TypeError | RangeError} If a count is invalid, or the counts sum to 0.
   * @example ClusteringMetric.fromContingencyMatrix([[20, 1, 2], [3, 15, 1], [0, 2, 30]]).ARS();
   */
  static fromContingencyMatrix(
    table: ContingencyMatrixInput,
    settings?: Settings,
  ): ClusteringMetric;
  static fromContingencyMatrix(...args: unknown[]): ClusteringMetric {
    return new ClusteringMetric(new InstanceCache(readMatrix(args)));
  }

  // These are assignable in permetrics. Without setters, an assignment would be silently ignored.

  /** @internal */
  set yTrue(_: unknown) {
    throwReadOnlyError('yTrue');
  }

  /** @internal */
  set yPred(_: unknown) {
    throwReadOnlyError('yPred');
  }

  /** @internal */
  set X(_: unknown) {
    throwReadOnlyError('X');
  }

  /** Vue does not proxy an object with a custom tag. A proxy could not read the private cache. */
  get [Symbol.toStringTag](): string {
    return 'ClusteringMetric';
  }

  // Each long name is an alias of the method with the metric's code.

  declare gammaScore: ClusteringMetric['GAS'];
  declare randScore: ClusteringMetric['RaS'];
  declare homogeneityScore: ClusteringMetric['HS'];
  declare completenessScore: ClusteringMetric['CS'];
  declare mutualInfoScore: ClusteringMetric['MIS'];
  declare adjustedRandScore: ClusteringMetric['ARS'];
  declare gplusScore: ClusteringMetric['GPS'];
  declare fowlkesMallowsScore: ClusteringMetric['FMS'];
  declare precisionScore: ClusteringMetric['PrS'];
  declare recallScore: ClusteringMetric['ReS'];
  declare fMeasureScore: ClusteringMetric['FS'];
  declare czekanowskiDiceScore: ClusteringMetric['CDS'];
  declare jaccardScore: ClusteringMetric['JS'];
  declare kulczynskiScore: ClusteringMetric['KS'];
  declare phiScore: ClusteringMetric['PhS'];
  declare hubertGammaScore: ClusteringMetric['HGS'];
  declare mcNemarScore: ClusteringMetric['MNS'];
  declare rogersTanimotoScore: ClusteringMetric['RTS'];
  declare russelRaoScore: ClusteringMetric['RRS'];
  declare sokalSneath1Score: ClusteringMetric['SS1S'];
  declare sokalSneath2Score: ClusteringMetric['SS2S'];
  declare tauScore: ClusteringMetric['TauS'];
  declare normalizedMutualInfoScore: ClusteringMetric['NMIS'];
  declare adjustedMutualInfoScore: ClusteringMetric['AMIS'];
  declare vMeasureScore: ClusteringMetric['VMS'];
  declare entropyScore: ClusteringMetric['EnS'];
  declare variationOfInformationScore: ClusteringMetric['VIS'];
  declare purityScore: ClusteringMetric['PuS'];
  declare inversePurityScore: ClusteringMetric['IPuS'];
  declare bcubedPrecisionScore: ClusteringMetric['BPrS'];
  declare bcubedRecallScore: ClusteringMetric['BReS'];
  declare bcubedFScore: ClusteringMetric['BFS'];
  declare matchedAccuracyScore: ClusteringMetric['MAS'];
}

addLongNames(ClusteringMetric.prototype, scores);
