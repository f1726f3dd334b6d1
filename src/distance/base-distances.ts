/** The distances that tiles implement, and their properties. */
import type { CustomDistance, Distance } from '../input/options';
import { estimatePairsCost } from '../numeric/coroutine';
import { ABSOLUTE_DIFFERENCE, SQUARED_DIFFERENCE } from './simd/assembly/constants';

/**
 * Cosine and correlation distance are computed as the squared Euclidean distance between unit-norm
 * rows, so they are not base distances.
 */
export type BaseDistance = Exclude<Distance, 'cosine' | 'correlation' | 'precomputed'>;

export type NamedBaseDistance = Exclude<BaseDistance, CustomDistance>;

/** A named distance is a sum of one term per coordinate, optionally followed by a square root. */
export interface DistanceProperties {
  /** True if the term is |x − y|, and false if it is (x − y)². */
  readonly isAbsolute: boolean;
  readonly isSqrtApplied: boolean;
  /** The distance without its square root, which is additive over columns. */
  readonly additiveDistance: NamedBaseDistance;
  /** The kernel's mode for direct differences. */
  readonly kernelMode: number;
}

/** Hot loops receive these properties, and never compare names. */
export const BASE_DISTANCES: Record<NamedBaseDistance, DistanceProperties> = {
  euclidean: {
    isAbsolute: false,
    isSqrtApplied: true,
    additiveDistance: 'sqeuclidean',
    kernelMode: SQUARED_DIFFERENCE,
  },
  sqeuclidean: {
    isAbsolute: false,
    isSqrtApplied: false,
    additiveDistance: 'sqeuclidean',
    kernelMode: SQUARED_DIFFERENCE,
  },
  manhattan: {
    isAbsolute: true,
    isSqrtApplied: false,
    additiveDistance: 'manhattan',
    kernelMode: ABSOLUTE_DIFFERENCE,
  },
};

/** Call overhead of a cheap function. If sharing a pass pays off for it, it does for any other. */
const CUSTOM_DISTANCE_COST = 48;

/** Estimates the cost of one pair. Absolute differences can't use dot products. */
export function estimateDistanceCost(distance: BaseDistance, dimensions: number): number {
  if (typeof distance === 'function') {
    return estimatePairsCost(1, dimensions) + CUSTOM_DISTANCE_COST;
  }
  return estimatePairsCost(1, BASE_DISTANCES[distance].isAbsolute ? 2 * dimensions : dimensions);
}
