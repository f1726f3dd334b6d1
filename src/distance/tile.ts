/**
 * A tile is the unit of pairwise computation: the pairs between two panels of rows. Its result is
 * either their distances, or each row's sums of distances to the clusters of the other panel. It is
 * self-contained, so any thread can compute it.
 */
import { estimateDistanceCost, type BaseDistance } from './base-distances';
import type { RowSet } from './row-set';

/** The rows of one cluster, of one labeling, that are in a panel. */
export interface ClusterSegment {
  readonly labeling: number;
  readonly cluster: number;
  size: number;
}

/**
 * A list of rows with their clusters under one or more labelings. `clusters` and `slots` have shape
 * (labelings, padded length).
 */
export interface Panel extends RowSet {
  /** Index of the first row in the row set that was split into panels. */
  readonly start: number;
  /** Each row's cluster, or -1 if the row is excluded. */
  readonly clusters: Int32Array;
  /** Each row's index in `segments`. Sums are stored by slot, as a panel may have few clusters. */
  readonly slots: Int32Array;
  /** Equals `segments.length`. A worker receives the count without the segments. */
  readonly slotCount: number;
  readonly segments: ClusterSegment[];
  /** The rows in the SIMD kernel's layout, if they are already packed. */
  readonly packs?: Float64Array;
}

export const PAIR_SCOPES = ['intra-cluster', 'inter-cluster'] as const;

export type PairScope = (typeof PAIR_SCOPES)[number];

/** Selects the outputs of a tile. All tiles of a pass have the same options. */
export interface TileOptions {
  readonly distance: BaseDistance;
  /**
   * Only the intra-cluster, or inter-cluster, pairs of the first labeling are required, and the
   * others may be skipped. The rows must then be sorted by that labeling.
   */
  readonly scope?: PairScope;
  /**
   * `'rows'` computes each row's sums to the column slots; `'both'` also computes each column's
   * sums to the row slots. If omitted, the result holds the distances.
   */
  readonly sums?: 'rows' | 'both';
  /**
   * Set if the panels' packs are quantized to int16. Distances are then lower bounds in units of
   * this scale, from the scalar loop too.
   */
  readonly quantizedScale?: number;
  /** If set, `sums` adds distance^−inversePower for each distance above 0. */
  readonly inversePower?: number;
  /** Computes the minimum inter-cluster and the maximum intra-cluster distance. */
  readonly hasExtrema?: boolean;
  /** Disables dot products, whose rounding depends on the pair's position in the tile. */
  readonly isDirect?: boolean;
}

export interface Tile extends TileOptions {
  readonly rows: Panel;
  /** If omitted, the tile has each unordered pair of `rows` once. */
  readonly columns?: Panel;
}

/** The strides are padded lengths. The next tile may overwrite these arrays. */
export interface TileResult {
  /** Sums of shape (column slots, rows), or distances of shape (rows, columns). */
  readonly rows: Float64Array;
  /** Sums of shape (row slots, columns). */
  readonly columns: Float64Array;
  /** Per labeling, the minimum inter-cluster and the maximum intra-cluster distance. */
  readonly extrema: Float64Array;
}

/** Rounds a panel's length up to a multiple of 8, the kernel's lane count. */
export function getPaddedLength({ indices }: Pick<RowSet, 'indices'>): number {
  return (indices.length + 7) & -8;
}

export function getLabelingCount(panel: Panel): number {
  return panel.clusters.length / getPaddedLength(panel);
}

/** Returns the lengths of a result's three arrays. */
export function getResultLengths(tile: Tile): number[] {
  const { rows, columns = rows, sums } = tile;
  return [
    getPaddedLength(rows) * (sums ? columns.slotCount : getPaddedLength(columns)),
    sums === 'both' && tile.columns ? getPaddedLength(columns) * rows.slotCount : 0,
    2 * getLabelingCount(rows),
  ];
}

export function createTileResult(
  tile: Tile,
  allocate: (length: number) => Float64Array,
): TileResult {
  const [rows, columns, extrema] = getResultLengths(tile).map(allocate);
  for (let offset = 0; offset < extrema.length; offset += 2) extrema[offset] = Infinity;
  return { rows, columns, extrema };
}

/** Returns true if rows [top, bottom) and columns [left, right) may have a pair in scope. */
export function isInScope(tile: Tile, top: number, bottom: number, left: number, right: number) {
  const { rows, columns = rows, scope } = tile;
  if (!scope) return true;
  const a = rows.clusters;
  const b = columns.clusters;
  return scope === 'intra-cluster'
    ? a[top] <= b[right - 1] && b[left] <= a[bottom - 1]
    : a[top] !== b[right - 1] || b[left] !== a[bottom - 1];
}

/** A quantized coordinate costs a quarter of a double. */
export function estimateQuantizedCost(pairs: number, dimensions: number): number {
  return pairs * (dimensions / 4 + 11);
}

export function estimateCostPerPair({ rows, distance, quantizedScale }: Tile): number {
  const { dimensions } = rows.points;
  return quantizedScale
    ? estimateQuantizedCost(1, dimensions)
    : estimateDistanceCost(distance, dimensions);
}

export function estimateTileCost(tile: Tile): number {
  const { length } = tile.rows.indices;
  return estimateCostPerPair(tile) * length * (tile.columns?.indices.length ?? length / 2);
}
