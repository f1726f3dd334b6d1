/**
 * Quantizes points to int16, whose dot products are four times as fast as those of doubles.
 *
 * Each point is translated to a common origin, scaled to a fixed norm and rounded. The scale is per
 * point, so an outlier does not reduce the precision of the others. The norm of its rounding error
 * is stored with it, and the kernel subtracts that to give a rigorous lower bound on a distance.
 */
import type { FloatArray } from '../../numeric/buffers';
import { selectEvenlySpaced } from '../../numeric/ranges';
import { iterateChunks, getRowsPerChunk, type Coroutine } from '../../numeric/coroutine';
import type { RowSet } from '../row-set';
import { getPackedLength, getQuantizedFormat } from './packing';

/** Points are relative to `origin`. Bounds are in units of `scale`, so that they fit float32. */
export interface QuantizationParams {
  readonly origin: Float64Array;
  readonly scale: number;
}

/** Norm of a quantized point. No coordinate exceeds 2¹⁵, and no dot product 2³¹. */
const QUANTIZED_NORM = 32_000;

/** Bounds are computed in float32. This fraction of |x|² + |y|² covers the rounding error. */
const ROUNDING_MARGIN = 2 ** -20;

/** Norms are clamped to this multiple of `scale`, which can only reduce distances. */
const MAX_SCALED_NORM = 1e15;

/** Number of rows from which the origin and the scale are estimated. */
const MEDIAN_ROW_COUNT = 31;

/** Adding and subtracting this rounds to an integer. */
const ROUNDING_MAGIC = 1.5 * 2 ** 52;

/** Uses medians, which are robust to outliers. */
export function estimateQuantizationParams({ points, indices }: RowSet): QuantizationParams {
  const { data, dimensions } = points;
  const sampledRows = selectEvenlySpaced(indices, MEDIAN_ROW_COUNT);
  const values = new Float64Array(MEDIAN_ROW_COUNT);
  const computeMedian = (getValue: (start: number) => number) => {
    for (let i = 0; i < MEDIAN_ROW_COUNT; i++) values[i] = getValue(sampledRows[i] * dimensions);
    return values.sort()[MEDIAN_ROW_COUNT >> 1];
  };
  const origin = new Float64Array(dimensions).map((_, k) =>
    computeMedian((offset) => data[offset + k]),
  );
  const differences = new Float64Array(dimensions);
  return {
    origin,
    scale: computeMedian((offset) => subtractOrigin(data, offset, origin, differences)) || 1,
  };
}

/** Returns the quantized packs of the rows. */
export function* quantizeRows(
  rows: RowSet,
  { origin, scale }: QuantizationParams,
): Coroutine<Float64Array> {
  const { data, dimensions } = rows.points;
  const format = getQuantizedFormat(dimensions);
  const packs = new Float64Array(getPackedLength(rows, format));
  const words = new Int32Array(packs.buffer);
  const floats = new Float32Array(packs.buffer);
  const differences = new Float64Array(format.length / 16);
  const sums = new Float64Array(2);
  yield* iterateChunks(rows.indices.length, 16 * getRowsPerChunk(dimensions), 0, (from, to) => {
    for (let i = from; i < to; i++) {
      const norm = subtractOrigin(data, rows.indices[i] * dimensions, origin, differences);
      const lane = ((i >> 3) * format.packLength) / 4 + (i & 7);
      quantizeRow(differences, norm && QUANTIZED_NORM / norm, words, lane, sums);
      const unit = Math.min(norm / scale, MAX_SCALED_NORM) / QUANTIZED_NORM;
      const offset = lane + format.length / 4;
      floats[offset] = unit * unit * sums[0] * (1 - ROUNDING_MARGIN);
      // The product of two of these supplies the 2 in 2·x·y.
      floats[offset + 8] = unit * Math.SQRT2;
      floats[offset + 16] =
        unit * (Math.sqrt(sums[1]) + QUANTIZED_NORM * ROUNDING_MARGIN) + 1 / MAX_SCALED_NORM;
    }
  });
  return packs;
}

/** Writes the row minus `origin` to `differences`, and returns their norm. */
function subtractOrigin(
  data: FloatArray,
  offset: number,
  origin: Float64Array,
  differences: Float64Array,
): number {
  let squares = 0;
  for (let k = 0; k < origin.length; k++) {
    const difference = data[offset + k] - origin[k];
    differences[k] = difference;
    squares += difference * difference;
  }
  return Math.sqrt(squares);
}

/**
 * Writes the scaled and rounded `differences` to one lane of a pack. Sets `sums` to the squared
 * norms of the integers and of the rounding error.
 */
function quantizeRow(
  differences: Float64Array,
  factor: number,
  words: Int32Array,
  offset: number,
  sums: Float64Array,
): void {
  let squares = 0;
  let errors = 0;
  for (let k = 0; k < differences.length; k += 2, offset += 8) {
    const x = differences[k] * factor;
    const y = differences[k + 1] * factor;
    const a = x + ROUNDING_MAGIC - ROUNDING_MAGIC;
    const b = y + ROUNDING_MAGIC - ROUNDING_MAGIC;
    words[offset] = (a & 0xffff) | (b << 16);
    squares += a * a + b * b;
    errors += (x - a) * (x - a) + (y - b) * (y - b);
  }
  sums[0] = squares;
  sums[1] = errors;
}
