/** Compares every strategy with the reference implementation, under each noise policy. */
import { ClusteringMetric } from '../../src';
import * as closedForm from '../../src/geometry/centroids/closed-form';
import * as quantizedFilter from '../../src/geometry/nearest-cluster/quantized-filter';
import * as branchAndBound from '../../src/geometry/nearest-cluster/branch-and-bound';
import * as passes from '../../src/geometry/pairwise/passes';
import * as distanceMatrix from '../../src/input/distance-matrix';
import * as bucketSort from '../../src/numeric/bucket-sort';
import * as coroutine from '../../src/numeric/coroutine';
import { expectScores } from '../support/metrics';
import { remapLabelsWithNoise, createBlobs, shuffleArray } from '../support/data';
import * as reference from '../support/reference-internal';

const { DISTANCES } = reference;
const expectClose = (actual, expected) => expectScores(actual, expected, 1e-10, 1e-2);
const toReportedLabel = (label) => (typeof label === 'string' ? -1 : label);

/** Inflates the cost of pairs, so that small inputs select the fast paths. */
function forceFastPaths() {
  const { estimatePairsCost } = coroutine;
  jest
    .spyOn(coroutine, 'estimatePairsCost')
    .mockImplementation((...args) => 1e6 * estimatePairsCost(...args));
}

function forcePruning() {
  forceFastPaths();
  jest.spyOn(quantizedFilter, 'estimateFilterCost').mockReturnValue(Infinity);
}

// Per strategy: a distance, a column count, a function that only it calls, and how to force it.
const STRATEGIES = {
  'the kernel': ['euclidean', 12, [passes, 'reduceAllPairs']],
  'a function': [DISTANCES.manhattan, 3, [passes, 'reduceAllPairs']],
  'a matrix': ['precomputed', 3, [distanceMatrix, 'assertDistanceMatrix']],
  'squared sums': ['sqeuclidean', 3, [closedForm, 'computeClosedFormSums']],
  cosine: ['cosine', 4, [closedForm, 'computeClosedFormSums']],
  correlation: ['correlation', 5, [closedForm, 'computeClosedFormSums']],
  'the quantized filter': [
    'euclidean',
    12,
    [quantizedFilter, 'boundByQuantization'],
    forceFastPaths,
  ],
  pruning: ['euclidean', 12, [branchAndBound, 'refineNearestClusters'], forcePruning],
  'sorted columns': ['manhattan', 3, [bucketSort, 'argsort'], forceFastPaths],
  'one sorted column': ['euclidean', 1, [bucketSort, 'argsort'], forceFastPaths],
};

afterEach(() => jest.restoreAllMocks());

function expectSampleReport(report, { rows, silhouettes, nearest }, { yTrue, yPred }) {
  const positions = report.map(({ index }) => rows.indexOf(index));
  expect(report).toEqual(
    positions.map((i) => ({
      index: rows[i],
      cluster: yPred[rows[i]],
      silhouette: expect.closeTo(silhouettes[i], 10),
      nearestCluster: toReportedLabel(nearest[i]),
      class: yTrue[rows[i]] === -1 ? null : yTrue[rows[i]],
    })),
  );
}

function expectClusterReport(report, { labels, silhouettes, nearest }) {
  // Noise singletons share the label -1, so only the other clusters are identified by label.
  const named = [...new Set(labels)].filter((label) => typeof label === 'number');
  expect(report).toHaveLength(new Set(labels).size);
  for (const cluster of named) {
    const own = [...labels.keys()].filter((i) => labels[i] === cluster);
    const countRows = (label) => own.filter((i) => nearest[i] === label).length;
    const [mode] = own
      .map((i) => nearest[i])
      .sort((a, b) => countRows(b) - countRows(a) || toReportedLabel(a) - toReportedLabel(b));
    expect(report.find((row) => row.cluster === cluster)).toMatchObject({
      size: own.length,
      silhouette: expect.closeTo(own.reduce((sum, i) => sum + silhouettes[i], 0) / own.length, 10),
      nearestCluster: toReportedLabel(mode),
    });
  }
}

describe.each(['cluster', 'singletons', 'exclude'])('with noise: %p', (noise) => {
  test.each(Object.keys(STRATEGIES))('%s matches the reference indexes and reports', (strategy) => {
    const [distance, width, spyTarget, force] = STRATEGIES[strategy];
    const computeDistance = DISTANCES[distance] ?? DISTANCES.manhattan;
    force?.();
    for (const seed of [0, 1, 2, 3]) {
      const { X, yPred: clean } = createBlobs(160 + seed, width, 12, { seed });
      const [yPred, other, yTrue] = [clean, shuffleArray(clean, seed), clean].map((labels, i) => {
        return remapLabelsWithNoise(labels, seed + 5 * i);
      });
      const input =
        distance === 'precomputed' ? X.map((a) => X.map((b) => computeDistance(a, b))) : X;
      const data = { X: input, yTrue, yPred, distance, noise, unlabeled: -1 };
      const createInstance = () => new ClusteringMetric(data);
      const computeIndexes = (labeling) => {
        const retained = reference.applyNoisePolicy(noise, X, labeling);
        return reference.computePairwiseIndexes(retained.X, retained.labels, computeDistance);
      };

      const strategySpy = jest.spyOn(...spyTarget).mockClear();
      const SI = createInstance().SI();
      expect(strategySpy).toHaveBeenCalled();
      const expectedScores = computeIndexes(yPred);
      expectClose({ SI, DHI: createInstance().DHI(), DI: createInstance().DI() }, expectedScores);
      const { scores } = createInstance().compare({ yPred, other }, ['SI', 'DHI', 'DI']);
      expectClose(scores.yPred, expectedScores);
      expectClose(scores.other, computeIndexes(other));

      const retained = reference.applyNoisePolicy(noise, X, yPred);
      const expected = {
        ...retained,
        silhouettes: reference.computeSilhouettes(retained.X, retained.labels, computeDistance),
        nearest: reference.findNearestClusters(retained.X, retained.labels, computeDistance),
      };
      for (const sampleSize of [undefined, 101]) {
        const report = createInstance().sampleReport({ sampleSize, seed });
        expect(report).toHaveLength(sampleSize ?? retained.rows.length);
        expectSampleReport(report, expected, data);
      }
      expectClusterReport(createInstance().clusterReport(), expected);
    }
  });
});

test.each(Object.keys(STRATEGIES))(
  '%s resolves a tied nearestCluster in label order',
  (strategy) => {
    const [distance, width, , force] = STRATEGIES[strategy];
    force?.();
    // Six clusters have the same points in different orders, so they tie for every other row.
    const { X: points } = createBlobs(30, width, 1);
    const names = [...'dfbeca'];
    const X = names.flatMap((_, k) => shuffleArray(points, k));
    const yPred = names.flatMap((name) => points.map(() => name));
    const matrix = X.map((a) => X.map((b) => DISTANCES.manhattan(a, b)));
    const cm = new ClusteringMetric({
      X: distance === 'precomputed' ? matrix : X,
      yPred,
      distance,
    });
    const listMismatches = (options) =>
      cm
        .sampleReport(options)
        .filter(({ cluster, nearestCluster }) => nearestCluster !== (cluster === 'a' ? 'b' : 'a'));
    expect([...listMismatches(), ...listMismatches({ sampleSize: 50 })]).toEqual([]);
    cm.DHI();
    expect(listMismatches()).toEqual([]);
  },
);

test.each(Object.keys(STRATEGIES))(
  '%s returns fallbacks and empty reports if every row is excluded',
  (strategy) => {
    const [distance, width, , force] = STRATEGIES[strategy];
    force?.();
    const { X, yPred } = createBlobs(20, width, 2);
    const cm = new ClusteringMetric({
      X: distance === 'precomputed' ? X.map((a) => X.map((b) => DISTANCES.manhattan(a, b))) : X,
      yPred: yPred.map(() => -1),
      noise: 'exclude',
      distance,
    });
    expect([cm.SI(), cm.SI({ sampleSize: 3 }), cm.DHI(), cm.DI()]).toEqual([-1, -1, 1e10, 0]);
    expect([cm.sampleReport({ sampleSize: 3 }), cm.clusterReport()]).toEqual([[], []]);
  },
);
