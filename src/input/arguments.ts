/** Normalizes the two call styles: one options object, or positional data followed by options. */
import { assertNoExtraArguments } from '../errors';
import { readOptions, type Schema } from './validators';
import type { Data, MergedOptions } from './options';
import { isIterable, isObject, isRecord, getMatrixShape } from './type-guards';

/** A constructor or method is called as `(options)` or as `(first, yPred, options)`. */
export interface CallSignature {
  readonly name: string;
  readonly first: 'yTrue' | 'X';
  readonly schema: Schema;
}

/** Returns the arguments of a call in either style as one validated options object. */
export function readArguments(args: readonly unknown[], signature: CallSignature): MergedOptions {
  const { name, first } = signature;
  if (args.length > 3) {
    assertNoExtraArguments(args.slice(3), `${name.replace('()', '')}(${first}, yPred, options)`);
  }
  const isNamed = isRecord(args[0]) && !getMatrixShape(args[0]);
  if (isNamed && args[1] === undefined && args[2] === undefined) {
    return readOptions(args[0], signature.schema, name);
  }
  if (isRecord(args[0]) && 'yPred' in args[0]) {
    throw new TypeError(
      `${name} received named data and a second argument; expected one object: { ...data, ...options }`,
    );
  }
  if (first === 'yTrue' && 'X' in signature.schema && isFeatureMatrixLike(args[2])) {
    throw new TypeError(
      `${name} received a matrix as options; expected X by name: (yTrue, yPred, { X })`,
    );
  }
  const options = readOptions(args[2], signature.schema, name);
  addPositionalArgument(options, first, args[0], name);
  addPositionalArgument(options, 'yPred', args[1], name);
  return options;
}

function isFeatureMatrixLike(value: unknown): boolean {
  return isIterable(value) || !!getMatrixShape(value) || (isObject(value) && 'data' in value);
}

function addPositionalArgument(data: Data, key: keyof Data, value: unknown, caller: string): void {
  if (value === undefined) return;
  if (key in data) {
    throw new TypeError(
      `${caller} received ${key} both by position and as an option; expected only one`,
    );
  }
  (data as Record<string, unknown>)[key] = value;
}
