/** Thrown if a metric is undefined for the data and `forceFinite` is false. */
export class UndefinedMetricError extends Error {
  override readonly name = 'UndefinedMetricError';

  constructor(
    /** The metric's code, such as `'HS'`. */
    readonly metric: string,
    /** Why it is undefined, such as `'there are fewer than 2 classes'`. */
    readonly reason: string,
  ) {
    super(`${metric} is undefined because ${reason}`);
  }

  /**
   * `instanceof` compares names, as a program may load both the ESM and the CommonJS build, which
   * define separate classes.
   */
  static override [Symbol.hasInstance](value: unknown): boolean {
    if (this !== UndefinedMetricError) return super[Symbol.hasInstance](value);
    return getTypeName(value) === 'Error' && (value as Error).name === 'UndefinedMetricError';
  }
}

/** Returns the built-in type, such as `'Float32Array'`. Unlike instanceof, it crosses realms. */
export function getTypeName(value: unknown): string {
  return Object.prototype.toString.call(value).slice(8, -1);
}

/** Formats a value for an error message: truncated, and with its type evident. */
export function formatValue(value: unknown): string {
  if (typeof value === 'string') {
    const text = JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}…` : value);
    return text.replaceAll('\ufeff', '\\ufeff'); // A byte order mark is otherwise invisible.
  }
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' || value === null) return String(value);
  if (Array.isArray(value)) return `an array of length ${value.length}`;
  const type = getTypeName(value);
  if (type === 'Object') return 'an object';
  return `${/^[AEIO]/.test(type) ? 'an' : 'a'} ${type}`;
}

/** Formats a count with thousands separators. */
export function formatCount(count: number): string {
  return count.toLocaleString('en-US');
}

/** Creates a RangeError if `value` is a number or a bigint, and otherwise a TypeError. */
export function createNumberError(name: string, value: unknown, expected: string): Error {
  return createArgumentError(
    name,
    value,
    expected,
    typeof value === 'number' || typeof value === 'bigint',
  );
}

/** Creates the error "`name` is `value`; expected `expected`". A hint may end `expected`. */
export function createArgumentError(
  name: string,
  value: unknown,
  expected: string,
  isRangeError = false,
): Error {
  const ErrorClass = isRangeError ? RangeError : TypeError;
  return new ErrorClass(`${name} is ${formatValue(value)}; expected ${expected}`);
}

export const CONVERSION_HINT = '. See docs/other-packages.md for other formats';

/** A very large substitute for Infinity would dominate every sum of distances. */
export const UNREACHABLE_PAIR_HINT =
  'assign an unreachable pair a value slightly above the maximum finite distance';

/** Creates the error for an unsupported container, such as another package's tensor or table. */
export function createFormatError(name: string, value: unknown, formats: string): Error {
  return createArgumentError(name, value, `${formats}${CONVERSION_HINT}`);
}

/** Throws if any of `extraArguments` is defined, as it would otherwise be silently ignored. */
export function assertNoExtraArguments(
  extraArguments: readonly unknown[],
  signature: string,
): void {
  const value = extraArguments.find((argument) => argument !== undefined);
  if (value === undefined) return;
  throw new TypeError(
    `${signature} received ${formatValue(value)} as an extra argument; expected no further argument`,
  );
}

/** Throws if `source` is an iterator and `valueCount` is 0, which is how a consumed one reads. */
export function assertNotConsumed(source: object, valueCount: number, name: string): void {
  if (valueCount > 0 || !('next' in source)) return;
  throw new TypeError(
    `${name} is an iterator that yielded no values; expected one that is not yet consumed. ` +
      'Convert it once with Array.from, and pass the array',
  );
}

export function throwReadOnlyError(key: string): never {
  throw new TypeError(`${key} is read-only. Pass { ${key} } to a call, or create a new instance`);
}
