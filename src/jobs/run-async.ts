/** Computes a lazy value without blocking the event loop, sharing computations between calls. */
import type { AsyncOptions } from '../input/internal-schemas';
import {
  createLazy,
  listPendingNodes,
  drainArray,
  sumCosts,
  type Lazy,
  type PlanningCoroutine,
} from './lazy';
import { getAvailableParallelism } from './platform';
import { JobRunner } from './job-runner';
import type { PoolClient } from './worker-pool';

/** The cost that one thread completes during the startup of another. */
const MIN_COST_PER_WORKER = 2.5e8;

/** Concurrent calls that need the same lazy value share one runner. */
const runners = new WeakMap<Lazy, JobRunner>();

export async function resolveAsync<Value>(
  plan: PlanningCoroutine<Value>,
  options: AsyncOptions,
): Promise<Value> {
  const { onProgress, signal } = options;
  const planning = createLazy([], 0, function* () {
    const root = yield* plan;
    return { root, nodes: yield* listPendingNodes(root) };
  });
  await computeNode(planning, { workers: 0 }, signal);
  const { root, nodes } = planning.resolve();
  const totalCost = sumCosts(nodes);
  const maxUsefulWorkers = Math.floor(totalCost / MIN_COST_PER_WORKER);
  const workers =
    maxUsefulWorkers < 2
      ? 0
      : Math.min(maxUsefulWorkers, options.workers ?? Infinity, getAvailableParallelism());
  const caller = { workers };
  let completedCost = 0;
  let reportedProgress = 0;

  for (const node of drainArray(nodes)) {
    await computeNode(node, caller, signal, (nodeCost) => {
      const progress = (completedCost + Math.min(nodeCost, node.cost)) / totalCost;
      if (progress > reportedProgress && progress < 1) onProgress?.((reportedProgress = progress));
    });
    completedCost += node.cost;
  }
  throwIfAborted(signal);
  onProgress?.(1);
  return root.resolve();
}

/** Computes one node whose dependencies are done, and reports its completed cost per time slice. */
async function computeNode(
  node: Lazy,
  caller: PoolClient,
  signal?: AbortSignal,
  onTimeSlice?: (completedCost: number) => void,
): Promise<void> {
  const runner = runners.get(node) ?? new JobRunner(node);
  runners.set(node, runner);
  runner.callers.add(caller);
  try {
    while (!node.isDone) {
      await raceWithAbort(runner.advance(), signal);
      onTimeSlice?.(runner.completedCost);
    }
  } finally {
    runner.callers.delete(caller);
    if (runner.callers.size === 0) runners.delete(node);
  }
}

/** Awaits `promise`, but rejects as soon as `signal` aborts. */
async function raceWithAbort(promise: Promise<void>, signal?: AbortSignal): Promise<void> {
  if (!signal) return promise;
  const { promise: aborted, resolve } = Promise.withResolvers();
  signal.addEventListener('abort', resolve);
  if (signal.aborted) resolve(undefined);
  await Promise.race([promise, aborted]).finally(() =>
    signal.removeEventListener('abort', resolve),
  );
  throwIfAborted(signal);
}

/** React Native's signals have neither this method nor a reason. */
function throwIfAborted(signal?: AbortSignal): void {
  if (!signal?.aborted) return;
  if (signal.reason !== undefined) throw signal.reason;
  throw Object.assign(new Error('The call was aborted'), { name: 'AbortError' });
}
