import * as fc from 'fast-check';
import { ClusteringMetric } from '../../src';
import * as passes from '../../src/geometry/pairwise/passes';
import { expectScores } from '../support/metrics';
import { createBlobs, createArray } from '../support/data';
import * as reference from '../support/reference-internal';

const sortUnique = (labels) => [...new Set(labels)].sort((a, b) => a - b);

/** Returns the mode of `labels`, its fraction, and the number of distinct labels. */
function findMode(labels) {
  const count = (label) => labels.filter((each) => each === label).length;
  const [top = null] = sortUnique(labels).sort((a, b) => count(b) - count(a));
  return [top, top === null ? null : count(top) / labels.length, sortUnique(labels).length];
}

test('clusterReport and classReport match brute force, from labels and from counts', () => {
  const label = fc.integer({ min: -1, max: 4 }).map((x) => (x > 0 ? 12e5 / x : x));
  const samples = fc.array(fc.tuple(label, label), { minLength: 1, maxLength: 30, size: 'max' });
  const property = fc.property(samples, fc.constantFrom('cluster', 'exclude'), (all, noise) => {
    const scored = all.filter(([, cluster]) => noise === 'cluster' || cluster !== -1);
    const known = scored.filter(([name]) => name !== -1);
    const clusters = sortUnique(scored.map(([, b]) => b)).map((cluster) => {
      const [topClass, purity, classCount] = findMode(
        known.filter(([, b]) => b === cluster).map(([a]) => a),
      );
      const size = scored.filter(([, b]) => b === cluster).length;
      return { cluster, size, topClass, purity, classCount };
    });
    const classes = sortUnique(all.map(([a]) => a).filter((a) => a !== -1)).map((name) => {
      const size = all.filter(([a]) => a === name).length;
      const [topCluster, , clusterCount] = findMode(
        known.filter(([a]) => a === name).map(([, b]) => b),
      );
      const inTop = known.filter(([, b]) => b === topCluster);
      const hits = inTop.filter(([a]) => a === name).length;
      const [recall, precision] = [hits / size, hits && hits / inTop.length];
      return { class: name, size, topCluster, recall, precision, clusterCount };
    });
    const settings = { noise, unlabeled: -1 };
    for (const cm of [
      new ClusteringMetric(
        all.map(([a]) => a),
        all.map(([, b]) => b),
        settings,
      ),
      ClusteringMetric.fromCounts(
        all.map((pair) => [...pair, 1]),
        settings,
      ),
    ]) {
      expect([cm.clusterReport(), cm.classReport()]).toStrictEqual([clusters, classes]);
    }
  });
  return fc.assert(property, { seed: 1, numRuns: 300 });
});

test('clusterReport has a row per noise singleton, from labels and from counts', () => {
  const settings = { noise: 'singletons' };
  for (const cm of [
    new ClusteringMetric(['a', 'a', 'a', 'b'], [0, -1, -1, -1], settings),
    ClusteringMetric.fromCounts(
      [
        ['a', 0, 1],
        ['a', -1, 2],
        ['b', -1, 1],
      ],
      settings,
    ),
  ]) {
    const rows = cm.clusterReport();
    expect(rows.map(({ cluster }) => cluster)).toEqual([-1, -1, -1, 0]);
    expect(new Set(cm.contingencyMatrix().clusters).size).toBe(4);
    expect(rows.map(({ size, topClass, purity }) => `${size}${topClass}${purity}`).join()).toBe(
      '1a1,1a1,1b1,1a1',
    );
    expect(cm.classReport()[0]).toMatchObject({ size: 3, topCluster: -1, clusterCount: 3 });
  }
  const large = ClusteringMetric.fromCounts([['a', -1, 1e12]], settings);
  expect(large.classReport()[0].clusterCount).toBe(1e12);
  expect(() => large.clusterReport()).toThrow('clusterReport() has 1,000,000,000,000 rows');
});

describe('the silhouette column of clusterReport', () => {
  const { X, yPred } = createBlobs(60, 3, 4);

  test.each(Object.keys(reference.DISTANCES))(
    "is the mean of the cluster's silhouettes under %s",
    (distance) => {
      const each = reference.computeSilhouettes(X, yPred, reference.DISTANCES[distance]);
      const means = createArray(4, (k) => {
        const own = each.filter((_, row) => yPred[row] === k);
        return own.reduce((a, b) => a + b) / own.length;
      });
      const rows = new ClusteringMetric().clusterReport({ X, yPred, distance });
      expect(Object.keys(rows[0])).toEqual(['cluster', 'size', 'silhouette', 'nearestCluster']);
      expectScores(
        rows.map(({ silhouette }) => silhouette),
        means,
      );
    },
  );

  test('reuses the cache of SI, and applies sampleSize, noise and fallbacks', () => {
    const pass = jest.spyOn(passes, 'reduceAllPairs');
    const cm = new ClusteringMetric({ X, yPred, noise: 'exclude', noiseLabel: 0 });
    cm.SI();
    expect(cm.clusterReport().map(({ cluster }) => cluster)).toEqual([1, 2, 3]);
    expect(pass).toHaveBeenCalledTimes(1);
    const sampled = cm.clusterReport({ sampleSize: 1 }).map(({ silhouette }) => silhouette);
    expect(sampled.filter((value) => !Number.isNaN(value))).toEqual([cm.SI({ sampleSize: 1 })]);
    const oneCluster = { yPred: yPred.map(() => 1) };
    expect(cm.clusterReport(oneCluster)).toEqual([
      { cluster: 1, size: 60, silhouette: -1, nearestCluster: null },
    ]);
    expect(() => cm.clusterReport({ ...oneCluster, forceFinite: false })).toThrow(
      'SI is undefined',
    );
  });
});

test('the reports identify merged and split entities among a million records', () => {
  const yTrue = new Int32Array(1e6).map((_, i) => i >> 1);
  const yPred = yTrue.with(0, 1).with(999_999, 7e5);
  const cm = new ClusteringMetric(yTrue, yPred);
  const merges = cm.clusterReport().filter(({ classCount }) => classCount > 1);
  expect(merges).toEqual([{ cluster: 1, size: 3, topClass: 1, purity: 2 / 3, classCount: 2 }]);
  const splits = cm.classReport().filter(({ clusterCount }) => clusterCount > 1);
  expect(splits.map((row) => row.class)).toEqual([0, 499_999]);
  const merged = cm.classReport().filter(({ recall, precision }) => recall === 1 && precision < 1);
  expect(merged).toMatchObject([{ class: 1, precision: 2 / 3 }]);
});

test.each([
  [(cm) => cm.classReport(), 'classReport() requires yTrue'],
  [(cm) => cm.clusterReport({ distance: 'cosine' }), 'clusterReport() requires X'],
  [(cm) => cm.clusterReport({ sampleSize: 1 }), 'clusterReport() requires X'],
  [(cm) => cm.sampleReport(), 'sampleReport() requires X'],
  [(cm) => cm.clusterReport({ multiOutput: true }), 'clusterReport() has no option'],
  [() => new ClusteringMetric().clusterReport(), 'clusterReport() requires yPred'],
])('invalid report call %# throws with the missing input or unknown option', (call, message) => {
  expect(() => call(new ClusteringMetric({ yPred: [0, 1] }))).toThrow(message);
});
