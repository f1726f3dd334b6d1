// Both the AssemblyScript kernel and its TypeScript caller import this file, so it must stay valid
// in both languages.

/** Side length of the block of distances that the kernel computes at once. It fits in cache. */
export const BLOCK_SIZE = 64;

/** Row stride of the block, in bytes. Two doubles of padding avoid cache set conflicts. */
export const BLOCK_STRIDE = 8 * (BLOCK_SIZE + 2);

/** A power of a distance is capped at this, so that its inverse stays above 0. */
export const MAX_POWER = 1e300;

// Each mode selects the term that the kernel's inner loop accumulates per coordinate.

/** x·y */
export const DOT = 0;
/** (x − y)² */
export const SQUARED_DIFFERENCE = 1;
/** (x − y)², for double-double points */
export const DOUBLE_DOUBLE_DIFFERENCE = 2;
/** |x − y| */
export const ABSOLUTE_DIFFERENCE = 3;
/** x·y, for int16 coordinates */
export const QUANTIZED_DOT = 4;
