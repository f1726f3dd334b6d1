/**
 * Prim's algorithm under mutual reachability distance, on points in ascending order of core.
 *
 * A point is saturated once its best edge equals its own core distance, as no edge can be lighter.
 * Only the other points, which are active, need their distance to each new node. The lightest
 * saturated point is the first one.
 */
import type { BaseDistance } from '../../distance/base-distances';
import {
  createDistanceRowWriter,
  getPairsPerChunk,
  type DistanceRowWriter,
} from '../../distance/distance-functions';
import type { RowSet } from '../../distance/row-set';
import { estimatePairsCost, type Coroutine } from '../../numeric/coroutine';
import { range } from '../../numeric/ranges';

/** Cost of a pair, relative to one in the SIMD kernel. About a third of the pairs are computed. */
const COST_FACTOR = 2;

/** The active list is compacted when this fraction of it is removed. */
const MAX_REMOVED_FRACTION = 1 / 16;

export function estimatePrimCost(pairCount: number, dimensions: number): number {
  return COST_FACTOR * estimatePairsCost(pairCount, dimensions);
}

/**
 * Returns each point's parent and edge weight, with point 0 as the root. A weight is lighter than
 * another only below `tieFactor` times it. The earlier parent, and then the earlier point, wins a
 * tie.
 */
export function* runPrim(
  distance: BaseDistance,
  rows: RowSet,
  cores: Float64Array,
  tieFactor: number,
): Coroutine<{ parents: Int32Array; weights: Float64Array }> {
  const { dimensions } = rows.points;
  const frontier = new Frontier(cores, tieFactor, yield* createDistanceRowWriter(distance, rows));
  const chunkSize = getPairsPerChunk(distance, dimensions);
  for (let remainingCount = cores.length - 1; remainingCount > 0; remainingCount--) {
    for (let from = 0; ; from += chunkSize) {
      frontier.relaxEdges(from, Math.min(from + chunkSize, frontier.activeLength));
      if (from + chunkSize >= frontier.activeLength) break;
      yield 0;
    }
    frontier.addLightestPoint();
    yield estimatePrimCost(remainingCount, dimensions);
  }
  return frontier;
}

/** The points outside the tree, with the lightest edge from the tree to each. */
class Frontier {
  readonly parents: Int32Array;
  readonly weights: Float64Array;
  /** The length of the active list, including its removed entries. */
  activeLength: number;

  // The active list, in ascending order. A removed entry has the weight NaN, which fails every
  // comparison.
  private readonly activePoints: Int32Array;
  private readonly activeWeights: Float64Array;
  private readonly distances: Float64Array;
  private removedCount = 0;
  /** The index in the active list of its lightest entry so far in this step, or -1. */
  private lightest = -1;

  /** A bitset, in which no bit is set before the word at `firstWord`. */
  private readonly saturated: Int32Array;
  private firstWord = 0;

  /** The point that joined the tree last. */
  private current = 0;

  constructor(
    private readonly cores: Float64Array,
    private readonly tieFactor: number,
    private readonly writeDistanceRow: DistanceRowWriter,
  ) {
    const n = cores.length;
    this.parents = new Int32Array(n);
    this.weights = new Float64Array(n);
    this.activeLength = n - 1;
    this.activePoints = range(n - 1, 1);
    this.activeWeights = new Float64Array(n).fill(Number.MAX_VALUE);
    this.distances = new Float64Array(n);
    this.saturated = new Int32Array(Math.ceil(n / 32));
  }

  /** Relaxes the edges from the current point to the active entries [from, to). */
  relaxEdges(from: number, to: number): void {
    const { activePoints, activeWeights, distances, tieFactor } = this;
    this.writeDistanceRow(distances, this.current, from, to, activePoints);
    let { lightest } = this;
    let cutoff = lightest < 0 ? Infinity : tieFactor * activeWeights[lightest];
    for (let index = from; index < to; index++) {
      if (distances[index] < tieFactor * activeWeights[index]) this.relaxEdge(index);
      if (activeWeights[index] < cutoff) {
        lightest = index;
        cutoff = tieFactor * activeWeights[index];
      }
    }
    this.lightest = lightest;
  }

  addLightestPoint(): void {
    const { weights, tieFactor, lightest } = this;
    const saturatedPoint = this.findFirstSaturated();
    const activePoint = lightest < 0 ? -1 : this.activePoints[lightest];
    const first = Math.min(saturatedPoint, activePoint);
    const second = Math.max(saturatedPoint, activePoint);
    this.current = first < 0 || weights[second] < tieFactor * weights[first] ? second : first;
    if (this.current === activePoint) this.removeActive(lightest);
    else this.saturated[saturatedPoint >> 5] ^= 1 << saturatedPoint;
    this.lightest = -1;
    if (this.removedCount > MAX_REMOVED_FRACTION * this.activeLength) this.compactActive();
  }

  private relaxEdge(index: number): void {
    const { cores, current, tieFactor } = this;
    const point = this.activePoints[index];
    const weight = Math.max(this.distances[index], cores[current], cores[point]);
    if (weight >= tieFactor * this.activeWeights[index]) return;
    this.weights[point] = this.activeWeights[index] = weight;
    this.parents[point] = current;
    if (cores[point] < tieFactor * weight) return;
    this.removeActive(index);
    this.saturated[point >> 5] |= 1 << point;
    this.firstWord = Math.min(this.firstWord, point >> 5);
  }

  private removeActive(index: number): void {
    this.activeWeights[index] = NaN;
    this.removedCount++;
  }

  private compactActive(): void {
    const { activePoints, activeWeights, activeLength } = this;
    let length = 0;
    for (let index = 0; index < activeLength; index++) {
      if (Number.isNaN(activeWeights[index])) continue;
      activePoints[length] = activePoints[index];
      activeWeights[length++] = activeWeights[index];
    }
    this.activeLength = length;
    this.removedCount = 0;
  }

  /** Returns -1 if no point is saturated. */
  private findFirstSaturated(): number {
    const { saturated } = this;
    while (this.firstWord < saturated.length && saturated[this.firstWord] === 0) this.firstWord++;
    if (this.firstWord === saturated.length) return -1;
    const word = saturated[this.firstWord];
    return 32 * this.firstWord + 31 - Math.clz32(word & -word);
  }
}
