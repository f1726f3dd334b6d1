import { createArgumentError, assertNoExtraArguments, formatValue } from '../../errors';
import { createEnumValidator, readOptions } from '../validators';
import { isMap, isRecord } from '../type-guards';
import { toLabelKey, type Label } from './labeling';

type LabelsById<Value> = Readonly<Record<string, Value>> | ReadonlyMap<unknown, Value>;

type MissingIdPolicy = 'refuse' | 'singletons' | 'drop' | 'null';

/** The option of `alignLabels`. */
export interface AlignOptions<Policy extends MissingIdPolicy = MissingIdPolicy> {
  /**
   * Handling of an id that is in only one argument. `'refuse'` throws. `'singletons'` assigns it a
   * unique label in the other, so it counts as an error, and `'null'` assigns null. `'drop'`
   * excludes it, which inflates the score of a method that omits difficult samples. Default:
   * `'refuse'`.
   */
  missing?: Policy | undefined;
}

type AlignedLabels<Value, Policy> = (
  Value | (Policy extends 'null' ? null : Policy extends 'singletons' ? string : never)
)[];

/**
 * Joins two labelings by id. If either is a record, the ids of a Map are compared as strings.
 *
 * @param trueById The class of each id, in a record or a Map.
 * @param predById The cluster of each id, in a record or a Map.
 * @param options `missing` handles an id that is in only one argument.
 * @returns Both label arrays in the order of `trueById`, followed by the ids only in `predById`.
 * @throws {RangeError} If no id is in both, or if one is missing under `missing: 'refuse'`.
 * @example new ClusteringMetric(alignLabels({ a: 0, b: 1 }, { b: 'x', a: 'y' })).ARS(); // 1
 */
export function alignLabels<
  True extends Label | null | undefined,
  Pred extends Label | null | undefined,
  Policy extends MissingIdPolicy = 'refuse',
>(
  trueById: LabelsById<True>,
  predById: LabelsById<Pred>,
  options?: AlignOptions<Policy>,
): { yTrue: AlignedLabels<True, Policy>; yPred: AlignedLabels<Pred, Policy> };
export function alignLabels(
  trueById: unknown,
  predById: unknown,
  options?: unknown,
  ...extra: unknown[]
): { yTrue: unknown[]; yPred: unknown[] } {
  assertNoExtraArguments(extra, 'alignLabels(trueById, predById, options)');
  const schema = { missing: createEnumValidator(['refuse', 'singletons', 'drop', 'null']) };
  const { missing = 'refuse' } = readOptions(options, schema, 'alignLabels');
  const toKey = isRecord(trueById) || isRecord(predById) ? String : toLabelKey;
  const classes = readLabelsById(trueById, 'trueById', toKey);
  const clusters = readLabelsById(predById, 'predById', toKey);
  assertCommonId(classes, clusters);
  const [createMissingClass, createMissingCluster] = [classes, clusters].map((lookup) => {
    return missing === 'singletons' ? createSingletonLabeler(lookup) : () => null;
  });

  const yTrue: unknown[] = [];
  const yPred: unknown[] = [];
  let commonCount = 0;
  classes.forEach((label, id) => {
    const cluster = clusters.get(id);
    const isCommon = cluster !== undefined || clusters.has(id);
    if (isCommon) commonCount++;
    else if (missing === 'refuse') throw createMissingIdError(id, 'trueById', 'predById');
    else if (missing === 'drop') return;
    yTrue.push(label);
    yPred.push(isCommon ? cluster : createMissingCluster(id));
  });
  if (missing === 'drop' || commonCount === clusters.size) return { yTrue, yPred };
  clusters.forEach((label, id) => {
    if (classes.has(id)) return;
    if (missing === 'refuse') throw createMissingIdError(id, 'predById', 'trueById');
    yTrue.push(createMissingClass(id));
    yPred.push(label);
  });
  return { yTrue, yPred };
}

/** The subset of the Map interface that is used, so that a record needs no copy. */
interface LabelLookup {
  readonly size: number;
  keys(): Iterable<unknown>;
  has(id: unknown): boolean;
  get(id: unknown): unknown;
  forEach(visit: (label: unknown, id: unknown) => void): void;
}

function readLabelsById(byId: unknown, name: string, toKey: (id: unknown) => unknown): LabelLookup {
  if (isRecord(byId)) {
    const ids = Object.keys(byId);
    const hasId = (id: string) => Object.hasOwn(byId, id);
    return {
      size: ids.length,
      keys: () => ids,
      has: hasId,
      get: (id: string) => (hasId(id) ? byId[id] : undefined),
      forEach: (visit) => ids.forEach((id) => visit(byId[id], id)),
    };
  }
  if (!isMap(byId)) throw createArgumentError(name, byId, 'a record or Map of labels by id');
  for (const id of byId.keys()) if (toKey(id) !== id) return normalizeKeys(byId, name, toKey);
  return byId;
}

function normalizeKeys(
  byId: ReadonlyMap<unknown, unknown>,
  name: string,
  toKey: (id: unknown) => unknown,
) {
  const labels = new Map<unknown, unknown>();
  for (const [id, label] of byId) {
    const { size } = labels;
    if (labels.set(toKey(id), label).size === size) {
      throw new RangeError(`${name} has the id ${formatValue(id)} twice; expected distinct ids`);
    }
  }
  return labels;
}

/** Disjoint ids leave nothing to score. The usual cause is a type mismatch. */
function assertCommonId(classes: LabelLookup, clusters: LabelLookup): void {
  for (const id of classes.keys()) if (clusters.has(id)) return;
  const [trueKey, predKey] = [classes, clusters].map((lookup) => {
    const [first] = lookup.keys();
    return lookup.size === 0 ? 'none' : formatValue(first);
  });
  throw new RangeError(
    `trueById and predById have no common key; their first keys are ${trueKey} and ${predKey}`,
  );
}

/**
 * Returns a function that generates a label that is not in `lookup`. The label contains the id, so
 * the singletons of different shards stay distinct when their counts are merged.
 */
function createSingletonLabeler(lookup: LabelLookup): (id: unknown) => string {
  const usedLabels = new Set<string>();
  lookup.forEach((label) => {
    if (typeof label === 'string' && label.startsWith('missing:')) usedLabels.add(label.trim());
  });
  return (id) => {
    let label = `missing:${typeof id === 'string' ? id : formatValue(id)}`.trim();
    while (usedLabels.has(label)) label += `:${usedLabels.size}`;
    usedLabels.add(label);
    return label;
  };
}

function createMissingIdError(id: unknown, sourceName: string, targetName: string): RangeError {
  return new RangeError(
    `The id ${formatValue(id)} is in ${sourceName} but not in ${targetName}; expected the same ids. ` +
      "Pass missing: 'singletons' to count such ids as errors, 'drop' to exclude them, or 'null' " +
      'to assign a null label',
  );
}
