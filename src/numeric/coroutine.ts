/** Long computations are generators that yield their completed cost, so a caller can pause them. */

export type Coroutine<Result = void> = Generator<number, Result, void>;

/**
 * The unit of cost is one coordinate of one pair in the SIMD kernel. A pair adds fixed overhead.
 */
export function estimatePairsCost(pairCount: number, dimensions: number): number {
  return pairCount * (dimensions + 16);
}

/** Calls `processChunk` on consecutive ranges of [0, count), and yields the cost of each. */
export function* iterateChunks(
  count: number,
  chunkSize: number,
  costPerItem: number,
  processChunk: (from: number, to: number) => void,
): Coroutine {
  for (let from = 0; from < count; from += chunkSize) {
    const to = Math.min(from + chunkSize, count);
    processChunk(from, to);
    yield (to - from) * costPerItem;
  }
}

/** Returns the number of rows in a short chunk that fits the L1 cache. */
export function getRowsPerChunk(dimensions: number): number {
  return Math.ceil(4096 / dimensions);
}

export function runToCompletion<Result>(coroutine: Coroutine<Result>): Result {
  for (;;) {
    const step = coroutine.next();
    if (step.done) return step.value;
  }
}

/** Like `items.map(convert)`, but yields after each item. */
export function* mapWithYields<Item, Result>(
  items: readonly Item[],
  convert: (item: Item, index: number) => Result,
): Coroutine<Result[]> {
  const results: Result[] = [];
  for (const item of items) {
    results.push(convert(item, results.length));
    yield 0;
  }
  return results;
}
