/** Validates an options object against a schema. Callers pass their own, so bundles stay small. */
import { createArgumentError } from '../errors';
import { isRecord } from './type-guards';

/** Throws if `value` is invalid for the option `name`. */
export type Validator = (value: unknown, name: string) => void;

/** A validator per option. A call accepts exactly the options in its schema. */
export type Schema<Options = Record<string, unknown>> = Readonly<Record<keyof Options, Validator>>;

/** The validator for data, which is validated when it is read. */
export const skipValidation: Validator = () => {};

export function createValidator(
  expected: string,
  isValid: (value: unknown) => boolean,
  createError = createArgumentError,
): Validator {
  return (value, name) => {
    if (!isValid(value)) throw createError(name, value, expected);
  };
}

export const assertBoolean: Validator = (value, name) => {
  if (typeof value !== 'boolean') throw createArgumentError(name, value, 'true or false');
};

export function createEnumValidator(choices: string[], isFunctionAllowed = false): Validator {
  return (value, name) => {
    if (choices.includes(value as string) || (isFunctionAllowed && typeof value === 'function')) {
      return;
    }
    const expected = `one of '${choices.join("', '")}'${isFunctionAllowed ? ', or a function' : ''}`;
    throw createArgumentError(name, value, expected, typeof value === 'string');
  };
}

/**
 * Returns a validated copy of `rawOptions` without undefined values. Null and undefined mean no
 * options. `hint` is appended to the error for an unknown option.
 */
export function readOptions(
  rawOptions: unknown,
  schema: Schema,
  caller: string,
  hint = '',
): Record<string, unknown> {
  if (rawOptions === undefined || rawOptions === null) return {};
  if (!isRecord(rawOptions)) {
    throw createArgumentError(`The options argument of ${caller}`, rawOptions, 'an object');
  }
  const options: Record<string, unknown> = {};
  for (const key of Object.keys(rawOptions)) {
    if (!Object.hasOwn(schema, key)) {
      const allowed = Object.keys(schema);
      const suggestion = allowed.find((name) => normalizeName(name) === normalizeName(key));
      const remedy = suggestion
        ? `. Did you mean "${suggestion}"?`
        : `; expected one of ${allowed.join(', ')}${hint}`;
      throw new TypeError(`${caller} has no option ${JSON.stringify(key)}${remedy}`);
    }
    const value = rawOptions[key];
    if (value === undefined) continue;
    schema[key](value, key);
    options[key] = value;
  }
  return options;
}

/** Removes case and underscores, so that a snake_case name matches its camelCase form. */
export function normalizeName(name: string): string {
  return name.replaceAll('_', '').toLowerCase();
}
