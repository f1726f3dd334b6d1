import { readFileSync } from 'node:fs';
import { ClusteringMetric, UndefinedMetricError } from '../../src';
import { expectScores, SUPPORT } from '../support/metrics';

function getTolerance(code, value, options) {
  if (SUPPORT[code].kind === 'external') {
    const isExact = !options && (value === 0 || value === 1) && code !== 'AMIS';
    return isExact ? 0 : 1e-12 * Math.max(1, Math.abs(value));
  }
  return ['SI', 'DBCVI', 'CI', 'GAI', 'TauI'].includes(code) || value === 0
    ? 1e-9
    : 1e-9 * Math.abs(value);
}

function isUndefined(cm, code, options) {
  try {
    cm[code]({ ...options, forceFinite: false });
    return false;
  } catch (error) {
    if (error instanceof UndefinedMetricError && error.metric === code) return true;
    throw error;
  }
}

describe.each(['labels', 'counts', 'geometry', 'noise'])('the reference values for %s', (file) => {
  const cases = JSON.parse(readFileSync(`${__dirname}/../fixtures/${file}.json`, 'utf8'));

  test.each(cases)('$name', ({ input, counts, expect: expectations, silhouettes }) => {
    const cm = counts ? ClusteringMetric.fromCounts(counts) : new ClusteringMetric(input);
    for (const { options, scores, undefined: undefinedCodes } of expectations) {
      const codes = Object.keys(scores);
      const mismatches = codes
        .map((code) => ({ code, options, actual: cm[code](options), expected: scores[code] }))
        .filter(({ code, actual, expected }) => {
          const isClose = Math.abs(actual - expected) <= getTolerance(code, expected, options);
          return !isClose || Object.is(actual, -0);
        });
      expect(mismatches).toEqual([]);
      const thrown = codes.filter((code) => isUndefined(cm, code, options));
      expect(thrown.sort()).toEqual([...undefinedCodes].sort());
    }
    if (silhouettes) expectScores(cm.SI({ multiOutput: true }), silhouettes, 1e-9);
  });
});
