export type FloatArray = Float32Array | Float64Array;

export type TypedArray64 = Float64Array | BigInt64Array | BigUint64Array;

/** Returns `values` if it holds `length`, or else a copy that doubles, up to `maxLength`. */
export function ensureCapacity<Typed extends Int32Array | FloatArray>(
  values: Typed,
  length: number,
  maxLength = Infinity,
): Typed {
  if (length <= values.length) return values;
  const SameType = values.constructor as new (length: number) => Typed;
  const resized = new SameType(Math.max(length, Math.min(2 * values.length, maxLength)));
  resized.set(values);
  return resized;
}

/** Compares rows `a` and `b` of a row-major array lexicographically. */
export function compareRows(data: FloatArray, dimensions: number, a: number, b: number): number {
  for (let k = 0; k < dimensions; k++) {
    const difference = data[a * dimensions + k] - data[b * dimensions + k];
    if (difference !== 0) return difference;
  }
  return 0;
}

/** Returns a view of the two 32-bit words of each entry. */
export function toInt32View(source: TypedArray64): Int32Array {
  return new Int32Array(source.buffer, source.byteOffset, 2 * source.length);
}
