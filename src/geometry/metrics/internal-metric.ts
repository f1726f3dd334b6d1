import type { Schema } from '../../input/validators';
import type { Label } from '../../input/labels/labeling';
import type { MetricOptions } from '../../input/options';
import type { Lazy } from '../../jobs/lazy';
import type { MetricDefinition, LogScore, UndefinedScore } from '../../metric-definition';
import type { GeometryCache } from '../caches/geometry-cache';
import type { Evaluation } from '../planners/planner';

export const ZERO_INTER_CLUSTER_DISTANCES = 'all distances between clusters are 0';

/** A value per cluster, keyed by label. */
export type ByCluster = Map<Label, number>;

/** A number, unless an option requests per-sample or per-cluster values. */
export type Score = number | Float64Array | ByCluster | [number, ByCluster];

export type MetricResult = Score | LogScore | UndefinedScore<Score>;

/** An internal index, which evaluates `yPred` from X alone. */
export interface InternalMetric extends MetricDefinition {
  readonly kind: 'internal';
  readonly fallback: number;
  /** Validators of the options that `compute` reads. */
  readonly options?: Schema;
  /** True if the definition excludes noise and singleton clusters. */
  readonly isNoiseExcluded?: boolean;
  /** True if cosine distance accepts all-zero rows. One such row could determine DI or DBCVI. */
  readonly allowsZeroRows?: boolean;
  /** True if `sampleSize` excludes the other rows. SI instead scores its subsample against them. */
  readonly isSubsampleIsolated?: boolean;
  /** True if the index is undefined for K = 1 and for K = n. */
  readonly isUndefinedIfTrivial?: boolean;
  /**
   * When the formula diverges toward its optimum: only for a perfect partition, or whenever a
   * scatter is degenerate, which happens for good and poor partitions alike.
   */
  readonly diverges?: 'if perfect' | 'if degenerate';
  /** Declares the formula and its dependencies, without running any expensive computation. */
  compute(
    geometry: GeometryCache,
    options: MetricOptions,
  ): UndefinedScore<Score> | Lazy<MetricResult> | Evaluation<MetricResult>;
}
