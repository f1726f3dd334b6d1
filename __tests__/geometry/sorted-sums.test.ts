/** Compares the sorting strategy for Manhattan sums with the reference implementation. */
import * as fc from 'fast-check';
import { ClusteringMetric } from '../../src';
import * as layout from '../../src/geometry/pairwise/layout';
import * as passes from '../../src/geometry/pairwise/passes';
import * as statistics from '../../src/geometry/pairwise/statistics';
import * as sorting from '../../src/geometry/planners/sorting';
import { SortedColumn } from '../../src/geometry/sorting/sorted-column';
import * as bucketSort from '../../src/numeric/bucket-sort';
import * as coroutine from '../../src/numeric/coroutine';
import { expectScores } from '../support/metrics';
import {
  remapLabelsWithNoise,
  createBlobs,
  createRandom,
  shuffleArray,
  createArray,
} from '../support/data';
import * as reference from '../support/reference-internal';

const { manhattan } = reference.DISTANCES;

/** Each maps a normal value, its cluster and its indices to an adversarial distribution. */
const HARD_DISTRIBUTIONS = {
  ties: (x) => Math.round(x),
  'signed zeros': (x) => (Math.abs(x) < 3 ? 0 * x : x),
  timestamps: (x) => 1.7e12 + Math.round(1000 * x),
  'tight clusters side by side, far from the rest': (x, k) => (k < 3 ? 1e9 + 1e-5 * x : x),
  float32: (x) => Math.fround(x),
  'an outlier': (x, _, row) => (row === 7 ? -1e99 : x),
  'every magnitude': (x) => Math.sign(x) * 10 ** ((37 * x) % 90),
  'a constant': (x, _, row, column) => (column > 0 || row === 0 ? x : 5),
};

function createAdversarialData(kind, n, d, k) {
  const { X, yPred } = createBlobs(n, d, k);
  const convert = (row, i) =>
    row.map((x, column) => HARD_DISTRIBUTIONS[kind](x, yPred[i], i, column));
  return { X: X.map(convert), yPred };
}

afterEach(() => jest.restoreAllMocks());

describe('sorted sums', () => {
  beforeEach(() => jest.spyOn(sorting, 'isSortingCheaper').mockReturnValue(true));

  function expectReferenceScores({ X, yPred }, settings, format = (row) => row) {
    const cm = new ClusteringMetric({ X: X.map(format), yPred, ...settings });
    const retained = reference.applyNoisePolicy(settings.noise, X, yPred);
    const silhouettes = reference.computeSilhouettes(retained.X, retained.labels, manhattan);
    for (const sampleSize of [undefined, 2, retained.rows.length - 1]) {
      const report = cm.sampleReport({ sampleSize });
      expect(report).toHaveLength(sampleSize ?? retained.rows.length);
      expectScores(
        report.map(({ silhouette }) => silhouette),
        report.map(({ index }) => silhouettes[retained.rows.indexOf(index)]),
        1e-13,
      );
    }
    const { DHI } = reference.computePairwiseIndexes(retained.X, retained.labels, manhattan);
    expectScores([cm.DHI()], [DHI], 1e-13, 0);
  }

  describe.each(Object.keys(HARD_DISTRIBUTIONS))('of %s', (kind) => {
    test.each(['cluster', 'singletons', 'exclude'])(
      'match the reference with noise: %p',
      (noise) => {
        const pass = jest.spyOn(passes, 'reduceAllPairs');
        for (const [distance, d] of Object.entries({ manhattan: 3, euclidean: 1 })) {
          const { X, yPred } = createAdversarialData(kind, 200 + d, d, 6);
          const format = kind === 'float32' ? (row) => Float32Array.from(row) : undefined;
          expectReferenceScores(
            { X, yPred: remapLabelsWithNoise(yPred, d) },
            { distance, noise },
            format,
          );
        }
        expect(pass).not.toHaveBeenCalled();
      },
    );
  });

  test('are accurate just below a large cluster that has a lower outlier', () => {
    const random = createRandom(1);
    const large = [...createArray(1e5, random.uniform), -1e5 * Math.PI];
    const small = createArray(10, () => -random.uniform());
    const X = { data: [...small, ...large], columns: 1 };
    const yPred = X.data.map((_, row) => Number(row < small.length));
    const sumTo = (cluster, x) => cluster.reduce((sum, y) => sum + Math.abs(x - y), 0);
    expectScores(
      new ClusteringMetric({ X, yPred }).SI({ multiOutput: true }),
      small.map((x) => 1 - sumTo(small, x) / 9 / (sumTo(large, x) / large.length)),
      2e-14,
    );
  });

  test('throw RangeError above 1e12 row-cluster pairs', () => {
    const yPred = new Int32Array(2e6).map((_, row) => row % 500_001);
    const cm = new ClusteringMetric({ X: { data: yPred, columns: 1 }, yPred });
    expect(() => cm.SI()).toThrow('2,000,000 rows by 500,001');
  });

  // The table has at least 8 doubles per row of X, so 20 clusters take 3 blocks.
  test.each([1, 3, 65])('match the reference in several blocks, with %i columns', (columnCount) => {
    jest.spyOn(layout, 'getMemoryBudget').mockReturnValue(1);
    const sweepSpy = jest.spyOn(SortedColumn.prototype, 'startSweep');
    const data = createBlobs(120, columnCount, 20);
    new ClusteringMetric(data).SI({ distance: 'manhattan' });
    expect(sweepSpy).toHaveBeenCalledTimes(3 * columnCount);
    const yPred = remapLabelsWithNoise(data.yPred, 1);
    expectReferenceScores({ ...data, yPred }, { distance: 'manhattan', noise: 'exclude' });
  });

  test('match the reference on small grids', () => {
    const point = fc.tuple(fc.nat(3), fc.nat(2), fc.integer({ min: -1, max: 3 }));
    const points = fc.array(point, { maxLength: 25, size: 'max' });
    const property = fc.property(points, (more) => {
      const all = [...more, [0, 0, 0], [1, 2, 0], [3, 1, 1]];
      for (const width of [1, 2]) {
        const data = { X: all.map((row) => row.slice(0, width)), yPred: all.map((row) => row[2]) };
        expectReferenceScores(data, { distance: 'manhattan', noise: 'exclude' });
      }
    });
    return fc.assert(property, { seed: 1, numRuns: 150 });
  });
});

describe('bucket sort', () => {
  /** Returns the result of `sort`, and the number of values that its passes read. */
  function countReads(sort) {
    const iterateSpy = jest.spyOn(coroutine, 'iterateChunks').mockClear();
    const result = coroutine.runToCompletion(sort);
    return { result, readCount: iterateSpy.mock.calls.reduce((sum, [count]) => sum + count, 0) };
  }

  // A level has four passes, and the insertion sort one.
  test.each(Object.keys(HARD_DISTRIBUTIONS))('sorts %s in a bounded number of levels', (kind) => {
    const values = Float64Array.from(createAdversarialData(kind, 70_000, 1, 6).X.flat());
    const { result: order, readCount } = countReads(bucketSort.argsort(values.slice()));
    expect(new Set(order).size).toBe(values.length);
    expect(order.findIndex((index, i) => i > 0 && values[index] < values[order[i - 1]])).toBe(-1);
    expect((readCount / values.length - 1) / 4).toBeLessThan(kind === 'every magnitude' ? 17 : 3);

    const sorted = values.slice();
    coroutine.runToCompletion(bucketSort.sortValues(sorted));
    expect(sorted.findIndex((value, i) => value !== values[order[i]])).toBe(-1);
  });

  test('splits a bucket that holds all values but an outlier, and sorts a subnormal range', () => {
    const values = Float64Array.from([1, ...createArray(99, (i) => (99 - i) * Number.MIN_VALUE)]);
    const { result: order, readCount } = countReads(bucketSort.argsort(values));
    expect([...order]).toEqual(createArray(100, (i) => 99 - i));
    expect(readCount).toBe(4 * 100 + 4 * 99 + 100);
  });
});

describe('the sorting strategy', () => {
  const data = { ...createBlobs(3000, 4, 5), distance: 'manhattan' };

  /** Returns the number of columns that `call` sorts, and of passes that it runs. */
  function countSortsAndPasses(call, input = data) {
    const spies = [jest.spyOn(bucketSort, 'argsort'), jest.spyOn(passes, 'reduceAllPairs')];
    for (const spy of spies) spy.mockClear();
    call(new ClusteringMetric(input));
    return spies.map(({ mock }) => mock.calls.length);
  }

  test('sorts each column once for all indexes, reports, subsamples and candidates', () => {
    const other = shuffleArray(data.yPred, 1);
    const computeScores = (cm) => {
      cm.getMetricsByListNames(['SI', 'DHI']);
      cm.sampleReport({ sampleSize: 2000 });
      cm.SI({ yPred: other });
      cm.compare({ other, again: other }, ['SI', 'DHI']);
    };
    expect(countSortsAndPasses(computeScores)).toEqual([4, 0]);
  });

  test('limits its table of sums to 32 MB', () => {
    const { accumulateRowSums } = statistics;
    let longest = 0;
    jest.spyOn(statistics, 'accumulateRowSums').mockImplementation((...args) => {
      longest = Math.max(longest, args[3].length);
      accumulateRowSums(...args);
    });
    new ClusteringMetric(createBlobs(20_000, 1, 400)).SI();
    expect(longest / 2 ** 22).toBeCloseTo(1, 2);
  });

  test('is not selected with an all-pairs pass, very many clusters, few rows or multi-column Euclidean rows', () => {
    const many = { ...data, yPred: createArray(3000, (row) => row >> 1) };
    expect(
      countSortsAndPasses((cm) => cm.getMetricsByListNames(['SI', 'DI']), {
        ...data,
        ...createBlobs(3000, 40, 3),
      }),
    ).toEqual([0, 1]);
    expect(countSortsAndPasses((cm) => cm.SI(), many)).toEqual([0, 1]);
    expect(countSortsAndPasses((cm) => cm.SI(), { ...data, ...createBlobs(30, 4, 3) })).toEqual([
      0, 1,
    ]);
    expect(countSortsAndPasses((cm) => cm.DHI(), createBlobs(3000, 2, 3))).toEqual([0, 1]);
  });

  test('is bit-identical in getMetricsAsync, reports progress in small increments, and can be aborted', async () => {
    // With this clock, the time slice expires after every step.
    let now = performance.now();
    jest.spyOn(performance, 'now').mockImplementation(() => (now += 3));
    const random = createRandom(1);
    const X = { data: new Float64Array(3e5).map(random.normal), columns: 3 };
    const large = { X, yPred: createArray(1e5, () => random.nextInt(60)), distance: 'manhattan' };
    const cm = new ClusteringMetric(large);
    const controller = new AbortController();
    const stop = {
      signal: controller.signal,
      onProgress: (progress) => progress > 0.5 && controller.abort('abort reason'),
    };
    await expect(cm.getMetricsAsync(['SI'], stop)).rejects.toBe('abort reason');

    const dict = { SI: { multiOutput: true }, DHI: null };
    const progressValues = [0];
    const onProgress = (progress) => progressValues.push(progress);
    const scores = await new ClusteringMetric(large).getMetricsAsync(dict, { onProgress });
    expect(scores).toEqual(cm.getMetricsByDict(dict));
    expect(
      Math.max(...progressValues.slice(1).map((progress, i) => progress - progressValues[i])),
    ).toBeLessThan(0.05);
  });
});
