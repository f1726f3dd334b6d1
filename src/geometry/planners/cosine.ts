/**
 * Cosine distance is half the squared Euclidean distance between unit-norm rows, so it uses the
 * strategies of sqeuclidean.ts. The factor is dropped, as every index that takes a distance is a
 * ratio of distances. Correlation distance is the same for centered rows.
 */
import { deriveLazy } from '../../jobs/lazy';
import type { DenseCentroidInput } from './brute-force';
import { planCentroids } from './centroids';
import { SqeuclideanPlanner } from './sqeuclidean';

export function createCosinePlanner(
  input: DenseCentroidInput,
  name: 'cosine' | 'correlation',
): SqeuclideanPlanner {
  const unitRows = input.features.unitRows[name];
  const points = deriveLazy([unitRows], (rows) => rows.points);
  const zeroRows = deriveLazy([unitRows], ({ zeroFlags }) =>
    input.partition.filterRows((row) => zeroFlags[row] === 1),
  );
  const unitInput = { ...input, points, zeroRows };
  const centroids = planCentroids(unitInput);
  return new SqeuclideanPlanner({ ...unitInput, distance: 'sqeuclidean', centroids });
}

export function assertNoZeroRows([row]: number[], distance: unknown, code: string): void {
  if (row === undefined) return;
  const [defect, property] =
    distance === 'cosine' ? ['all zeros', 'norm'] : ['constant', 'variance'];
  throw new RangeError(
    `X[${row}] is ${defect}; expected a nonzero ${property} for ${String(distance)} distance in ${code}. Remove the row, or label it as noise and set noise: 'exclude'`,
  );
}
