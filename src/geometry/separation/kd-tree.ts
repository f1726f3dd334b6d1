/**
 * A balanced k-d tree in an implicit layout. The root is node 1, node i has the children 2i and
 * 2i + 1, and the nodes from `leafCount` are the leaves. The rows of a node are contiguous.
 */
import { applyRowScales, type RowSet } from '../../distance/row-set';
import type { Points } from '../../input/points';
import type { Coroutine } from '../../numeric/coroutine';
import { mixBits } from '../../numeric/hash-table-64';
import { range } from '../../numeric/ranges';

export interface KdTree {
  /** A copy of the rows, in tree order. */
  readonly points: Points;
  /** For each row of `points`, its index in the row set that the tree was built from. */
  readonly order: Int32Array;
  /** The bounding box of each node, of shape (nodes, dimensions, 2): minimum and maximum. */
  readonly boxes: Float64Array;
  readonly leafCount: number;
}

const MAX_LEAF_SIZE = 16;

/** Cost per row and tree level: fixed, and per dimension. */
const LEVEL_COST = 100;
const COORDINATE_COST = 25;

export function estimateKdTreeCost(rowCount: number, dimensions: number): number {
  return rowCount * (getDepth(rowCount) + 1) * (LEVEL_COST + COORDINATE_COST * dimensions);
}

/** Returns the first row of the node with this `index` among the `nodeCount` nodes of its level. */
export function getFirstRow(index: number, nodeCount: number, rowCount: number): number {
  return Math.floor((index * rowCount) / nodeCount);
}

/** Splits each node at the median of its widest dimension. */
export function* buildKdTree(rows: RowSet): Coroutine<KdTree> {
  const { dimensions } = rows.points;
  const n = rows.indices.length;
  const leafCount = 2 ** getDepth(n);
  const tree = {
    points: applyRowScales(rows, new Float64Array(n * dimensions)).points,
    order: range(n),
    boxes: new Float64Array(4 * leafCount * dimensions),
    leafCount,
  };
  for (let nodeCount = 1; nodeCount <= leafCount; nodeCount *= 2) {
    for (let index = 0; index < nodeCount; index++) {
      const from = getFirstRow(index, nodeCount, n);
      const to = getFirstRow(index + 1, nodeCount, n);
      const axis = fitBox(tree, nodeCount + index, from, to);
      if (nodeCount < leafCount) {
        quickselect(tree, axis, from, to, getFirstRow(2 * index + 1, 2 * nodeCount, n));
      }
      // Yields once per 4,096 rows or so.
      if (from >> 12 !== to >> 12) yield 0;
    }
  }
  return tree;
}

function getDepth(rowCount: number): number {
  return Math.max(0, Math.ceil(Math.log2(rowCount / MAX_LEAF_SIZE)));
}

/** Writes the bounding box of rows [from, to), and returns its widest dimension. */
function fitBox(
  { points: { data, dimensions }, boxes }: KdTree,
  node: number,
  from: number,
  to: number,
): number {
  let widestAxis = 0;
  let maxWidth = 0;
  for (let axis = 0; axis < dimensions; axis++) {
    let min = Infinity;
    let max = -Infinity;
    for (let i = from * dimensions + axis; i < to * dimensions; i += dimensions) {
      if (data[i] < min) min = data[i];
      if (data[i] > max) max = data[i];
    }
    boxes[2 * (node * dimensions + axis)] = min;
    boxes[2 * (node * dimensions + axis) + 1] = max;
    if (max - min <= maxWidth) continue;
    maxWidth = max - min;
    widestAxis = axis;
  }
  return widestAxis;
}

/** Partitions rows [from, to) along `axis` at index `median`, by Hoare's algorithm. */
function quickselect(tree: KdTree, axis: number, from: number, to: number, median: number): void {
  const { data, dimensions } = tree.points;
  for (let left = from, right = to - 1; left < right;) {
    // A pseudo-random pivot keeps sorted and periodic data linear.
    const pivotRow =
      left + ((mixBits(left + Math.imul(right, 0x9e3779b9)) >>> 1) % (right - left + 1));
    const pivot = data[pivotRow * dimensions + axis];
    let i = left;
    let j = right;
    while (i <= j) {
      while (data[i * dimensions + axis] < pivot) i++;
      while (data[j * dimensions + axis] > pivot) j--;
      if (i <= j) swapRows(tree, i++, j--);
    }
    if (j < median) left = i;
    if (median < i) right = j;
  }
}

function swapRows({ points: { data, dimensions }, order }: KdTree, a: number, b: number): void {
  const index = order[a];
  order[a] = order[b];
  order[b] = index;
  for (let i = a * dimensions, j = b * dimensions; i < (a + 1) * dimensions; i++, j++) {
    const value = data[i];
    data[i] = data[j];
    data[j] = value;
  }
}
