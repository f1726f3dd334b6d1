/**
 * Reduces the sums of tiles to each row's sum of distances to each whole cluster.
 *
 * A cluster may span several panels, so a tile gives a partial sum. It is kept until all of the
 * cluster's rows are included, then passed to a callback and released. With rows sorted by cluster,
 * each panel has one partial sum at a time, so no n × K table is allocated.
 */
import { getPaddedLength, type Panel, type TileOptions } from '../../distance/tile';
import type { Job } from '../../jobs/job';
import { addInPlace } from '../../numeric/floating-point';
import type { Partition } from '../partition';
import { generateTiles } from '../tiling';

/** Receives the sums from the rows of a panel to one whole cluster of one labeling. */
export type ClusterSumsCallback = (
  labeling: number,
  cluster: number,
  rows: Panel,
  sums: Float64Array,
) => void;

/** The sums from a panel's rows to the `size` members of a cluster that are reduced so far. */
interface PartialSums {
  readonly sums: Float64Array;
  size: number;
}

/**
 * Yields the tiles between two lists of panels, or within one, and calls `onSums` as each sum
 * completes. The caller must yield the barrier.
 */
export function reduceTiles(
  tileOptions: TileOptions,
  partitions: readonly Partition[],
  rowPanels: Panel[],
  columnPanels: Panel[] | undefined,
  onSums: ClusterSumsCallback,
  onExtrema?: (extrema: Float64Array) => void,
): Job {
  const partialSumsByPanel = new Map(
    rowPanels.map((rows) => [rows, new Map<number, PartialSums>()]),
  );
  // Allocating an array costs more than adding a short one, so completed buffers are reused.
  const freeList: PartialSums[] = [];
  const maxStride = rowPanels.reduce((max, rows) => Math.max(max, getPaddedLength(rows)), 0);

  const mergeSums = (table: Float64Array, rows: Panel, { segments }: Panel) => {
    const partialSums = partialSumsByPanel.get(rows) as Map<number, PartialSums>;
    const stride = getPaddedLength(rows);
    segments.forEach(({ labeling, cluster, size }, slot) => {
      if (cluster < 0) return;
      const sums = table.subarray(slot * stride, (slot + 1) * stride);
      const clusterSize = partitions[labeling].sizes[cluster];
      if (size === clusterSize) return onSums(labeling, cluster, rows, sums);
      const key = cluster * partitions.length + labeling;
      const partial = partialSums.get(key);
      if (!partial) {
        const created = freeList.pop() ?? { sums: new Float64Array(maxStride), size };
        created.sums.set(sums);
        created.size = size;
        return void partialSums.set(key, created);
      }
      addInPlace(partial.sums, sums);
      partial.size += size;
      if (partial.size < clusterSize) return;
      onSums(labeling, cluster, rows, partial.sums);
      partialSums.delete(key);
      freeList.push(partial);
    });
  };
  const sums = columnPanels ? 'rows' : 'both';
  return generateTiles(
    { ...tileOptions, sums },
    rowPanels,
    columnPanels,
    (result, rows, columns) => {
      mergeSums(result.rows, rows, columns);
      if (result.columns.length > 0) mergeSums(result.columns, columns, rows);
      onExtrema?.(result.extrema);
    },
  );
}
