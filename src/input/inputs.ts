/** Reads the data and settings of an instance, and validates that their lengths agree. */
import { readArguments, type CallSignature } from './arguments';
import { skipValidation, readOptions } from './validators';
import { LABEL_SCHEMA, SETTINGS_SCHEMA } from './external-schemas';
import { isMissing, type LabelSource } from './labels/label-encoder';
import type { Labeling } from './labels/labeling';
import { readLabels } from './labels/read';
import type { Data, Settings } from './options';
import { getRowCount, type FeatureMatrix } from './points';

/** The validated, immutable copy of the data and settings. */
export interface Inputs {
  readonly settings: Settings & Required<Pick<Settings, 'noise' | 'noiseLabel'>>;
  readonly yTrue?: Labeling;
  readonly yPred?: Labeling;
  readonly X?: FeatureMatrix;
  /** The number of samples per entry of the labels. Set only for counts. */
  readonly weights?: Float64Array;
}

const CONSTRUCTOR: CallSignature = {
  name: 'ClusteringMetric',
  first: 'yTrue',
  schema: { ...LABEL_SCHEMA, X: skipValidation, ...SETTINGS_SCHEMA },
};

/** Passed in by the callers that accept X, so that the labels entry point bundles without it. */
export type FeatureReader = (X: unknown) => FeatureMatrix;

function throwFeaturesUnsupported(): never {
  throw new TypeError(
    "'clustering-metric/labels' does not support X. Import ClusteringMetric from 'clustering-metric'",
  );
}

/** Reads the arguments of the constructor. */
export function readInputs(args: readonly unknown[], readFeatures?: FeatureReader): Inputs {
  const { yTrue, yPred, X, ...settings } = readArguments(args, CONSTRUCTOR);
  return withData({ settings: withDefaults(settings) }, { yTrue, yPred, X }, { readFeatures });
}

export function readSettings(rawOptions: unknown, caller: string): Inputs['settings'] {
  return withDefaults(readOptions(rawOptions, SETTINGS_SCHEMA, caller));
}

/** Applies the defaults, and normalizes a missing sentinel to null. */
function withDefaults(settings: Settings): Inputs['settings'] {
  if ('noiseLabel' in settings && isMissing(settings.noiseLabel)) settings.noiseLabel = null;
  if ('unlabeled' in settings && isMissing(settings.unlabeled)) settings.unlabeled = null;
  return { noise: 'cluster', noiseLabel: -1, ...settings };
}

export function createTrueLabelSource(name: string, { unlabeled }: Settings): LabelSource {
  return { name, sentinel: unlabeled, missingHint: 'If its class is unknown, set unlabeled: null' };
}

export function createPredictedLabelSource(name: string, { noiseLabel }: Settings): LabelSource {
  const missingHint =
    "If it is in no cluster, set noiseLabel: null, and noise: 'singletons' unless all such " +
    'samples should count as one cluster';
  return { name, sentinel: noiseLabel, missingHint };
}

/** Returns `base` with the entries of `data` replaced. `predName` names yPred in errors. */
export function withData(
  base: Inputs,
  data: Data,
  {
    readFeatures = throwFeaturesUnsupported,
    predName = 'yPred',
  }: { readFeatures?: FeatureReader; predName?: string },
): Inputs {
  const { settings } = base;
  let { yTrue, yPred } = base;
  if (data.yTrue !== undefined) {
    yTrue = readLabels(data.yTrue, createTrueLabelSource('yTrue', settings));
  }
  if (data.yPred !== undefined) {
    yPred = readLabels(data.yPred, createPredictedLabelSource(predName, settings));
  }
  const X = data.X === undefined ? base.X : readFeatures(data.X);

  const labels = yPred ?? yTrue;
  const length = labels?.values.length;
  if (yTrue && yTrue.values.length !== length) {
    throw new RangeError(
      `yTrue has ${yTrue.values.length} labels, but ${predName} has ${length}; expected equal lengths`,
    );
  }
  if (X && labels && getRowCount(X) !== length) {
    const name = yPred ? predName : 'yTrue';
    throw new RangeError(
      `X has ${getRowCount(X)} rows, but ${name} has ${length} labels; expected one label per row`,
    );
  }
  return { settings, yTrue, yPred, X };
}

/** Returns the instance's inputs that a call inherits if it passes other data. */
export function selectInheritedInputs(
  inputs: Inputs,
  requiredInputs: readonly CallSignature['first'][],
): Inputs {
  const { settings, yTrue, yPred, X, weights } = inputs;
  if (weights) return { settings }; // Weighted labels index cells, not samples.
  return {
    settings,
    yTrue: requiredInputs.includes('yTrue') ? yTrue : undefined,
    yPred,
    X: requiredInputs.includes('X') ? X : undefined,
  };
}

/** Returns `inputs[key]`, or throws an error that names `caller`. */
export function getRequiredInput<Key extends keyof Data>(
  inputs: Inputs,
  key: Key,
  caller: string,
): NonNullable<Inputs[Key]> {
  const value = inputs[key];
  if (value) return value;
  throw new TypeError(
    `${caller} requires ${key}, which is undefined. Pass it as in new ClusteringMetric({ ${key} })`,
  );
}
