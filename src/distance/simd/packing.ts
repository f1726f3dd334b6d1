/**
 * The kernel reads points in packs, which interleave the coordinates of several points so that one
 * iteration reads 32 contiguous bytes.
 * - An exact pack has four points: four doubles per dimension, then the four squared norms. The low
 *   parts of double-double points follow in the same layout.
 * - A quantized pack has eight points: eight pairs of int16 per two dimensions, then eight float32
 *   each of squared norms, units and errors.
 */
import type { FloatArray } from '../../numeric/buffers';
import { applyRowScales, type RowSet } from '../row-set';
import type { Tile } from '../tile';

export interface PackFormat {
  /** The number of points in a pack. */
  readonly lanes: number;
  /** Byte length of a pack's coordinates. */
  readonly length: number;
  /** Byte length of the whole pack. */
  readonly packLength: number;
  readonly hasLowParts?: boolean;
}

export function getQuantizedFormat(dimensions: number): PackFormat {
  const length = 32 * Math.ceil(dimensions / 2);
  return { lanes: 8, length, packLength: length + 96 };
}

export function getPackFormat({ rows, columns = rows, quantizedScale }: Tile): PackFormat {
  const { dimensions, low = columns.points.low } = rows.points;
  if (quantizedScale) return getQuantizedFormat(dimensions);
  const length = 32 * dimensions;
  return { lanes: 4, length, packLength: (low ? 2 : 1) * (length + 32), hasLowParts: !!low };
}

/** Returns the length of the rows' packs, in doubles. */
export function getPackedLength({ indices }: RowSet, { lanes, packLength }: PackFormat): number {
  return (Math.ceil(indices.length / lanes) * packLength) / 8;
}

/** Writes exact packs of the rows. */
export function packRows(packs: Float64Array, rows: RowSet, format: PackFormat): Float64Array {
  const { points, indices } = applyRowScales(rows);
  const { data, dimensions, low } = points;
  const length = format.packLength / 8;
  const lowOffset = 4 * dimensions + 4;
  const starts = [0, 0, 0, 0];
  for (let i = 0, offset = 0; i < indices.length; i += 4, offset += length) {
    // Padding lanes repeat the last point.
    for (let lane = 0; lane < 4; lane++) {
      starts[lane] = dimensions * indices[Math.min(i + lane, indices.length - 1)];
    }
    interleaveRows(packs, offset, data, starts, dimensions);
    if (low) interleaveRows(packs, offset + lowOffset, low, starts, dimensions);
    else if (format.hasLowParts) packs.fill(0, offset + lowOffset, offset + length);
  }
  return packs;
}

/** Writes the four rows that begin at `starts`, and then their squared norms. */
function interleaveRows(
  packs: Float64Array,
  offset: number,
  values: FloatArray,
  starts: number[],
  count: number,
): void {
  const [a, b, c, d] = starts;
  let aa = 0;
  let bb = 0;
  let cc = 0;
  let dd = 0;
  for (let k = 0; k < count; k++, offset += 4) {
    const w = values[a + k];
    const x = values[b + k];
    const y = values[c + k];
    const z = values[d + k];
    storeFourLanes(packs, offset, w, x, y, z);
    aa += w * w;
    bb += x * x;
    cc += y * y;
    dd += z * z;
  }
  storeFourLanes(packs, offset, aa, bb, cc, dd);
}

function storeFourLanes(
  packs: Float64Array,
  offset: number,
  w: number,
  x: number,
  y: number,
  z: number,
) {
  packs[offset] = w;
  packs[offset + 1] = x;
  packs[offset + 2] = y;
  packs[offset + 3] = z;
}
