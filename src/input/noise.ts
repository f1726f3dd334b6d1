/** Applies the `noise` policy, which yields ordinary clusters and at most one excluded code. */
import { getRequiredInput, type Inputs } from './inputs';
import { countByCode, type Labeling } from './labels/labeling';
import { findSentinelCode } from './labels/sentinel';

/** The predicted labels after the noise policy. */
export interface NoiseAdjustedLabels {
  readonly labels: Labeling;
  /** The code whose samples are excluded, or -1. */
  readonly excluded: number;
  /** Codes from this value are noise singletons. */
  readonly firstSingleton: number;
  /**
   * The label in reports. A singleton has the noise label here, and a synthetic one in `labels`.
   */
  readonly reportedLabel: Labeling['label'];
}

export function applyNoisePolicy(
  yPred: Labeling,
  { noise, noiseLabel }: Inputs['settings'],
): NoiseAdjustedLabels {
  const code = noise === 'cluster' ? -1 : findSentinelCode(yPred, noiseLabel);
  return {
    labels: noise === 'singletons' && code >= 0 ? splitNoise(yPred, code) : yPred,
    excluded: noise === 'exclude' ? code : -1,
    firstSingleton: yPred.span,
    reportedLabel: (cluster) => yPred.label(cluster < yPred.span ? cluster : code),
  };
}

/** Converts sample counts by code to cluster sizes. Counted singletons share one code. */
export function computeClusterSizes(samples: Float64Array, firstSingleton: number): Float64Array {
  return samples.map((size, code) => (code < firstSingleton ? size : Math.min(size, 1)));
}

/** Summarizes the non-noise samples. Fractions are of all samples, and 0 if there are none. */
export interface CoverageSummary {
  readonly coverage: number;
  readonly clusterCount: number;
  readonly largestShare: number;
}

export function computeCoverageSummary(inputs: Inputs): CoverageSummary {
  const yPred = getRequiredInput(inputs, 'yPred', 'coverage()');
  const noiseCode = findSentinelCode(yPred, inputs.settings.noiseLabel);
  let total = 0;
  let clusteredCount = 0;
  let clusterCount = 0;
  let maxSize = 0;
  countByCode(yPred, inputs.weights).forEach((size, code) => {
    total += size;
    if (code === noiseCode || size === 0) return;
    clusteredCount += size;
    clusterCount++;
    maxSize = Math.max(maxSize, size);
  });
  return {
    coverage: total && clusteredCount / total,
    clusterCount,
    largestShare: total && maxSize / total,
  };
}

function splitNoise(yPred: Labeling, noiseCode: number): Labeling {
  let { span } = yPred;
  const values = new Int32Array(yPred.values);
  for (let i = 0; i < values.length; i++) {
    const code = values[i] - yPred.min;
    values[i] = code === noiseCode ? span++ : code;
  }
  // The tag keeps the singletons of different shards distinct when their counts() are merged.
  const tag = Math.random().toString(36).slice(2);
  const getLabel = (code: number) =>
    code < yPred.span ? yPred.label(code) : `noise:${tag}:${code - yPred.span}`;
  return { values, min: 0, span, label: getLabel };
}
