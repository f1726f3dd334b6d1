import * as fc from 'fast-check';
import ndarray from 'ndarray';
import { alignLabels, ClusteringMetric, labelsFromGroups } from '../../src';

/** Each function passes the same labels through another public entry point. */
const ENTRY_POINTS = {
  yTrue: (labels) => new ClusteringMetric({ yTrue: labels }),
  yPred: (labels) => new ClusteringMetric({ yPred: labels.values() }),
  'candidates["a"]': (labels) =>
    new ClusteringMetric({ yTrue: labels.map(() => 0) }).compare({ a: labels }, ['ARS']),
  counts: (labels) => ClusteringMetric.fromCounts(labels.map((label) => [0, label, 1])),
  clusters: (clusters) =>
    ClusteringMetric.fromContingencyMatrix({ clusters, matrix: [clusters.map(() => 1)] }),
};

describe.each(Object.entries(ENTRY_POINTS))('label validation of %s', (name, readLabels) => {
  const formatEntry = (index) => `${name}[${index}]${name === 'counts' ? '[1]' : ''}`;

  test.each([
    [0, '0', '0', '"0"'],
    ['true', true, '"true"', 'true'],
    [2n ** 70n, String(2n ** 70n), `${2n ** 70n}n`, `"${2n ** 70n}"`],
    ['a', 'a ', '"a"', '"a "'],
    ['a\r', 'a', '"a\\r"', '"a"'],
    ['\ufeffa', 'a\r', '"\\ufeffa"', '"a\\r"'],
    ['1', '1.0', '"1"', '"1.0"'],
    ['-2.00\r', -2, '"-2.00\\r"', '-2'],
  ])('throws on %p with %p, and names both values and indices', (a, b, aText, bText) => {
    expect(() => readLabels([a, 'other', b])).toThrow(
      `${formatEntry(0)} is ${aText} and ${formatEntry(2)} is ${bText}; expected one representation`,
    );
  });

  test.each([
    ['1.1', '1.10'],
    ['7', '007'],
    ['a', 'A'],
    ['a ', '1.0'],
    [1, true],
  ])('accepts %p with %p', (...labels) => {
    expect(() => readLabels(labels)).not.toThrow();
  });

  test.each([
    [0.9, 'read them as strings'],
    [2 ** 53, 'strings or bigints'],
    [-1e19, 'strings or bigints'],
    [new Date(0), 'getTime()'],
  ])('throws on %p with the hint %p', (label, hint) => {
    expect(() => readLabels([2n ** 53n, label])).toThrow(`${formatEntry(1)} is `);
    expect(() => readLabels([1, label])).toThrow(hint);
  });

  test('a missing label suggests a trailing blank line only in the last row', () => {
    expect(() => readLabels(['a', 'b', ''])).toThrow('trailing blank line');
    expect(() => readLabels(['a', '', 'b'])).not.toThrow('trailing blank line');
  });
});

test.each([Float32Array, Float64Array])('a %p of probabilities throws a RangeError', (Type) => {
  expect(() => new ClusteringMetric([0, 1], Type.of(1, 0.25))).toThrow(RangeError);
  expect(() => new ClusteringMetric([0, 1], Type.of(1, 0.25))).toThrow('yPred[1] is 0.25');
});

test('two representations of a sentinel are one label, and throw where it is not a sentinel', () => {
  const labels = [-1, '-1', '-1.0', 0];
  expect(new ClusteringMetric(labels, labels, { unlabeled: -1 }).coverage()).toBe(0.25);
  expect(() => new ClusteringMetric(labels, labels)).toThrow(
    'yTrue[0] is -1 and yTrue[2] is "-1.0"',
  );
});

test('any set of labels throws exactly if two of them have the same canonical text', () => {
  const label = fc.tuple(
    fc.constantFrom('', ' '),
    fc.constantFrom('1', '2', 'a', 'a.0', ''),
    fc.constantFrom('', '.0', '.00'),
    fc.constantFrom('', '\r'),
  );
  const labelSets = fc.uniqueArray(
    fc.oneof(
      label.map((parts) => parts.join('')),
      fc.constantFrom(1, 3),
    ),
    { minLength: 1, maxLength: 5 },
  );
  const property = fc.property(labelSets, (yPred) => {
    const texts = yPred.map((x) =>
      String(x)
        .trim()
        .replace(/^(\d+)\.0+$/, '$1'),
    );
    const create = expect(() => new ClusteringMetric({ yPred, noiseLabel: null }));
    (new Set(texts).size < texts.length ? create : create.not).toThrow();
  });
  return fc.assert(property, { seed: 1, numRuns: 2000 });
});

test('a whitespace label throws if the labeling also has an empty label', () => {
  expect(() => new ClusteringMetric({ yPred: ['', 'a', '\r'], noiseLabel: null })).toThrow(
    'yPred[0] is "" and yPred[2] is "\\r"',
  );
});

test('labels that are all missing suggest a wrong column name', () => {
  const create = (yTrue) => () => new ClusteringMetric({ yTrue });
  expect(create([undefined, undefined])).toThrow('column name');
  expect(create([undefined, 1])).not.toThrow('column name');
});

test('a consumed iterator throws, and an empty array returns the fallback', () => {
  const iterators = [[0, 0, 1, 1].values(), [0, 1, 0, 1].values()];
  const cm = new ClusteringMetric();
  expect(cm.NMIS(...iterators)).toBe(0);
  expect(() => cm.NMIS(...iterators)).toThrow('yTrue is an iterator that yielded no values');
  expect(() => labelsFromGroups([].values(), 2)).toThrow('groups is an iterator that yielded no');
  expect(cm.NMIS([], [])).toBe(1);
});

test('alignLabels creates unambiguous singleton labels for ids that differ by whitespace', () => {
  const aligned = alignLabels({ a: 0, b: 1, 'b ': 2 }, { a: 0 }, { missing: 'singletons' });
  expect(new ClusteringMetric(aligned).contingencyMatrix().clusters).toHaveLength(3);
});

test.each([
  [{ X: [['1.5']] }, 'convert numeric strings'],
  [{ X: [{ x: 1, y: 2 }] }, 'rows.map(({ x, y }) => [x, y])'],
  [{ yPred: ndarray([0, 1]) }, '1-D ndarray'],
])('the constructor names the conversion for %j', (data, hint) => {
  expect(() => new ClusteringMetric(data)).toThrow(hint);
});

test.each([0.5, '0.5'])('fromCounts suggests scaling the fractional count %p', (count) => {
  expect(() => ClusteringMetric.fromCounts([[0, 0, count]])).toThrow('power of ten');
});
