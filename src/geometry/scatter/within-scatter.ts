/** Sums the pooled within-cluster scatter matrix, **W** = Σ (x − c_k)(x − c_k)ᵀ. */
import type { Points } from '../../input/points';
import type { FloatArray } from '../../numeric/buffers';
import { iterateChunks, type Coroutine } from '../../numeric/coroutine';
import type { DoubleDoublePoints } from '../centroids/dense-centroids';
import type { Partition } from '../partition';

/** `entries` is row-major, of shape (size, size). */
export interface SquareMatrix {
  readonly entries: Float64Array;
  readonly size: number;
}

const BATCH_ROWS = 120;

export function estimateScatterCost({ sampleCount }: Partition, dimensions: number): number {
  return 2 * sampleCount * dimensions * dimensions;
}

export function* computeWithinScatter(
  points: Points,
  { clusterOf }: Partition,
  means: DoubleDoublePoints,
): Coroutine<SquareMatrix> {
  const size = points.dimensions;
  const batchRows = Math.min(BATCH_ROWS, clusterOf.length);
  // A batch holds deviations in column-major order, zero-padded to a multiple of 4 columns.
  const paddedSize = 4 * Math.ceil(size / 4);
  const batch = new Float64Array(paddedSize * batchRows);
  const products = new Float64Array(paddedSize * paddedSize);

  for (let first = 0; first < clusterOf.length; first += batchRows) {
    const clusters = clusterOf.subarray(first, first + batchRows);
    const count = fillBatch(batch, batchRows, points.data.subarray(first * size), clusters, means);
    yield* iterateChunks(paddedSize, 16, 2 * count * size, (from, to) => {
      for (let i = from; i < to; i += 2) {
        addProducts(products, paddedSize, batch, batchRows, count, i);
      }
    });
  }

  const entries = new Float64Array(size * size);
  yield* iterateChunks(size, 16, 0, (from, to) => {
    for (let i = from; i < to; i++) {
      for (let j = 0; j <= i; j++) {
        entries[i * size + j] = entries[j * size + i] = products[i * paddedSize + j];
      }
    }
  });
  return { entries, size };
}

/** Writes the rows' deviations from their centroids, and returns the count of included rows. */
function fillBatch(
  batch: Float64Array,
  stride: number,
  rows: FloatArray,
  clusters: Int32Array,
  { data, low, dimensions }: DoubleDoublePoints,
): number {
  let count = 0;
  for (let row = 0; row < clusters.length; row++) {
    if (clusters[row] < 0) continue;
    for (
      let column = 0, offset = clusters[row] * dimensions;
      column < dimensions;
      column++, offset++
    ) {
      batch[column * stride + count] = rows[row * dimensions + column] - data[offset] - low[offset];
    }
    count++;
  }
  return count;
}

/** Accumulates rows i and i + 1 up to the diagonal, in 2 × 4 micro-tiles to reuse each load. */
function addProducts(
  products: Float64Array,
  size: number,
  batch: Float64Array,
  stride: number,
  count: number,
  i: number,
): void {
  for (let j = 0; j <= i; j += 4) {
    let a0 = 0;
    let a1 = 0;
    let a2 = 0;
    let a3 = 0;
    let b0 = 0;
    let b1 = 0;
    let b2 = 0;
    let b3 = 0;
    for (let p = i * stride, q = j * stride, end = p + count; p < end; p++, q++) {
      const a = batch[p];
      const b = batch[p + stride];
      const y0 = batch[q];
      const y1 = batch[q + stride];
      const y2 = batch[q + 2 * stride];
      const y3 = batch[q + 3 * stride];
      a0 += a * y0;
      a1 += a * y1;
      a2 += a * y2;
      a3 += a * y3;
      b0 += b * y0;
      b1 += b * y1;
      b2 += b * y2;
      b3 += b * y3;
    }
    addFourEntries(products, i * size + j, a0, a1, a2, a3);
    addFourEntries(products, (i + 1) * size + j, b0, b1, b2, b3);
  }
}

function addFourEntries(
  sums: Float64Array,
  offset: number,
  a: number,
  b: number,
  c: number,
  d: number,
) {
  sums[offset] += a;
  sums[offset + 1] += b;
  sums[offset + 2] += c;
  sums[offset + 3] += d;
}
