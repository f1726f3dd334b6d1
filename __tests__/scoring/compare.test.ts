import { ClusteringMetric } from '../../src';
import * as layout from '../../src/geometry/pairwise/layout';
import * as passes from '../../src/geometry/pairwise/passes';
import { CODES, expectScores, INTERNAL } from '../support/metrics';
import {
  createBlobs,
  PROBE_CALL_COUNT,
  createRandom,
  shuffleArray,
  createArray,
} from '../support/data';
import { DISTANCES, computeModifiedDunn } from '../support/reference-internal';

const { X, yPred: right } = createBlobs(60, 2, 3, { spread: 10 });
const candidates = { random: shuffleArray(right, 1), right, same: right };
const cm = new ClusteringMetric({ X, yTrue: right, noise: 'exclude' });

test('compare scores each candidate, and selects the first optimum in either direction', () => {
  const { scores, best } = cm.compare(candidates, ['SI', 'DBI', 'ARS']);
  const separate = new ClusteringMetric({ X, yTrue: right, yPred: candidates.random });
  expectScores(scores.random, separate.getMetricsByListNames(['SI', 'DBI', 'ARS']));
  expect(best).toEqual({ SI: 'right', DBI: 'right', ARS: 'right' });
});

test('compare accepts a record of options and a Map of candidates', () => {
  const { scores } = cm.compare(new Map([['__proto__', right]]), { SI: { distance: 'manhattan' } });
  expect(Object.entries(scores)).toEqual([
    ['__proto__', { SI: cm.SI({ yPred: right, distance: 'manhattan' }) }],
  ]);
});

test('compare never selects an undefined score or an all-noise candidate', () => {
  const [one, nothing] = [0, -1].map((label) => right.map(() => label));
  const { scores, best } = cm.compare({ nothing, one, random: candidates.random }, [
    'CS',
    'ARS',
    'SSEI',
  ]);
  expect(scores.one.CS).toBe(1);
  expect(best).toMatchObject({ CS: 'random', SSEI: 'random' });
  expect(best.ARS).not.toBe('nothing');
  expect(cm.compare({ one }, ['SI']).best).toEqual({ SI: null });
});

test.each([
  [{ short: [0, 1] }, ['SI'], 'X has 60 rows, but candidates["short"] has 2'],
  [{ missing: undefined }, ['SI'], 'candidates["missing"] is null'],
  [
    new Map([
      [1, right],
      ['1', right],
    ]),
    ['SI'],
    'candidates has the key "1" twice',
  ],
  [[right], ['SI'], 'candidates is an array'],
  [new Map([[{ k: 2 }, right]]), ['SI'], 'A key of candidates is an object; expected a string or'],
  [new Map([[2n, right]]), ['SI'], 'A key of candidates is 2n'],
  [candidates, { SI: { multiOutput: true } }, 'SI in compare has no option "multiOutput"'],
])(
  'compare throws and compareAsync rejects on invalid arguments %#',
  async (input, names, message) => {
    expect(() => cm.compare(input, names)).toThrow(message);
    await expect(cm.compareAsync(input, names)).rejects.toThrow(message);
  },
);

test('compare returns coverage and clusterCount, and preserves the type of the best key', () => {
  const tenth = right.map((k, row) => (row < 6 ? k : -1));
  const { best, coverage, clusterCount } = cm.compare(
    new Map([
      [0, right],
      [1, tenth],
    ]),
    ['ARS'],
  );
  expect([best, coverage, clusterCount]).toEqual([{ ARS: 0 }, { 0: 1, 1: 0.1 }, { 0: 3, 1: 3 }]);
});

test('rows preserve the order and the keys of the candidates', async () => {
  const oneCluster = right.map((_, row) => (row < 30 ? 0 : -1));
  const byEps = new Map([0.5, 1, 'wide', 2.5].map((eps) => [eps, eps === 1 ? oneCluster : right]));
  const largest = Math.max(...createArray(3, (k) => right.filter((label) => label === k).length));
  const row = {
    coverage: 1,
    clusterCount: 3,
    largestShare: largest / 60,
    CS: 1,
    SI: cm.SI({ yPred: right }),
  };
  const expected = [
    { candidate: 0.5, ...row },
    { candidate: 1, coverage: 0.5, clusterCount: 1, largestShare: 0.5, CS: 1, SI: -1 },
    { candidate: 'wide', ...row },
    { candidate: 2.5, ...row },
  ];
  for (const method of ['compare', 'compareAsync']) {
    const { rows } = await cm[method](byEps, ['CS', 'SI']);
    expect(rows).toEqual(expected.map((each) => ({ ...each, SI: expect.closeTo(each.SI, 12) })));
    expect(Object.keys(rows[0])).toEqual([
      'candidate',
      'coverage',
      'clusterCount',
      'largestShare',
      'CS',
      'SI',
    ]);
  }
});

test('compare and getMetricsAsync accept more candidates or names than the argument limit', async () => {
  const many = new Map(
    createArray(130_000, (key) => [key, key === 129_999 ? [0, 0, 1] : [0, 1, 1]]),
  );
  const few = new ClusteringMetric({ X: [[0], [1], [9]], yTrue: [0, 0, 1], yPred: [0, 0, 1] });
  expect(few.compare(many, ['ARS']).best).toEqual({ ARS: 129_999 });
  const names = createArray(130_000, () => 'ARS');
  expect(await few.getMetricsAsync(names)).toEqual({ ARS: 1 });
  expect(few.compare({ right: [0, 0, 1] }, names).best).toEqual({ ARS: 'right' });
});

test.each(['cluster', 'singletons', 'exclude'])(
  'compare never selects one cluster plus noise by an internal index, noise: %p',
  (noise) => {
    const one = [0, 0, 0, 0, -1, -1];
    const metric = new ClusteringMetric({
      X: [[0], [1], [10], [11], [60], [90]],
      yTrue: one,
      noise,
    });
    const { best, scores } = metric.compare({ one, two: [0, 0, 1, 1, -1, -1] }, CODES, {
      minCoverage: 0,
    });
    expect(INTERNAL.filter((code) => best[code] === 'one')).toEqual([]);
    expect(best).toMatchObject({ SI: 'two', CHI: 'two', ARS: 'one' });
    expect(scores.one.SI).toBe(metric.SI({ yPred: one }));
    expect(metric.compare({ noNoise: one.map(() => 0) }, ['SSEI']).best.SSEI).toBe('noNoise');
  },
);

test.each([4096, 4097, 8193])('compare scores all of %i candidates', (count) => {
  const many = new Map(createArray(count, (key) => [key, [0, Number(key < count - 1), 1]]));
  const { best, rows } = new ClusteringMetric({ X: [[0], [1], [9]] }).compare(many, ['SI']);
  expect([best.SI, rows.length]).toEqual([count - 1, count]);
});

test('compare scores candidates that each exceed the memory budget of a batch', () => {
  const yPred = new Int32Array(2e6).map((_, row) => row & 1);
  const metric = new ClusteringMetric({ X: { data: yPred, columns: 1 } });
  const { scores } = metric.compare({ a: yPred, b: yPred }, { SI: { sampleSize: 2 } });
  expect(scores).toEqual({ a: { SI: 1 }, b: { SI: 1 } });
});

describe.each(['compare', 'compareAsync'])('minCoverage in %s', (method) => {
  // Two compact pairs have a higher silhouette than all the points.
  const X = [[0], [0.1], [2], [3], [4], [10], [10.1], [12], [13], [14]];
  const sweep = { few: [0, 0, -1, -1, -1, 1, 1, -1, -1, -1], all: [0, 0, 0, 0, 0, 1, 1, 1, 1, 1] };
  const excluding = new ClusteringMetric({ X, yTrue: sweep.all, noise: 'exclude' });

  test('excludes a mostly-noise candidate from best for every metric', async () => {
    const { best, scores } = await excluding[method](sweep, CODES);
    expect(scores.few.SI).toBeGreaterThan(scores.all.SI);
    expect(CODES.filter((code) => best[code] !== 'all')).toEqual([]);
  });

  test("can be set, and defaults to 0 under noise: 'cluster'", async () => {
    const findBestKey = async (metric, input, options) =>
      (await metric[method](input, ['SI'], options)).best.SI;
    expect(await findBestKey(excluding, sweep, { minCoverage: 0.4 })).toBe('few');
    expect(await findBestKey(excluding, { few: sweep.few }, { minCoverage: 0.41 })).toBeNull();
    expect(await findBestKey(new ClusteringMetric({ X }), { few: sweep.few })).toBe('few');
    await expect(findBestKey(excluding, sweep, { minCoverage: 80 })).rejects.toThrow('from 0 to 1');
  });
});

describe('compare with a shared pass', () => {
  afterEach(() => jest.restoreAllMocks());

  /**
   * Returns noisy labelings with the cluster `counts`, one of all singletons, and one of all noise.
   */
  function createLabelings(n, counts) {
    const random = createRandom(n);
    const createNoisy = (k) =>
      createArray(n, () => (random.uniform() < 0.15 ? -1 : random.nextInt(k)));
    return new Map(
      [...counts.map(createNoisy), createArray(n, Number), createArray(n, () => -1)].entries(),
    );
  }

  function expectSameAsSeparateCalls(metric, all, dict, { scores } = metric.compare(all, dict)) {
    for (const [key, yPred] of all) {
      const separate = Object.entries(dict).map(([code, options]) => [
        code,
        metric[code]({ ...options, yPred }),
      ]);
      expectScores(scores[key], Object.fromEntries(separate), 1e-11, 1e-2);
    }
  }

  describe.each(['cluster', 'singletons', 'exclude'])('with noise: %p', (noise) => {
    const data = createBlobs(200, 10, 4);
    const all = createLabelings(200, [1, 2, 3, 7, 20, 90]);
    const metric = new ClusteringMetric({ X: data.X, yTrue: data.yPred, noise });
    const createPairwiseOptions = (distance) => ({
      SI: { distance },
      DHI: { distance },
      DI: { distance },
    });

    test('equals separate calls for every metric', () => {
      expectSameAsSeparateCalls(metric, all, Object.fromEntries(CODES.map((code) => [code, null])));
    });

    test.each(Object.keys(DISTANCES))(
      'equals separate calls under %s distance, by name, precomputed and subsampled',
      (distance) => {
        expectSameAsSeparateCalls(metric, all, createPairwiseOptions(distance));
        expectSameAsSeparateCalls(metric, all, { SI: { distance, sampleSize: 170, seed: 3 } });
        const matrix = data.X.map((a) => data.X.map((b) => DISTANCES[distance](a, b)));
        expectSameAsSeparateCalls(
          new ClusteringMetric({ X: matrix, noise }),
          all,
          createPairwiseOptions('precomputed'),
        );
      },
    );

    test.each([['SI'], ['SI', 'DHI', 'DI']])(
      'calls a distance function once per pair: %#',
      (...codes) => {
        const distance = jest.fn(DISTANCES.manhattan);
        const dict = Object.fromEntries(codes.map((code) => [code, { distance }]));
        const comparison = metric.compare(all, dict);
        const probedCount = all.size - Number(noise === 'exclude'); // One labeling is all noise.
        expect(distance).toHaveBeenCalledTimes(19_900 + probedCount * PROBE_CALL_COUNT);
        expectSameAsSeparateCalls(metric, all, dict, comparison);
      },
    );
  });

  test('computes the diameters for DI with useModified', () => {
    const pass = jest.spyOn(passes, 'reduceAllPairs');
    const { X } = createBlobs(400, 30, 1);
    const all = createArray(6, (seed) =>
      shuffleArray(
        createArray(400, (row) => row % 2),
        seed,
      ),
    );
    const { rows } = new ClusteringMetric({ X }).compare(new Map(all.entries()), {
      DI: { useModified: true },
    });
    expect(pass).toHaveBeenCalledTimes(1);
    expectScores(
      rows.map(({ DI }) => DI),
      all.map((yPred) => computeModifiedDunn(X, yPred)),
    );
  });

  test('separates requests with different distances or subsamples', () => {
    const metric = new ClusteringMetric({ X: createBlobs(300, 10, 4).X, noise: 'exclude' });
    expectSameAsSeparateCalls(metric, createLabelings(300, [2, 3, 5, 8]), {
      SI: { sampleSize: 200, seed: 1 },
      silhouetteIndex: { sampleSize: 200, seed: 2 },
      DHI: { distance: 'manhattan' },
      DI: { distance: 'cosine' },
      dunnIndex: { distance: 'sqeuclidean' },
    });
    expectSameAsSeparateCalls(metric, createLabelings(300, [2, 3, 5, 8]), {
      DHI: null,
      dudaHartIndex: { distance: DISTANCES.manhattan },
    });
  });

  test('computes the union of the statistics that the candidates request', () => {
    // Only the last has so few rows that its subsample is all of them, so its SI joins DI's pass.
    const all = new Map(
      createArray(6, (i) => [i, createArray(60, (row) => (row % 3) - Number(i === 5))]),
    );
    const metric = new ClusteringMetric({ X, noise: 'exclude', distance: DISTANCES.manhattan });
    expectSameAsSeparateCalls(metric, all, { SI: { sampleSize: 50 }, DI: null });
  });

  test('selects a one-way layout if the partial sums exceed the memory budget', () => {
    const [n, d] = [200_000, 400];
    const selectLayout = (K) => {
      const partition = { rowCount: n, sampleCount: n, clusterCount: K, nonSingletonCount: K };
      return layout.selectTileLayout('euclidean', d, [partition, partition]);
    };
    expect([selectLayout(d).isSymmetric, selectLayout(d + 1).isSymmetric]).toEqual([true, false]);
    const many = { rowCount: 1e5, sampleCount: 1e5, clusterCount: 5e4, nonSingletonCount: 5e4 };
    const { rowSize } = layout.selectTileLayout(
      'euclidean',
      2,
      createArray(12, () => many),
    );
    expect(rowSize * 11 * 5e4).toBeLessThanOrEqual(2 ** 23);
  });

  test('splits many clusters into batches, bit-identically on workers', async () => {
    const [pass, layoutSpy] = [
      jest.spyOn(passes, 'reduceAllPairs'),
      jest.spyOn(layout, 'selectTileLayout'),
    ];
    const metric = new ClusteringMetric({ X: createBlobs(3000, 40, 1).X });
    const all = createLabelings(
      3000,
      createArray(45, (i) => 2 + 4 * i),
    );
    const comparison = metric.compare(all, ['SI', 'DHI', 'DI']);
    const batches = pass.mock.calls.map(([, partitions]) => partitions.length);
    expect([batches.length, batches[0] + batches[1]]).toEqual([2, 45]);
    expect(layoutSpy.mock.results.some(({ value }) => !value.isSymmetric)).toBe(true);
    expectSameAsSeparateCalls(metric, all, { SI: null, DHI: null, DI: null }, comparison);
    expect(await metric.compareAsync(all, ['SI', 'DHI', 'DI'])).toEqual(comparison);
  });

  test('scores candidates with thousands of clusters, bit-identically on workers', async () => {
    const metric = new ClusteringMetric({ X: createBlobs(4200, 40, 1).X });
    const all = createLabelings(4200, [2, 1000, 1100, 2200]);
    const comparison = metric.compare(all, ['SI', 'DI']);
    expectSameAsSeparateCalls(metric, all, { SI: null, DI: null }, comparison);
    expect(await metric.compareAsync(all, ['SI', 'DI'])).toEqual(comparison);
  });

  test('is not planned for sqeuclidean sums, which still report progress', async () => {
    let now = performance.now();
    jest.spyOn(performance, 'now').mockImplementation(() => (now += 3));
    const metric = new ClusteringMetric({ X: createBlobs(300, 10, 1).X, distance: 'sqeuclidean' });
    const onProgress = jest.fn();
    await metric.compareAsync(createLabelings(300, [2, 3, 4]), ['SI'], { onProgress });
    expect(onProgress.mock.calls.length).toBeGreaterThan(3);
  });

  test('is bit-identical in compareAsync, reports progress, and can be aborted', async () => {
    const metric = new ClusteringMetric({ X: createBlobs(4500, 60, 1).X });
    const all = createLabelings(4500, [2, 3, 4]);
    const onProgress = jest.fn();
    expect(await metric.compareAsync(all, ['SI'], { onProgress })).toEqual(
      metric.compare(all, ['SI']),
    );
    expect(onProgress.mock.calls.length).toBeGreaterThan(2);
    const controller = new AbortController();
    const options = {
      signal: controller.signal,
      onProgress: () => controller.abort('abort reason'),
    };
    await expect(metric.compareAsync(all, ['SI'], options)).rejects.toBe('abort reason');
  });
});
