/**
 * The interface through which the rank statistics read distances, under any distance and format.
 */
import type { PairScope } from '../../distance/tile';
import type { Job } from '../../jobs/job';
import { iterateChunks } from '../../numeric/coroutine';
import type { Partition } from '../partition';
import { scanDistances } from '../tiling';
import type { DistanceSpace } from './statistics';

/** Receives `distances[from..to)`, which the next call may overwrite. */
export type RunVisitor = (distances: Float64Array, from: number, to: number) => void;

/**
 * Visits the distance of each unordered pair in `scope` once. Any partition of the validated rows
 * is allowed, and a repeated scan visits the same values in the same order.
 */
export type PairScan = (partition: Partition, scope: PairScope, visit: RunVisitor) => Job;

/** The squared distance between orthogonal unit rows. */
export const ORTHOGONAL_DISTANCE = 2;

const RUN_LENGTH = 4096;

export function createDenseScan({ distance, points }: DistanceSpace): PairScan {
  return (partition, scope, visit) =>
    scanDistances(
      { distance, scope },
      { points, indices: partition.rows },
      undefined,
      (_, distances, offset, from, to) => visit(distances, offset + from, offset + to),
      partition,
    );
}

/** Writes the distances in `scope` to the start of `target`. */
export function collectDistances(
  scan: PairScan,
  partition: Partition,
  scope: PairScope,
  target: Float64Array,
): Job {
  let length = 0;
  return scan(partition, scope, (distances, from, to) => {
    target.set(distances.subarray(from, to), length);
    length += to - from;
  });
}

/** Returns a scan in which each of `zeroRows` is orthogonal to every other row. */
export function withZeroRows(scan: PairScan, zeroRows: number[]): PairScan {
  if (zeroRows.length === 0) return scan;
  const zeroRowSet = new Set(zeroRows);
  const run = new Float64Array(RUN_LENGTH).fill(ORTHOGONAL_DISTANCE);
  return function* (partition, scope, visit) {
    const others = partition.selectRows(partition.rows.filter((row) => !zeroRowSet.has(row)));
    yield* scan(others, scope, visit);
    const count = partition.countPairs(scope) - others.countPairs(scope);
    yield* iterateChunks(count, RUN_LENGTH, 0, (from, to) => visit(run, 0, to - from));
  };
}
