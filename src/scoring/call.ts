/** Resolves a method's arguments to the data and the options that it uses. */
import { readArguments, type CallSignature } from '../input/arguments';
import { skipValidation, type Schema } from '../input/validators';
import { FALLBACK_SCHEMA, LABEL_SCHEMA } from '../input/external-schemas';
import { selectInheritedInputs, withData, type FeatureReader } from '../input/inputs';
import type { MergedOptions } from '../input/options';
import type { MetricDefinition } from '../metric-definition';
import { InstanceCache } from './instance-cache';

export interface CallContext {
  /** The instance's cache, or a new one if the call passes data. */
  readonly cache: InstanceCache;
  /** The instance's settings, overridden by the call's own options. */
  readonly options: MergedOptions;
}

type MetricWithSchema = MetricDefinition & { readonly options?: Schema };

export function readMetricCall(
  metric: MetricWithSchema,
  cache: InstanceCache,
  args: unknown[],
  readX?: FeatureReader,
): CallContext {
  if (args.length === 0) return { cache, options: cache.inputs.settings };
  const first = getRequiredInputName(metric);
  const schema = {
    ...metric.options,
    ...FALLBACK_SCHEMA,
    [first]: skipValidation,
    yPred: skipValidation,
  };
  return createCallContext(
    cache,
    readArguments(args, { name: metric.code, first, schema }),
    [first],
    readX,
  );
}

/** Reads the arguments of a contingency table method, which accepts labels as the scores do. */
export function readLabelArguments(name: string, args: unknown[]): MergedOptions {
  return readArguments(args, { name, first: 'yTrue', schema: LABEL_SCHEMA });
}

/** `callOptions` must be validated. `requiredInputs` lists the data that is read besides yPred. */
export function createCallContext(
  cache: InstanceCache,
  callOptions: MergedOptions,
  requiredInputs: CallSignature['first'][],
  readX?: FeatureReader,
): CallContext {
  const options = { ...cache.inputs.settings, ...callOptions };
  if (!('yTrue' in callOptions || 'yPred' in callOptions || 'X' in callOptions)) {
    return { cache, options };
  }
  const inputs = withData(selectInheritedInputs(cache.inputs, requiredInputs), callOptions, {
    readFeatures: readX,
  });
  return { cache: new InstanceCache(inputs), options };
}

export function getRequiredInputName({ kind }: MetricDefinition): CallSignature['first'] {
  return kind === 'external' ? 'yTrue' : 'X';
}
