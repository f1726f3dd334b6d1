/** A sentinel is the value of `noiseLabel` or `unlabeled`. Null matches missing labels. */
import { toLabelKey, type Label, type Labeling } from './labeling';

export type Sentinel = Label | null;

/** A numeric string matches a numeric sentinel, as labels from a CSV file are strings. */
export function isSentinel(label: Label | null, sentinel: Sentinel): boolean {
  if (typeof label === 'string') return label === sentinel || isNumericStringOf(label, sentinel);
  return typeof sentinel === 'string'
    ? isNumericStringOf(sentinel, label)
    : toLabelKey(label) === toLabelKey(sentinel);
}

function isNumericStringOf(text: string, number: Sentinel): boolean {
  if (typeof number !== 'number' && typeof number !== 'bigint') return false;
  return text === String(number) || (Number(text) === toLabelKey(number) && text.trim() !== '');
}

/** Returns the code of `sentinel`, or -1 if it does not occur. */
export function findSentinelCode(
  { span, label }: Labeling,
  sentinel: Sentinel | undefined,
): number {
  if (sentinel === undefined) return -1;
  for (let code = 0; code < span; code++) if (isSentinel(label(code), sentinel)) return code;
  return -1;
}
