/** Scores from the pair confusion matrix. They use bigints, so only the last division rounds. */
import { BETA_SCHEMA } from '../../input/external-schemas';
import { divideBigInts, divideBySqrt, normalizeWeights } from './arithmetic';
import { createUndefinedScore } from '../../metric-definition';
import type { ExternalMetric } from './external-metric';

const NO_PAIRS = 'there are fewer than 2 samples';
const NO_TRUE_PAIRS = 'no two samples share a class';
const NO_PREDICTED_PAIRS = 'no two samples share a cluster';
const NO_POSITIVE_PAIRS = 'no two samples share a class or a cluster';

export const gammaScore = {
  code: 'GAS',
  kind: 'external',
  type: 'max',
  range: [-1, 1],
  best: 1,
  fallback: 1,
  compute({ pairs: { yy, yn, ny, nn, total } }) {
    if (total === 0n) return createUndefinedScore(NO_PAIRS);
    return divideBigInts(yy + nn - yn - ny, total);
  },
} as const satisfies ExternalMetric;

export const randScore = {
  code: 'RaS',
  kind: 'external',
  type: 'max',
  range: [0, 1],
  best: 1,
  compute({ pairs: { yy, nn, total } }) {
    return total === 0n ? 1 : divideBigInts(yy + nn, total);
  },
} as const satisfies ExternalMetric;

export const gplusScore = {
  code: 'GPS',
  kind: 'external',
  type: 'min',
  range: [0, 1],
  best: 0,
  fallback: 0,
  compute({ pairs: { yn, ny, total } }) {
    if (total === 0n) return createUndefinedScore(NO_PAIRS);
    return divideBigInts(yn + ny, total);
  },
} as const satisfies ExternalMetric;

export const adjustedRandScore = {
  code: 'ARS',
  kind: 'external',
  type: 'max',
  range: [-1, 1],
  best: 1,
  compute({ pairs: { yy, yn, ny, nn } }) {
    if (yn === 0n && ny === 0n) return 1;
    return divideBigInts(2n * (yy * nn - yn * ny), (yy + yn) * (yn + nn) + (yy + ny) * (ny + nn));
  },
} as const satisfies ExternalMetric;

export const fowlkesMallowsScore = {
  code: 'FMS',
  kind: 'external',
  type: 'max',
  range: [0, 1],
  best: 1,
  fallback: 0,
  compute({ pairs: { yy, yn, ny } }) {
    if (yy + yn === 0n) return createUndefinedScore(NO_TRUE_PAIRS);
    if (yy + ny === 0n) return createUndefinedScore(NO_PREDICTED_PAIRS);
    return divideBySqrt(yy, (yy + yn) * (yy + ny));
  },
} as const satisfies ExternalMetric;

export const precisionScore = {
  code: 'PrS',
  kind: 'external',
  type: 'max',
  range: [0, 1],
  best: 1,
  fallback: 1,
  compute({ pairs: { yy, ny } }) {
    if (yy + ny === 0n) return createUndefinedScore(NO_PREDICTED_PAIRS);
    return divideBigInts(yy, yy + ny);
  },
} as const satisfies ExternalMetric;

export const recallScore = {
  code: 'ReS',
  kind: 'external',
  type: 'max',
  range: [0, 1],
  best: 1,
  fallback: 1,
  compute({ pairs: { yy, yn } }) {
    if (yy + yn === 0n) return createUndefinedScore(NO_TRUE_PAIRS);
    return divideBigInts(yy, yy + yn);
  },
} as const satisfies ExternalMetric;

export const fMeasureScore = {
  code: 'FS',
  kind: 'external',
  type: 'max',
  range: [0, 1],
  best: 1,
  fallback: 0,
  options: BETA_SCHEMA,
  compute({ pairs: { yy, yn, ny } }, { beta = 1 }) {
    if (yy + yn + ny === 0n) return createUndefinedScore(NO_POSITIVE_PAIRS);
    if (yy === 0n) return 0;
    const [recallWeight, precisionWeight] = normalizeWeights(beta * beta);
    const numerator = (recallWeight + precisionWeight) * Number(yy);
    return numerator / (numerator + recallWeight * Number(yn) + precisionWeight * Number(ny));
  },
} as const satisfies ExternalMetric;

export const czekanowskiDiceScore = {
  code: 'CDS',
  kind: 'external',
  type: 'max',
  range: [0, 1],
  best: 1,
  fallback: 0,
  compute({ pairs: { yy, yn, ny } }) {
    if (yy + yn + ny === 0n) return createUndefinedScore(NO_POSITIVE_PAIRS);
    return divideBigInts(2n * yy, 2n * yy + yn + ny);
  },
} as const satisfies ExternalMetric;

export const jaccardScore = {
  code: 'JS',
  kind: 'external',
  type: 'max',
  range: [0, 1],
  best: 1,
  fallback: 0,
  compute({ pairs: { yy, yn, ny } }) {
    if (yy + yn + ny === 0n) return createUndefinedScore(NO_POSITIVE_PAIRS);
    return divideBigInts(yy, yy + yn + ny);
  },
} as const satisfies ExternalMetric;

export const kulczynskiScore = {
  code: 'KS',
  kind: 'external',
  type: 'max',
  range: [0, 1],
  best: 1,
  fallback: 0,
  compute({ pairs: { yy, yn, ny } }) {
    if (yy + yn === 0n) return createUndefinedScore(NO_TRUE_PAIRS);
    if (yy + ny === 0n) return createUndefinedScore(NO_PREDICTED_PAIRS);
    return divideBigInts(yy * (yy + yn) + yy * (yy + ny), 2n * (yy + ny) * (yy + yn));
  },
} as const satisfies ExternalMetric;

export const phiScore = {
  code: 'PhS',
  kind: 'external',
  type: 'max',
  range: [-1, 1],
  best: 1,
  fallback: 0,
  compute({ pairs: { yy, yn, ny, nn } }) {
    const marginalProduct = (yy + yn) * (yy + ny) * (yn + nn) * (ny + nn);
    if (marginalProduct === 0n) {
      return createUndefinedScore('a labeling is one group or all singletons');
    }
    return divideBySqrt(yy * nn - yn * ny, marginalProduct);
  },
} as const satisfies ExternalMetric;

/** The normalized Hubert statistic reduces to phi. */
export const hubertGammaScore = {
  ...phiScore,
  code: 'HGS',
} as const satisfies ExternalMetric;

export const mcNemarScore = {
  code: 'MNS',
  kind: 'external',
  type: 'max',
  range: [-Infinity, Infinity],
  best: null,
  fallback: 0,
  compute({ pairs: { ny, nn } }) {
    if (nn + ny === 0n) return createUndefinedScore('there are fewer than 2 classes');
    return divideBySqrt(nn - ny, nn + ny);
  },
} as const satisfies ExternalMetric;

export const rogersTanimotoScore = {
  code: 'RTS',
  kind: 'external',
  type: 'max',
  range: [0, 1],
  best: 1,
  fallback: 0,
  compute({ pairs: { yy, yn, ny, nn, total } }) {
    if (total === 0n) return createUndefinedScore(NO_PAIRS);
    return divideBigInts(yy + nn, yy + nn + 2n * (yn + ny));
  },
} as const satisfies ExternalMetric;

export const russelRaoScore = {
  code: 'RRS',
  kind: 'external',
  type: 'max',
  range: [0, 1],
  best: 1,
  fallback: 0,
  compute({ pairs: { yy, total } }) {
    if (total === 0n) return createUndefinedScore(NO_PAIRS);
    return divideBigInts(yy, total);
  },
} as const satisfies ExternalMetric;

export const sokalSneath1Score = {
  code: 'SS1S',
  kind: 'external',
  type: 'max',
  range: [0, 1],
  best: 1,
  fallback: 0,
  compute({ pairs: { yy, yn, ny } }) {
    if (yy + yn + ny === 0n) return createUndefinedScore(NO_POSITIVE_PAIRS);
    return divideBigInts(yy, yy + 2n * (yn + ny));
  },
} as const satisfies ExternalMetric;

export const sokalSneath2Score = {
  code: 'SS2S',
  kind: 'external',
  type: 'max',
  range: [0, 1],
  best: 1,
  fallback: 0,
  compute({ pairs: { yy, yn, ny, nn, total } }) {
    if (total === 0n) return createUndefinedScore(NO_PAIRS);
    return divideBigInts(2n * (yy + nn), 2n * (yy + nn) + yn + ny);
  },
} as const satisfies ExternalMetric;

export const tauScore = {
  code: 'TauS',
  kind: 'external',
  type: 'max',
  range: [-1, Infinity],
  best: null,
  fallback: 1,
  compute({ pairs: { yy, yn, ny, nn, total } }) {
    if (total === 0n) return createUndefinedScore(NO_PAIRS);
    if (total === yy) return createUndefinedScore('both labelings are one group');
    return divideBySqrt(yy + nn - yn - ny, total * (total - yy));
  },
} as const satisfies ExternalMetric;
