/**
 * In one column, the sum of the distances from x to a cluster is a convex, piecewise linear
 * function of x, with a breakpoint at each member. Its slope is the number of members below x minus
 * the number above. A sweep in ascending order tracks each cluster's current linear segment, and
 * evaluates all of them at each row.
 *
 * A segment is anchored at the endpoint nearer to the cluster's median, where the function is
 * minimal. A sum is then the anchor's value plus a non-negative term, so there is no cancellation,
 * even for adjacent compact clusters far from the others.
 */
import { getRowsPerChunk, iterateChunks, type Coroutine } from '../../numeric/coroutine';
import type { Partition } from '../partition';

/** The rows whose sums a sweep accumulates. */
export interface RowBlock {
  /** The sums, of shape (rows of the block, clusters). */
  readonly table: Float64Array;
  /** For each row of X in [firstRow, lastRow], its row in `table`, or -1 if it is not scored. */
  readonly tableRows: Int32Array;
  readonly firstRow: number;
  readonly lastRow: number;
}

export class SortedColumn {
  // The included rows in ascending order of their values, and their clusters.
  private rows: Int32Array = new Int32Array(0);
  private readonly clusters: Int32Array;

  // The breakpoints of each cluster, concatenated, and the function's values at them.
  private readonly breakpoints: Float64Array;
  private readonly breakpointValues: Float64Array;

  /** Per cluster, the index of the first breakpoint that the sweep has not passed. */
  private readonly cursors: Int32Array;
  /** Per cluster, the current segment value + slope·(x − anchor), as those three numbers. */
  private readonly segments: Float64Array;

  constructor(private readonly partition: Partition) {
    const { sampleCount: n, clusterCount: K } = partition;
    this.clusters = new Int32Array(n);
    this.breakpoints = new Float64Array(n);
    this.breakpointValues = new Float64Array(n);
    this.cursors = new Int32Array(K);
    this.segments = new Float64Array(3 * K);
  }

  /** Loads a column, given its `values` by row of X and their ascending `order`. */
  *load(values: Float64Array, order: Int32Array, costPerRow: number): Coroutine {
    const { breakpoints, breakpointValues, cursors, partition } = this;
    const { clusterOf, sampleCount, sizes } = partition;
    this.rows =
      sampleCount === order.length ? order : selectIncludedRows(order, clusterOf, sampleCount);
    this.resetCursors();
    yield* iterateChunks(sampleCount, 16 * getRowsPerChunk(1), costPerRow, (from, to) => {
      this.distributeValues(values, from, to);
    });
    sizes.forEach((size, k) => {
      computeBreakpointValues(breakpoints, breakpointValues, cursors[k] - size, size);
    });
  }

  startSweep(): void {
    const { breakpoints, breakpointValues, cursors, segments } = this;
    this.resetCursors();
    this.partition.sizes.forEach((size, k) => {
      segments[3 * k] = breakpointValues[cursors[k]];
      segments[3 * k + 1] = -size;
      segments[3 * k + 2] = breakpoints[cursors[k]];
    });
  }

  /** Passes the sorted values [from, to), and adds the sums of those in `block` to its table. */
  sweep(from: number, to: number, { table, tableRows, firstRow, lastRow }: RowBlock): void {
    const { rows, clusters, breakpoints, breakpointValues, cursors, segments } = this;
    const K = cursors.length;
    const getTableRow = (i: number) =>
      rows[i] >= firstRow && rows[i] <= lastRow ? tableRows[rows[i]] : -1;
    let pairedIndex = -1;
    for (let i = from; i < to; i++) {
      const k = clusters[i];
      const cursor = cursors[k]++;
      const slope = (segments[3 * k + 1] += 2);
      // A decreasing segment is anchored at the next breakpoint, and any other at this one.
      const anchor = cursor + (slope >>> 31);
      segments[3 * k] = breakpointValues[anchor];
      segments[3 * k + 2] = breakpoints[anchor];
      const tableRow = i === pairedIndex ? -1 : getTableRow(i);
      if (tableRow < 0) continue;
      // The segments also hold at the next value, so loading them once can serve two rows.
      const nextTableRow = i + 1 < to ? getTableRow(i + 1) : -1;
      if (nextTableRow < 0) {
        addSegments(segments, table, breakpoints[cursor], K * tableRow);
      } else {
        pairedIndex = i + 1;
        const next = breakpoints[cursors[clusters[pairedIndex]]];
        addSegmentsToRowPair(
          segments,
          table,
          breakpoints[cursor],
          K * tableRow,
          next,
          K * nextTableRow,
        );
      }
    }
  }

  private resetCursors(): void {
    const { sizes } = this.partition;
    for (let k = 0, start = 0; k < sizes.length; start += sizes[k++]) this.cursors[k] = start;
  }

  private distributeValues(values: Float64Array, from: number, to: number): void {
    const { rows, clusters, breakpoints, cursors } = this;
    const { clusterOf } = this.partition;
    for (let i = from; i < to; i++) {
      clusters[i] = clusterOf[rows[i]];
      breakpoints[cursors[clusters[i]]++] = values[rows[i]];
    }
  }
}

function selectIncludedRows(order: Int32Array, clusterOf: Int32Array, count: number): Int32Array {
  const rows = new Int32Array(count);
  for (let i = 0, j = 0; i < order.length; i++) if (clusterOf[order[i]] >= 0) rows[j++] = order[i];
  return rows;
}

/** Adds each segment's value at `x` to the sums that start at `offset`. */
function addSegments(segments: Float64Array, table: Float64Array, x: number, offset: number) {
  for (let i = 0; i < segments.length; i += 3) {
    table[offset++] += segments[i] + segments[i + 1] * (x - segments[i + 2]);
  }
}

function addSegmentsToRowPair(
  segments: Float64Array,
  table: Float64Array,
  x: number,
  xOffset: number,
  y: number,
  yOffset: number,
) {
  for (let i = 0; i < segments.length; i += 3) {
    const value = segments[i];
    const slope = segments[i + 1];
    const anchor = segments[i + 2];
    table[xOffset++] += value + slope * (x - anchor);
    table[yOffset++] += value + slope * (y - anchor);
  }
}

/** Sums the distances from each member to its cluster: at the median, then outward from it. */
function computeBreakpointValues(
  breakpoints: Float64Array,
  values: Float64Array,
  first: number,
  size: number,
) {
  const end = first + size;
  const median = first + (size >> 1);
  let min = 0;
  for (let i = first; i < end; i++) min += Math.abs(breakpoints[i] - breakpoints[median]);
  values[median] = min;
  for (let i = median + 1, value = min; i < end; i++) {
    values[i] = value += (2 * (i - first) - size) * (breakpoints[i] - breakpoints[i - 1]);
  }
  for (let i = median, value = min; i > first; i--) {
    values[i - 1] = value += (size - 2 * (i - first)) * (breakpoints[i] - breakpoints[i - 1]);
  }
}
