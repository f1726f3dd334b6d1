/**
 * Compares the quantized filter and centroid pruning with the reference implementation, per row.
 */
import { ClusteringMetric } from '../../src';
import * as nearestCentroid from '../../src/geometry/centroids/nearest-centroid';
import * as compile from '../../src/distance/simd/compile';
import * as instancePool from '../../src/distance/simd/instance-pool';
import * as passes from '../../src/geometry/pairwise/passes';
import * as quantizedFilter from '../../src/geometry/nearest-cluster/quantized-filter';
import * as branchAndBound from '../../src/geometry/nearest-cluster/branch-and-bound';
import * as tiling from '../../src/geometry/tiling';
import { readInputs } from '../../src/input/inputs';
import { readPoints } from '../../src/input/points';
import { createLazy } from '../../src/jobs/lazy';
import { InstanceCache } from '../../src/scoring/instance-cache';
import { getGeometryCache } from '../../src/scoring/internal';
import { expectScores } from '../support/metrics';
import { createBlobs, createRandom, shuffleArray, createArray } from '../support/data';
import * as reference from '../support/reference-internal';

const { refineNearestClusters, BOUNDS_PER_ROW } = branchAndBound;
const { euclidean } = reference.DISTANCES;
const expectClose = (actual, expected) => expectScores(actual, expected, 1e-11, 1e-2);
const runJob = (job) => createLazy([], 0, () => job).resolve();
const createOverlappingBlobs = (n, d, k, seed = 1) =>
  createBlobs(n, d, k, { spread: 2 / Math.sqrt(d), seed });
const mapCoordinates = (data, convert) => ({
  ...data,
  X: data.X.map((row, i) => row.map((x, k) => convert(x, i, k))),
});

afterEach(() => jest.restoreAllMocks());

/** Runs the filter regardless of cost. Returns the fraction of rows with one remaining cluster. */
function expectFilterExact({ X, yPred }) {
  const { partition } = getGeometryCache(
    new InstanceCache(readInputs([{ X, yPred }], readPoints)),
    'test',
  );
  const space = { distance: 'euclidean', points: readPoints(X) };
  const { rows, clusterOf, sizes } = partition;
  let separation = Infinity;
  const means = X.map((x, row) => {
    const sums = new Float64Array(sizes.length).with(clusterOf[row], Infinity);
    X.forEach((y, other) => {
      sums[clusterOf[other]] += euclidean(x, y);
      if (clusterOf[other] !== clusterOf[row]) separation = Math.min(separation, euclidean(x, y));
    });
    return sums.map((sum, k) => sum / sizes[k]);
  });
  const min = means.map((each) => Math.min(...each));

  const topBounds = runJob(quantizedFilter.boundByQuantization(space, partition));
  const tooHigh = topBounds.bounds.filter((bound, index) => {
    const isBound = index % BOUNDS_PER_ROW < sizes.length - 1;
    return (
      isBound &&
      !(bound <= means[rows[Math.floor(index / BOUNDS_PER_ROW)]][topBounds.clusters[index]])
    );
  });
  expect([...tooHigh]).toEqual([]);
  expectScores(
    runJob(refineNearestClusters(space, partition, topBounds)).nearest.means,
    min,
    1e-12,
    0,
  );
  expectScores(
    runJob(quantizedFilter.findSeparationByFilter(space, partition)),
    { separation },
    1e-12,
    0,
  );
  return (
    rows.filter((row, i) => topBounds.bounds[BOUNDS_PER_ROW * i + 1] >= min[row]).length / X.length
  );
}

describe('the quantized filter', () => {
  test.each([1, 2, 3, 8, 9, 31])('is exact for every row count modulo 16, with %i columns', (d) => {
    for (let n = 121; n <= 137; n++)
      expectFilterExact(createOverlappingBlobs(n, d, 3 + (n % 5), n));
  });

  test.each([0, 1e-9, 1e-6])(
    'is exact for seven clusters that differ by %p',
    (relativeDifference) => {
      const { X } = createOverlappingBlobs(40, 20, 1);
      const random = createRandom(2);
      const copies = createArray(7, () =>
        X.map((row) => row.map((x) => x * (1 + relativeDifference * random.normal()))),
      );
      expectFilterExact({ X: copies.flat(), yPred: createArray(280, (i) => Math.floor(i / 40)) });
    },
  );

  test.each([
    ['one cell of -9999 in the first row', (x, i, k) => (i + k === 0 ? -9999 : x)],
    ['a fill value of 1e37', (x, i) => (i === 7 ? 1e37 : x)],
    ['a fill value of 1e99', (x, i) => (i === 7 ? -1e99 : x)],
    ['an offset of 1.7e12', (x) => x + 1.7e12],
    ['a unit of 1e-90', (x) => x * 1e-90],
    ['a unit of 1e90', (x) => x * 1e90],
    ['columns of very different scales', (x, _, k) => x * 10 ** (k - 12)],
    ['rows of zeros', (x, i) => (i % 9 ? x : 0)],
  ])('is exact, and prunes all clusters but one for most rows, with %s', (_, convert) => {
    expect(
      expectFilterExact(mapCoordinates(createOverlappingBlobs(300, 24, 6), convert)),
    ).toBeGreaterThan(0.9);
  });

  test.each([
    ['mostly rows of zeros', (x, i) => (i % 9 ? 0 : 1e-30 * x)],
    ['rows of very different lengths', (x, i) => x * 10 ** ((i % 60) - 30)],
    ['many fill values', (x, i, k) => ((i * k) % 11 === 3 ? -9999 : x)],
    ['a few distinct rows', (_, i, k) => ((i % 5) * k) % 3],
    ['only one point', () => 1],
    ['one column that fills 16 bits', (x, _, k) => (k === 0 ? Math.sign(x) : 0)],
  ])('is exact with %s', (_, convert) => {
    expectFilterExact(mapCoordinates(createOverlappingBlobs(300, 24, 6), convert));
  });

  test.each([1e-3, 1e3])(
    'is exact if some tiles fall back to the scalar loop, in units of %p',
    (unit) => {
      const { acquireKernel } = instancePool;
      let tile = 0;
      jest
        .spyOn(instancePool, 'acquireKernel')
        .mockImplementation((...args) => (tile++ % 2 ? undefined : acquireKernel(...args)));
      jest.spyOn(compile, 'disableKernel').mockImplementation(() => {});
      jest.spyOn(tiling, 'getMaxPanelRows').mockReturnValue(64);
      expect(
        expectFilterExact(mapCoordinates(createOverlappingBlobs(300, 24, 6), (x) => x * unit)),
      ).toBeGreaterThan(0.9);
    },
  );

  test('refines several tiles if bounds cannot distinguish the nearest pairs', () => {
    jest.spyOn(tiling, 'getMaxPanelRows').mockReturnValue(32);
    for (const seed of [1, 2, 3]) {
      // Twelve rows get a near duplicate in another cluster, closer than int16 resolves.
      const { X, yPred } = createOverlappingBlobs(300, 24, 6, seed);
      const nearDuplicates = createArray(12, (i) => X[i].map((x) => x + 1e-7 * (i + 1)));
      expectFilterExact({
        X: [...X, ...nearDuplicates],
        yPred: [...yPred, ...createArray(12, (i) => (yPred[i] + 1) % 6)],
      });
    }
  });

  test('is selected for SI, subsampled SI and DI on overlapping clusters', () => {
    const data = createOverlappingBlobs(2200, 96, 12);
    const spies = [
      jest.spyOn(quantizedFilter, 'boundByQuantization'),
      jest.spyOn(quantizedFilter, 'findSeparationByFilter'),
    ];
    const cm = new ClusteringMetric(data);
    const expected = reference.computeSilhouettes(data.X, data.yPred);
    expectClose(cm.SI({ multiOutput: true }), expected);
    const sampled = cm.SI({ sampleSize: 900, multiOutput: true });
    expectClose(
      sampled,
      expected.map((value, row) => (Number.isNaN(sampled[row]) ? NaN : value)),
    );
    expectClose([cm.DI()], [new ClusteringMetric(data).getMetricsByListNames(['DI', 'DHI']).DI]);
    expect(spies.map(({ mock }) => mock.calls.length)).toEqual([2, 1]);
  });
});

describe('centroid pruning', () => {
  const { X, yPred } = createBlobs(4600, 2, 12, { spread: 9 });

  /** Counts the strategies that `computeScores` runs. A refinement without the filter is pruning. */
  function countStrategyCalls(computeScores) {
    const filterSpy = jest.spyOn(quantizedFilter, 'boundByQuantization').mockClear();
    const refineSpy = jest.spyOn(branchAndBound, 'refineNearestClusters').mockClear();
    const pass = jest.spyOn(passes, 'reduceAllPairs').mockClear();
    computeScores();
    const [filterCount, refineCount] = [filterSpy, refineSpy].map(({ mock }) => mock.calls.length);
    const fullPassCount = pass.mock.calls.filter(
      ([, , , sample]) => !(sample?.length < 500),
    ).length;
    return { pruningCount: refineCount - filterCount, filterCount, fullPassCount };
  }

  test('is selected for well-separated clusters, and is exact', () => {
    const cm = new ClusteringMetric({ X, yPred });
    expect(countStrategyCalls(() => cm.SI())).toEqual({
      pruningCount: 1,
      filterCount: 0,
      fullPassCount: 0,
    });
    expectClose(cm.SI({ multiOutput: true }), reference.computeSilhouettes(X, yPred));
  });

  test('is probed on random labels, and falls back to the quantized filter', () => {
    const cm = new ClusteringMetric({ X, yPred: shuffleArray(yPred, 1) });
    const probe = jest.spyOn(nearestCentroid, 'findNearestCentroids');
    expect(countStrategyCalls(() => cm.SI())).toEqual({
      pruningCount: 0,
      filterCount: 1,
      fullPassCount: 0,
    });
    expect(probe).toHaveBeenCalledTimes(1);
  });

  test('can fall back to the all-pairs pass, which is then reused for DHI and DI', () => {
    jest.spyOn(quantizedFilter, 'estimateFilterCost').mockReturnValue(Infinity);
    const within = jest.spyOn(passes, 'reduceIntraClusterPairs');
    const cm = new ClusteringMetric({ X, yPred: shuffleArray(yPred, 1) });
    const computeScores = () => [cm.SI(), cm.DHI(), cm.DI()];
    expect(countStrategyCalls(computeScores)).toEqual({
      pruningCount: 0,
      filterCount: 0,
      fullPassCount: 1,
    });
    expect(within).not.toHaveBeenCalled();
  });

  test('is skipped if the plan includes the all-pairs pass', () => {
    const computeScores = () =>
      new ClusteringMetric({ X, yPred }).getMetricsByListNames(['SI', 'DHI', 'DI']);
    expect(countStrategyCalls(computeScores)).toEqual({
      pruningCount: 0,
      filterCount: 0,
      fullPassCount: 1,
    });
  });

  test('is selected per candidate in compare if that is cheaper than a shared pass', () => {
    const separated = createBlobs(4600, 20, 30, { spread: 9 });
    const cm = new ClusteringMetric({ X: separated.X });
    const merged = separated.yPred.map((k) => Math.max(k, 1));
    const computeScores = () =>
      cm.compare({ found: separated.yPred, merged, again: merged }, ['SI']).scores;
    expect(countStrategyCalls(computeScores)).toEqual({
      pruningCount: 3,
      filterCount: 0,
      fullPassCount: 0,
    });
    expect(computeScores().merged.SI).toBe(cm.SI({ yPred: merged }));
  });
});
