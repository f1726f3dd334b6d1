/** Scalar distance functions between dense rows. */
import { createNumberError, UNREACHABLE_PAIR_HINT } from '../errors';
import { MAX_MAGNITUDE } from '../input/limits';
import type { CustomDistance } from '../input/options';
import type { Points } from '../input/points';
import type { FloatArray } from '../numeric/buffers';
import { getRowsPerChunk, iterateChunks, type Coroutine } from '../numeric/coroutine';
import { range } from '../numeric/ranges';
import { BASE_DISTANCES, type BaseDistance } from './base-distances';
import { applyRowScales, type RowSet } from './row-set';

/**
 * Writes the distance from row i to column j into `distanceRow[j]`, for j in [from, to). With
 * `columnList`, it is the distance to column `columnList[j]`.
 */
export type DistanceRowWriter = (
  distanceRow: Float64Array,
  i: number,
  from: number,
  to: number,
  columnList?: Int32Array,
) => void;

/** A formula such as 1 − r can round to this value on equal rows, in float32. */
const MIN_CUSTOM_DISTANCE = -1e-6;

/** Returns the number of pairs between two yields. A custom function may be slow. */
export function getPairsPerChunk(distance: BaseDistance, dimensions: number): number {
  return typeof distance === 'function' ? 16 : 16 * getRowsPerChunk(dimensions);
}

/** Returns a function that computes distances from one of `rows` to a range of `columns`. */
export function* createDistanceRowWriter(
  distance: BaseDistance,
  rows: RowSet,
  columns = rows,
): Coroutine<DistanceRowWriter> {
  if (typeof distance === 'function') return yield* wrapCustomDistance(distance, rows, columns);
  const { isAbsolute, isSqrtApplied } = BASE_DISTANCES[distance];
  const a = gatherRows(rows);
  const b = columns === rows ? a : gatherRows(columns);
  const allColumns = range(columns.indices.length);
  return (distanceRow, i, from, to, columnList = allColumns) => {
    if (a.points.low || b.points.low) {
      for (let j = from; j < to; j++) {
        distanceRow[j] = computeSquaredDistance(
          a.points,
          a.indices[i],
          b.points,
          b.indices[columnList[j]],
        );
      }
    } else {
      writeTermSums(distanceRow, a.points, i, b.points, columnList, from, to, isAbsolute);
    }
    if (isSqrtApplied) for (let j = from; j < to; j++) distanceRow[j] = Math.sqrt(distanceRow[j]);
  };
}

/** Copies the rows into a contiguous float64 buffer, as each is read many times. */
function gatherRows(rows: RowSet): RowSet {
  const { dimensions, low } = rows.points;
  return low ? rows : applyRowScales(rows, new Float64Array(rows.indices.length * dimensions));
}

/** Computes four columns at a time, which share the loop's overhead and each load of the row. */
function writeTermSums(
  distanceRow: Float64Array,
  { data: x, dimensions }: Points,
  i: number,
  { data: y }: Points,
  columnList: Int32Array,
  from: number,
  to: number,
  isAbsolute: boolean,
): void {
  const start = i * dimensions;
  const getTerm = (difference: number) =>
    isAbsolute ? Math.abs(difference) : difference * difference;
  for (let j = from, last = to - 1; j < to; j += 4) {
    // The lanes past the end repeat the last column.
    const j1 = Math.min(j + 1, last);
    const j2 = Math.min(j + 2, last);
    const j3 = Math.min(j + 3, last);
    const p = columnList[j] * dimensions;
    const q = columnList[j1] * dimensions;
    const r = columnList[j2] * dimensions;
    const s = columnList[j3] * dimensions;
    let a = 0;
    let b = 0;
    let c = 0;
    let d = 0;
    for (let k = 0; k < dimensions; k++) {
      const value = x[start + k];
      a += getTerm(value - y[p + k]);
      b += getTerm(value - y[q + k]);
      c += getTerm(value - y[r + k]);
      d += getTerm(value - y[s + k]);
    }
    distanceRow[j] = a;
    distanceRow[j1] = b;
    distanceRow[j2] = c;
    distanceRow[j3] = d;
  }
}

export function computeSquaredDistance(a: Points, i: number, b: Points, j: number): number {
  if (a.low || b.low) return computeSquaredDistanceDoubleDouble(a, i, b, j);
  return sumSquaredDifferences(a.data, i * a.dimensions, b.data, j * a.dimensions, a.dimensions);
}

/** Returns Σ (x[p + k] − y[q + k])² for k in [0, count). */
export function sumSquaredDifferences(
  x: FloatArray,
  p: number,
  y: FloatArray,
  q: number,
  count: number,
) {
  const end = p + count;
  let sum = 0;
  for (; p + 3 < end; p += 4, q += 4) {
    const a = x[p] - y[q];
    const b = x[p + 1] - y[q + 1];
    const c = x[p + 2] - y[q + 2];
    const d = x[p + 3] - y[q + 3];
    sum += a * a + b * b + (c * c + d * d);
  }
  for (; p < end; p++, q++) sum += (x[p] - y[q]) * (x[p] - y[q]);
  return sum;
}

/** Subtracts the high parts first, which is exact for nearby points. */
function computeSquaredDistanceDoubleDouble(a: Points, i: number, b: Points, j: number): number {
  let sum = 0;
  for (let p = i * a.dimensions, q = j * a.dimensions, end = p + a.dimensions; p < end; p++, q++) {
    const difference = a.data[p] - b.data[q] + ((a.low ? a.low[p] : 0) - (b.low ? b.low[q] : 0));
    sum += difference * difference;
  }
  return sum;
}

export function computeManhattanDistance(a: Points, i: number, b: Points, j: number): number {
  let sum = 0;
  for (let p = i * a.dimensions, q = j * a.dimensions, end = p + a.dimensions; p < end; p++, q++) {
    sum += Math.abs(a.data[p] - b.data[q]);
  }
  return sum;
}

/** Wraps a custom function to validate its results. The distance from a row to itself is 0. */
function* wrapCustomDistance(
  distance: CustomDistance,
  rows: RowSet,
  columns: RowSet,
): Coroutine<DistanceRowWriter> {
  const a = yield* toPlainArrays(rows);
  const b = columns === rows ? a : yield* toPlainArrays(columns);
  return (distanceRow, i, from, to, columnList) => {
    const row = rows.indices[i];
    const x = a[i];
    const columnIndices = columns.indices;
    for (let j = from; j < to; j++) {
      const column = columnList ? columnList[j] : j;
      const value: unknown = columnIndices[column] === row ? 0 : distance(x, b[column]);
      if (!(typeof value === 'number' && value >= MIN_CUSTOM_DISTANCE && value <= MAX_MAGNITUDE)) {
        throw createDistanceError(value, row, columnIndices[column]);
      }
      distanceRow[j] = value > 0 ? value : 0;
    }
  };
}

function createDistanceError(value: unknown, row: number, otherRow: number): Error {
  const hint = typeof value === 'number' && value > 0 ? ` (${UNREACHABLE_PAIR_HINT})` : '';
  const expected = `a number from 0 to ${MAX_MAGNITUDE}${hint}`;
  return createNumberError(`distance(X[${row}], X[${otherRow}])`, value, expected);
}

/** Copies the rows into plain arrays, as some distance packages reject typed arrays. */
export function* toPlainArrays({
  points: { data, dimensions },
  indices,
}: RowSet): Coroutine<number[][]> {
  const rows: number[][] = [];
  yield* iterateChunks(indices.length, getRowsPerChunk(dimensions), 0, (from, to) => {
    for (const index of indices.subarray(from, to)) {
      const row: number[] = [];
      for (let k = 0; k < dimensions; k++) row.push(data[index * dimensions + k]);
      rows.push(row);
    }
  });
  return rows;
}
