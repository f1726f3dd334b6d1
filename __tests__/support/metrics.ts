import { ClusteringMetric } from '../../src';

export const { SUPPORT } = ClusteringMetric;
export const CODES = Object.keys(SUPPORT);
export const EXTERNAL = CODES.filter((code) => SUPPORT[code].kind === 'external');
export const INTERNAL = CODES.filter((code) => SUPPORT[code].kind === 'internal');

export const DISTANCE_SET = ['CI', 'MRI', 'GAI', 'GPI', 'TauI'];

/** Asserts that each score is within `tolerance × max(floor, |expected|)`, and lists mismatches. */
export function expectScores(actual, expected, tolerance = 1e-12, floor = 1) {
  const keys = Object.keys(expected);
  expect(keys.length).toBeGreaterThan(0);
  const mismatches = keys
    .filter((key) => {
      if (!Number.isFinite(expected[key])) return !Object.is(actual[key], expected[key]);
      const allowed = tolerance * Math.max(floor, Math.abs(expected[key]));
      return !(typeof actual[key] === 'number' && Math.abs(actual[key] - expected[key]) <= allowed);
    })
    .map((key) => `${key}: ${actual[key]}, expected ${expected[key]}`);
  expect(mismatches.slice(0, 10)).toEqual([]);
}
