/** Encodes integers in a compact range as their own codes, which needs only a copy. */
import { MAX_LABELS } from '../limits';
import { allocateValues, isInt16Range, type Labeling } from './labeling';
import { chunkBuffer, type ValueRange } from './chunk-buffer';

type LabelDecoder = (value: number) => number | bigint;

/** Number of leading entries that must be integers before a plain array enters the fast loop. */
const PROBE_LENGTH = 16;

/** Returns undefined if the range of the integers is too wide to index a table. */
export function encodeInt32(
  source: Int32Array,
  toLabel: LabelDecoder = Number,
): Labeling | undefined {
  const size = chunkBuffer.values.length;
  const bounds = { min: source[0], max: source[0] };
  for (let from = 0; from < source.length; from += size) {
    const chunk = source.length <= size ? source : source.subarray(from, from + size);
    chunkBuffer.values.set(chunk);
    chunkBuffer.updateBounds(
      bounds,
      chunk.length,
      from > 0 && chunk.length === size ? chunkBuffer.computeBitwiseOr() : -1,
    );
    if (!isCompactRange(bounds, source.length)) return undefined;
  }
  const values = allocateValues(source.length, bounds.min, bounds.max);
  values.set(source);
  return createLabeling(values, bounds, toLabel);
}

/** Returns undefined unless all entries are 32-bit integers in a compact range. */
export function encodeIntegerArray(source: readonly unknown[]): Labeling | undefined {
  const { length } = source;
  const size = chunkBuffer.values.length;
  // The partial chunk comes first, and `readHead` reads its start. The fast loop then sees
  // multiples of four, and no arrays of other types, which would make it polymorphic.
  const remainder = length % size;
  const headLength = Math.min(remainder, PROBE_LENGTH + (remainder % 4));
  if (!chunkBuffer.readHead(source, Math.min(length, PROBE_LENGTH + 3))) return undefined;
  const array = Object.isExtensible(source) ? source : [...source];
  const bounds = { min: chunkBuffer.values[0], max: chunkBuffer.values[0] };
  if (chunkBuffer.readChunk(array, 0, headLength, remainder) === undefined) return undefined;
  chunkBuffer.updateBounds(bounds, remainder, -1);
  let values = allocateValues(length, bounds.min, bounds.max);
  values.set(chunkBuffer.values.subarray(0, remainder));

  for (let from = remainder; from < length && isCompactRange(bounds, length); from += size) {
    const bits = chunkBuffer.readChunk(array, from, 0, size);
    if (bits === undefined) return undefined;
    chunkBuffer.updateBounds(bounds, size, bits);
    const isTooNarrow = values instanceof Int16Array && !isInt16Range(bounds.min, bounds.max);
    if (isTooNarrow) values = new Int32Array(values);
    values.set(chunkBuffer.values, from);
  }
  return isCompactRange(bounds, length) ? createLabeling(values, bounds, Number) : undefined;
}

function createLabeling(
  values: Labeling['values'],
  { min, max }: ValueRange,
  toLabel: LabelDecoder,
): Labeling {
  return { values, min, span: max - min + 1, label: (code) => toLabel(code + min) };
}

function isCompactRange({ min, max }: ValueRange, length: number): boolean {
  return max - min < Math.min(4 * length + 64, MAX_LABELS);
}
