/**
 * Computes one lazy value asynchronously while at least one caller awaits it. It keeps a window of
 * tiles in flight on the worker pool, and reduces them in submission order.
 */
import { computeTile } from '../distance/compute-tile';
import { estimateTileCost, type TileResult } from '../distance/tile';
import type { Job, TileTask } from './job';
import type { Lazy } from './lazy';
import { isOffloadCheaper, submitTile, type PoolClient } from './worker-pool';
import { isTimeSliceExpired, waitForTimeSlice } from './scheduler';

/** Tiles in flight per worker, so that no worker idles while a result is reduced. */
const TILES_PER_WORKER = 3;

/** Yields at each preemption point, with a promise if it must wait. */
type RunnerCoroutine = Generator<Promise<unknown> | undefined, void, void>;

interface InFlightTask extends TileTask {
  completion?: Promise<unknown>;
  result?: TileResult;
}

export class JobRunner implements PoolClient {
  readonly callers = new Set<PoolClient>();
  completedCost = 0;
  readonly #coroutine: RunnerCoroutine;
  #timeSlice?: Promise<void>;

  constructor(node: Lazy) {
    this.#coroutine = this.#executeJob(node.compute());
  }

  get workers(): number {
    return this.callers.values().reduce((max, { workers }) => Math.max(max, workers), 0);
  }

  /** Runs for one time slice. Concurrent callers share the slice, and any error. */
  advance(): Promise<void> {
    return (this.#timeSlice ??= this.#runTimeSlice().then(() => (this.#timeSlice = undefined)));
  }

  async #runTimeSlice(): Promise<void> {
    await waitForTimeSlice();
    // Another job may have consumed the time slice before this one resumed.
    while (this.callers.size > 0 && !isTimeSliceExpired()) {
      const { done, value: pendingPromise } = this.#coroutine.next();
      if (done || pendingPromise) return void (await pendingPromise);
    }
  }

  *#executeJob(job: Job): RunnerCoroutine {
    const inFlightTasks: InFlightTask[] = [];
    for (const step of job) {
      if (typeof step === 'number') {
        this.completedCost += step;
        yield;
        continue;
      }
      if (step !== 'barrier') inFlightTasks.push(this.#submitTask(step));
      const maxInFlight = step === 'barrier' ? 0 : TILES_PER_WORKER * this.workers;
      for (const task of inFlightTasks.splice(0, inFlightTasks.length - maxInFlight)) {
        yield* this.#completeTask(task);
      }
      yield;
    }
  }

  #submitTask(task: InFlightTask): InFlightTask {
    if (this.workers > 0 && isOffloadCheaper(task.tile)) {
      task.completion = submitTile(task.tile, this).then((result) => (task.result = result));
      task.completion.catch(() => {}); // After one failure, the later tiles are never awaited.
    }
    return task;
  }

  /** Reduces a tile's result. If no worker computed the tile, it is computed on this thread. */
  *#completeTask(task: InFlightTask): RunnerCoroutine {
    yield task.completion;
    const previousCost = this.completedCost;
    const coroutine = computeTile(task.tile);
    let { result } = task;
    while (!result) {
      const { done, value } = coroutine.next();
      if (done) {
        result = value;
      } else {
        this.completedCost += (value * task.cost) / estimateTileCost(task.tile);
        yield;
      }
    }
    task.reduce(result);
    this.completedCost = previousCost + task.cost;
  }
}
