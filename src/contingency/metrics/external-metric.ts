import type { Schema } from '../../input/validators';
import type { MetricOptions } from '../../input/options';
import type { MetricDefinition, UndefinedScore } from '../../metric-definition';
import type { ContingencyCache } from '../contingency-cache';

/** An external score, which compares `yPred` with `yTrue`. */
export interface ExternalMetric extends MetricDefinition {
  readonly kind: 'external';
  /** Validators of the options that `compute` reads. */
  readonly options?: Schema;
  compute(contingency: ContingencyCache, options: MetricOptions): number | UndefinedScore;
}
