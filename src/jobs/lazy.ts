/**
 * Lazy values form a dependency graph, so the total cost of a call is known before it starts. The
 * call can then report progress, and skip a computation that a larger one supersedes.
 */
import { runToCompletion, type Coroutine } from '../numeric/coroutine';
import { runJobSync, scaleProgress, type Job } from './job';

/** The values are spread into arguments, so their number is bounded. */
type DependencyValues = [unknown?, unknown?, unknown?];

type Dependencies<Values extends DependencyValues> = {
  [Index in keyof Values]: Lazy<Values[Index]>;
};

interface LazyInitializer<Value> {
  readonly dependencies: readonly Lazy[];
  job(values: unknown[]): Job<Value>;
}

/** Builds a dependency graph and returns its root. It yields, as a large graph takes time too. */
export type PlanningCoroutine<Value> = Coroutine<Lazy<Value>>;

const NODES_PER_CHUNK = 256;

/** A value is computed once and cached only when complete, so an abort leaves no partial state. */
export class Lazy<Value = unknown> {
  #result?: { value: Value };

  constructor(
    /** Cleared after it runs, so that its dependencies can be garbage collected. */
    private initializer: LazyInitializer<Value> | undefined,
    /** Estimated cost without dependencies, for reporting progress and selecting strategies. */
    readonly cost: number,
    /**
     * A larger computation whose result includes this one's, as the all-pairs pass includes the
     * intra-cluster sums. If a plan needs both, only the larger runs.
     */
    readonly supersededBy?: Lazy<Value>,
  ) {}

  get dependencies(): readonly Lazy[] {
    return this.initializer?.dependencies ?? [];
  }

  get isDone(): boolean {
    return !!(this.#result ?? this.supersededBy?.isDone);
  }

  /** Returns the value, after synchronously computing it and its dependencies if necessary. */
  resolve(): Value {
    if (!this.isDone) runJobSync(this.computeWithDependencies());
    return this.#result ? this.#result.value : (this.supersededBy as Lazy<Value>).resolve();
  }

  /** Computes the pending dependencies and then the value, as one job. */
  *computeWithDependencies(): Job<Value> {
    for (const node of drainArray(yield* listPendingNodes(this))) yield* node.compute();
    return this.resolve();
  }

  /** Computes only this value. Its dependencies must be done. */
  *compute(): Job {
    if (!this.initializer || this.isDone) return;
    const value = yield* this.initializer.job(
      this.dependencies.map((dependency) => dependency.resolve()),
    );
    this.#result ??= { value };
    this.initializer = undefined;
  }
}

/** Creates a lazy value from a job, which receives the values of `dependencies`. */
export function createLazy<Values extends DependencyValues, Value>(
  dependencies: [...Dependencies<Values>],
  cost: number,
  job: (...values: Values) => Job<Value>,
  supersededBy?: Lazy<Value>,
): Lazy<Value> {
  return new Lazy(
    { dependencies, job: (values) => job(...(values as Values)) },
    cost,
    supersededBy,
  );
}

/** Creates a lazy value from a cheap function of the values of `dependencies`. */
export function deriveLazy<Values extends DependencyValues, Value>(
  dependencies: [...Dependencies<Values>],
  formula: (...values: Values) => Value,
): Lazy<Value> {
  return deriveLazyFromAll(dependencies as Lazy[], (values) => formula(...(values as Values)));
}

/** Like `deriveLazy`, for any number of dependencies. */
export function deriveLazyFromAll<Dependency, Value>(
  dependencies: readonly Lazy<Dependency>[],
  formula: (values: Dependency[]) => Value,
): Lazy<Value> {
  return new Lazy({ dependencies, job: (values) => wrapAsJob(formula, values as Dependency[]) }, 0);
}

/** Collects the values into an array. Unlike a closure of the caller, it retains nothing else. */
export function collectLazy<Value>(dependencies: readonly Lazy<Value>[]): Lazy<Value[]> {
  return deriveLazyFromAll(dependencies, (values) => values);
}

function* wrapAsJob<Input, Value>(formula: (input: Input) => Value, input: Input): Job<Value> {
  yield 0;
  return formula(input);
}

/** Runs `plan` only when the value is computed, and reports its progress as `cost`. */
export function deferPlan<Value>(cost: number, plan: PlanningCoroutine<Value>): Lazy<Value> {
  return createLazy([], cost, function* () {
    const root = yield* plan;
    const actualCost = sumCosts(yield* listPendingNodes(root));
    return yield* scaleProgress(root.computeWithDependencies(), cost / (actualCost || 1));
  });
}

export function resolveSync<Value>(plan: PlanningCoroutine<Value>): Value {
  return runToCompletion(plan).resolve();
}

export function sumCosts(nodes: readonly Lazy[]): number {
  return nodes.reduce((sum, { cost }) => sum + cost, 0);
}

/**
 * Returns the pending nodes of `root`'s graph in topological order. The first traversal finds the
 * required nodes, and the second substitutes each for the nodes that it supersedes.
 */
export function* listPendingNodes(root: Lazy): Coroutine<Lazy[]> {
  const requiredNodes = yield* sortTopologically(root, (node) => node);
  const getReplacement = (node: Lazy) => {
    return node.supersededBy && requiredNodes.has(node.supersededBy) ? node.supersededBy : node;
  };
  return [...(yield* sortTopologically(root, getReplacement))];
}

/** Sorts the graph topologically, by a depth-first search. */
function* sortTopologically(
  root: Lazy,
  getReplacement: (dependency: Lazy) => Lazy,
): Coroutine<Set<Lazy>> {
  const sortedNodes = new Set<Lazy>();
  const stack = root.isDone ? [] : [{ node: root, index: 0 }];
  while (stack.length > 0) {
    const frame = stack[stack.length - 1];
    const { dependencies } = frame.node;
    if (frame.index < dependencies.length) {
      const node = getReplacement(dependencies[frame.index++]);
      if (!node.isDone && !sortedNodes.has(node)) stack.push({ node, index: 0 });
    } else {
      stack.pop();
      if (sortedNodes.add(frame.node).size % NODES_PER_CHUNK === 0) yield 0;
    }
  }
  return sortedNodes;
}

/** Removes each item as it is yielded, so that it can be garbage collected. */
export function* drainArray<Item>(list: Item[]): Generator<Item> {
  for (list.reverse(); list.length > 0;) yield list.pop() as Item;
}

/** Caches the result of `create` by its first argument, in a WeakMap. */
export function memoizeWeak<Key extends object, Rest extends unknown[], Value>(
  create: (key: Key, ...rest: Rest) => Value,
): (key: Key, ...rest: Rest) => Value {
  const cache = new WeakMap<Key, Value>();
  return (key, ...rest) => {
    if (!cache.has(key)) cache.set(key, create(key, ...rest));
    return cache.get(key) as Value;
  };
}
