/** Splits rows into panels, and pairs of rows into tiles. */
import type { RowSet } from '../distance/row-set';
import {
  estimateTileCost,
  getPaddedLength,
  isInScope,
  type ClusterSegment,
  type PairScope,
  type Panel,
  type TileOptions,
  type TileResult,
} from '../distance/tile';
import type { Job } from '../jobs/job';
import type { Coroutine } from '../numeric/coroutine';
import type { Partition } from './partition';

/** Panel length for tiles that return distances, whose result is then at most 2 MB. */
const MAX_SCAN_PANEL_ROWS = 512;

/** Returns the maximum panel length, which keeps a panel's coordinates within 8 MB. */
export function getMaxPanelRows(dimensions: number): number {
  return Math.max(8, Math.min(2048, Math.floor(2 ** 20 / dimensions)));
}

/** Splits rows into panels of equal length, as a short one costs almost as much as a full one. */
export function* splitIntoPanels(
  rows: RowSet,
  size: number,
  partitions: readonly Partition[],
): Coroutine<Panel[]> {
  const { length } = rows.indices;
  const count = Math.ceil(length / size);
  const getBoundary = (panel: number) => Math.floor((panel * length) / count);
  const panels: Panel[] = [];
  for (let panel = 0; panel < count; panel++) {
    const indices = rows.indices.subarray(getBoundary(panel), getBoundary(panel + 1));
    const { clusters, slots, segments } = assignSlots(indices, partitions);
    const slotCount = segments.length;
    panels.push({
      points: rows.points,
      indices,
      clusters,
      slots,
      slotCount,
      segments,
      start: getBoundary(panel),
    });
    yield 0;
  }
  return panels;
}

/** Assigns a slot to each cluster that occurs in these rows, for each labeling. */
function assignSlots(indices: Int32Array, partitions: readonly Partition[]) {
  const stride = getPaddedLength({ indices });
  const clusters = new Int32Array(partitions.length * stride).fill(-1);
  const slots = new Int32Array(clusters.length);
  const segments: ClusterSegment[] = [];
  partitions.forEach(({ clusterOf }, labeling) => {
    const slotByCluster = new Map<number, number>();
    for (let i = 0, offset = labeling * stride, slot = 0; i < indices.length; i++, offset++) {
      const cluster = clusterOf[indices[i]];
      if (i === 0 || cluster !== clusters[offset - 1]) {
        slot = slotByCluster.get(cluster) ?? segments.push({ labeling, cluster, size: 0 }) - 1;
        slotByCluster.set(cluster, slot);
      }
      clusters[offset] = cluster;
      slots[offset] = slot;
      segments[slot].size++;
    }
  });
  return { clusters, slots, segments };
}

/** Yields the tiles in scope between two lists of panels, or within one, without a barrier. */
export function* generateTiles(
  tileOptions: TileOptions,
  rowPanels: Panel[],
  columnPanels: Panel[] | undefined,
  reduce: (result: TileResult, rows: Panel, columns: Panel) => void,
): Job {
  for (const [index, rows] of rowPanels.entries()) {
    const panels = columnPanels ?? rowPanels;
    for (let j = columnPanels ? 0 : index; j < panels.length; j++) {
      const columns = panels[j];
      // Panels are sorted by cluster, so no later one has an intra-cluster pair either.
      const lastCluster = rows.clusters[rows.indices.length - 1];
      if (tileOptions.scope === 'intra-cluster' && columns.clusters[0] > lastCluster) break;
      const tile = {
        ...tileOptions,
        rows,
        columns: columnPanels || rows !== columns ? columns : undefined,
      };
      if (!isInScope(tile, 0, rows.indices.length, 0, columns.indices.length)) continue;
      yield {
        tile,
        cost: estimateTileCost(tile),
        reduce: (result) => reduce(result, rows, columns),
      };
    }
  }
}

/** The distance from row i to column j is `distances[offset + j]`, for j in [from, to). */
export type DistanceVisitor = (
  i: number,
  distances: Float64Array,
  offset: number,
  from: number,
  to: number,
) => void;

/**
 * Calls `visit` for each row and column panel. Without `columns`, each row is paired with the later
 * rows. A `scope` then limits the visited pairs, and requires the `partition` that sorts the rows.
 */
export function* scanDistances(
  tileOptions: TileOptions,
  rows: RowSet,
  columns: RowSet | undefined,
  visit: DistanceVisitor,
  partition?: Partition,
): Job {
  const size = Math.min(MAX_SCAN_PANEL_ROWS, getMaxPanelRows(rows.points.dimensions));
  const partitions = partition ? [partition] : [];
  const rowPanels = yield* splitIntoPanels(rows, size, partitions);
  const columnPanels = columns && (yield* splitIntoPanels(columns, size, partitions));
  yield* generateTiles(tileOptions, rowPanels, columnPanels, (result, rowPanel, columnPanel) => {
    visitTile(result.rows, rowPanel, columnPanel, !columns, tileOptions.scope, visit);
  });
  yield 'barrier';
}

function visitTile(
  distances: Float64Array,
  rows: Panel,
  columns: Panel,
  isTriangular: boolean,
  scope: PairScope | undefined,
  visit: DistanceVisitor,
): void {
  const { start, clusters } = columns;
  const end = start + columns.indices.length;
  const stride = getPaddedLength(columns);
  for (let i = 0, clusterEnd = start; i < rows.indices.length; i++) {
    while (scope && clusterEnd < end && clusters[clusterEnd - start] <= rows.clusters[i]) {
      clusterEnd++;
    }
    const first = isTriangular ? Math.max(start, rows.start + i + 1) : start;
    const from = scope === 'inter-cluster' ? clusterEnd : first;
    const to = scope === 'intra-cluster' ? clusterEnd : end;
    if (from < to) visit(rows.start + i, distances, i * stride - start, from, to);
  }
}
