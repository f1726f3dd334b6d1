/**
 * Computes a tile with the WebAssembly kernel. The kernel fills one block with distances, then
 * accumulates its rows into the sums of every labeling while it is in the L1 cache. Transposing the
 * block lets the same routine accumulate the other direction of each pair.
 */
import type { Coroutine } from '../../numeric/coroutine';
import { BASE_DISTANCES, type NamedBaseDistance } from '../base-distances';
import {
  createTileResult,
  estimateCostPerPair,
  getLabelingCount,
  getPaddedLength,
  getResultLengths,
  isInScope,
  type Panel,
  type Tile,
  type TileResult,
} from '../tile';
import { BLOCK_SIZE, BLOCK_STRIDE, DOUBLE_DOUBLE_DIFFERENCE } from './assembly/constants';
import { acquireKernel, releaseKernel } from './instance-pool';
import { getPackedLength, getPackFormat, packRows } from './packing';

/** Up to this many dimensions, direct differences are as fast as dot products. */
const MAX_DIRECT_DIMENSIONS = 8;

/** Byte addresses of a panel's arrays in the kernel's memory. `stride` is its padded length. */
type PanelAddresses = Record<'packs' | 'clusters' | 'slots' | 'stride', number>;

/** Returns undefined if the kernel's memory can't be allocated. */
export function* computeTileSimd(
  tile: Tile,
  module: WebAssembly.Module,
): Coroutine<TileResult | undefined> {
  const { distance, rows, columns = rows, sums } = tile;
  const format = getPackFormat(tile);
  const { lanes, length, packLength } = format;

  // The block is at address 0. The result follows, then each panel's packs, clusters and slots.
  let nextAddress = BLOCK_SIZE * BLOCK_STRIDE;
  const panelLengths = [rows, columns].map(
    (panel) => getPackedLength(panel, format) + panel.slots.length,
  );
  const byteLength = [...getResultLengths(tile), ...panelLengths].reduce(
    (sum, size) => sum + 8 * size,
    nextAddress,
  );
  const kernel = acquireKernel(module, byteLength);
  if (!kernel) return undefined;
  const allocateDoubles = (length: number) => {
    nextAddress += 8 * length;
    return new Float64Array(kernel.memory, nextAddress - 8 * length, length);
  };
  const loadPanel = (panel: Panel): PanelAddresses => {
    const packs = allocateDoubles(getPackedLength(panel, format));
    if (panel.packs) packs.set(panel.packs);
    else packRows(packs, panel, format);
    const [clusters, slots] = [panel.clusters, panel.slots].map((values) => {
      const { byteOffset } = allocateDoubles(values.length / 2);
      new Int32Array(kernel.memory, byteOffset).set(values);
      return byteOffset;
    });
    return { packs: packs.byteOffset, clusters, slots, stride: getPaddedLength(panel) };
  };
  // Sums start at 0. Distances are overwritten if they are in scope, and otherwise never read.
  const result = createTileResult(tile, (length) =>
    allocateDoubles(length).fill(0, 0, sums ? length : 0),
  );
  const x = loadPanel(rows);
  yield 0;
  const y = tile.columns ? loadPanel(columns) : x;

  const { exports } = kernel;
  // A custom function never reaches the kernel.
  const { isAbsolute, isSqrtApplied, kernelMode } = BASE_DISTANCES[distance as NamedBaseDistance];
  const mode = format.hasLowParts ? DOUBLE_DOUBLE_DIFFERENCE : kernelMode;
  const isDotProductEnabled =
    !isAbsolute && !tile.isDirect && rows.points.dimensions > MAX_DIRECT_DIMENSIONS;
  const computeBlock = tile.quantizedScale
    ? exports.computeLowerBounds
    : exports.computeExactDistances.bind(null, mode, isDotProductEnabled, isSqrtApplied);

  /** Adds the block's rows, which are `from`'s points from `first`, to the sums of `to`'s. */
  const accumulateRows = (
    from: PanelAddresses,
    first: number,
    rowCount: number,
    to: PanelAddresses,
    columnCount: number,
    sumsAddress: number,
  ) => {
    for (let l = 0; l < getLabelingCount(rows); l++) {
      exports.accumulateBlockRows(
        rowCount,
        columnCount,
        from.slots + 4 * (l * from.stride + first),
        sumsAddress,
        8 * to.stride,
      );
    }
  };

  const rowSumsAddress = result.rows.byteOffset;
  const columnSumsAddress = tile.columns ? result.columns.byteOffset : rowSumsAddress;
  for (let top = 0; top < rows.indices.length; top += BLOCK_SIZE) {
    const rowCount = Math.min(BLOCK_SIZE, rows.indices.length - top);
    for (let left = tile.columns ? 0 : top; left < columns.indices.length; left += BLOCK_SIZE) {
      const columnCount = Math.min(BLOCK_SIZE, columns.indices.length - left);
      if (!isInScope(tile, top, top + rowCount, left, left + columnCount)) continue;
      const a = x.packs + (top / lanes) * packLength;
      const b = y.packs + (left / lanes) * packLength;
      const out = sums ? 0 : rowSumsAddress + 8 * (top * y.stride + left);
      computeBlock(
        a,
        rowCount,
        b,
        columnCount,
        length,
        packLength,
        out,
        sums ? BLOCK_STRIDE : 8 * y.stride,
      );

      if (tile.inversePower) exports.invertPowers(rowCount, columnCount, tile.inversePower);
      for (let l = 0; tile.hasExtrema && l < getLabelingCount(rows); l++) {
        const rowClusters = x.clusters + 4 * (l * x.stride + top);
        const columnClusters = y.clusters + 4 * (l * y.stride + left);
        exports.updateExtrema(
          rowCount,
          columnCount,
          rowClusters,
          columnClusters,
          result.extrema.byteOffset + 16 * l,
        );
      }
      // A diagonal block already contains both directions of each pair.
      if (sums === 'both' && (tile.columns || left > top)) {
        accumulateRows(x, top, rowCount, y, columnCount, columnSumsAddress + 8 * left);
      }
      if (sums) {
        exports.transposeBlock(Math.max(rowCount, columnCount));
        accumulateRows(y, left, columnCount, x, rowCount, rowSumsAddress + 8 * top);
      }
      yield rowCount * columnCount * estimateCostPerPair(tile);
    }
  }
  releaseKernel(kernel);
  return result;
}
