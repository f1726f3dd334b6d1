/** Schemas of the settings, and of the options of the external scores. */
import { createNumberError } from '../errors';
import {
  skipValidation,
  validateBoolean,
  createEnumValidator,
  createValidator,
  type Schema,
} from './validators';
import { isLabel, isMissing } from './labels/label-encoder';
import type { AverageOptions, BetaOptions, DistanceOptions } from './options';
import type { FallbackOptions, LabelData, Settings } from './options';

const validateSentinel = createValidator(
  'a label or null',
  (value) => isMissing(value) || isLabel(value),
  createNumberError,
);

export const LABEL_SCHEMA: Schema<LabelData> = { yTrue: skipValidation, yPred: skipValidation };

export const FALLBACK_SCHEMA: Schema<FallbackOptions> = {
  forceFinite: validateBoolean,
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
  noiseLabel: validateSentinel,
  unlabeled: validateSentinel,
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
