/** Compares the nearest clusters of every strategy with the reference implementation. */
import { ClusteringMetric } from '../../src';
import * as nearestCentroid from '../../src/geometry/centroids/nearest-centroid';
import * as passes from '../../src/geometry/pairwise/passes';
import * as quantizedFilter from '../../src/geometry/nearest-cluster/quantized-filter';
import * as branchAndBound from '../../src/geometry/nearest-cluster/branch-and-bound';
import * as sorting from '../../src/geometry/planners/sorting';
import { expectScores } from '../support/metrics';
import { createBlobs, PROBE_CALL_COUNT, createArray } from '../support/data';
import * as reference from '../support/reference-internal';

const { DISTANCES } = reference;

afterEach(() => jest.restoreAllMocks());

/** Checks both reports of `cm`, for all rows and for a subsample, against the reference on `X`. */
function expectReferenceScores(cm, { X, yPred }, distance, sampleSize) {
  const silhouettes = reference.computeSilhouettes(X, yPred, distance);
  const nearest = reference.findNearestClusters(X, yPred, distance);
  for (const options of [{ sampleSize, seed: 3 }, {}]) {
    const rows = cm.sampleReport(options);
    const indices = rows.map(({ index }) => index);
    expect(indices).toEqual([...new Set(indices)].sort((a, b) => a - b));
    expect(indices).toHaveLength(options.sampleSize ?? X.length);
    expect(rows.map(({ cluster, nearestCluster }) => [cluster, nearestCluster])).toEqual(
      indices.map((index) => [yPred[index], nearest[index]]),
    );
    expectScores(
      rows.map(({ silhouette }) => silhouette),
      indices.map((index) => silhouettes[index]),
      1e-11,
    );
    for (const { cluster, nearestCluster } of cm.clusterReport(options)) {
      const nearestLabels = indices
        .filter((index) => yPred[index] === cluster)
        .map((i) => nearest[i]);
      const countRows = (label) => nearestLabels.filter((other) => other === label).length;
      const [mode = null] = [...new Set(nearestLabels)]
        .sort()
        .sort((a, b) => countRows(b) - countRows(a));
      expect(nearestCluster).toBe(mode);
    }
  }
}

/** Relabels clusters so that label order differs from both code order and row order. */
function toStringLabels({ X, yPred }) {
  return { X, yPred: yPred.map((k) => `cluster ${(7 * k + 5) % 97}`) };
}

describe.each(Object.keys(DISTANCES))('under %s distance', (name) => {
  const data = toStringLabels(createBlobs(150, 5, 14, { spread: 1 }));
  const matrix = data.X.map((a) => data.X.map((b) => DISTANCES[name](a, b)));

  test.each([
    ['by name', { distance: name }],
    ['by function', { distance: DISTANCES[name] }],
    ['by matrix', { distance: 'precomputed', X: matrix }],
  ])('nearestCluster matches the reference, %s', (_, settings) => {
    expectReferenceScores(
      new ClusteringMetric({ ...data, ...settings }),
      data,
      DISTANCES[name],
      20,
    );
  });
});

test.each([
  ['the all-pairs pass', createBlobs(2200, 12, 3), 'manhattan', [passes, 'reduceAllPairs']],
  [
    'the quantized filter',
    createBlobs(2200, 96, 12, { spread: 0.2 }),
    'euclidean',
    [quantizedFilter, 'boundByQuantization'],
  ],
  [
    'pruning',
    createBlobs(4600, 2, 12, { spread: 9 }),
    'euclidean',
    [branchAndBound, 'refineNearestClusters'],
  ],
  [
    'many centroids',
    createBlobs(1300, 3, 600),
    'sqeuclidean',
    [nearestCentroid, 'findNearestCentroids'],
  ],
])('nearestCluster matches the reference with %s', (_, { X, yPred }, distance, strategy) => {
  jest.spyOn(sorting, 'isSortingCheaper').mockReturnValue(false);
  const spy = jest.spyOn(...strategy);
  const data = { X, yPred: yPred.map(String) };
  expectReferenceScores(
    new ClusteringMetric({ ...data, distance }),
    data,
    DISTANCES[distance],
    1200,
  );
  expect(spy).toHaveBeenCalledTimes(2);
});

test('nearestCluster is exact for a row that exhausts its lower bounds', () => {
  // Concentric rings have the same centroid, so pruning can't distinguish them.
  const rings = createArray(60, (i) => {
    const [radius, angle] = [2 + (i % 6), (Math.floor(i / 6) * Math.PI) / 5];
    return [radius * Math.cos(angle), radius * Math.sin(angle)];
  });
  const distantBlobs = createBlobs(4600, 2, 12, { spread: 200 });
  const data = {
    X: [...distantBlobs.X, ...rings],
    yPred: [...distantBlobs.yPred, ...createArray(60, (i) => 20 + (i % 6))].map(String),
  };
  const pass = jest.spyOn(passes, 'reduceAllPairs');
  expectReferenceScores(new ClusteringMetric(data), data, DISTANCES.euclidean, 4000);
  expect(pass.mock.lastCall[3].length).toBeLessThan(500);
});

describe('sampleReport', () => {
  const X = [[0], [1], [5], [6], [2], [30]];
  const yPred = [0, 0, 1, 1, -1, -1];

  test('includes the class with yTrue, and omits excluded noise', () => {
    const yTrue = ['a', '?', 'b', 'b', 'a', 'a'];
    const cm = new ClusteringMetric({ X, yPred, yTrue, unlabeled: '?', noise: 'exclude' });
    expect(cm.sampleReport()).toStrictEqual([
      { index: 0, cluster: 0, silhouette: 4.5 / 5.5, nearestCluster: 1, class: 'a' },
      { index: 1, cluster: 0, silhouette: 3.5 / 4.5, nearestCluster: 1, class: null },
      { index: 2, cluster: 1, silhouette: 3.5 / 4.5, nearestCluster: 0, class: 'b' },
      { index: 3, cluster: 1, silhouette: 4.5 / 5.5, nearestCluster: 0, class: 'b' },
    ]);
  });

  test('reports noise singletons with the noise label', () => {
    const rows = new ClusteringMetric({ X, yPred, noise: 'singletons' }).sampleReport();
    expect([rows[0], rows[4]]).toStrictEqual([
      { index: 0, cluster: 0, silhouette: 0.5, nearestCluster: -1 },
      { index: 4, cluster: -1, silhouette: 0, nearestCluster: 0 },
    ]);
  });

  test('returns the fallback and a null nearestCluster if SI is undefined', () => {
    const cm = new ClusteringMetric({ X: [[0], [1]], yPred: [7, 7] });
    expect(cm.sampleReport()[1]).toEqual({
      index: 1,
      cluster: 7,
      silhouette: -1,
      nearestCluster: null,
    });
    expect(cm.sampleReport({ finiteValue: NaN })).toEqual([]);
    expect(() => cm.sampleReport({ forceFinite: false })).toThrow('SI is undefined');
  });

  test('returns the same subsample if SI is undefined', () => {
    const cm = new ClusteringMetric(createBlobs(50, 2, 3));
    const sample = { sampleSize: 5, seed: 2 };
    const indices = cm.sampleReport(sample).map(({ index }) => index);
    const oneCluster = { ...sample, yPred: createArray(50, () => 0) };
    expect(cm.sampleReport(oneCluster).map(({ index }) => index)).toEqual(indices);
    expect([...cm.SI({ ...oneCluster, multiOutput: true })]).toEqual(
      createArray(50, (row) => (indices.includes(row) ? -1 : NaN)),
    );
  });

  test('reuses the distances of an asynchronous SI', async () => {
    const distance = jest.fn(DISTANCES.euclidean);
    const cm = new ClusteringMetric({ X, yPred, distance });
    await cm.getMetricsAsync(['SI']);
    expect([cm.sampleReport().length, cm.clusterReport().length]).toEqual([6, 3]);
    expect(distance).toHaveBeenCalledTimes(15 + PROBE_CALL_COUNT);
  });

  test('throws RangeError above 5,000,000 rows and suggests sampleSize', () => {
    const labels = new Int32Array(5_000_001).fill(1, 9);
    const cm = new ClusteringMetric({ X: { data: labels, columns: 1 }, yPred: labels });
    expect(() => cm.sampleReport()).toThrow(
      '5,000,001 rows; expected at most 5,000,000. Pass sampleSize',
    );
    expect(cm.sampleReport({ sampleSize: 2 })).toHaveLength(2);
  });
});
