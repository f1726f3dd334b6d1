/** Validates labels in any supported format, and dispatches each to the fastest encoder. */
import { assertNotConsumed, CONVERSION_HINT, createArgumentError, getTypeName } from '../../errors';
import { ensureCapacity, toInt32View } from '../../numeric/buffers';
import { assertWithinLimit, MAX_SAMPLES } from '../limits';
import {
  assertNotArrowDecimal,
  getMatrixShape,
  isList,
  isMap,
  isObject,
  isRecord,
  isSequence,
  isTypedArray,
  toIterable,
  toRow,
  type MatrixLike,
  type TypedArray,
} from '../type-guards';
import { encodeByHash } from './hash-encoder';
import { encodeInt32, encodeIntegerArray } from './integers';
import { createLabelCountError, LabelEncoder, type LabelSource } from './label-encoder';
import { fromCodes, type Label, type Labeling } from './labeling';

/**
 * One label per sample, in an array, a typed array, another iterable, or an n×1 column. Null,
 * undefined, NaN and `''` are missing labels, which require `noiseLabel` or `unlabeled` to be null.
 */
export type Labels =
  Iterable<Label | null | undefined> | Iterable<Iterable<Label | null | undefined>> | MatrixLike;

const FORMATS =
  'one label per sample, in an array, a typed array, another iterable or an n×1 column';
const COLUMN = 'a row of one label, as in an n×1 column (for groups, use labelsFromGroups)';

export function readLabels(labels: unknown, source: LabelSource): Labeling {
  const list = isList(labels) ? labels : toLabelIterable(labels, source.name);
  assertSampleCount((list as { length?: number }).length ?? 0, source);
  if (!isList(list) || list.length === 0 || isSequence(list[0])) return encodeStream(list, source);
  const labeling = isTypedArray(list) ? encodeTypedArray(list, source) : encodeArray(list, source);
  if (labeling) return labeling;
  throw createLabelCountError(source);
}

function assertSampleCount(count: number, { name }: LabelSource): void {
  assertWithinLimit(name, count, 'samples', MAX_SAMPLES, 'Aggregate the labels and use fromCounts');
}

function toLabelIterable(labels: unknown, name: string): Iterable<unknown> {
  const [, columns = 1] = getMatrixShape(labels) ?? [];
  if (columns !== 1) {
    throw new RangeError(`${name} has ${columns} columns; expected one label per row`);
  }
  if (isObject(labels) && labels.dimension === 1 && typeof labels.get === 'function') {
    throw new TypeError(
      `${name} is a 1-D ndarray; expected ${FORMATS}. ` +
        `Pass Array.from({ length: array.size }, (_, i) => array.get(i))${CONVERSION_HINT}`,
    );
  }
  const isById = isMap(labels) || (isRecord(labels) && !Object.values(labels).some(isObject));
  return toIterable(
    labels,
    name,
    isById ? `${FORMATS} (match labels by id with alignLabels)` : FORMATS,
  );
}

/** Encodes labels, or rows of one label, incrementally, as they may not fit a plain array. */
function encodeStream(entries: Iterable<unknown>, source: LabelSource): Labeling {
  const encoder = new LabelEncoder(source);
  let codes = new Int32Array(0);
  let count = 0;
  let isColumn = false;
  const formatName = () => `${source.name}[${count}]`;
  for (const entry of entries) {
    if (count === 0) {
      assertNotArrowDecimal(entry, source.name);
      isColumn = isSequence(entry);
    }
    const row = isColumn ? toRow(entry, formatName, COLUMN) : undefined;
    if (row && row.length !== 1) throw createArgumentError(formatName(), row, COLUMN);
    assertSampleCount(count + 1, source);
    codes = ensureCapacity(codes, count + 1);
    codes[count] = encoder.encode(row ? row[0] : entry, count);
    count++;
  }
  assertNotConsumed(entries, count, source.name);
  return fromCodes(codes.subarray(0, count), encoder.finishLabels(count));
}

function encodeArray(list: readonly unknown[], source: LabelSource): Labeling | undefined {
  const integers = encodeIntegerArray(list);
  if (integers) return integers;
  // findIndex, unlike every, visits holes.
  const allNumbers = list.findIndex((label) => typeof label !== 'number') < 0;
  return allNumbers ? encodeNumbers(list as number[], source) : encodeMixedLabels(list, source);
}

function encodeTypedArray(list: TypedArray, source: LabelSource): Labeling | undefined {
  const type = getTypeName(list);
  if (type.startsWith('Big')) return encodeBigints(list as BigInt64Array | BigUint64Array);
  const numbers = list as ArrayLike<number>;
  if (type.startsWith('Float') || type === 'Uint32Array') return encodeNumbers(numbers, source);
  const integers = type === 'Int32Array' ? (list as Int32Array) : new Int32Array(numbers);
  return encodeInt32(integers) ?? encodeByHash(new Float64Array(integers));
}

function encodeNumbers(list: ArrayLike<number>, source: LabelSource): Labeling | undefined {
  const numbers = new Float64Array(list.length);
  numbers.set(list);
  let allInt32 = true;
  let allSafeIntegers = true;
  for (let i = 0; i < numbers.length; i++) {
    const number = numbers[i];
    if (number === 0) numbers[i] = 0; // Normalizes -0 to 0.
    if ((number | 0) === number) continue;
    allInt32 = false;
    allSafeIntegers &&= Number.isSafeInteger(number);
  }
  // LabelEncoder reads NaN as a missing label, and throws on the other values.
  if (!allSafeIntegers) return encodeMixedLabels(numbers, source);
  return (allInt32 ? encodeInt32(new Int32Array(numbers)) : undefined) ?? encodeByHash(numbers);
}

function encodeBigints(list: BigInt64Array | BigUint64Array): Labeling | undefined {
  const words = toInt32View(list);
  const signMask = getTypeName(list) === 'BigInt64Array' ? -1 : 1;
  const integers = new Int32Array(list.length);
  for (let i = 0; i < integers.length; i++) {
    const low = words[2 * i];
    const high = words[2 * i + 1];
    if (high !== low >> 31 || (high & signMask) !== high) return encodeByHash(list);
    integers[i] = low;
  }
  return encodeInt32(integers, BigInt) ?? encodeByHash(list);
}

function encodeMixedLabels(list: ArrayLike<unknown>, source: LabelSource): Labeling {
  const encoder = new LabelEncoder(source);
  const codes = new Int32Array(list.length);
  for (let i = 0; i < codes.length; i++) codes[i] = encoder.encode(list[i], i);
  return fromCodes(codes, encoder.finishLabels(codes.length));
}
