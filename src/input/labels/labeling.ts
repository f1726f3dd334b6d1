/** A sample's class or cluster. A number must be a safe integer; `1` and `1n` are equal. */
export type Label = number | string | bigint | boolean;

/** Validated labels, encoded as integers in [min, min + span). Some values may be unused. */
export interface Labeling {
  readonly values: Int16Array | Int32Array;
  readonly min: number;
  readonly span: number;
  /**
   * Returns the original label of a code, which is a value minus `min`. Null is a missing label.
   */
  readonly label: (code: number) => Label | null;
}

export function isInt16Range(min: number, max: number): boolean {
  return min >= -0x8000 && max <= 0x7fff;
}

/** Allocates an array of the narrowest type that holds [min, max]. */
export function allocateValues(length: number, min: number, max: number): Labeling['values'] {
  // int8 would be slower: engines narrow to int16 with SIMD, but to int8 one value at a time.
  return isInt16Range(min, max) ? new Int16Array(length) : new Int32Array(length);
}

/** Creates a labeling from `codes`, which index the distinct `labels`. */
export function fromCodes(codes: Int32Array, labels: ArrayLike<Label | null>): Labeling {
  const values = allocateValues(codes.length, 0, labels.length - 1);
  values.set(codes);
  return { values, min: 0, span: labels.length, label: (code) => labels[code] };
}

/** Counts the samples that have each code, or sums their weights. */
export function countByCode({ values, min, span }: Labeling, weights?: Float64Array): Float64Array {
  const sizes = new Float64Array(span);
  for (let i = 0; i < values.length; i++) sizes[values[i] - min] += weights ? weights[i] : 1;
  return sizes;
}

/** Returns the key for comparing a label. A bigint maps to the number that equals it, if any. */
export function toLabelKey(label: unknown): unknown {
  return typeof label === 'bigint' ? (toExactNumber(label) ?? label) : (label ?? null);
}

/** Returns the number that equals `value`, or undefined if no double does. */
export function toExactNumber(value: bigint): number | undefined {
  const number = Number(value);
  const isExact =
    Number.isSafeInteger(number) || (Number.isFinite(number) && BigInt(number) === value);
  return isExact ? number : undefined;
}

/** Defines label order: booleans, then numbers, then strings by code unit, then null. */
export function compareLabels(a: Label | null, b: Label | null): number {
  if (a === null || b === null) return Number(a === null) - Number(b === null);
  return getTypeRank(a) - getTypeRank(b) || (a < b ? -1 : a > b ? 1 : 0);
}

function getTypeRank(label: Label): number {
  return typeof label === 'boolean' ? 0 : typeof label === 'string' ? 2 : 1;
}
