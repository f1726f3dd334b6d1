/**
 * Computes a maximum-weight bipartite matching of classes to clusters. Dominant cells are matched
 * first. The Hungarian algorithm then solves each connected component of the remaining cells, so
 * its cubic cost applies only to the size of a component.
 */
import { munkres } from 'munkres';
import { range } from '../numeric/ranges';
import { formatCount } from '../errors';
import { MAX_DENSE_CELLS, createLimitError } from '../input/limits';
import type { ContingencyTable } from './table';
import { countingSort } from '../numeric/counting-sort';

export interface Matching {
  /** The matched row of each column, or -1. A matched cell is non-zero. */
  readonly rowOfColumn: Int32Array;
  /** The number of samples in the matched cells. */
  readonly matchedCount: number;
}

/** Has a node per row, followed by a node per column, and an edge per non-zero cell. */
interface BipartiteGraph {
  readonly rows: Int32Array;
  readonly columns: Int32Array;
  readonly counts: Float64Array;
  /** The matched cell of each node, or -1. */
  readonly matchedCells: Int32Array;
}

interface ConnectedComponent {
  readonly cells: Int32Array;
  readonly rowCount: number;
  readonly columnCount: number;
}

export function matchClusters(table: ContingencyTable): Matching {
  const { rowStarts, counts } = table;
  const rowCount = table.classSizes.length;
  const rows = new Int32Array(counts.length);
  for (let row = 0; row < rowCount; row++) rows.fill(row, rowStarts[row], rowStarts[row + 1]);
  const columns = table.columns.map((column) => rowCount + column);
  const matchedCells = new Int32Array(rowCount + table.clusterSizes.length).fill(-1);
  const graph = { rows, columns, counts, matchedCells };

  const unmatchedCells = matchDominantCells(graph);
  const localIndices = new Int32Array(matchedCells.length).fill(-1);
  const components = findComponents(graph, unmatchedCells).map((cells) =>
    assignLocalIndices(graph, cells, localIndices),
  );
  for (const component of components) solveAssignment(graph, component, localIndices);

  const cellOfColumn = matchedCells.subarray(rowCount);
  return {
    rowOfColumn: cellOfColumn.map((cell) => (cell < 0 ? -1 : rows[cell])),
    matchedCount: cellOfColumn.reduce((sum, cell) => (cell < 0 ? sum : sum + counts[cell]), 0),
  };
}

function addMatch({ rows, columns, matchedCells }: BipartiteGraph, cell: number): void {
  matchedCells[rows[cell]] = matchedCells[columns[cell]] = cell;
}

/**
 * Matches each cell that is at least the sum of the largest other cells in its row and its column.
 * By an exchange argument, it is in some optimal matching. This solves most of a good clustering,
 * even if outliers connect the whole table. Returns the cells with two unmatched nodes.
 */
function matchDominantCells(graph: BipartiteGraph): Int32Array {
  const { rows, columns, counts, matchedCells } = graph;
  const largest = new Float64Array(matchedCells.length);
  const secondLargest = new Float64Array(matchedCells.length);
  const updateTopTwo = (node: number, count: number) => {
    secondLargest[node] = Math.max(secondLargest[node], Math.min(largest[node], count));
    largest[node] = Math.max(largest[node], count);
  };
  const getMaxOtherCount = (node: number, count: number) =>
    (count < largest[node] ? largest : secondLargest)[node];
  const isUnmatched = (cell: number) =>
    matchedCells[rows[cell]] < 0 && matchedCells[columns[cell]] < 0;

  let unmatchedCells = range(rows.length);
  // Iterating only while the remainder shrinks geometrically keeps the total time linear.
  for (let previousLength = Infinity; unmatchedCells.length < 0.98 * previousLength;) {
    previousLength = unmatchedCells.length;
    largest.fill(0);
    secondLargest.fill(0);
    for (const cell of unmatchedCells) {
      updateTopTwo(rows[cell], counts[cell]);
      updateTopTwo(columns[cell], counts[cell]);
    }
    let unmatchedCount = 0;
    for (const cell of unmatchedCells) {
      const count = counts[cell];
      const otherCounts =
        getMaxOtherCount(rows[cell], count) + getMaxOtherCount(columns[cell], count);
      if (count >= otherCounts && isUnmatched(cell)) addMatch(graph, cell);
    }
    for (const cell of unmatchedCells) {
      if (isUnmatched(cell)) unmatchedCells[unmatchedCount++] = cell;
    }
    unmatchedCells = unmatchedCells.subarray(0, unmatchedCount);
  }
  return unmatchedCells;
}

/** Lists the cells of each connected component, by union-find. */
function findComponents(
  { rows, columns, matchedCells }: BipartiteGraph,
  cells: Int32Array,
): Int32Array[] {
  const parent = range(matchedCells.length);
  const findRoot = (node: number) => {
    while (parent[node] !== node) node = parent[node] = parent[parent[node]];
    return node;
  };
  for (const cell of cells) parent[findRoot(columns[cell])] = findRoot(rows[cell]);

  const keys = cells.map((cell) => findRoot(rows[cell]));
  const { items, starts } = countingSort({ keys, min: 0, span: parent.length }, cells);
  const components: Int32Array[] = [];
  for (let node = 0; node < parent.length; node++) {
    const [from, to] = [starts[node], starts[node + 1]];
    if (from < to) components.push(items.subarray(from, to));
  }
  return components;
}

/** Numbers a component's rows and columns from 0, in `localIndices`. */
function assignLocalIndices(
  { rows, columns }: BipartiteGraph,
  cells: Int32Array,
  localIndices: Int32Array,
): ConnectedComponent {
  let rowCount = 0;
  let columnCount = 0;
  for (const cell of cells) {
    if (localIndices[rows[cell]] < 0) localIndices[rows[cell]] = rowCount++;
    if (localIndices[columns[cell]] < 0) localIndices[columns[cell]] = columnCount++;
  }
  if (rowCount * columnCount > MAX_DENSE_CELLS) {
    const groups = `${formatCount(rowCount)} classes and ${formatCount(columnCount)} clusters`;
    const subject = `An assignment problem of ${groups}`;
    throw createLimitError(
      subject,
      rowCount * columnCount,
      'cells',
      MAX_DENSE_CELLS,
      'Use PuS, IPuS or BFS',
    );
  }
  return { cells, rowCount, columnCount };
}

function solveAssignment(
  graph: BipartiteGraph,
  { cells, rowCount, columnCount }: ConnectedComponent,
  localIndices: Int32Array,
): void {
  // munkres is fastest with the shorter side as its rows.
  const [shortAxis, longAxis] =
    rowCount <= columnCount ? [graph.rows, graph.columns] : [graph.columns, graph.rows];
  const costs = Array.from(
    { length: Math.min(rowCount, columnCount) },
    () => new Float64Array(Math.max(rowCount, columnCount)),
  );
  for (const cell of cells) {
    costs[localIndices[shortAxis[cell]]][localIndices[longAxis[cell]]] = -graph.counts[cell];
  }
  const assignedColumns = new Int32Array(costs.length);
  for (const [row, column] of munkres(costs)) assignedColumns[row] = column;
  for (const cell of cells) {
    if (assignedColumns[localIndices[shortAxis[cell]]] === localIndices[longAxis[cell]]) {
      addMatch(graph, cell);
    }
  }
}
