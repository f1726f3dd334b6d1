/** Types of the settings and the options. The two schema modules validate them. */
import type { Label } from './labels/labeling';
import type { Labels } from './labels/read';
import type { Features } from './points';

/** Handling of undefined scores. A call's options override the constructor's. */
export interface FallbackOptions {
  /**
   * True returns a fallback where a metric is undefined, and ±`Number.MAX_VALUE` where it
   * overflows. False throws in both cases. Default: true.
   */
  forceFinite?: boolean | undefined;
  /** The value to return where a metric is undefined. Default: the metric's own fallback. */
  finiteValue?: number | undefined;
}

/** The settings of an instance apply to all of its calls. */
export interface Settings extends FallbackOptions, DistanceOptions {
  /**
   * Scores noise samples as one ordinary `'cluster'` or as `'singletons'`, or `'exclude'`s them.
   * Default: `'cluster'`.
   */
  noise?: 'cluster' | 'singletons' | 'exclude' | undefined;
  /** The label of noise in `yPred`; `null` matches any missing label. Default: −1. */
  noiseLabel?: Label | null | undefined;
  /**
   * The label in `yTrue` of samples with no known class; `null` matches any missing label. External
   * scores exclude those samples, and so can't detect false merges with them. Default: none.
   */
  unlabeled?: Label | null | undefined;
}

/** The labels that an instance or a call scores. */
export interface LabelData {
  /** The true class of each sample. A call defaults to the instance's `yTrue`. */
  yTrue?: Labels | undefined;
  /** The predicted cluster of each sample. A call defaults to the instance's `yPred`. */
  yPred?: Labels | undefined;
}

/** The labels and features that an instance or a call scores. */
export interface Data extends LabelData {
  /** The feature matrix, of shape (samples, features). A call defaults to the instance's `X`. */
  X?: Features | undefined;
}

/** The option of FS, VMS and BFS. */
export interface BetaOptions {
  /** Above 1 favors recall or completeness; below 1, precision or homogeneity. Default: 1. */
  beta?: number | undefined;
}

/** The option of NMIS and AMIS. */
export interface AverageOptions {
  /** The mean of the two entropies to divide by. Default: `'arithmetic'`. */
  averageMethod?: 'arithmetic' | 'geometric' | 'min' | 'max' | undefined;
}

/** A distance name, or a pure, symmetric dissimilarity function of two rows. */
export type Distance =
  | 'euclidean'
  | 'sqeuclidean'
  | 'cosine'
  | 'correlation'
  | 'manhattan'
  | 'precomputed'
  | ((a: number[], b: number[]) => number);

export interface DistanceOptions {
  /**
   * The distance for the pairwise indexes and the reports. `'precomputed'` reads X as an n×n
   * distance matrix. Default: the instance's setting, or else `'euclidean'`.
   */
  distance?: Distance | undefined;
}

/** The options of DHI, which SI also accepts. */
export interface DudaHartOptions extends DistanceOptions {
  /** permetrics' maximum rows per block. It is validated and has no effect. */
  chunkSize?: number | undefined;
}

/** Options that estimate an index from a subsample. */
export interface SubsampleOptions {
  /**
   * Number of random rows to score. SI scores each against all rows, and the other indexes score
   * the subsample alone. Default: all rows.
   */
  sampleSize?: number | undefined;
  /** Random seed of the subsample. Default: 0. */
  seed?: number | undefined;
}

/** The options of SI. */
export interface SilhouetteOptions<MultiOutput extends boolean = boolean>
  extends DudaHartOptions, SubsampleOptions {
  /**
   * If true, returns each sample's silhouette in input order instead of the mean. Default: false.
   */
  multiOutput?: MultiOutput | undefined;
}

/** The options of CI, MRI, GAI, GPI and TauI. */
export interface DistanceSetOptions extends DistanceOptions, SubsampleOptions {}

/** The options of DI. */
export interface DunnOptions extends DistanceOptions {
  /** If true, computes the separation from centroids, as permetrics does. Default: false. */
  useModified?: boolean | undefined;
}

/** The option of KDI. */
export interface DeterminantOptions {
  /** If true, first scales the scatter matrix to [0, 1], as permetrics does. Default: false. */
  useNormalized?: boolean | undefined;
}

export type DensityReturnType = 'global' | 'per-cluster' | 'both';

/** The options of DBCVI. */
export interface DensityOptions<Type extends DensityReturnType = DensityReturnType> {
  /** The distance between rows. Default: the instance's setting, or else `'euclidean'`. */
  distance?: Exclude<Distance, 'precomputed'> | undefined;
  /**
   * `'global'` returns the index, `'per-cluster'` a Map of each cluster's validity, and `'both'`
   * the two in an array. Default: `'global'`.
   */
  returnType?: Type | undefined;
}

/** The options of `clusterReport` and `sampleReport`, which apply to their silhouettes. */
export interface ReportOptions extends DistanceOptions, SubsampleOptions, FallbackOptions {}

/** The options of all metrics. Each metric's schema lists those that it accepts. */
export type MetricOptions = BetaOptions &
  AverageOptions &
  SilhouetteOptions &
  DunnOptions &
  DeterminantOptions &
  Pick<DensityOptions, 'returnType'>;

export type MergedOptions = Settings & Data & MetricOptions;

export type CustomDistance = Exclude<Distance, string>;

export type NamedDistance = Extract<Distance, string>;
