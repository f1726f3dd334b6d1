/**
 * A job is a generator that runs either synchronously (`runJobSync`) or in time slices with workers
 * (run-async.ts). It yields each tile with a callback that reduces the tile's result. Both runners
 * reduce tiles in the order yielded, so their results are bit-identical.
 */
import { computeTile } from '../distance/compute-tile';
import type { Tile, TileResult } from '../distance/tile';
import { runToCompletion } from '../numeric/coroutine';

export interface TileTask {
  readonly tile: Tile;
  readonly cost: number;
  /** Called with the tile's result, at the latest when the job yields `'barrier'`. */
  readonly reduce: (result: TileResult) => void;
}

/**
 * Yields the cost completed since the last yield, a tile to compute, or `'barrier'`. After a
 * barrier, all earlier tiles are reduced, and only then may the job read their results.
 */
export type Job<Result = void> = Generator<number | TileTask | 'barrier', Result, void>;

export function runJobSync(job: Job<unknown>): void {
  for (const step of job) {
    if (typeof step === 'object') step.reduce(runToCompletion(computeTile(step.tile)));
  }
}

/** Multiplies a job's reported cost by `factor`, so that progress matches the planned cost. */
export function* scaleProgress<Result>(job: Job<Result>, factor: number): Job<Result> {
  for (;;) {
    const { done, value } = job.next();
    if (done) return value;
    if (value === 'barrier') yield value;
    else yield typeof value === 'number' ? value * factor : { ...value, cost: value.cost * factor };
  }
}
