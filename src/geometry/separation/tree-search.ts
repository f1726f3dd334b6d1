/**
 * Finds minimum inter-cluster distances for DI and DBCVI, by branch and bound in a k-d tree.
 *
 * The distance from a row to a node's bounding box is a lower bound on its distance to the node's
 * rows. A node is pruned if that bound reaches the minimum so far, or if it contains only the row's
 * own cluster. The tree is over rows, not clusters, so it also prunes nested and interleaved
 * clusters. Boxes prune little in many dimensions, so the search has a cost budget.
 */
import {
  BASE_DISTANCES,
  type BaseDistance,
  type DistanceProperties,
  type NamedBaseDistance,
} from '../../distance/base-distances';
import { createDistanceRowWriter, type DistanceRowWriter } from '../../distance/distance-functions';
import { selectAllRows, type RowSet } from '../../distance/row-set';
import type { Coroutine } from '../../numeric/coroutine';
import type { Partition } from '../partition';
import { buildKdTree, estimateKdTreeCost, getFirstRow, type KdTree } from './kd-tree';

export interface SeparationQuery {
  readonly distance: NamedBaseDistance;
  readonly rows: RowSet;
  readonly partition: Partition;
  /**
   * The core distance of each of `rows`. If set, the result is each cluster's minimum mutual
   * reachability distance to another. Otherwise it is one value, the minimum over all clusters.
   */
  readonly cores?: Float64Array;
}

export interface SearchResult {
  /** Undefined if the search exceeded its budget. */
  readonly separations?: Float64Array;
  readonly cost: number;
}

const MAX_DIMENSIONS = 32;

/** Budget as a fraction of the fallback's cost, which workers can divide and the search can't. */
const BUDGET_FRACTION = 0.25;

/** The first rows have no minimum to prune by, so they may use this much more of the budget. */
const INITIAL_BUDGET_FRACTION = 0.03;

const ROWS_PER_CHUNK = 16;

/** Cluster of a node that contains several. */
const MIXED = -1;

/**
 * Returns true if boxes bound `distance`, and a failed search would add little to `fallbackCost`.
 */
export function isTreeSearchUseful(
  distance: BaseDistance,
  rowCount: number,
  dimensions: number,
  fallbackCost: number,
): distance is NamedBaseDistance {
  if (typeof distance === 'function' || dimensions > MAX_DIMENSIONS) return false;
  // The risk of failure grows with the dimensions, so the tree must then be relatively cheaper.
  return (
    Math.max(12, dimensions ** 2 / 2) * estimateKdTreeCost(rowCount, dimensions) < fallbackCost
  );
}

/** Searches from every row, and reports its progress as a fraction of `fallbackCost`. */
export function* searchSeparations(
  query: SeparationQuery,
  fallbackCost: number,
): Coroutine<SearchResult> {
  const { distance, rows } = query;
  const { dimensions } = rows.points;
  const n = rows.indices.length;
  const tree = yield* buildKdTree(rows);
  const writeDistanceRow = yield* createDistanceRowWriter(distance, selectAllRows(tree.points));
  const search = new TreeSearch(query, tree, writeDistanceRow);
  const budget = BUDGET_FRACTION * fallbackCost;
  const costPerDistance = 10 * (dimensions + 4); // Scalar code, with a branch per result.
  for (let from = 0; from < n; from += ROWS_PER_CHUNK) {
    const to = Math.min(from + ROWS_PER_CHUNK, n);
    for (let row = from; row < to; row++) search.searchFrom(row);
    if (search.distanceCount * costPerDistance > budget * (to / n + INITIAL_BUDGET_FRACTION)) {
      return { cost: fallbackCost };
    }
    yield (fallbackCost * (to - from)) / n;
  }
  const cost = estimateKdTreeCost(n, dimensions) + search.distanceCount * costPerDistance;
  return { separations: search.separations, cost };
}

class TreeSearch {
  readonly separations: Float64Array;
  /** The number of distances to rows and to boxes so far. */
  distanceCount = 0;

  private readonly properties: DistanceProperties;

  // Per row, in tree order.
  private readonly clusters: Int32Array;
  private readonly cores: Float64Array;
  private readonly distances: Float64Array;

  // Per node: its only cluster or MIXED, and its minimum core distance.
  private readonly nodeClusters: Int32Array;
  private readonly minCores: Float64Array;

  constructor(
    private readonly query: SeparationQuery,
    private readonly tree: KdTree,
    private readonly writeDistanceRow: DistanceRowWriter,
  ) {
    const { rows, partition, cores } = query;
    const { order, leafCount } = tree;
    const { clusterOf } = partition;
    this.properties = BASE_DISTANCES[query.distance];
    this.separations = new Float64Array(cores ? partition.clusterCount : 1).fill(Infinity);
    this.clusters = order.map((i) => clusterOf[rows.indices[i]]);
    this.cores = new Float64Array(order.length);
    if (cores) order.forEach((i, row) => (this.cores[row] = cores[i]));
    this.distances = new Float64Array(order.length);
    this.nodeClusters = new Int32Array(2 * leafCount);
    this.minCores = new Float64Array(2 * leafCount);
    for (let node = 2 * leafCount - 1; node > 0; node--) {
      if (node < leafCount) {
        this.summarizeNode(node, this.nodeClusters, this.minCores, 2 * node, 2 * node + 2);
      } else {
        const [from, to] = [this.getLeafStart(node), this.getLeafStart(node + 1)];
        this.summarizeNode(node, this.clusters, this.cores, from, to);
      }
    }
  }

  searchFrom(row: number): void {
    const index = this.query.cores ? this.clusters[row] : 0;
    if (this.cores[row] < this.separations[index]) this.visitNode(1, row, index);
  }

  /** Lowers `separations[index]` by the distances from `row` to the other clusters in `node`. */
  private visitNode(node: number, row: number, index: number): void {
    if (node >= this.tree.leafCount) return this.visitLeaf(node, row, index);
    const { separations } = this;
    const left = this.computeBound(2 * node, row);
    const right = this.computeBound(2 * node + 1, row);
    const nearerChild = 2 * node + (right < left ? 1 : 0);
    if (Math.min(left, right) < separations[index]) this.visitNode(nearerChild, row, index);
    if (Math.max(left, right) < separations[index]) this.visitNode(nearerChild ^ 1, row, index);
  }

  private visitLeaf(node: number, row: number, index: number): void {
    const { clusters, cores, distances, separations } = this;
    const from = this.getLeafStart(node);
    const to = this.getLeafStart(node + 1);
    this.writeDistanceRow(distances, row, from, to);
    this.distanceCount += to - from;
    for (let j = from; j < to; j++) {
      if (distances[j] >= separations[index] || clusters[j] === clusters[row]) continue;
      const reachability = Math.max(distances[j], cores[row], cores[j]);
      separations[index] = Math.min(separations[index], reachability);
    }
  }

  /** Returns a lower bound on the reachability from `row` to the other clusters in `node`. */
  private computeBound(node: number, row: number): number {
    if (this.nodeClusters[node] === this.clusters[row]) return Infinity;
    const { isAbsolute, isSqrtApplied } = this.properties;
    const { boxes, points } = this.tree;
    const { data, dimensions } = points;
    let sum = 0;
    for (let axis = 0, offset = 2 * node * dimensions; axis < dimensions; axis++, offset += 2) {
      const x = data[row * dimensions + axis];
      const below = boxes[offset] - x;
      const above = x - boxes[offset + 1];
      // At most one of them is positive. This selects it without an unpredictable branch.
      const difference = (below + Math.abs(below) + (above + Math.abs(above))) / 2;
      sum += isAbsolute ? difference : difference * difference;
    }
    this.distanceCount++;
    const boxDistance = isSqrtApplied ? Math.sqrt(sum) : sum;
    return Math.max(boxDistance, this.cores[row], this.minCores[node]);
  }

  /**
   * Sets the cluster and minimum core of `node` from entries [from, to) of its rows or children.
   */
  private summarizeNode(
    node: number,
    clusters: Int32Array,
    cores: Float64Array,
    from: number,
    to: number,
  ): void {
    this.nodeClusters[node] = clusters[from];
    this.minCores[node] = cores[from];
    for (let i = from + 1; i < to; i++) {
      if (clusters[i] !== clusters[from]) this.nodeClusters[node] = MIXED;
      this.minCores[node] = Math.min(this.minCores[node], cores[i]);
    }
  }

  private getLeafStart(node: number): number {
    const { leafCount, order } = this.tree;
    return getFirstRow(node - leafCount, leafCount, order.length);
  }
}
