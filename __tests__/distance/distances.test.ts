/** Compares the SIMD kernel, the scalar loop and tiling with the reference implementation. */
import { ClusteringMetric } from '../../src';
import * as instancePool from '../../src/distance/simd/instance-pool';
import * as tiling from '../../src/geometry/tiling';
import { expectScores, INTERNAL } from '../support/metrics';
import { createBlobs, shuffleArray, createArray } from '../support/data';
import * as reference from '../support/reference-internal';

const expectClose = (actual, expected) => expectScores(actual, expected, 1e-11, 1e-2);

function expectReferenceScores({ X, yPred }, distance = 'euclidean') {
  const dict = { SI: { distance }, DHI: { distance }, DI: { distance } };
  const expected = reference.computePairwiseIndexes(X, yPred, reference.DISTANCES[distance]);
  expectClose(new ClusteringMetric({ X, yPred }).getMetricsByDict(dict), expected);
}

/** Runs `use` on a fresh copy of the library, in a runtime with this WebAssembly.Module. */
async function withModule(Module, use) {
  const original = WebAssembly.Module;
  WebAssembly.Module = Module;
  try {
    await jest.isolateModulesAsync(async () => use((await import('../../src')).ClusteringMetric));
  } finally {
    WebAssembly.Module = original;
  }
}

afterEach(() => jest.restoreAllMocks());

describe('the SIMD kernel', () => {
  test.each([1, 2, 3, 4, 5, 7, 8, 9, 33])(
    'matches the reference for every row count modulo 8, with %i columns',
    (d) => {
      const acquire = jest.spyOn(instancePool, 'acquireKernel');
      for (let n = 61; n < 70; n++) {
        const data = createBlobs(n, d, 2 + (n % 3), { seed: n });
        for (const distance of ['euclidean', 'manhattan']) expectReferenceScores(data, distance);
      }
      expect(acquire).toHaveBeenCalledTimes(18);
    },
  );

  test('matches the reference on duplicate rows and on compact, distant clusters', () => {
    const { X, yPred } = createBlobs(90, 12, 4);
    const tight = X.map((row, i) => row.map((x) => 1e-4 * x + 1e7 * (yPred[i] >> 1)));
    expectReferenceScores({
      X: [...tight, ...tight.slice(0, 30)],
      yPred: [...yPred, ...yPred.slice(0, 30)],
    });
  });

  test('matches the scalar loop, which runs if WebAssembly is forbidden', async () => {
    const { X, yPred } = createBlobs(400, 10, 45);
    const data = { X: X.map((row, i) => row.map((x) => x + 1e9 * (yPred[i] % 2))), yPred };
    const forbidden = jest.fn(() => {
      throw new WebAssembly.CompileError('blocked by the content security policy');
    });
    await withModule(forbidden, (Restricted) => {
      const [actual, expected] = [Restricted, ClusteringMetric].map((Class) => {
        const cm = new Class(data);
        return {
          ...cm.getMetricsByListNames(INTERNAL),
          squared: cm.SI({ distance: 'sqeuclidean' }),
        };
      });
      expectScores(actual, expected, 1e-11, 0);
    });
    expect(forbidden).toHaveBeenCalledTimes(1);
  });

  test('is compiled lazily, and only once', async () => {
    const { Module } = WebAssembly;
    const compile = jest.fn((binary) => new Module(binary));
    await withModule(compile, (Fresh) => {
      const { X, yPred } = createBlobs(100, 2, 3);
      const cm = new Fresh({ X, yPred, yTrue: yPred });
      cm.getMetricsByListNames(['GAS', 'CHI']);
      expect(compile).toHaveBeenCalledTimes(0);
      cm.getMetricsByListNames(['SI', 'DI']);
      expect(compile).toHaveBeenCalledTimes(1);
    });
  });
});

test.each([4, 7, 40])(
  'SI, DHI and DI match the reference if clusters span panels of %i rows',
  (rows) => {
    jest.spyOn(tiling, 'getMaxPanelRows').mockReturnValue(rows);
    const { X } = createBlobs(150, 12, 3);
    const sizes = [1, 1, 2, 50, 3, 1, 41, 40, 4, 7];
    const yPred = shuffleArray(
      sizes.flatMap((size, cluster) => createArray(size, () => cluster)),
      1,
    );
    expectReferenceScores({ X, yPred });
    const cm = new ClusteringMetric({ X, yPred });
    expectClose([cm.DI({ useModified: true })], [reference.computeModifiedDunn(X, yPred)]);
    for (const [distance, computeDistance] of Object.entries(reference.DISTANCES)) {
      const expected = reference.computeSilhouettes(X, yPred, computeDistance);
      const sampled = cm.SI({ distance, sampleSize: 149, multiOutput: true });
      expectClose(sampled, expected.with(sampled.findIndex(Number.isNaN), NaN));
    }
  },
);

test('DBI, XBI, HI and DBCVI match the reference if centroids and nodes span several panels', () => {
  // At this width, a panel holds 128 rows.
  const { X, yPred } = createBlobs(450, 2, 150);
  const wide = X.map((row) => Object.assign(new Float32Array(8192), row));
  const narrow = wide.map(([x, y]) => [x, y]);
  const cm = new ClusteringMetric({ X: wide, yPred });
  const { DBI, XBI, HI } = reference.computeCentroidIndexes(narrow, yPred);
  expectClose(cm.getMetricsByListNames(['DBI', 'XBI', 'HI']), { DBI, XBI, HI });
  const many = createBlobs(6000, 2, 12, { spread: 30 });
  expectClose([new ClusteringMetric(many).DBCVI()], [reference.computeDbcv(many.X, many.yPred)]);
});
