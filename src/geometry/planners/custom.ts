/** A custom distance function is validated on a few rows, and then takes the brute-force passes. */
import { assertDissimilarity } from '../../distance/probe';
import type { CustomDistance } from '../../input/options';
import { createLazy } from '../../jobs/lazy';
import { BruteForcePlanner, type DenseCentroidInput } from './brute-force';

export function createCustomPlanner(
  input: DenseCentroidInput,
  distance: CustomDistance,
): BruteForcePlanner {
  const points = createLazy([], 0, () =>
    assertDissimilarity(distance, { points: input.X, indices: input.partition.rows }),
  );
  return new BruteForcePlanner({ ...input, points, distance });
}
