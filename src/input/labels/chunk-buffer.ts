/**
 * Integer labels are read in chunks, through one small buffer that stays in cache.
 *
 * V8 compiles the address and length of a constant array into the loops over it, which doubles
 * their speed. Bundlers turn module-level constants into variables, but keep function-level ones,
 * so the buffer and its loops are created inside a function.
 */
export const chunkBuffer = /* @__PURE__ */ createChunkBuffer();

/** Bounds on the values read so far. They may be loose. */
export interface ValueRange {
  min: number;
  max: number;
}

function createChunkBuffer() {
  const LENGTH = 2048;
  const INDEX_MASK = LENGTH - 1;
  const values = new Int32Array(LENGTH);

  /** Copies the first `count` entries, and returns true if they are all 32-bit integers. */
  function readHead(source: readonly unknown[], count: number): boolean {
    for (let i = 0; i < count; i++) {
      const value = source[i];
      if (typeof value !== 'number' || (value | 0) !== value) return false;
      values[i] = value;
    }
    return true;
  }

  /**
   * Copies `source[offset + i]` to `values[i]` for i in [start, end), four at a time. Returns their
   * bitwise OR, or undefined if one is not a 32-bit integer. `| 0` and `& INDEX_MASK` eliminate
   * overflow and bounds checks.
   */
  function readChunk(source: readonly unknown[], offset: number, start: number, end: number) {
    let bits = 0;
    for (let i = start; i < end; i = (i + 4) | 0) {
      const sourceIndex = (offset + i) | 0;
      const a = source[sourceIndex];
      const b = source[(sourceIndex + 1) | 0];
      const c = source[(sourceIndex + 2) | 0];
      const d = source[(sourceIndex + 3) | 0];
      if (typeof a !== 'number' || typeof b !== 'number') return undefined;
      if (typeof c !== 'number' || typeof d !== 'number') return undefined;
      if ((a | 0) !== a || (b | 0) !== b || (c | 0) !== c || (d | 0) !== d) return undefined;
      values[i & INDEX_MASK] = a | 0;
      values[(i + 1) & INDEX_MASK] = b | 0;
      values[(i + 2) & INDEX_MASK] = c | 0;
      values[(i + 3) & INDEX_MASK] = d | 0;
      bits |= a | b | c | d;
    }
    return bits;
  }

  /** Returns the bitwise OR of a full chunk. */
  function computeBitwiseOr(): number {
    let bits = 0;
    for (let i = 0; i < LENGTH; i += 4) {
      bits |= values[i] | values[i + 1] | values[i + 2] | values[i + 3];
    }
    return bits;
  }

  /**
   * Extends `bounds` to the first `count` values. `bits` is their bitwise OR, or negative if
   * unknown. It bounds non-negative labels at a third of the cost of comparisons, so it is used if
   * it is nearly tight.
   */
  function updateBounds(bounds: ValueRange, count: number, bits: number): void {
    let min = bounds.min | 0;
    let max = bounds.max | 0;
    if (bits >= 0 && bits - (max - min) <= 8 + (max - min) / 3) {
      min = Math.min(min, 0);
      max = Math.max(max, bits);
    } else {
      for (let i = 0; i < count; i++) {
        const value = values[i];
        if (value < min) min = value;
        if (value > max) max = value;
      }
    }
    bounds.min = min;
    bounds.max = max;
  }

  return { values, readHead, readChunk, computeBitwiseOr, updateBounds };
}
