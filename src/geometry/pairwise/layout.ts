/**
 * Selects the tile shape of a pass, and estimates the cost of the pass.
 *
 * A symmetric pass computes each distance once and accumulates it in both directions. Its square
 * tiles hold a sum per row and slot on both sides, so many clusters force small panels, and merging
 * their sums can cost more than the distances. A one-way pass computes each distance twice, but
 * only its row panels must be small. It is cheaper if many labelings share the pass.
 */
import { estimateDistanceCost, type BaseDistance } from '../../distance/base-distances';
import { getKernelForDistance } from '../../distance/compute-tile';
import type { Partition } from '../partition';
import { getMaxPanelRows } from '../tiling';

export interface TileLayout {
  readonly isSymmetric: boolean;
  /** Maximum length of a row panel, and of a column panel. */
  readonly rowSize: number;
  readonly columnSize: number;
  readonly cost: number;
}

/** Maximum number of sums on each side of a tile. */
const MAX_TILE_SUMS = 2 ** 19;

/** The kernel's lane count. A smaller panel would save nothing. */
const MIN_PANEL_ROWS = 8;

/** Cost per additional labeling of accumulating a distance in one direction, in the kernel. */
const KERNEL_LABELING_COST = 3;

/** The same in the scalar loop, for one or both directions. */
const SCALAR_LABELING_COST = 44;

/** Cost of zeroing and merging one slot of a tile: fixed, and per row. */
const SLOT_COST = 4000;
const SUM_COST = 16;

/** Cost of packing one coordinate. */
const PACKING_COST = 12;

/** Returns the budget for a pass's sums, in doubles: 64 MB, or the length of X if greater. */
export function getMemoryBudget({ rowCount }: Partition, dimensions: number): number {
  return Math.max(2 ** 23, rowCount * dimensions);
}

/** Selects the cheaper layout for a pass of all rows, or of `sampleSize` rows, against all rows. */
export function selectTileLayout(
  distance: BaseDistance,
  dimensions: number,
  partitions: readonly Partition[],
  sampleSize?: number,
): TileLayout {
  const n = partitions.reduce((max, { sampleCount }) => Math.max(max, sampleCount), 0);
  const rows = sampleSize ?? n;
  // Rows are sorted by the first labeling, so the others' clusters span all panels.
  const unsortedPartitions = partitions.slice(1);
  const partialSumsPerRow = unsortedPartitions.reduce(
    (sum, each) => sum + each.nonSingletonCount,
    0,
  );
  const memoryBudget = getMemoryBudget(partitions[0], dimensions);
  // This compiles the kernel, which a small pass for one labeling does not need.
  const hasKernel = unsortedPartitions.length > 0 && !!getKernelForDistance(distance);

  const createLayout = (isSymmetric: boolean, rowSize: number, columnSize: number): TileLayout => {
    const [rowPanels, columnPanels] = [Math.ceil(rows / rowSize), Math.ceil(n / columnSize)];
    const pairs = (isSymmetric ? 0.5 : 1) * rows * n;
    const distanceCost = pairs * estimateDistanceCost(distance, dimensions);
    const costPerLabeling = hasKernel
      ? rows * n * KERNEL_LABELING_COST
      : pairs * SCALAR_LABELING_COST;
    const accumulationCost = costPerLabeling * (partitions.length - 1);
    const slots =
      partitions[0].clusterCount +
      columnPanels * getMaxSlotCount(n / columnPanels, unsortedPartitions);
    const mergeCost = slots * (rowPanels * SLOT_COST + rows * SUM_COST);
    const packingCost = rowPanels * n * dimensions * PACKING_COST;
    return {
      isSymmetric,
      rowSize,
      columnSize,
      cost: distanceCost + accumulationCost + mergeCost + packingCost,
    };
  };

  const columnSize = getMaxPanelRows(dimensions);
  const maxRowSize = Math.min(
    MAX_TILE_SUMS / getMaxSlotCount(columnSize, partitions),
    memoryBudget / partialSumsPerRow,
  );
  const rowSize = Math.max(MIN_PANEL_ROWS, Math.min(columnSize, Math.floor(maxRowSize)));
  const oneWay = createLayout(false, rowSize, columnSize);
  if (sampleSize || n * partialSumsPerRow > memoryBudget) return oneWay;
  const size = getSquarePanelRows(dimensions, partitions);
  const symmetric = createLayout(true, size, size);
  return symmetric.cost <= oneWay.cost ? symmetric : oneWay;
}

/** Returns the maximum panel length for which a square tile's sums fit MAX_TILE_SUMS. */
export function getSquarePanelRows(dimensions: number, partitions: readonly Partition[]): number {
  let size = getMaxPanelRows(dimensions);
  while (size > MIN_PANEL_ROWS && size * getMaxSlotCount(size, partitions) > MAX_TILE_SUMS) {
    size >>= 1;
  }
  return size;
}

/** A panel has a slot per cluster of each labeling, and at most one per row and labeling. */
export function getMaxSlotCount(rows: number, partitions: readonly Partition[]): number {
  return partitions.reduce((sum, { clusterCount }) => sum + Math.min(rows, clusterCount), 0);
}
