/** Validates that squared values of X fit a double, so that no computation needs rescaling. */
import { createNumberError, UNREACHABLE_PAIR_HINT } from '../errors';
import { compareRows, type FloatArray } from '../numeric/buffers';
import { range } from '../numeric/ranges';
import { MAX_MAGNITUDE, MIN_MAGNITUDE } from './limits';

// Many short calls are optimized sooner than one long call.
const CHUNK_LENGTH = 4096;

export function assertMagnitudes(data: FloatArray, columns: number): void {
  const hasValueBelowMinimum = assertValuesInRange(data, (index, expected) => {
    const mayBeDistance = data[index] > 0 && data.length === columns ** 2;
    const hint = mayBeDistance ? `. If X holds distances, ${UNREACHABLE_PAIR_HINT}` : '';
    return createElementError(data[index], index, columns, expected + hint);
  });
  if (!hasValueBelowMinimum) return;
  assertNoDistanceUnderflow(data, data.length / columns, (values, a, b) =>
    compareRows(values, columns, a, b),
  );
}

/** Throws on NaN or a value above MAX_MAGNITUDE. Returns true if one is below MIN_MAGNITUDE. */
export function assertValuesInRange(
  data: FloatArray,
  createError: (index: number, expected: string) => Error,
): boolean {
  let hasValueBelowMinimum = false;
  for (let from = 0; from < data.length; from += CHUNK_LENGTH) {
    const chunk = data.subarray(from, from + CHUNK_LENGTH);
    if (chunk instanceof Float32Array ? isAllFinite(chunk) : isAllInRange(chunk)) continue;
    const index = chunk.findIndex((value) => !(Math.abs(value) <= MAX_MAGNITUDE));
    if (index >= 0) throw createError(from + index, describeValidRange(chunk[index]));
    hasValueBelowMinimum ||= chunk.some((value) => isBelowMinMagnitude(Math.abs(value)));
  }
  return hasValueBelowMinimum;
}

function describeValidRange(invalidValue: number): string {
  return Number.isFinite(invalidValue)
    ? `at most ${MAX_MAGNITUDE} in magnitude (drop rows with fill values, or rescale)`
    : 'a finite number';
}

/** Every finite float32 is within both limits. NaN and Infinity propagate to the sum. */
function isAllFinite(values: Float32Array): boolean {
  let sum = 0;
  let i = 0;
  for (; i + 3 < values.length; i += 4) {
    sum += values[i] + values[i + 1] + (values[i + 2] + values[i + 3]);
  }
  for (; i < values.length; i++) sum += values[i];
  return Number.isFinite(sum);
}

/** Fast path that accepts nearly all valid data. False means that the exact check is required. */
function isAllInRange(values: Float64Array): boolean {
  for (let i = 0; i + 3 < values.length; i += 4) {
    const a = Math.abs(values[i]);
    const b = Math.abs(values[i + 1]);
    const c = Math.abs(values[i + 2]);
    const d = Math.abs(values[i + 3]);
    if (!(a + b + c + d <= MAX_MAGNITUDE)) return false;
    if (
      isBelowMinMagnitude(a) ||
      isBelowMinMagnitude(b) ||
      isBelowMinMagnitude(c) ||
      isBelowMinMagnitude(d)
    ) {
      return false;
    }
  }
  return values.length % 4 === 0;
}

/**
 * Returns true if 0 < magnitude < MIN_MAGNITUDE. It multiplies, as a branch on the zeros of sparse
 * data would be unpredictable. The large factor prevents underflow.
 */
function isBelowMinMagnitude(magnitude: number): boolean {
  return magnitude * Number.MAX_VALUE * (MIN_MAGNITUDE - magnitude) > 0;
}

/**
 * Values below MIN_MAGNITUDE, such as probabilities, matter only if two rows differ in no others.
 */
export function assertNoDistanceUnderflow<Values extends FloatArray>(
  data: Values,
  rowCount: number,
  compare: (values: Values, a: number, b: number) => number,
): void {
  const truncated = data.map((value) => (Math.abs(value) < MIN_MAGNITUDE ? 0 : value)) as Values;
  const order = range(rowCount).sort((a, b) => compare(truncated, a, b));
  for (let i = 1; i < order.length; i++) {
    const [a, b] = [order[i - 1], order[i]];
    if (compare(truncated, a, b) !== 0 || compare(data, a, b) === 0) continue;
    throw new RangeError(
      `X[${a}] and X[${b}] differ only in values under ${MIN_MAGNITUDE} in magnitude; ` +
        'expected a difference whose square does not underflow. Rescale X, or round those values to 0',
    );
  }
}

export function createElementError(
  value: unknown,
  index: number,
  columns: number,
  expected: string,
): Error {
  const row = Math.floor(index / columns);
  const column = index % columns;
  return createNumberError(`X[${row}][${column}] (row ${row}, column ${column})`, value, expected);
}
