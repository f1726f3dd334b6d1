/**
 * A metric is one plain object with its code, range and formula. Its export name is its long name,
 * and its method's doc comment cites its source.
 */

export interface MetricDefinition {
  readonly code: string;
  readonly kind: 'external' | 'internal';
  /** Whether the metric is minimized or maximized. */
  readonly type: 'min' | 'max';
  readonly range: readonly [number, number];
  /** The score of a perfect clustering, or null if that depends on the data. */
  readonly best: number | null;
  /** The value to return if the formula is undefined. Omitted if it is always defined. */
  readonly fallback?: number;
}

/** Defines each metric's long name as an alias of the method with its code. */
export function addLongNames(prototype: object, metrics: Record<string, MetricDefinition>): void {
  const methods = Object.getOwnPropertyDescriptors(prototype);
  for (const [name, { code }] of Object.entries(metrics)) {
    Object.defineProperty(prototype, name, methods[code]);
  }
}

/**
 * Classifies an undefined score, which determines its fallback and its rank. `'unrankable'` means
 * that the formula diverges toward its optimum although the clustering is not perfect.
 */
export type UndefinedScoreKind = 'excluded' | 'perfect' | 'imperfect' | 'unrankable';

/** Returned by a formula that is undefined for the data. */
export class UndefinedScore<Score = number> {
  constructor(
    readonly reason: string,
    /** Converts the fallback to the requested output, such as one value per sample. */
    readonly expandFallback?: (fallback: number) => Score,
    readonly kind?: UndefinedScoreKind,
  ) {}

  withKind(kind: UndefinedScoreKind): UndefinedScore<Score> {
    return new UndefinedScore(this.reason, this.expandFallback, kind);
  }
}

export function createUndefinedScore<Score = number>(
  reason: string,
  expandFallback?: (fallback: number) => Score,
): UndefinedScore<Score> {
  return new UndefinedScore(reason, expandFallback);
}

/** The score sign·exp(log), which can be ranked even if it overflows or underflows a double. */
export class LogScore {
  constructor(
    readonly sign: number,
    readonly log: number,
  ) {}
}

/** Replaces infinity in fallbacks. */
export const FALLBACK_MAGNITUDE = 1e10;

export const ONE_CLUSTER = 'there are fewer than 2 clusters';
export const ALL_EXCLUDED = 'every sample is excluded';
