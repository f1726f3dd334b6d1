/**
 * Builds a cluster's minimum spanning tree under mutual reachability distance, for DBCVI. Tied
 * edges are common, and the choice among them changes the score. Hence weights that differ only by
 * rounding are equal, and ties are broken independently of the row order.
 */
import { BASE_DISTANCES, type BaseDistance } from '../../distance/base-distances';
import type { RowSet } from '../../distance/row-set';
import { argsort } from '../../numeric/bucket-sort';
import type { Coroutine } from '../../numeric/coroutine';
import { range } from '../../numeric/ranges';
import { runPrim } from './prim';

export interface SpanningTree {
  /** The rows and core distances of the nodes with degree above 1. */
  readonly internalRows: Int32Array;
  readonly internalCores: Float64Array;
  readonly sparseness: number;
}

/** A weight ties with another unless it is below this fraction of it, so X can be rescaled. */
const TIE_FACTOR = 1 - 1e-12;

/** Builds the tree of a cluster whose rows are sorted by their coordinates. Overwrites `cores`. */
export function* buildSpanningTree(
  distance: BaseDistance,
  { points, indices }: RowSet,
  cores: Float64Array,
): Coroutine<SpanningTree> {
  const order = yield* argsort(cores);
  mergeTiedCores(cores, order);
  const rows = order.map((i) => indices[i]);

  // Squared weights give the same tree, and need no square roots.
  const isSquared = typeof distance !== 'function' && BASE_DISTANCES[distance].isSqrtApplied;
  const { parents, weights } = yield* runPrim(
    isSquared ? BASE_DISTANCES[distance].additiveDistance : distance,
    { points, indices: rows },
    isSquared ? cores.map((core) => core * core) : cores,
    isSquared ? TIE_FACTOR * TIE_FACTOR : TIE_FACTOR,
  );

  const children = range(rows.length - 1, 1);
  const degrees = new Int32Array(rows.length);
  for (const i of children) {
    degrees[i]++;
    degrees[parents[i]]++;
  }
  const isInternal = (i: number) => degrees[i] > 1 || rows.length === 2;
  const internalEdges = children.filter((i) => isInternal(i) && isInternal(parents[i]));
  const edges = internalEdges.length > 0 ? internalEdges : children;
  const maxWeight = edges.reduce((max, i) => Math.max(max, weights[i]), 0);
  return {
    internalRows: rows.filter((_, i) => isInternal(i)),
    internalCores: cores.filter((_, i) => isInternal(i)),
    sparseness: isSquared ? Math.sqrt(maxWeight) : maxWeight,
  };
}

/** Makes each run of tied `cores`, which are sorted, equal, and sorts its part of `order`. */
function mergeTiedCores(cores: Float64Array, order: Int32Array): void {
  for (let from = 0, to = 1; from < cores.length; from = to++) {
    while (to < cores.length && cores[from] >= cores[to] * TIE_FACTOR) cores[to++] = cores[from];
    if (to - from > 1) order.subarray(from, to).sort();
  }
}
