/** Detects input formats. Types from other packages are duck-typed, not imported. */
import { getTypeName, createFormatError } from '../errors';

/** Any matrix with the element accessor of ml-matrix or ndarray. */
export type MatrixLike = { get(row: number, column: number): number | bigint | boolean } & (
  { readonly rows: number; readonly columns: number } | { readonly shape: readonly number[] }
);

export type IndexableList = readonly unknown[] | TypedArray;
export type TypedArray = ArrayBufferView & ArrayLike<number | bigint> & Iterable<number | bigint>;

export function isObject(value: unknown): value is Record<PropertyKey, unknown> {
  return typeof value === 'object' && value !== null;
}

export function isIterable(value: unknown): value is Iterable<unknown> {
  return isObject(value) && typeof value[Symbol.iterator] === 'function';
}

export function isTypedArray(value: unknown): value is TypedArray {
  return ArrayBuffer.isView(value) && 'length' in value;
}

export function isList(value: unknown): value is IndexableList {
  return Array.isArray(value) || isTypedArray(value);
}

export function isMap(value: unknown): value is ReadonlyMap<unknown, unknown> {
  return getTypeName(value) === 'Map';
}

/** Returns true for a non-iterable object that is not a promise or another built-in. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return getTypeName(value) === 'Object' && !isIterable(value);
}

/** Returns true for an ordered iterable: not a string, Set or Map. */
export function isSequence(value: unknown): value is Iterable<unknown> {
  return isIterable(value) && !['Set', 'Map', 'String'].includes(getTypeName(value));
}

/** Returns `[rows, columns]` of a `MatrixLike`, or undefined for any other value. */
export function getMatrixShape(value: unknown): number[] | undefined {
  if (!isObject(value) || typeof value.get !== 'function') return undefined;
  const shape: unknown[] = Array.isArray(value.shape) ? value.shape : [value.rows, value.columns];
  return shape.length === 2 && shape.every(Number.isInteger) ? (shape as number[]) : undefined;
}

/** Returns a sequence's entries or a matrix's rows, as a list if that needs no copy. */
export function toIterable(value: unknown, name: string, expected: string): Iterable<unknown> {
  if (isList(value)) return value;
  const shape = getMatrixShape(value);
  if (shape) return iterateMatrixRows(value as MatrixLike, shape);
  assertNotRawFloat16(value, name);
  if (!isSequence(value)) throw createFormatError(name, value, expected);
  assertNotDataFrame(value, name);
  return getArrowBuffer(value) ?? value;
}

/** Returns one row as an indexable list. */
export function toRow(value: unknown, formatName: () => string, expected: string): IndexableList {
  if (isList(value)) return value;
  const entries = toIterable(value, formatName(), expected);
  return isList(entries) ? entries : [...entries];
}

export function assertNotDataFrame(value: unknown, name: string): void {
  if (getTypeName(value) !== 'DataFrame') return;
  throw new TypeError(
    `${name} is a DataFrame, which iterates by column; expected rows. Pass its rows()`,
  );
}

/** Some float16 tensors store their raw bits in a Uint16Array. */
export function assertNotRawFloat16(value: unknown, name: string): void {
  if (!isObject(value) || value.type !== 'float16' || getTypeName(value.data) !== 'Uint16Array') {
    return;
  }
  throw new TypeError(`${name} holds raw float16 bits; expected numbers. Pass a float32 tensor`);
}

/** An Arrow decimal is a typed array of its four 32-bit words. */
export function assertNotArrowDecimal(entry: unknown, name: string): void {
  if (!isObject(entry) || !(Symbol.for('isArrowBigNum') in entry)) return;
  throw new TypeError(
    `${name} holds Arrow decimals; expected numbers. Cast the column to a float or integer type`,
  );
}

function* iterateMatrixRows(matrix: MatrixLike, [rows, columns]: number[]): Generator<unknown[]> {
  // Reused: each row is consumed before the next is read.
  const entries = new Array<unknown>(columns);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) entries[column] = matrix.get(row, column);
    yield entries;
  }
}

interface ArrowVector {
  readonly nullCount: number;
  readonly type?: { toString(): string };
  toArray(): TypedArray;
}

/**
 * Returns the buffer of an Arrow vector, which is much faster than its iterator, if both have the
 * same values. They differ for nulls, float16, decimals and dates.
 */
function getArrowBuffer(value: object): TypedArray | undefined {
  const vector = value as ArrowVector;
  const isNumeric = vector.nullCount === 0 && /^(Int|Uint|Float[36])\d+$/.test(String(vector.type));
  return isNumeric ? vector.toArray() : undefined;
}
