/**
 * The process-wide worker pool, which all jobs share.
 *
 * Tiles wait in one FIFO queue. Workers are spawned on demand, up to one per core, and terminated
 * after an idle timeout. A tile that no worker can accept is computed on the calling thread by the
 * same kernel, so the result is bit-identical.
 */
import { getKernelForDistance } from '../distance/compute-tile';
import { getPackFormat, getPackedLength, packRows } from '../distance/simd/packing';
import {
  getResultLengths,
  estimateTileCost,
  type Panel,
  type Tile,
  type TileResult,
} from '../distance/tile';
import {
  getAvailableParallelism,
  spawnWorker,
  startIdleTimer,
  type WorkerHandle,
} from './platform';
import { isTimeSliceExpired, waitForTimeSlice } from './scheduler';

/** A job that submits tiles. */
export interface PoolClient {
  /** Maximum workers for its tiles. At 0, its queued tiles are returned to the calling thread. */
  readonly workers: number;
  /** Set if a worker crashes on one of its tiles. Its other tiles then stay off the pool. */
  hasFailed?: boolean;
}

/** A queued tile references its rows. They are copied only when a worker accepts the task. */
interface QueuedTask {
  readonly tile: Tile;
  readonly client: PoolClient;
  resolve(result?: TileResult): void;
  reject(reason: Error): void;
}

interface PoolWorker {
  readonly thread: WorkerHandle;
  /** The tasks in flight, which the worker completes in order. */
  readonly tasks: QueuedTask[];
}

/** Maximum in-flight tasks per worker. The second task hides `postMessage` latency. */
const MAX_TASKS_PER_WORKER = 2;

/** Idle workers, and a capacity reduced by a failed spawn, are kept for this long. */
const IDLE_TIMEOUT_MS = 2000;

/** Cost of a message: fixed, and per value. */
const MESSAGE_COST = 1e6;
const VALUE_COST = 32;

const queue: QueuedTask[] = [];
const pool = new Set<PoolWorker>();
/** Maximum pool size: the core count, or the size at which a spawn failed. */
let capacity: number | undefined;
let cancelIdleTimer: (() => void) | undefined;

export function isOffloadCheaper(tile: Tile): boolean {
  const { points, indices } = tile.rows;
  const coordinateCount =
    (indices.length + (tile.columns?.indices.length ?? 0)) * points.dimensions;
  const valueCount = getResultLengths(tile).reduce((sum, length) => sum + length, coordinateCount);
  return (
    estimateTileCost(tile) > MESSAGE_COST + VALUE_COST * valueCount &&
    !!getKernelForDistance(tile.distance)
  );
}

/** Resolves to undefined if no worker can accept the tile. */
export function submitTile(tile: Tile, client: PoolClient): Promise<TileResult | undefined> {
  const { promise, resolve, reject } = Promise.withResolvers<TileResult | undefined>();
  queue.push({ tile, client, resolve, reject });
  dispatchTasks();
  return promise;
}

/** Posts queued tasks to workers that have capacity. Called whenever either changes. */
function dispatchTasks(): void {
  let isDeferred = false;
  for (const task of queue.splice(0)) {
    const { tile, client } = task;
    const worker = selectWorker(client);
    if (!worker) {
      task.resolve();
    } else if (
      worker.tasks.length === MAX_TASKS_PER_WORKER ||
      (isDeferred ||= isTimeSliceExpired())
    ) {
      queue.push(task);
    } else {
      try {
        worker.thread.postMessage([serializeTile(tile), getKernelForDistance(tile.distance)]);
        worker.tasks.push(task);
      } catch {
        task.resolve(); // Allocating the copy failed; the other tasks are still dispatched.
      }
    }
  }
  if (isDeferred) void waitForTimeSlice().then(dispatchTasks); // Packing uses the time slice too.
  cancelIdleTimer?.();
  for (const { thread, tasks } of pool) thread[tasks.length > 0 ? 'ref' : 'unref']?.();
  if (pool.values().every(({ tasks }) => tasks.length === 0)) {
    cancelIdleTimer = startIdleTimer(IDLE_TIMEOUT_MS, terminateWorkers);
  }
}

/** Returns the least loaded worker that `client` may use, and spawns one if all are busy. */
function selectWorker(client: PoolClient): PoolWorker | undefined {
  if (client.workers === 0 || client.hasFailed) return undefined;
  const clientWorkers = [...pool].filter(({ tasks }) =>
    tasks.some((task) => task.client === client),
  );
  const isBelowLimit = clientWorkers.length < client.workers;
  const [leastLoaded] = (isBelowLimit ? [...pool] : clientWorkers).sort(
    (a, b) => a.tasks.length - b.tasks.length,
  );
  const isNewWorkerUseful = isBelowLimit && leastLoaded?.tasks.length !== 0;
  capacity ??= getAvailableParallelism();
  return (isNewWorkerUseful && pool.size < capacity ? addWorker() : undefined) ?? leastLoaded;
}

/** Spawns a worker. If it fails before it is ready, its tiles run on the calling thread instead. */
function addWorker(): PoolWorker | undefined {
  const tasks: QueuedTask[] = [];
  let isReady = false;
  const onMessage = (message?: TileResult | 'ready') => {
    if (message === 'ready') isReady = true;
    else tasks.shift()?.resolve(message);
    dispatchTasks();
  };
  const onError = (cause: unknown) => {
    if (!pool.delete(worker)) return;
    worker.thread.terminate();
    if (!isReady) capacity = pool.size;
    for (const task of tasks.splice(0)) {
      task.client.hasFailed ||= isReady;
      if (isReady) task.reject(new Error('A worker failed', { cause }));
      else task.resolve();
    }
    dispatchTasks();
  };
  let worker: PoolWorker;
  try {
    worker = { thread: spawnWorker(onMessage, onError), tasks };
  } catch {
    capacity = pool.size;
    return undefined;
  }
  pool.add(worker);
  return worker;
}

function terminateWorkers(): void {
  for (const { thread } of pool) thread.terminate();
  pool.clear();
  capacity = undefined;
}

/**
 * Returns a tile that has packs in place of its points, so that a message need not copy all of X.
 * It is cloned: a transfer gains about 5%, and its detached buffer slows all arrays by 2 to 9%.
 */
function serializeTile(tile: Tile): Tile {
  const format = getPackFormat(tile);
  const packPanel = (panel: Panel): Panel => {
    const { points, indices } = panel;
    const empty = new Float64Array(0);
    return {
      ...panel,
      points: { data: empty, dimensions: points.dimensions, low: points.low && empty },
      indices: indices.slice(), // Cloning a view would clone its whole buffer.
      segments: [],
      packs:
        panel.packs ?? packRows(new Float64Array(getPackedLength(panel, format)), panel, format),
    };
  };
  return { ...tile, rows: packPanel(tile.rows), columns: tile.columns && packPanel(tile.columns) };
}
