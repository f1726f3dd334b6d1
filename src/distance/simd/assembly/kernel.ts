// AssemblyScript, which the build compiles to WebAssembly. packing.ts describes the memory layout.
// Addresses, lengths and strides are in bytes, and the block is at address 0.
//
// Distances are computed one micro-tile at a time, in eight registers: 4 × 4 for doubles, and 4 × 8
// for int16. Each loaded coordinate serves several pairs, as in the register blocking of GEMM.

import {
  BLOCK_STRIDE,
  DOT,
  ABSOLUTE_DIFFERENCE,
  MAX_POWER,
  QUANTIZED_DOT,
  SQUARED_DIFFERENCE,
  DOUBLE_DOUBLE_DIFFERENCE,
} from './constants';

/** Below this fraction of |x|² + |y|², a squared distance from a dot product has lost 12 bits. */
const CANCELLATION_THRESHOLD: f64 = 1.0 / 4096.0;

/**
 * Disables the dot-product path once micro-tiles that fall back to direct differences outnumber the
 * others by this count.
 */
const MAX_DOT_FALLBACKS = 8;

/**
 * Writes the distances between packed points to `out`. Dot products are faster, but cancel for
 * nearby points. Such a micro-tile is recomputed from differences, in `directMode`.
 */
export function computeExactDistances(
  directMode: i32,
  isDotProductEnabled: bool,
  isSqrtApplied: bool,
  rows: usize,
  rowCount: usize,
  columns: usize,
  columnCount: usize,
  length: usize,
  packLength: usize,
  out: usize,
  stride: usize,
): void {
  let remainingFallbacks = isDotProductEnabled ? MAX_DOT_FALLBACKS : 0;
  for (let column: usize = 0; column < columnCount; column += 4) {
    for (let row: usize = 0; row < rowCount; row += 4) {
      const x = rows + (row >> 2) * packLength;
      const y = columns + (column >> 2) * packLength;
      const microTile = out + row * stride + column * 8;
      let nextMode = directMode;
      if (remainingFallbacks > 0) {
        inline.always(accumulateMicroTile(DOT, x, y, length, microTile, stride));
        const hasCancellation = inline.always(
          convertDotsToDistances(x + length, y + length, microTile, stride),
        );
        remainingFallbacks += hasCancellation ? -1 : 1;
        if (!hasCancellation) nextMode = DOT;
      }
      // With `else`, the optimizer would merge these into one loop that branches on the mode.
      if (nextMode == SQUARED_DIFFERENCE)
        inline.always(accumulateMicroTile(SQUARED_DIFFERENCE, x, y, length, microTile, stride));
      if (nextMode == DOUBLE_DOUBLE_DIFFERENCE)
        inline.always(
          accumulateMicroTile(DOUBLE_DOUBLE_DIFFERENCE, x, y, length, microTile, stride),
        );
      if (nextMode == ABSOLUTE_DIFFERENCE)
        inline.always(accumulateMicroTile(ABSOLUTE_DIFFERENCE, x, y, length, microTile, stride));
      for (
        let address = microTile;
        isSqrtApplied && address < microTile + 4 * stride;
        address += stride
      ) {
        v128.store(address, f64x2.sqrt(v128.load(address)));
        v128.store(address, f64x2.sqrt(v128.load(address, 16)), 16);
      }
    }
  }
}

/** The only inner loop. It is inlined with a constant `mode`, so its branches compile away. */
function accumulateMicroTile(
  mode: i32,
  x: usize,
  y: usize,
  length: usize,
  out: usize,
  stride: usize,
): void {
  const step: usize = mode == QUANTIZED_DOT ? 4 : 8;
  const lowOffset = length + 32;
  // Clears the sign bit. A constant mask would be reloaded for every term.
  const mask = i64x2.shr_u(i64x2.splat(-1), <i32>(length > 0));
  let a0 = f64x2.splat(0);
  let a1 = a0;
  let b0 = a0;
  let b1 = a0;
  let c0 = a0;
  let c1 = a0;
  let d0 = a0;
  let d1 = a0;
  const end = x + length;
  do {
    const y0 = v128.load(y);
    const y1 = v128.load(y, 16);
    const a = mode == QUANTIZED_DOT ? v128.load32_splat(x) : v128.load64_splat(x);
    a0 = inline.always(addTerm(mode, a0, a, y0, mask, x + lowOffset, y + lowOffset));
    a1 = inline.always(addTerm(mode, a1, a, y1, mask, x + lowOffset, y + lowOffset + 16));
    const b = mode == QUANTIZED_DOT ? v128.load32_splat(x, 4) : v128.load64_splat(x, 8);
    b0 = inline.always(addTerm(mode, b0, b, y0, mask, x + lowOffset + step, y + lowOffset));
    b1 = inline.always(addTerm(mode, b1, b, y1, mask, x + lowOffset + step, y + lowOffset + 16));
    const c = mode == QUANTIZED_DOT ? v128.load32_splat(x, 8) : v128.load64_splat(x, 16);
    c0 = inline.always(addTerm(mode, c0, c, y0, mask, x + lowOffset + 2 * step, y + lowOffset));
    c1 = inline.always(
      addTerm(mode, c1, c, y1, mask, x + lowOffset + 2 * step, y + lowOffset + 16),
    );
    const d = mode == QUANTIZED_DOT ? v128.load32_splat(x, 12) : v128.load64_splat(x, 24);
    d0 = inline.always(addTerm(mode, d0, d, y0, mask, x + lowOffset + 3 * step, y + lowOffset));
    d1 = inline.always(
      addTerm(mode, d1, d, y1, mask, x + lowOffset + 3 * step, y + lowOffset + 16),
    );
    x += 32;
    y += 32;
  } while (x < end);
  inline.always(storeVectorPair(out, a0, a1));
  inline.always(storeVectorPair(out + stride, b0, b1));
  inline.always(storeVectorPair(out + 2 * stride, c0, c1));
  inline.always(storeVectorPair(out + 3 * stride, d0, d1));
}

function addTerm(
  mode: i32,
  sum: v128,
  x: v128,
  y: v128,
  mask: v128,
  xLow: usize,
  yLow: usize,
): v128 {
  if (mode == QUANTIZED_DOT) return i32x4.add(sum, i32x4.dot_i16x8_s(x, y));
  if (mode == DOT) return f64x2.add(sum, f64x2.mul(x, y));
  let difference = f64x2.sub(x, y);
  if (mode == DOUBLE_DOUBLE_DIFFERENCE) {
    difference = f64x2.add(difference, f64x2.sub(v128.load64_splat(xLow), v128.load(yLow)));
  }
  return f64x2.add(
    sum,
    mode == ABSOLUTE_DIFFERENCE ? v128.and(difference, mask) : f64x2.mul(difference, difference),
  );
}

function storeVectorPair(address: usize, first: v128, second: v128): void {
  v128.store(address, first);
  v128.store(address, second, 16);
}

/** Converts a micro-tile of x·y to |x|² + |y|² − 2·x·y. Returns true if any pair cancels. */
function convertDotsToDistances(
  xNorms: usize,
  yNorms: usize,
  microTile: usize,
  stride: usize,
): bool {
  let cancellationMask = f64x2.splat(0);
  for (let row: usize = 0; row < 4; row++, microTile += stride) {
    const norm = v128.load64_splat(xNorms + 8 * row);
    cancellationMask = v128.or(
      cancellationMask,
      inline.always(convertDotToDistance(microTile, f64x2.add(norm, v128.load(yNorms)))),
    );
    cancellationMask = v128.or(
      cancellationMask,
      inline.always(convertDotToDistance(microTile + 16, f64x2.add(norm, v128.load(yNorms, 16)))),
    );
  }
  return v128.any_true(cancellationMask);
}

function convertDotToDistance(address: usize, norms: v128): v128 {
  const dot = v128.load(address);
  const squared = f64x2.sub(norms, f64x2.add(dot, dot));
  v128.store(address, squared);
  return f64x2.lt(squared, f64x2.mul(norms, f64x2.splat(CANCELLATION_THRESHOLD)));
}

/**
 * Writes lower bounds on Euclidean distances to `out`. By the triangle inequality, a distance is at
 * least that between the quantized points, minus the quantization error of each.
 */
export function computeLowerBounds(
  rows: usize,
  rowCount: usize,
  columns: usize,
  columnCount: usize,
  length: usize,
  packLength: usize,
  out: usize,
  stride: usize,
): void {
  for (let column: usize = 0; column < columnCount; column += 8) {
    for (let row: usize = 0; row < rowCount; row += 4) {
      const x = rows + (row >> 3) * packLength;
      const y = columns + (column >> 3) * packLength;
      let address = out + row * stride + column * 8;
      inline.always(
        accumulateMicroTile(QUANTIZED_DOT, x + (row & 4) * 4, y, length, address, stride),
      );
      for (let i = row & 4; i < (row & 4) + 4; i++, address += stride) {
        const second = v128.load(address, 16);
        inline.always(storeFourBounds(v128.load(address), x + length + 4 * i, y + length, address));
        inline.always(storeFourBounds(second, x + length + 4 * i, y + length + 16, address + 32));
      }
    }
  }
}

/** Stores four bounds. `x` and `y` point to squared norms, followed by units and errors. */
function storeFourBounds(dots: v128, x: usize, y: usize, out: usize): void {
  const units = f32x4.mul(v128.load32_splat(x, 32), v128.load(y, 32));
  const norms = f32x4.add(v128.load32_splat(x), v128.load(y));
  const squared = f32x4.sub(norms, f32x4.mul(units, f32x4.convert_i32x4_s(dots)));
  const errors = f32x4.add(v128.load32_splat(x, 64), v128.load(y, 64));
  const bounds = f32x4.sub(f32x4.sqrt(f32x4.pmax(f32x4.splat(0), squared)), errors);
  v128.store(out, f64x2.promote_low_f32x4(bounds));
  v128.store(out, f64x2.promote_low_f32x4(i64x2.shuffle(bounds, bounds, 1, 1)), 16);
}

/** Replaces each distance in the block by distance^−exponent, except that 0 stays 0. */
export function invertPowers(rowCount: usize, columnCount: usize, exponent: i32): void {
  const one = f64x2.splat(1);
  const max = f64x2.splat(MAX_POWER);
  for (let row: usize = 0; row < rowCount; row++) {
    const end = row * BLOCK_STRIDE + 8 * columnCount;
    for (let address = row * BLOCK_STRIDE; address < end; address += 32) {
      const x = v128.load(address);
      const y = v128.load(address, 16);
      let xPower = x;
      let yPower = y;
      for (let bit = (1 << (31 - clz(exponent))) >> 1; bit > 0; bit >>= 1) {
        xPower = f64x2.mul(xPower, xPower);
        yPower = f64x2.mul(yPower, yPower);
        if (!(exponent & bit)) continue;
        xPower = f64x2.mul(xPower, x);
        yPower = f64x2.mul(yPower, y);
      }
      v128.store(address, inline.always(invertUnlessZero(x, f64x2.pmin(xPower, max), one)));
      v128.store(address, inline.always(invertUnlessZero(y, f64x2.pmin(yPower, max), one)), 16);
    }
  }
}

function invertUnlessZero(distances: v128, powers: v128, one: v128): v128 {
  return v128.and(f64x2.div(one, powers), f64x2.ne(distances, f64x2.splat(0)));
}

/**
 * Adds each row of the block to the row of `sums` at its slot. A run of rows with the same slot is
 * summed in registers, eight columns at a time.
 */
export function accumulateBlockRows(
  rowCount: usize,
  columnCount: usize,
  slots: usize,
  sums: usize,
  sumStride: usize,
): void {
  for (let first: usize = 0, end: usize = 0; first < rowCount; first = end) {
    const slot = load<usize>(slots + 4 * first);
    do end++;
    while (end < rowCount && load<usize>(slots + 4 * end) == slot);
    for (let left: usize = 0; left < columnCount * 8; left += 64) {
      const to = sums + slot * sumStride + left;
      let a = v128.load(to);
      let b = v128.load(to, 16);
      let c = v128.load(to, 32);
      let d = v128.load(to, 48);
      let from = first * BLOCK_STRIDE + left;
      do {
        a = f64x2.add(a, v128.load(from));
        b = f64x2.add(b, v128.load(from, 16));
        c = f64x2.add(c, v128.load(from, 32));
        d = f64x2.add(d, v128.load(from, 48));
        from += BLOCK_STRIDE;
      } while (from < end * BLOCK_STRIDE);
      inline.always(storeVectorPair(to, a, b));
      inline.always(storeVectorPair(to + 32, c, d));
    }
  }
}

/** Transposes the block in place, in 2 × 2 sub-blocks. */
export function transposeBlock(size: usize): void {
  for (let row: usize = 0; row < size; row += 2) {
    for (let column = row; column < size; column += 2) {
      const upper = row * BLOCK_STRIDE + column * 8;
      const lower = column * BLOCK_STRIDE + row * 8;
      const a = v128.load(upper);
      const b = v128.load(upper + BLOCK_STRIDE);
      const c = v128.load(lower);
      const d = v128.load(lower + BLOCK_STRIDE);
      v128.store(lower, i64x2.shuffle(a, b, 0, 2));
      v128.store(lower + BLOCK_STRIDE, i64x2.shuffle(a, b, 1, 3));
      v128.store(upper, i64x2.shuffle(c, d, 0, 2));
      v128.store(upper + BLOCK_STRIDE, i64x2.shuffle(c, d, 1, 3));
    }
  }
}

/**
 * Updates `extrema[0]`, the minimum inter-cluster distance, and `extrema[1]`, the maximum
 * intra-cluster distance. Cluster -1 is excluded. Masks replace branches: a distance with all bits
 * set is NaN, which `pmin` ignores, and one with no bit set is 0.
 */
export function updateExtrema(
  rowCount: usize,
  columnCount: usize,
  rowClusters: usize,
  columnClusters: usize,
  extrema: usize,
): void {
  let minima = v128.load64_splat(extrema);
  let maxima = v128.load64_splat(extrema, 8);
  for (let row: usize = 0; row < rowCount; row++) {
    const cluster = load<i32>(rowClusters + 4 * row);
    for (let column: usize = 0; cluster >= 0 && column < columnCount; column += 2) {
      const distances = v128.load(row * BLOCK_STRIDE + 8 * column);
      const clusters = v128.load32x2_s(columnClusters + 4 * column);
      const same = i64x2.eq(clusters, i64x2.splat(cluster));
      const skipped = v128.or(same, i32x4.shr_s(clusters, 31));
      minima = f64x2.pmin(minima, v128.or(distances, skipped));
      maxima = f64x2.pmax(maxima, v128.and(distances, same));
    }
  }
  store<f64>(extrema, min(f64x2.extract_lane(minima, 0), f64x2.extract_lane(minima, 1)));
  store<f64>(extrema, max(f64x2.extract_lane(maxima, 0), f64x2.extract_lane(maxima, 1)), 8);
}
