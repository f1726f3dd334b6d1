/** Arithmetic that the external formulas share. */

/** Returns the correctly rounded quotient. `denominator` must be positive. */
export function divideBigInts(numerator: bigint, denominator: bigint): number {
  const numeratorValue = Number(numerator);
  const denominatorValue = Number(denominator);
  if (Number.isSafeInteger(numeratorValue) && Number.isSafeInteger(denominatorValue)) {
    return numeratorValue / denominatorValue;
  }
  if (numeratorValue < 0) return -divideBigInts(-numerator, denominator);
  // The quotient has over 64 bits. The last is a sticky bit, set for any remainder, so that a value
  // just above a midpoint is not rounded as a tie.
  const shift = 64 + Math.ceil(Math.log2(denominatorValue));
  const scaled = numerator << BigInt(shift);
  const quotient = (scaled / denominator) | (scaled % denominator === 0n ? 0n : 1n);
  return Number(quotient) / Number(1n << BigInt(shift));
}

/** Returns numerator/√radicand, as the root of one quotient, so that a ratio of 1 is exact. */
export function divideBySqrt(numerator: bigint, radicand: bigint): number {
  return (numerator < 0n ? -1 : 1) * Math.sqrt(divideBigInts(numerator * numerator, radicand));
}

/** Returns two weights in the ratio `weight` to 1, scaled so that neither overflows. */
export function normalizeWeights(weight: number): [number, number] {
  return weight > 1 ? [1, 1 / weight] : [weight, 1];
}

/** Returns the weighted harmonic mean (1 + weight)·x·y/(weight·x + y). */
export function computeHarmonicMean(x: number, y: number, weight: number): number {
  if (x === 0 || y === 0) return 0;
  const [yWeight, xWeight] = normalizeWeights(weight);
  return ((xWeight + yWeight) * x * y) / (yWeight * x + xWeight * y);
}
