/**
 * Builds a cluster's minimum spanning tree under mutual reachability distance, for DBCVI. Tied
 * edges are common, and the choice among them changes the score. Hence weights that differ only by
 * rounding are equal, and ties are broken independently of the row order.
 */
import type { BaseDistance } from '../../distance/base-distances';
import {
  createDistanceRowWriter,
  getPairsPerChunk,
  type DistanceRowWriter,
} from '../../distance/distance-functions';
import type { RowSet } from '../../distance/row-set';
import { compareRows } from '../../numeric/buffers';
import { estimatePairsCost, iterateChunks, type Coroutine } from '../../numeric/coroutine';
import { range } from '../../numeric/ranges';

export interface SpanningTree {
  /** Indices within the cluster of the nodes with degree above 1. */
  readonly internal: Int32Array;
  readonly sparseness: number;
}

/** Cost of a scalar distance relative to one in the SIMD kernel. */
const SCALAR_COST_FACTOR = 4;

export function estimateSpanningTreeCost(pairs: number, dimensions: number): number {
  return SCALAR_COST_FACTOR * estimatePairsCost(pairs, dimensions);
}

/** Weights that differ only by rounding must tie, or rescaling X would change the tree. */
function isLessWithTolerance(a: number, b: number): boolean {
  return a < b * (1 - 1e-12);
}

type ChunkIterator = (count: number, step: (from: number, to: number) => void) => Coroutine;

/** Builds the tree. Entries of `cores` that differ only by rounding are made equal, in place. */
export function* buildSpanningTree(
  distance: BaseDistance,
  cluster: RowSet,
  cores: Float64Array,
): Coroutine<SpanningTree> {
  const rows = cluster.indices;
  const { data, dimensions } = cluster.points;
  const writeDistanceRow = yield* createDistanceRowWriter(distance, cluster);
  const chunkSize = getPairsPerChunk(distance, dimensions);
  const costPerItem = estimateSpanningTreeCost(1, dimensions);
  const iteratePoints: ChunkIterator = (count, step) =>
    iterateChunks(count, chunkSize, costPerItem, step);

  const order = range(rows.length).sort((i, j) => cores[i] - cores[j]);
  for (let index = 1; index < order.length; index++) {
    const previous = cores[order[index - 1]];
    if (!isLessWithTolerance(previous, cores[order[index]])) cores[order[index]] = previous;
  }
  order.sort((i, j) => cores[i] - cores[j] || compareRows(data, dimensions, rows[i], rows[j]));
  const { parents, weights } = yield* runPrim(order, cores, writeDistanceRow, iteratePoints);

  const children = order.subarray(1);
  const degrees = new Int32Array(rows.length);
  for (const i of children) {
    degrees[i]++;
    degrees[parents[i]]++;
  }
  const internalNodes = order.filter((i) => degrees[i] > 1);
  const internalEdges = children.filter((i) => degrees[i] > 1 && degrees[parents[i]] > 1);
  const edges = internalEdges.length > 0 ? internalEdges : children;
  return {
    internal: internalNodes.length > 0 ? internalNodes : order,
    sparseness: edges.reduce((max, i) => Math.max(max, weights[i]), 0),
  };
}

/** Runs Prim's algorithm from `order[0]`. A tie goes to the node that is first in `order`. */
function* runPrim(
  order: Int32Array,
  cores: Float64Array,
  writeDistanceRow: DistanceRowWriter,
  iteratePoints: ChunkIterator,
): Coroutine<{ parents: Int32Array; weights: Float64Array }> {
  const parents = new Int32Array(order.length);
  const weights = new Float64Array(order.length).fill(Infinity);
  const distances = new Float64Array(order.length);
  const remaining = order.slice(1);
  let current = order[0];
  let nearest = 0;
  const relax = (from: number, to: number) => {
    for (let index = from; index < to; index++) {
      const point = remaining[index];
      const lowerBound = Math.max(cores[current], cores[point]);
      if (isLessWithTolerance(lowerBound, weights[point])) {
        writeDistanceRow(distances, current, point, point + 1);
        const reachability = Math.max(lowerBound, distances[point]);
        if (isLessWithTolerance(reachability, weights[point])) {
          weights[point] = reachability;
          parents[point] = current;
        }
      }
      if (isLessWithTolerance(weights[point], weights[remaining[nearest]])) nearest = index;
    }
  };
  for (let count = remaining.length; count > 0; count--) {
    nearest = 0;
    yield* iteratePoints(count, relax);
    current = remaining[nearest];
    remaining.copyWithin(nearest, nearest + 1, count);
  }
  return { parents, weights };
}
