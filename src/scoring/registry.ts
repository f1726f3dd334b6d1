/** Looks up metrics and their metadata by name. */
import * as scores from '../contingency/metrics';
import type { ExternalMetric } from '../contingency/metrics/external-metric';
import { createArgumentError, formatValue } from '../errors';
import * as indexes from '../geometry/metrics';
import type { InternalMetric } from '../geometry/metrics/internal-metric';
import { normalizeName } from '../input/validators';

export type Metric = ExternalMetric | InternalMetric;

/** Every metric, by long name. */
export const metrics = { ...scores, ...indexes };

type AnyMetric = (typeof metrics)[keyof typeof metrics];

/** A code is a metric's short name, such as `'GAS'`. */
export type MetricCode = AnyMetric['code'];

/** A name is a code, a long name, or permetrics' snake_case name. */
export type MetricName = MetricCode | keyof typeof metrics | (string & Record<never, never>);

/** The metadata of a metric. */
export interface Support {
  /** Whether the metric is minimized or maximized. */
  readonly type: 'min' | 'max';
  readonly range: readonly [number, number];
  /** The score of a perfect clustering, or null if that depends on the data. */
  readonly best: number | null;
  /** External scores take yTrue and yPred; internal indexes take X and yPred. */
  readonly kind: 'external' | 'internal';
  /** The long name. */
  readonly name: string;
}

export type SupportTable = Readonly<Record<MetricCode, Support>>;

let metricsByName: Map<string, Metric> | undefined;
let cachedSupportTable: SupportTable | undefined;

export function findMetric(name: unknown): Metric {
  if (typeof name !== 'string') {
    throw createArgumentError('A metric name', name, "a string such as 'GAS'");
  }
  metricsByName ??= new Map(
    Object.entries<Metric>(metrics).flatMap(([longName, metric]) => {
      return [metric.code, longName, normalizeName(longName)].map((key) => [key, metric] as const);
    }),
  );
  const metric = metricsByName.get(name.includes('_') ? normalizeName(name) : name);
  if (metric) return metric;
  const entries = [...metricsByName];
  const listCodes = (toKey: (text: string) => string) =>
    new Set(entries.flatMap(([key, { code }]) => (toKey(key) === toKey(name) ? code : [])));
  const codes = [normalizeName, getNameStem].map(listCodes).find(({ size }) => size > 0);
  const hint = codes
    ? `Did you mean "${[...codes].join('" or "')}"?`
    : 'ClusteringMetric.SUPPORT lists the valid codes';
  throw new RangeError(`Unknown metric ${formatValue(name)}. ${hint}`);
}

/**
 * Returns the part of a name that other packages' names share with ours, so that an error can
 * suggest ARS for ARI, or SI for silhouette_score.
 */
function getNameStem(name: string): string {
  const normalized = normalizeName(name).replace(/^ri$/, 'ras');
  return normalized.replace(/(?<=..)(score|index|samples|coefficient|[is]+)$/, '');
}

export function getSupportTable(): SupportTable {
  return (cachedSupportTable ??= Object.freeze(
    Object.fromEntries(
      Object.entries<Metric>(metrics).map(([name, { code, type, range, best, kind }]) => [
        code,
        Object.freeze({ type, range: Object.freeze(range), best, kind, name }),
      ]),
    ),
  ) as SupportTable);
}

export function describeMetric(name: unknown): Support | SupportTable {
  return name === 'all'
    ? getSupportTable()
    : getSupportTable()[findMetric(name).code as MetricCode];
}
