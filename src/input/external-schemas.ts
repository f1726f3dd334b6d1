/** Schemas of the settings, and of the options of the external scores. */
import { createNumberError } from '../errors';
import { isLabel, isMissing } from './labels/label-encoder';
import type {
  AverageOptions,
  BetaOptions,
  DistanceOptions,
  FallbackOptions,
  LabelData,
  Settings,
} from './options';
import {
  assertBoolean,
  createEnumValidator,
  createValidator,
  skipValidation,
  type Schema,
} from './validators';

const assertSentinel = createValidator(
  'a label or null',
  (value) => isMissing(value) || isLabel(value),
  createNumberError,
);

export const LABEL_SCHEMA: Schema<LabelData> = { yTrue: skipValidation, yPred: skipValidation };

export const FALLBACK_SCHEMA: Schema<FallbackOptions> = {
  forceFinite: assertBoolean,
  finiteValue: createValidator('a number', (value) => typeof value === 'number'),
};

export const DISTANCE_SCHEMA: Schema<DistanceOptions> = {
  distance: createEnumValidator(
    ['euclidean', 'sqeuclidean', 'cosine', 'correlation', 'manhattan', 'precomputed'],
    true,
  ),
};

export const SETTINGS_SCHEMA: Schema<Settings> = {
  ...FALLBACK_SCHEMA,
  noise: createEnumValidator(['cluster', 'singletons', 'exclude']),
  noiseLabel: assertSentinel,
  unlabeled: assertSentinel,
  ...DISTANCE_SCHEMA,
};

export const BETA_SCHEMA: Schema<BetaOptions> = {
  beta: createValidator(
    'a number above 0',
    (beta) => Number.isFinite(beta) && Number(beta) > 0,
    createNumberError,
  ),
};

export const AVERAGE_SCHEMA: Schema<AverageOptions> = {
  averageMethod: createEnumValidator(['arithmetic', 'geometric', 'min', 'max']),
};
