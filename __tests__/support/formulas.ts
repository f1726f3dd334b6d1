import { readInputs } from '../../src/input/inputs';
import { readPoints } from '../../src/input/points';
import { LogScore } from '../../src/metric-definition';
import { createEvaluation } from '../../src/scoring/by-name';
import { InstanceCache } from '../../src/scoring/instance-cache';
import { findMetric } from '../../src/scoring/registry';

/** Returns the metrics whose unclamped formulas exceed their ranges by more than rounding error. */
export function findOutOfRangeMetrics(data, codes) {
  const cache = new InstanceCache(readInputs([data], readPoints));
  return codes.filter((code) => {
    const metric = findMetric(code);
    const result = createEvaluation(metric, { cache, options: {} }).plan().resolve();
    const value = result instanceof LogScore ? result.sign * Math.exp(result.log) : result;
    const [min, max] = metric.range;
    return typeof value === 'number' && !(value >= min - 1e-14 && value <= max + 1e-14);
  });
}
