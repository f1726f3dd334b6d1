/** Schemas of the options of the internal indexes, the reports and the batch calls. */
import { createNumberError } from '../errors';
import { DISTANCE_SCHEMA, FALLBACK_SCHEMA } from './external-schemas';
import type {
  DensityOptions,
  DeterminantOptions,
  DistanceSetOptions,
  DudaHartOptions,
  DunnOptions,
  ReportOptions,
  SilhouetteOptions,
  SubsampleOptions,
} from './options';
import { isObject } from './type-guards';
import {
  assertBoolean,
  createEnumValidator,
  createValidator,
  readOptions,
  type Schema,
  type Validator,
} from './validators';

// These types are not in options.ts, so that the labels entry point needs no AbortSignal type.

/** The option of `compare` and `compareAsync`. */
export interface CompareOptions {
  /**
   * Minimum fraction of non-noise samples for a candidate to be `best`. Default: 0.5 under `noise:
   * 'exclude'`, and for internal indexes under `'singletons'`; otherwise 0.
   */
  minCoverage?: number | undefined;
}

/** The options of `getMetricsAsync` and `compareAsync`. */
export interface AsyncOptions {
  /** Progress callback. `progress` increases strictly within (0, 1]; the last call passes 1. */
  onProgress?: ((progress: number) => void) | undefined;
  /** Aborting it rejects the promise with the signal's reason. Default: none. */
  signal?: AbortSignal | undefined;
  /** Maximum number of worker threads; 0 uses only the calling thread. Default: one per core. */
  workers?: number | undefined;
}

const SUBSAMPLE_SCHEMA: Schema<SubsampleOptions> = {
  sampleSize: createIntegerValidator(1),
  seed: createValidator('an integer', Number.isSafeInteger, createNumberError),
};

export const DUDA_HART_SCHEMA: Schema<DudaHartOptions> = {
  ...DISTANCE_SCHEMA,
  chunkSize: createIntegerValidator(1),
};

export const SILHOUETTE_SCHEMA: Schema<SilhouetteOptions> = {
  ...DUDA_HART_SCHEMA,
  ...SUBSAMPLE_SCHEMA,
  multiOutput: assertBoolean,
};

export const DISTANCE_SET_SCHEMA: Schema<DistanceSetOptions> = {
  ...DISTANCE_SCHEMA,
  ...SUBSAMPLE_SCHEMA,
};

export const DUNN_SCHEMA: Schema<DunnOptions> = {
  ...DISTANCE_SCHEMA,
  useModified: assertBoolean,
};

export const DENSITY_SCHEMA: Schema<DensityOptions> = {
  ...DISTANCE_SCHEMA,
  returnType: createEnumValidator(['global', 'per-cluster', 'both']),
};

export const DETERMINANT_SCHEMA: Schema<DeterminantOptions> = { useNormalized: assertBoolean };

export const REPORT_SCHEMA: Schema<ReportOptions> = {
  ...DISTANCE_SCHEMA,
  ...SUBSAMPLE_SCHEMA,
  ...FALLBACK_SCHEMA,
};

export const COMPARE_SCHEMA: Schema<CompareOptions> = {
  minCoverage: createValidator('a number from 0 to 1', isFraction, createNumberError),
};

export const ASYNC_SCHEMA: Schema<AsyncOptions> = {
  onProgress: createValidator('a function', (value) => typeof value === 'function'),
  signal: createValidator('an AbortSignal', isAbortSignal),
  workers: createIntegerValidator(0),
};

/** Reads the options of a batch call itself, as opposed to those of its metrics. */
export function readBatchOptions(
  rawOptions: unknown,
  schema: Schema,
  caller: string,
): CompareOptions & AsyncOptions {
  const hint = ". Pass a metric's options with its name, as in { SI: { distance: 'cosine' } }";
  return readOptions(rawOptions, schema, caller, hint);
}

function createIntegerValidator(min: number): Validator {
  const isValid = (value: unknown) => Number.isSafeInteger(value) && (value as number) >= min;
  return createValidator(`an integer of at least ${min}`, isValid, createNumberError);
}

function isFraction(value: unknown): boolean {
  return typeof value === 'number' && value >= 0 && value <= 1;
}

/** Checks only the members that we use, as React Native's signals lack the newer ones. */
function isAbortSignal(value: unknown): boolean {
  return isObject(value) && 'aborted' in value && typeof value.addEventListener === 'function';
}
