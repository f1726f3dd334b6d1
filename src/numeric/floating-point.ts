/** Error-free transformations and other numerically stable primitives. */

/** Returns the exact rounding error of `sum = a + b`, by Knuth's TwoSum. */
export function computeTwoSumError(a: number, b: number, sum: number): number {
  const bVirtual = sum - a;
  return a - (sum - bVirtual) + (b - bVirtual);
}

/** Returns the exact rounding error of `a * b`, by Dekker's TwoProduct. */
export function computeTwoProductError(a: number, b: number): number {
  const aHigh = getHighPart(a);
  const bHigh = getHighPart(b);
  const aLow = a - aHigh;
  const bLow = b - bHigh;
  return aHigh * bHigh - a * b + aHigh * bLow + aLow * bHigh + aLow * bLow;
}

/** Keeps the upper 26 bits of a double, by Veltkamp's splitting. */
function getHighPart(value: number): number {
  const scaled = 134_217_729 * value; // 2²⁷ + 1
  return scaled - (scaled - value);
}

/**
 * Accumulates the rounding errors of a running total in a second sum, so the error does not grow
 * with the number of terms.
 */
export class CompensatedSum {
  // -0 makes the engine store these as doubles from the start.
  private rounded = -0;
  private error = -0;

  add(term: number): void {
    const rounded = this.rounded + term;
    this.error += computeTwoSumError(this.rounded, term, rounded);
    this.rounded = rounded;
  }

  get value(): number {
    return this.rounded + this.error + 0;
  }
}

/** Returns the compensated sum of `getTerm(i)` for i in [0, count). */
export function sumCompensated(count: number, getTerm: (index: number) => number): number {
  const sum = new CompensatedSum();
  for (let index = 0; index < count; index++) sum.add(getTerm(index));
  return sum.value;
}

/** Raises to a power by repeated squaring, which is several times faster than `**`. */
export function computeIntegerPower(base: number, exponent: number): number {
  let result = 1;
  for (; exponent > 1; exponent >>= 1, base *= base) if (exponent & 1) result *= base;
  return result * base;
}

/** Adds `terms` to `totals`, element-wise. */
export function addInPlace(totals: Float64Array, terms: Float64Array): void {
  for (let i = 0; i < terms.length; i++) totals[i] += terms[i];
}

export function findMin(values: Float64Array): number {
  let min = Infinity;
  for (let i = 0; i < values.length; i++) if (values[i] < min) min = values[i];
  return min;
}

export function findMax(values: Float64Array): number {
  let max = -Infinity;
  for (let i = 0; i < values.length; i++) if (values[i] > max) max = values[i];
  return max;
}

// Most counts are small, and a table is several times faster than Math.log.
const LOG_TABLE_LENGTH = 4096;
const logTable = /* @__PURE__ */ new Float64Array(LOG_TABLE_LENGTH);

/**
 * Returns ln(numerator/denominator) for integers 0 < denominator ≤ numerator. It is accurate near
 * 0, and exact at 0.
 */
export function computeLogRatio(numerator: number, denominator: number): number {
  const canSubtract =
    numerator < 64 || (numerator < LOG_TABLE_LENGTH && 64 * (numerator - denominator) > numerator);
  if (!canSubtract) return Math.log1p((numerator - denominator) / denominator);
  if (logTable[2] === 0) fillLogTable();
  return (
    logTable[numerator & (LOG_TABLE_LENGTH - 1)] - logTable[denominator & (LOG_TABLE_LENGTH - 1)]
  );
}

function fillLogTable(): void {
  for (let count = 1; count < LOG_TABLE_LENGTH; count++) logTable[count] = Math.log(count);
}
