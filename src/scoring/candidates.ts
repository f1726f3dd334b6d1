/** Validates the arguments of `compare` and `compareAsync`, and copies every candidate's labels. */
import { createArgumentError, formatValue } from '../errors';
import { readOptions, type Validator } from '../input/validators';
import type { CompareOptions } from '../input/internal-schemas';
import { selectInheritedInputs, withData, type Inputs } from '../input/inputs';
import { FALLBACK_SCHEMA } from '../input/external-schemas';
import { MAX_CANDIDATES, assertWithinLimit } from '../input/limits';
import type { Data, MergedOptions, Settings } from '../input/options';
import { isMap, isRecord } from '../input/type-guards';
import type { MetricDefinition } from '../metric-definition';
import { readMetricNames, type NamedMetric } from './by-name';
import { getRequiredInputName } from './call';

export type CandidateKey = string | number;

/** One metric of a comparison. Its options include the instance's settings. */
export interface Criterion extends NamedMetric {
  readonly options: MergedOptions;
  /** Minimum coverage for a candidate to be the best by this criterion. */
  readonly minCoverage: number;
}

/** The validated input of a comparison. `labelings` has an entry per key. */
export interface ComparisonInput {
  readonly keys: CandidateKey[];
  readonly labelings: Inputs[];
  readonly criteria: Criterion[];
}

/** Reads all candidates first, so that an invalid one throws before any computation. */
export function readComparisonInput(
  inputs: Inputs,
  candidates: unknown,
  names: unknown,
  { minCoverage }: CompareOptions,
): ComparisonInput {
  const criteria = readMetricNames(names).map((named) => toCriterion(named, inputs, minCoverage));
  const requiredInputs = criteria.map(({ metric }) => getRequiredInputName(metric));
  const base = selectInheritedInputs(inputs, requiredInputs);
  const entries = readCandidates(candidates);
  const hint = 'Split it across several compare() calls';
  assertWithinLimit('candidates', entries.length, 'entries', MAX_CANDIDATES, hint);
  return {
    keys: entries.map(([key]) => key),
    labelings: entries.map(([key, yPred]) => {
      // An undefined candidate would inherit the instance's yPred; null throws instead.
      return withData(base, { yPred: yPred ?? null } as Data, {
        predName: `candidates[${formatValue(key)}]`,
      });
    }),
    criteria,
  };
}

function toCriterion(
  { key, metric, options }: NamedMetric,
  { settings }: Inputs,
  minCoverage = getDefaultMinCoverage(metric, settings),
): Criterion {
  const schema: Record<string, Validator> = { ...metric.options, ...FALLBACK_SCHEMA };
  // Only scalar scores can be ranked.
  delete schema.multiOutput;
  delete schema.returnType;
  const callOptions = readOptions(options, schema, `${metric.code} in compare`);
  return { key, metric, options: { ...settings, ...callOptions }, minCoverage };
}

/**
 * Returns 0.5 if labeling more samples as noise improves the score. Singletons do not improve an
 * external score, and in deduplication most records are true singletons.
 */
function getDefaultMinCoverage({ kind }: MetricDefinition, { noise }: Settings): number {
  return noise === 'exclude' || (noise === 'singletons' && kind === 'internal') ? 0.5 : 0;
}

function readCandidates(candidates: unknown): [CandidateKey, unknown][] {
  if (isRecord(candidates)) return Object.entries(candidates);
  if (!isMap(candidates)) {
    throw createArgumentError('candidates', candidates, 'a record or Map of labelings');
  }
  const names = new Set<string>();
  return Array.from(candidates, ([key, yPred]) => {
    if (typeof key !== 'string' && typeof key !== 'number') {
      throw createArgumentError('A key of candidates', key, 'a string or a number');
    }
    // The results are records, in which 1 and '1' are one key.
    if (names.has(String(key))) {
      throw new RangeError(
        `candidates has the key ${formatValue(key)} twice; expected keys that differ as strings`,
      );
    }
    names.add(String(key));
    return [key, yPred];
  });
}
