/** Selects rows without copying them, and scales them for cosine and correlation distance. */
import type { Points } from '../input/points';
import { range } from '../numeric/ranges';

// Offsets into a row's `scales`. Its unit row is ((x − origin)·prescale − mean)·factor.
export const ORIGIN = 0;
export const PRESCALE = 1;
export const MEAN = 2;
export const FACTOR = 3;
export const SCALES_PER_ROW = 4;

/** The rows of `points` at `indices`. */
export interface RowSet {
  readonly points: Points;
  readonly indices: Int32Array;
}

export function selectAllRows(points: Points): RowSet {
  return { points, indices: range(points.data.length / points.dimensions) };
}

/**
 * Returns the rows to read coordinates from. Rows with `scales` are copied at unit norm. Other rows
 * are copied only if `buffer` is passed.
 */
export function applyRowScales(rows: RowSet, buffer?: Float64Array): RowSet {
  const { data, dimensions, scales, representatives } = rows.points;
  if (!scales && !buffer) return rows;
  const copy = buffer ?? new Float64Array(rows.indices.length * dimensions);
  const { indices } = rows;
  for (let i = 0; i < indices.length; i++) {
    const row = representatives?.[indices[i]] ?? indices[i];
    const origin = scales?.[SCALES_PER_ROW * row + ORIGIN] ?? 0;
    const prescale = scales?.[SCALES_PER_ROW * row + PRESCALE] ?? 1;
    const mean = scales?.[SCALES_PER_ROW * row + MEAN] ?? 0;
    const factor = scales?.[SCALES_PER_ROW * row + FACTOR] ?? 1;
    const from = row * dimensions;
    const to = i * dimensions;
    for (let k = 0; k < dimensions; k++) {
      copy[to + k] = ((data[from + k] - origin) * prescale - mean) * factor;
    }
  }
  return selectAllRows({ data: copy, dimensions });
}
