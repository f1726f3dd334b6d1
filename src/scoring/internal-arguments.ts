/** Argument and result types of the methods that the main entry point adds. */
import type { ByCluster } from '../geometry/metrics/internal-metric';
import type { Labels } from '../input/labels/read';
import type {
  Data,
  DensityReturnType,
  FallbackOptions,
  MetricOptions,
  ReportOptions,
} from '../input/options';
import type { Features } from '../input/points';
import type { MetricName } from './registry';

/** Like `ExternalArguments`, with X instead of yTrue. */
export type InternalArguments<Options = unknown> = Options extends unknown
  ? | [options?: Options & FallbackOptions & Pick<Data, 'X' | 'yPred'>]
    | [X: Features, yPred: Labels, options?: Options & FallbackOptions]
  : never;

/** A report takes data for this call, and the options of its silhouettes. */
export type ReportArguments =
  | [options?: ReportOptions & Data]
  | [yTrue: Labels, yPred: Labels, options?: ReportOptions & Pick<Data, 'X'>];

export type SilhouetteResult<MultiOutput> = MultiOutput extends true ? Float64Array : number;

export type DensityResult<Type> = Type extends 'both'
  ? [index: number, byCluster: ByCluster]
  : Type extends 'per-cluster'
    ? ByCluster
    : number;

/** The options of a metric that is called by name, or null for none. */
export type CallOptions = (MetricOptions & FallbackOptions & Data) | null | undefined;

/** Options by metric name. */
export type MetricDict = { readonly [Name in MetricName]?: CallOptions };

/** The result type that `Options` selects. */
export type ResultOf<Options> = Options extends { multiOutput: infer MultiOutput }
  ? SilhouetteResult<MultiOutput>
  : Options extends { returnType: infer Type extends DensityReturnType }
    ? DensityResult<Type>
    : number;

export type ResultsOf<Dict> = { -readonly [Name in keyof Dict]: ResultOf<Dict[Name]> };

/** Labelings in a record, or in a Map with string or number keys. */
export type Candidates<Input> =
  ReadonlyMap<string | number, Labels> | Readonly<Record<keyof Input, Labels>>;

/** A Map's keys keep their type; a record's keys are strings. */
export type CandidateKeyOf<Input> =
  Input extends ReadonlyMap<infer Key extends string | number, unknown>
    ? Key
    : `${keyof Input & (string | number)}`;

/** The metrics of a comparison: a list of names, or a record of options. */
export type MetricSelection<Name extends string> =
  readonly Name[] | Readonly<Record<Name, CallOptions>>;
