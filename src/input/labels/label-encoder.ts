/** Validates labels of any type, and assigns a code to each distinct label. */
import { createNumberError, CONVERSION_HINT, formatValue, getTypeName } from '../../errors';
import { MAX_LABELS, createLimitError, SUBSAMPLE_HINT } from '../limits';
import { isObject } from '../type-guards';
import type { Label } from './labeling';
import { isSentinel, type Sentinel } from './sentinel';

/** Describes the argument that a list of labels came from. */
export interface LabelSource {
  /** Name of the argument in error messages. */
  readonly name: string;
  /** Text that follows an entry's index in error messages, such as `'[0]'`. */
  readonly suffix?: string;
  /** All representations of this label get one code. Null allows missing labels. */
  readonly sentinel?: Sentinel;
  /** Hint for the error on a missing label. */
  readonly missingHint?: string;
}

/** Returns true for a value of a label's type. Encoding also requires numbers to be integers. */
export function isLabel(value: unknown): value is Label {
  const type = typeof value;
  return type === 'string' || type === 'bigint' || type === 'boolean' || Number.isFinite(value);
}

export function isMissing(value: unknown): boolean {
  return value === null || value === undefined || value === '' || Number.isNaN(value);
}

export class LabelEncoder {
  readonly #labels: (Label | null)[] = [];
  /** Index of the first occurrence of each code, for error messages. */
  readonly #firstIndices: number[] = [];
  readonly #codes = new Map<unknown, number>();
  /** V8 hashes only the low 64 bits of a bigint, so large ones are keyed by their digits. */
  readonly #codesByDigits = new Map<unknown, number>();
  #sentinelCode?: number;
  /** The first missing label that `source` does not allow. Its hint depends on the later labels. */
  #firstMissing?: { readonly value: unknown; readonly index: number };
  #missingCodeCount = 0;

  constructor(private readonly source: LabelSource) {}

  encode(value: unknown, index: number): number {
    let codes = this.#codes;
    let key = value;
    if (typeof value === 'bigint') {
      key = Number(value);
      if (!Number.isSafeInteger(key)) [codes, key] = [this.#codesByDigits, value.toString(32)];
    }
    let code = codes.get(key);
    if (code === undefined) codes.set(key, (code = this.#addLabel(value, index)));
    return code;
  }

  /** Validates the `entryCount` encoded entries as a whole, and returns the labels by code. */
  finishLabels(entryCount: number): (Label | null)[] {
    if (this.#firstMissing) {
      const { value, index } = this.#firstMissing;
      const hints = [this.source.missingHint];
      if (this.#missingCodeCount === this.#labels.length) {
        hints.unshift('Every label is missing, so check the column name');
      } else if (index === entryCount - 1) {
        hints.unshift('Only the last label is missing, so check for a trailing blank line');
      }
      throw createNumberError(this.#formatEntry(index), value, [LABEL_TYPES, ...hints].join('. '));
    }
    if (this.#codes.keys().some((key) => typeof key === 'string')) this.#assertUnambiguous();
    return this.#labels;
  }

  #addLabel(value: unknown, index: number): number {
    const { source } = this;
    const label = isMissing(value) ? null : (value as Label);
    if (label === null && source.sentinel !== null) {
      this.#firstMissing ??= { value, index };
      this.#missingCodeCount++;
    }
    const isValid = typeof label === 'number' ? Number.isSafeInteger(label) : isLabel(label);
    if (label !== null && !isValid) {
      throw createNumberError(this.#formatEntry(index), value, describeExpectedLabel(value));
    }
    if (this.#codes.size + this.#codesByDigits.size === MAX_LABELS) {
      throw createLabelCountError(source);
    }
    const addCode = () => {
      this.#firstIndices.push(index);
      return this.#labels.push(label) - 1;
    };
    const isSentinelLabel = source.sentinel !== undefined && isSentinel(label, source.sentinel);
    return isSentinelLabel ? (this.#sentinelCode ??= addCode()) : addCode();
  }

  /** Throws if two codes have the same canonical text, as they would split one cluster in two. */
  #assertUnambiguous(): void {
    // Most labels have the same affixes, such as none or '.0'. Such a label is already the key of
    // its text in #codes, so only the others need a second map.
    const [prefix, suffix] = getAffixes(this.#labels[this.#labels.length >> 1]);
    const codesByText = new Map<string, number>();
    const missingLabel = this.#codes.has('') ? '' : null;
    this.#labels.forEach((labelOrNull, code) => {
      const label = labelOrNull ?? missingLabel;
      if (label === null) return;
      const text = toCanonicalText(label);
      const usualLabel = prefix + text + suffix;
      if (usualLabel === label) return;
      const usualCode =
        toCanonicalText(usualLabel) === text ? this.#codes.get(usualLabel) : undefined;
      const otherCode = codesByText.get(text) ?? usualCode ?? code;
      codesByText.set(text, code);
      if (otherCode === code) return;
      const [first, second] = [Math.min(code, otherCode), Math.max(code, otherCode)].map((each) => {
        return `${this.#formatEntry(this.#firstIndices[each])} is ${formatValue(this.#labels[each] ?? '')}`;
      });
      throw new TypeError(
        `${first} and ${second}; expected one representation per label. ${REPRESENTATION_HINT}`,
      );
    });
  }

  #formatEntry(index: number): string {
    return `${this.source.name}[${index}]${this.source.suffix ?? ''}`;
  }
}

const LABEL_TYPES = 'an integer, a non-empty string, a bigint or a boolean';

const REPRESENTATION_HINT =
  'If they are one label, convert each label that is not missing with ' +
  "String(x).trim().replace(/^(-?\\d+)\\.0+$/, '$1'). If they are distinct, convert each string " +
  'that is not missing, noise or unlabeled with JSON.stringify(x)';

/** Removes the type, surrounding whitespace, a byte order mark, and the `.0` of an integer. */
function toCanonicalText(label: Label): string {
  const text = String(label).trim();
  return text.endsWith('0') && /^-?\d+\.0+$/.test(text) ? text.slice(0, text.indexOf('.')) : text;
}

/** Returns what a string label has before and after its canonical text. */
function getAffixes(label: Label | null): [prefix: string, suffix: string] {
  if (typeof label !== 'string') return ['', ''];
  const text = toCanonicalText(label);
  const start = label.indexOf(text);
  return [label.slice(0, start), label.slice(start + text.length)];
}

function describeExpectedLabel(value: unknown): string {
  if (Number.isInteger(value)) {
    return (
      'a safe integer, as distinct ids above 2^53 - 1 round to the same number. ' +
      'Parse such ids as strings or bigints'
    );
  }
  if (Number.isFinite(value)) {
    return (
      'an integer, as a fraction is usually a probability or a measurement. ' +
      'If these are labels, read them as strings, as parsing merges 1.1 and 1.10. If none are merged, convert each as in ' +
      'Array.from(labels, (x) => (Number.isFinite(x) ? String(x) : x))'
    );
  }
  if (getTypeName(value) === 'Date') {
    return `${LABEL_TYPES}. Convert each date with getTime() or toISOString()`;
  }
  return isObject(value) ? LABEL_TYPES + CONVERSION_HINT : LABEL_TYPES;
}

export function createLabelCountError({ name }: LabelSource): RangeError {
  return createLimitError(
    name,
    MAX_LABELS + 1,
    'or more distinct labels',
    MAX_LABELS,
    SUBSAMPLE_HINT,
  );
}
