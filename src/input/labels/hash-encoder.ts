/** Encodes hashes and sparse ids by their 64 bits. A Map would box each one. */
import { toInt32View, type TypedArray64 } from '../../numeric/buffers';
import { HashTable64 } from '../../numeric/hash-table-64';
import { MAX_LABELS } from '../limits';
import { fromCodes, type Labeling } from './labeling';

/** Returns undefined above MAX_LABELS. Labels are compared by their bits, so none may be -0. */
export function encodeByHash(source: TypedArray64): Labeling | undefined {
  const words = toInt32View(source);
  const codes = new Int32Array(source.length);
  const table = new HashTable64();
  for (let i = 0; i < codes.length; i++) {
    codes[i] = table.getOrInsert(words[2 * i], words[2 * i + 1]);
    if (codes[i] === MAX_LABELS) return undefined;
  }
  const SameType = source.constructor as new (buffer: ArrayBuffer) => TypedArray64;
  return fromCodes(codes, new SameType(table.keys.slice(0, 2 * table.size).buffer));
}
