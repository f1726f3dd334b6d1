/**
 * Cosine distance is half the squared Euclidean distance between unit-norm rows, so it uses the
 * strategies of sqeuclidean.ts. The factor is dropped, as every index that takes a distance is a
 * ratio of distances. Correlation distance is the same for centered rows.
 */
import { SCALES_PER_ROW } from '../../distance/row-set';
import { deriveLazy } from '../../jobs/lazy';
import type { Partition } from '../partition';
import { planCentroids, type BruteForceInput } from './brute-force';
import { SqeuclideanPlanner } from './sqeuclidean';

export function createCosinePlanner(
  input: Omit<BruteForceInput, 'distance'>,
  name: 'cosine' | 'correlation',
): SqeuclideanPlanner {
  const points = input.features.unitRows[name];
  const zeroRows = deriveLazy([points], ({ scales }) =>
    listZeroRows(input.partition, (row) => scales[SCALES_PER_ROW * row + 1] === 0),
  );
  const source = { ...input, points, zeroRows };
  const centroids = planCentroids(source);
  return new SqeuclideanPlanner({ ...source, distance: 'sqeuclidean', centroids });
}

/** Excluded rows need no direction, so they are omitted. */
export function listZeroRows({ clusterOf }: Partition, isZero: (row: number) => boolean): number[] {
  const rows: number[] = [];
  for (let row = 0; row < clusterOf.length; row++) {
    if (clusterOf[row] >= 0 && isZero(row)) rows.push(row);
  }
  return rows;
}

export function assertNoZeroRows([row]: number[], distance: unknown, code: string): void {
  if (row === undefined) return;
  const defect = distance === 'cosine' ? 'all zeros' : 'constant';
  throw new RangeError(
    `X[${row}] is ${defect}; expected a row with a direction for ${String(distance)} distance in ${code}. Remove the row, or exclude it as noise`,
  );
}
