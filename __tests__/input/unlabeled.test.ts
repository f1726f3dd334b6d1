import { ClusteringMetric } from '../../src';
import { EXTERNAL, expectScores, INTERNAL } from '../support/metrics';
import { createBlobs, createNoisyLabels } from '../support/data';

const { X } = createBlobs(90, 2, 3);
const { yTrue: classes, yPred: clusters } = createNoisyLabels(90, 4);
const yPred = clusters.map((cluster, row) => (row % 7 ? cluster : -1));
const isKnown = (_, row) => row % 3 > 0;

describe.each(['cluster', 'singletons', 'exclude'])('with noise: %p', (noise) => {
  const known = new ClusteringMetric(classes.filter(isKnown), yPred.filter(isKnown), { noise });
  const whole = new ClusteringMetric({ X, yPred, noise });

  test.each([
    [null, [null, undefined, '']],
    ['', [null, '']],
    [-1, [-1]],
    [-1, ['-1', '-1.0', -1n]],
    ['unknown', ['unknown']],
  ])(
    'unlabeled: %p excludes samples labeled %p from external scores only',
    (unlabeled, sentinels) => {
      const yTrue = classes.map((name, row) =>
        isKnown(name, row) ? name : sentinels[(row / 3) % sentinels.length],
      );
      const settings = { noise, unlabeled };
      const cm = new ClusteringMetric(yTrue, yPred, { X, ...settings });
      const counted = ClusteringMetric.fromCounts(
        yTrue.map((name, row) => [name, yPred[row], 1]),
        settings,
      );
      for (const scores of [
        cm.getMetricsByListNames(EXTERNAL),
        counted.getMetricsByListNames(EXTERNAL),
        cm.compare({ yPred }, EXTERNAL).scores.yPred,
      ]) {
        expectScores(scores, known.getMetricsByListNames(EXTERNAL));
      }
      expect(cm.contingencyMatrix().classes).toEqual([0, 1, 2, 3]);
      expect(cm.getMetricsByListNames(INTERNAL)).toEqual(whole.getMetricsByListNames(INTERNAL));
      expect(cm.coverage()).toBe(whole.coverage());
    },
  );
});

test('without unlabeled, -1 is a class and a missing label throws', () => {
  expect(new ClusteringMetric([-1, 0], [0, 0]).counts()).toHaveLength(2);
  for (const missing of [null, '']) {
    expect(() => new ClusteringMetric([missing], [0])).toThrow('set unlabeled: null');
  }
});

test('ARS is undefined if every sample is unlabeled', () => {
  const cm = new ClusteringMetric([null, null], [0, 1], { unlabeled: null });
  expect(cm.ARS()).toBe(0);
  expect(() => cm.ARS({ forceFinite: false })).toThrow('every sample is excluded');
});
