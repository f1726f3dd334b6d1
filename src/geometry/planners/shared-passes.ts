/**
 * Shares one all-pairs pass among several labelings of the same X.
 *
 * Each distance is computed once and accumulated for every labeling. However, every cluster takes a
 * slot in a tile's sums, and many slots force small panels, whose overhead cancels the saving. Each
 * labeling also holds O(n) results. Labelings are therefore split into batches of bounded slot
 * count and memory, and a batch shares a pass only if that is cheaper than separate strategies.
 * Both are exact, so the choice affects only rounding.
 */
import type { Points } from '../../input/points';
import { scaleProgress, type Job } from '../../jobs/job';
import { collectLazy, createLazy, deriveLazy, deriveLazyFromAll, sumCosts } from '../../jobs/lazy';
import { mapWithYields, type Coroutine } from '../../numeric/coroutine';
import { getMaxSlotCount, getMemoryBudget, selectTileLayout } from '../pairwise/layout';
import { reduceAllPairs } from '../pairwise/passes';
import type { DistanceStatistics, PairwiseStatisticName } from '../pairwise/statistics';
import type { Partition } from '../partition';
import { mergeRowLists } from '../subsample';
import { getMaxPanelRows } from '../tiling';
import { BruteForcePlanner } from './brute-force';
import type { Evaluation, Planner, SharedPass, Strategy } from './planner';

/** The shareable statistics that all evaluations request from one planner. */
interface PassRequest {
  readonly planner: BruteForcePlanner;
  readonly names: PairwiseStatisticName[];
}

/** Maximum slots per batch, which allows panels of about 200 rows. */
const MAX_BATCH_SLOTS = 2500;

/** Memory of a labeling's partition, panels and results, in doubles per row of X. */
const DOUBLES_PER_ROW = 4.5;

/**
 * Plans shared passes for `evaluations`, which must have the same X and distance. A planner that is
 * not in the result uses its own strategies.
 */
export function* planBatchPasses(
  evaluations: readonly Evaluation[],
): Coroutine<[Planner, SharedPass][]> {
  const requests = mergeRequests(evaluations);
  // Selecting strategies takes most of the planning time. The planners cache them.
  yield* mapWithYields(requests, getStrategies);
  const batches = groupBySubsample(requests).flatMap(splitByMemory).flatMap(splitBySlots);
  const passes = yield* mapWithYields(batches, (batch) =>
    isSharingCheaper(batch) ? planBatch(batch) : [],
  );
  return passes.flat();
}

function mergeRequests(evaluations: readonly Evaluation[]): PassRequest[] {
  const namesByPlanner = new Map<BruteForcePlanner, PairwiseStatisticName[]>();
  for (const { planner, names = [] } of evaluations) {
    // A precomputed matrix has no distances to compute.
    if (!(planner instanceof BruteForcePlanner)) continue;
    const shareableNames = names.filter((name) => planner.isShareable(name));
    if (shareableNames.length > 0) {
      namesByPlanner.set(planner, [...(namesByPlanner.get(planner) ?? []), ...shareableNames]);
    }
  }
  return Array.from(namesByPlanner, ([planner, names]) => ({ planner, names }));
}

/**
 * SI's subsamples of equal size and seed are equal, unless the labelings exclude different rows.
 * Isolated subsamples must be equal, as a pass over their union would be quadratic in their count.
 */
function groupBySubsample(requests: PassRequest[]): PassRequest[][] {
  const groups = Map.groupBy(requests, ({ planner: { subsample, input } }) => {
    return subsample ? `${subsample.size} ${subsample.seed}` : input.partition.selectedRows?.join();
  });
  return [...groups.values()];
}

/** Preserves the candidate order, so that each batch is released before the next runs. */
function splitByMemory(requests: PassRequest[]): PassRequest[][] {
  const { X, partition } = requests[0].planner.input;
  const size = Math.ceil(
    getMemoryBudget(partition, X.dimensions) / (DOUBLES_PER_ROW * partition.rowCount),
  );
  const length = Math.ceil(requests.length / size);
  return Array.from({ length }, (_, part) => requests.slice(part * size, (part + 1) * size));
}

/**
 * Fills batches greedily, in descending order of cluster count. The labeling with the most clusters
 * is then first in its batch and determines the row order, so it needs the fewest partial sums.
 */
function splitBySlots(requests: PassRequest[]): PassRequest[][] {
  const getClusterCount = ({ planner }: PassRequest) => planner.input.partition.clusterCount;
  const batches: PassRequest[][] = [];
  let slots = Infinity;
  for (const request of requests.sort((a, b) => getClusterCount(b) - getClusterCount(a))) {
    const { X, partition } = request.planner.input;
    const slotCount = getMaxSlotCount(getMaxPanelRows(X.dimensions), [partition]);
    if (slots + slotCount > MAX_BATCH_SLOTS) {
      batches.push([]);
      slots = 0;
    }
    batches[batches.length - 1].push(request);
    slots += slotCount;
  }
  return batches;
}

/** Returns true if a shared pass may be cheaper than the labelings' own strategies. */
function isSharingCheaper(batch: PassRequest[]): boolean {
  return batch.length > 1 && estimateSharedCost(batch) < sumCosts(batch.flatMap(getStrategies));
}

function planBatch(batch: PassRequest[]): [Planner, SharedPass][] {
  const plannedCost = estimateSharedCost(batch);
  // The labelings have the same points, but each validates the rows that it scores.
  const validations = batch.map(({ planner }) => planner.input.points);
  const validatedPoints = deriveLazyFromAll(validations, ([points]) => points);
  const pass = createLazy([validatedPoints], plannedCost, (points) =>
    runBatch(batch, points, plannedCost),
  );
  return batch.map(({ planner, names }, i) => {
    return [planner, { names, statistics: deriveLazy([pass], (results) => results[i]) }];
  });
}

/** Computes each labeling's statistics in one pass, unless probing favors separate strategies. */
function* runBatch(
  batch: PassRequest[],
  points: Points,
  plannedCost: number,
): Job<Partial<DistanceStatistics>[]> {
  const { input, subsample } = batch[0].planner;
  const rows = subsample && mergeRowLists(batch.map(({ planner }) => planner.rows));
  const sharedCost = estimateSharedCost(batch, rows?.length);
  const separateCost = yield* estimateSeparateCost(batch.flatMap(getStrategies), sharedCost);
  if (separateCost < sharedCost) {
    return yield* scaleProgress(runSeparateStrategies(batch), plannedCost / separateCost);
  }
  const requestedNames = [...new Set(batch.flatMap(({ names }) => names))];
  const pass = reduceAllPairs(
    { distance: input.distance, points },
    getPartitions(batch),
    requestedNames,
    rows,
  );
  return yield* scaleProgress(pass, plannedCost / sharedCost);
}

function estimateSharedCost(
  batch: PassRequest[],
  sampleSize = batch[0].planner.subsample?.size,
): number {
  const { distance, X } = batch[0].planner.input;
  return selectTileLayout(distance, X.dimensions, getPartitions(batch), sampleSize).cost;
}

function getPartitions(batch: PassRequest[]): Partition[] {
  return batch.map(({ planner }) => planner.input.partition);
}

function runSeparateStrategies(batch: PassRequest[]): Job<Partial<DistanceStatistics>[]> {
  const plans = batch.map(({ planner, names }) => planner.plan(names));
  return collectLazy(plans).computeWithDependencies();
}

function getStrategies({ planner, names }: PassRequest): Strategy[] {
  const strategies = new Set(names.map((name) => planner.getStrategy(name)));
  return strategies.has(planner.allPairsPass) ? [planner.allPairsPass] : [...strategies];
}

/**
 * Estimates the total cost of `strategies`. It starts from their lower bounds, and runs their
 * probes only until the total reaches `threshold`.
 */
function* estimateSeparateCost(strategies: Strategy[], threshold: number): Job<number> {
  let total = strategies.reduce((sum, { probe, cost }) => sum + (probe?.minCost ?? cost), 0);
  const probes = strategies.flatMap(({ probe }) => probe ?? []);
  // The largest strategies are the most likely to reach the threshold.
  for (const { cost, minCost } of probes.sort((a, b) => b.minCost - a.minCost)) {
    if (total < threshold) total += (yield* cost.computeWithDependencies()) - minCost;
  }
  return total;
}
