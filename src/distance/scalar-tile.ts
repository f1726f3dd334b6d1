/**
 * Computes a tile under any distance, without WebAssembly. For each row, it fills `distanceRow` and
 * then accumulates that into the sums of each labeling.
 */
import type { Coroutine } from '../numeric/coroutine';
import { computeIntegerPower } from '../numeric/floating-point';
import { createDistanceRowWriter, getPairsPerChunk } from './distance-functions';
import { MAX_POWER } from './simd/assembly/constants';
import {
  createTileResult,
  estimateCostPerPair,
  getLabelingCount,
  getPaddedLength,
  type Tile,
  type TileResult,
} from './tile';

/** A chunk grows until it takes CHUNK_DURATION_MS, up to MAX_CHUNK_SIZE pairs. */
const CHUNK_DURATION_MS = 0.1;
const MAX_CHUNK_SIZE = 512;

export function* computeTileScalar(tile: Tile): Coroutine<TileResult> {
  const { distance, rows, columns = rows, quantizedScale } = tile;
  const writeDistanceRow = yield* createDistanceRowWriter(distance, rows, columns);
  const minChunkSize = getPairsPerChunk(distance, rows.points.dimensions);
  const costPerItem = estimateCostPerPair(tile);
  const result = createTileResult(tile, (length) => new Float64Array(length));
  const distanceRow = new Float64Array(columns.indices.length);
  const slotSums = new Float64Array(columns.slotCount);
  const startTime = performance.now();
  let pairCount = 0;

  for (let i = 0; i < rows.indices.length; i++) {
    // A custom function may take nanoseconds or milliseconds, so the chunk size is adaptive.
    const elapsed = performance.now() - startTime;
    const timedChunkSize = elapsed > 0 ? Math.floor((CHUNK_DURATION_MS * pairCount) / elapsed) : 0;
    const chunkSize = Math.max(minChunkSize, Math.min(timedChunkSize, MAX_CHUNK_SIZE));
    const first = tile.columns ? 0 : i + 1;
    if (tile.scope) distanceRow.fill(0);
    for (const [start, end] of getColumnRanges(tile, i)) {
      for (let from = Math.max(start, first); from < end; from += chunkSize) {
        const to = Math.min(from + chunkSize, end);
        writeDistanceRow(distanceRow, i, from, to);
        pairCount += to - from;
        yield (to - from) * costPerItem;
      }
    }
    if (quantizedScale) toLowerBounds(distanceRow, first, quantizedScale);
    if (tile.inversePower) invertPowers(distanceRow, first, tile.inversePower);
    if (tile.sums) accumulateDistanceRow(tile, result, i, distanceRow, first, slotSums);
    else result.rows.set(distanceRow, i * getPaddedLength(columns));
  }
  return result;
}

/** Returns the column ranges in scope for row i. With a scope, columns are sorted by cluster. */
function getColumnRanges({ rows, columns = rows, scope }: Tile, i: number): [number, number][] {
  const { length } = columns.indices;
  if (!scope) return [[0, length]];
  const clusters = columns.clusters.subarray(0, length);
  const start = Math.max(clusters.indexOf(rows.clusters[i]), 0);
  const end = clusters.lastIndexOf(rows.clusters[i]) + 1;
  if (scope === 'intra-cluster') return [[start, end]];
  return [
    [0, start],
    [end, length],
  ];
}

/** Converts exact distances to units of `scale`, less a margin for rounding error. */
function toLowerBounds(distanceRow: Float64Array, first: number, scale: number): void {
  for (let j = first; j < distanceRow.length; j++) distanceRow[j] *= (1 - 1e-9) / scale;
}

function invertPowers(distanceRow: Float64Array, first: number, exponent: number): void {
  for (let j = first; j < distanceRow.length; j++) {
    distanceRow[j] &&= 1 / Math.min(computeIntegerPower(distanceRow[j], exponent), MAX_POWER);
  }
}

/**
 * Accumulates the distances from row i to the columns from `first`. `slotSums` is a zeroed scratch
 * buffer in which the row's sums are contiguous; in `result` they are a stride apart.
 */
function accumulateDistanceRow(
  tile: Tile,
  result: TileResult,
  i: number,
  distanceRow: Float64Array,
  first: number,
  slotSums: Float64Array,
): void {
  const { rows } = tile;
  for (let labeling = 0; labeling < getLabelingCount(rows); labeling++) {
    accumulateLabelingSums(tile, result, labeling, i, distanceRow, first, slotSums);
  }
  const stride = getPaddedLength(rows);
  for (let slot = 0; slot < slotSums.length; slot++) {
    result.rows[slot * stride + i] += slotSums[slot];
  }
  slotSums.fill(0);
}

/**
 * Accumulates `distanceRow` into `slotSums` and the extrema. In a symmetric tile, it also adds each
 * distance to the column's sum for the row's slot.
 */
function accumulateLabelingSums(
  tile: Tile,
  result: TileResult,
  labeling: number,
  i: number,
  distanceRow: Float64Array,
  first: number,
  slotSums: Float64Array,
): void {
  const { rows, columns = rows } = tile;
  const rowOffset = labeling * getPaddedLength(rows) + i;
  const cluster = rows.clusters[rowOffset];
  const { slots, clusters } = columns;
  const offset = labeling * getPaddedLength(columns);
  const isSymmetric = tile.sums === 'both';
  const columnSums = tile.columns ? result.columns : result.rows;
  const columnSumsOffset = rows.slots[rowOffset] * getPaddedLength(columns);
  let min = result.extrema[2 * labeling];
  let max = result.extrema[2 * labeling + 1];
  // A run of columns with the same slot is summed in a register, and stored once.
  for (let j = first; j < distanceRow.length;) {
    const slot = slots[offset + j];
    const otherCluster = clusters[offset + j];
    let sum = 0;
    do {
      const distance = distanceRow[j];
      sum += distance;
      if (isSymmetric) columnSums[columnSumsOffset + j] += distance;
      if (otherCluster === cluster) {
        if (distance > max) max = distance;
      } else if (distance < min && otherCluster >= 0) {
        min = distance;
      }
    } while (++j < distanceRow.length && slots[offset + j] === slot);
    slotSums[slot] += sum;
  }
  if (cluster < 0) return;
  result.extrema[2 * labeling] = min;
  result.extrema[2 * labeling + 1] = max;
}
