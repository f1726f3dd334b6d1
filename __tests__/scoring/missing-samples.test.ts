/** Tests that omitting samples, or labeling them as noise, never gives a perfect result. */
import * as fc from 'fast-check';
import { alignLabels, ClusteringMetric } from '../../src';
import { INTERNAL } from '../support/metrics';
import { createBlobs, createArray } from '../support/data';

test('omitting samples of a class lowers its recall, and ARS or coverage', () => {
  const sizes = fc.array(fc.integer({ min: 2, max: 6 }), { minLength: 2, maxLength: 5 });
  const policy = fc.constantFrom('cluster', 'singletons', 'exclude', 'missing ids');
  const property = fc.property(sizes, fc.nat(), fc.nat(), policy, (sizes, which, many, policy) => {
    const yTrue = sizes.flatMap((size, k) => createArray(size, () => k));
    const affectedClass = which % sizes.length;
    // A whole class in the noise cluster would still be a perfect clustering.
    const missingCount = 1 + (many % (sizes[affectedClass] - Number(policy === 'cluster')));
    const isMissing = (id) =>
      yTrue[id] === affectedClass && id - yTrue.indexOf(affectedClass) < missingCount;
    const yPred = yTrue.map((k, id) => (isMissing(id) ? -1 : k));
    const predicted = new Map([...yPred.entries()].filter(([id]) => !isMissing(id)));
    const cm = new ClusteringMetric(
      policy === 'missing ids'
        ? alignLabels(new Map(yTrue.entries()), predicted, { missing: 'singletons' })
        : { yTrue, yPred, noise: policy },
    );
    const rows = cm.classReport();
    expect(rows.map(({ size }) => size)).toEqual(sizes);
    expect(rows.filter(({ recall }) => recall < 1).map((row) => row.class)).toEqual([
      affectedClass,
    ]);
    expect(policy === 'exclude' ? cm.coverage() : cm.ARS()).toBeLessThan(1);
  });
  return fc.assert(property, { seed: 1, numRuns: 400 });
});

test('classReport counts excluded samples as false negatives, and keeps a fully excluded class', () => {
  const cm = new ClusteringMetric([...'aaaabb'], [0, -1, -1, -1, -1, -1], { noise: 'exclude' });
  expect(cm.classReport()).toStrictEqual([
    { class: 'a', size: 4, topCluster: 0, recall: 0.25, precision: 1, clusterCount: 1 },
    { class: 'b', size: 2, topCluster: null, recall: 0, precision: 0, clusterCount: 0 },
  ]);
});

test('coverage is 0 for empty labels', () => {
  const cm = new ClusteringMetric([], []);
  expect(cm.coverage()).toBe(0);
  expect(cm.compare({ none: [] }, ['ARS']).rows).toMatchObject([{ coverage: 0, largestShare: 0 }]);
});

describe("under noise: 'singletons', a candidate that clusters a few of 400 points", () => {
  const { X, yPred: right } = createBlobs(400, 2, 3);
  const nearDuplicates = { X: X.with(1, [X[0][0] + 1e-6, X[0][1]]), noise: 'singletons' };
  const pair = createArray(400, (row) => (row < 2 ? 0 : -1));

  test('is best by no internal index, unless minCoverage is 0', () => {
    const cm = new ClusteringMetric(nearDuplicates);
    const twoPairs = pair.with(2, 1).with(right.lastIndexOf(right[2]), 1);
    const findBestKeys = (options) =>
      Object.values(cm.compare({ twoPairs, right }, INTERNAL, options).best);
    expect(findBestKeys()).not.toContain('twoPairs');
    expect(findBestKeys({ minCoverage: 0 })).toContain('twoPairs');
  });

  test('can be best by an external score, as true classes may be singletons', () => {
    const cm = new ClusteringMetric({
      ...nearDuplicates,
      yTrue: createArray(400, (row) => Math.max(row, 1)),
    });
    const findBest = (options) => cm.compare({ right, pair }, ['ARS', 'CHI'], options).best;
    expect(findBest()).toEqual({ ARS: 'pair', CHI: 'right' });
    expect(findBest({ minCoverage: 0.1 })).toEqual({ ARS: 'right', CHI: 'right' });
  });
});

test.each(['cluster', 'singletons', 'exclude'])(
  'largestShare is a fraction of all samples, and ignores noise under %p',
  (noise) => {
    const candidates = { lopsided: [7, 7, 7, 9], noisy: [-1, -1, -1, 9], none: [-1, -1, -1, -1] };
    const cm = new ClusteringMetric({ yTrue: [0, 0, 1, 1], noise });
    const { rows } = cm.compare(candidates, ['ARS']);
    expect(rows.map(({ largestShare }) => largestShare)).toEqual([0.75, 0.25, 0]);
  },
);
