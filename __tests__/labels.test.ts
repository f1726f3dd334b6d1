/** Tests the entry point `clustering-metric/labels` against the main one. */
import * as main from '../src';
import * as labels from '../src/labels';
import { EXTERNAL, INTERNAL, SUPPORT } from './support/metrics';
import { createNoisyLabels } from './support/data';

const TABLE_METHODS = [
  'counts',
  'contingencyMatrix',
  'pairCounts',
  'matching',
  'coverage',
  'classReport',
];
const { yTrue, yPred } = createNoisyLabels(200, 5);
const settings = { noise: 'exclude', noiseLabel: 0, unlabeled: 1 };

test('the labels class has exactly the external scores, their aliases and the table methods', () => {
  const methods = [...EXTERNAL, ...EXTERNAL.map((code) => SUPPORT[code].name), ...TABLE_METHODS];
  expect(Object.getOwnPropertyNames(labels.ClusteringMetric.prototype).sort()).toEqual(
    [...methods, 'constructor', 'yTrue', 'yPred', 'X'].sort(),
  );
  const [small, full] = [labels, main].map(({ ClusteringMetric }) => {
    const cm = new ClusteringMetric(yTrue, yPred, settings);
    return methods.map((method) => cm[method]());
  });
  expect(small).toEqual(full);
  expect({ ...labels, ClusteringMetric: main.ClusteringMetric }).toEqual({ ...main });
});

test('the labels class throws on X, and suggests the main entry point', () => {
  const X = yPred.map((label) => [label]);
  for (const args of [[{ X, yPred }], [yTrue, yPred, { X }]]) {
    expect(() => new labels.ClusteringMetric(...args)).toThrow("from 'clustering-metric'");
  }
});

test.each([
  ['fromCounts', [[0, 0, 2]]],
  ['fromContingencyMatrix', [[2]]],
])('%s returns the class of its entry point, also as a callback', async (factory, table) => {
  const [small, full] = await Promise.all(
    [labels, main].map(({ ClusteringMetric }) =>
      Promise.resolve(table).then(ClusteringMetric[factory]),
    ),
  );
  expect([small.RaS(), full.RaS(), full.SSEI([[0], [2]], [0, 0])]).toEqual([1, 1, 2]);
  expect(INTERNAL.filter((code) => code in small)).toEqual([]);
});
