import {
  assertNotConsumed,
  createNumberError,
  createArgumentError,
  assertNoExtraArguments,
  formatCount,
} from '../../errors';
import { MAX_SAMPLES } from '../limits';
import { isIterable } from '../type-guards';

/**
 * Converts groups of sample indices, as DBSCAN packages return them, to labels.
 *
 * @param groups The indices of the samples in each cluster.
 * @param sampleCount The total number of samples, including those in no group.
 * @returns For each sample, the index of its group, or −1 (noise) if it is in none.
 * @throws {RangeError} If an index is out of range, or is in two groups.
 * @example labelsFromGroups([[0, 1], [3, 4]], 6); // Int32Array [0, 0, -1, 1, 1, -1]
 */
export function labelsFromGroups(
  groups: Iterable<Iterable<number>>,
  sampleCount: number,
): Int32Array;
export function labelsFromGroups(
  groups: Iterable<Iterable<number>>,
  sampleCount: number,
  ...extra: unknown[]
): Int32Array {
  assertNoExtraArguments(extra, 'labelsFromGroups(groups, sampleCount)');
  if (!isIterable(groups)) {
    throw createArgumentError('groups', groups, 'a list of groups of indices');
  }
  if (!Number.isInteger(sampleCount) || sampleCount < 0 || sampleCount > MAX_SAMPLES) {
    const expected = `the number of samples, up to ${formatCount(MAX_SAMPLES)}`;
    throw createNumberError('sampleCount', sampleCount, expected);
  }

  const labels = new Int32Array(sampleCount).fill(-1);
  let label = 0;
  for (const group of groups) {
    if (!isIterable(group)) {
      throw createArgumentError(`groups[${label}]`, group, 'a list of indices');
    }
    let position = 0;
    for (const index of group) {
      if (!Number.isInteger(index) || index < 0 || index >= sampleCount) {
        throw createNumberError(
          `groups[${label}][${position}]`,
          index,
          `an index below ${sampleCount}`,
        );
      }
      if (labels[index] !== -1 && labels[index] !== label) {
        throw new RangeError(
          `Index ${index} is in groups[${labels[index]}] and groups[${label}]; expected disjoint groups`,
        );
      }
      labels[index] = label;
      position++;
    }
    label++;
  }
  assertNotConsumed(groups, label, 'groups');
  return labels;
}
