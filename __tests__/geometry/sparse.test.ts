import * as fc from 'fast-check';
import { ClusteringMetric } from '../../src';
import * as tiling from '../../src/geometry/tiling';
import * as sparseRows from '../../src/numeric/sparse-rows';
import { createArray, createRandom, createBlobs, shuffleArray, toCsr } from '../support/data';
import { DISTANCE_SET, expectScores, INTERNAL } from '../support/metrics';
import * as reference from '../support/reference-internal';

const UNSUPPORTED = ['DBCVI', 'DRI', 'LDRI', 'KDI'];
const SUPPORTED = INTERNAL.filter((code) => !UNSUPPORTED.includes(code));
const DISTANCES = ['euclidean', 'sqeuclidean', 'cosine', 'manhattan'];
const NOISE_POLICIES = ['cluster', 'exclude', 'singletons'];

/** Stores each value as two halves, adds an explicit zero per row, and shuffles each row. */
function toNonCanonicalCsr(rows, seed) {
  const X = { data: [], indices: [], indptr: [0], shape: [rows.length, rows[0].length] };
  for (const row of rows) {
    const halves = row.flatMap((value, column) => (value === 0 ? [] : [[column, value / 2]]));
    for (const [column, value] of shuffleArray([...halves, ...halves, [0, 0]], seed)) {
      X.data.push(value);
      X.indices.push(column);
    }
    X.indptr.push(X.data.length);
  }
  return X;
}

/** Returns rows with about `density` nonzeros, of which some are duplicates or parallel. */
function createSparseRows({ n, d, k, density = 0.3, offset = 0, seed = 1 }) {
  const random = createRandom(seed);
  const X = [];
  for (let i = 0; i < n; i++) {
    const factor = [0, 0, 0, 0, 1, 3][i > 0 ? random.nextInt(6) : 0];
    const row = createArray(d, () => (random.uniform() < density ? random.normal() : 0));
    X.push(factor ? X[random.nextInt(i)].map((x) => factor * x) : row);
  }
  const yPred = createArray(n, () => random.nextInt(k + 1) - 1);
  return { X: offset ? X.map((row) => [...row, offset + random.uniform()]) : X, yPred };
}

/** Returns every supported result as a flat record of numbers and error messages. */
function computeResults(data, seed) {
  const cm = new ClusteringMetric(data);
  const results = { ...cm.getMetricsByListNames(SUPPORTED), DIm: cm.DI({ useModified: true }) };
  for (const distance of DISTANCES) {
    results[`DHI ${distance}`] = cm.DHI({ distance });
    for (const code of DISTANCE_SET) results[`${code} ${distance}`] = cm[code]({ distance });
    results[`SI subsample ${distance}`] = cm.SI({ distance, sampleSize: 5, seed });
    for (const { index, silhouette, nearestCluster } of cm.sampleReport({ distance })) {
      results[`silhouette ${distance} ${index}`] = silhouette;
      results[`nearest ${distance} ${index}`] = nearestCluster;
    }
    try {
      results[`DI ${distance}`] = cm.DI({ distance });
    } catch (error) {
      results[`DI ${distance}`] = error.message;
    }
  }
  return results;
}

test('SI equals the value of scikit-learn', () => {
  const X = {
    data: [1, 2, 1, 5, 6],
    indices: [0, 0, 1, 2, 2],
    indptr: [0, 1, 3, 4, 5],
    shape: [4, 3],
  };
  expect(new ClusteringMetric({ X, yPred: [0, 0, 1, 1] }).SI()).toBeCloseTo(0.789922612478665, 14);
});

test('every supported index equals its dense result', () => {
  const shapes = fc.record({
    n: fc.integer({ min: 1, max: 40 }),
    d: fc.integer({ min: 1, max: 12 }),
    k: fc.integer({ min: 0, max: 6 }),
    density: fc.constantFrom(0, 0.1, 0.3, 1),
    offset: fc.constantFrom(0, 0, 50, 1e4),
    seed: fc.nat(),
  });
  const property = fc.property(shapes, fc.constantFrom(...NOISE_POLICIES), (shape, noise) => {
    const data = { ...createSparseRows(shape), noise, distance: 'euclidean' };
    const actual = computeResults(
      { ...data, X: toNonCanonicalCsr(data.X, shape.seed) },
      shape.seed,
    );
    const expected = computeResults(data, shape.seed);
    expect(Object.keys(actual)).toEqual(Object.keys(expected));
    expectScores(actual, expected, 1e-9);
  });
  return fc.assert(property, { seed: 1, numRuns: 300 });
});

test('a column with an offset of 1e12 loses no precision', () => {
  const data = createSparseRows({ n: 60, d: 8, k: 4, offset: 1e12 });
  const X = data.X.map((row) => row.with(-1, row.at(-1) - 1e12));
  expectScores(
    new ClusteringMetric({ ...data, X: toCsr(data.X) }).getMetricsByListNames(SUPPORTED),
    new ClusteringMetric({ ...data, X }).getMetricsByListNames(SUPPORTED),
    1e-11,
  );
});

describe.each([
  ['every row', () => true],
  ['a third of the rows', (row) => row % 3 === 0],
])('with large values in two columns of %s', (_, hasOffset) => {
  const { X: terms } = createSparseRows({ n: 600, d: 60, k: 1, density: 0.1 });
  const X = terms.map((row, i) => [
    ...row,
    ...[2020 + (i % 2), 1e6].map((x) => (hasOffset(i) ? x : 0)),
  ]);
  const yPred = createArray(600, (row) => (row % 6) - 1);

  test.each(NOISE_POLICIES)('results equal the dense ones under noise: %p', (noise) => {
    const [actual, expected] = [toCsr(X), X].map((X) => {
      const cm = new ClusteringMetric({ X, yPred, noise });
      const results = { ...cm.getMetricsByListNames(SUPPORTED), DIm: cm.DI({ useModified: true }) };
      for (const distance of DISTANCES) results[distance] = cm.SI({ distance, sampleSize: 99 });
      return results;
    });
    expectScores(actual, expected, 1e-9, 1e-3);
  });

  test('few distances to centroids take the direct path', () => {
    const directSpy = jest.spyOn(sparseRows, 'visitDifferences');
    new ClusteringMetric({ X: toCsr(X), yPred }).getMetricsByDict({
      DBI: null,
      SI: { distance: 'cosine' },
    });
    expect(directSpy.mock.calls.length).toBeLessThan(10);
    directSpy.mockRestore();
  });
});

test.each([3, 70])('frequent columns and %i clusters give the dense results', (k) => {
  const data = createSparseRows({ n: 1200, d: 40, k, density: 0.45 });
  const splitSpy = jest.spyOn(tiling, 'scanDistances');
  const dict = {
    SI: null,
    DHI: { distance: 'manhattan' },
    DI: null,
    GAI: null,
    MRI: { distance: 'cosine' },
  };
  const actual = new ClusteringMetric({ ...data, X: toCsr(data.X) }).getMetricsByDict(dict);
  expect(splitSpy).toHaveBeenCalled();
  splitSpy.mockRestore();
  expectScores(actual, new ClusteringMetric(data).getMetricsByDict(dict), 1e-11);
});

test('equal centroids whose sums round have a between-cluster scatter of exactly 0', () => {
  const rows = [
    [0.1, 0],
    [0.2, 0.7],
    [0.7, 0.1],
  ];
  const X = toCsr([...rows, ...rows, ...rows]);
  expect(new ClusteringMetric().RSI(X, [0, 0, 0, 1, 1, 1, 1, 1, 1])).toBe(0);
});

test('perfect and undefined partitions return the same fallbacks as dense X', () => {
  const X = createArray(
    9,
    (row) =>
      [
        [0.1, 0, 0.7],
        [0, 0.3, 0],
        [0.1, 0.3, 0],
      ][row % 3],
  );
  for (const getLabel of [
    (row) => row % 3,
    (row) => row % 6,
    (row) => Math.floor(row / 3),
    () => -1,
  ]) {
    const data = { X, yPred: createArray(9, getLabel), noise: 'exclude' };
    expectScores(computeResults({ ...data, X: toCsr(X) }, 0), computeResults(data, 0));
  }
});

describe.each([
  ['dense', (rows) => rows],
  ['sparse', toCsr],
])('all-zero %s rows under cosine distance', (_, convert) => {
  const { X, yPred } = createBlobs(50, 4, 4);
  const rows = X.map((row, i) => (i % 6 === 1 ? row.map(() => 0) : row));
  const cm = new ClusteringMetric({ X: convert(rows), yPred, distance: 'cosine' });

  test('are at distance 1 from every other row in SI and DHI', () => {
    const { cosine } = reference.DISTANCES;
    const { SI, DHI } = reference.computePairwiseIndexes(rows, yPred, cosine);
    expectScores(cm.getMetricsByListNames(['SI', 'DHI']), { SI, DHI });
    expectScores(cm.SI({ multiOutput: true }), reference.computeSilhouettes(rows, yPred, cosine));
    expect(cm.sampleReport()[7].silhouette).toBe(0);
  });

  test('throw in DI', () => {
    expect(() => cm.DI()).toThrow('X[1] is all zeros; expected a nonzero norm');
    expect(() => cm.compare({ a: yPred, b: yPred }, ['SI', 'DI'])).toThrow('X[1] is all zeros');
  });
});

test('results do not depend on the column count or on the array types', () => {
  const data = createSparseRows({ n: 3000, d: 20, k: 1500 });
  const csr = toCsr(data.X);
  const hashed = {
    data: new Float64Array(csr.data),
    indices: Uint32Array.from(csr.indices, (column) => 2 ** 32 - 1 - column * 2 ** 27),
    indptr: BigInt64Array.from(csr.indptr, BigInt),
    shape: [3000, 2 ** 32],
  };
  const [actual, expected] = [hashed, csr].map((X) =>
    new ClusteringMetric({ ...data, X }).getMetricsByListNames(SUPPORTED),
  );
  expectScores(actual, expected, 1e-11);
});

test('compare, clusterReport and the asynchronous calls equal their dense results', async () => {
  const { X, yPred } = createSparseRows({ n: 400, d: 30, k: 5 });
  const candidates = [yPred, yPred.map((label) => label % 2), yPred.map((_, row) => row % 7)];
  const [sparse, dense] = [toCsr(X), X].map((X) => new ClusteringMetric({ X, yPred }));
  const onProgress = jest.fn();
  const { scores, best } = await sparse.compareAsync({ ...candidates }, SUPPORTED, { onProgress });
  const expected = dense.compare({ ...candidates }, SUPPORTED);
  expect(best).toEqual(expected.best);
  candidates.forEach((_, i) => expectScores(scores[i], expected.scores[i], 1e-10));
  expect(onProgress).toHaveBeenLastCalledWith(1);
  dense.clusterReport().forEach((row, i) => expectScores(sparse.clusterReport()[i], row));
});

test('an aborted call leaves the instance usable', async () => {
  const data = createSparseRows({ n: 4000, d: 10, k: 5 });
  const cm = new ClusteringMetric({ ...data, X: toCsr(data.X) });
  const controller = new AbortController();
  const onProgress = (fraction) => fraction > 0 && controller.abort(new Error('aborted'));
  const promise = cm.getMetricsAsync(['SI'], { signal: controller.signal, onProgress });
  await expect(promise).rejects.toThrow('aborted');
  expect(cm.SI()).toBeCloseTo(new ClusteringMetric(data).SI(), 12);
});

test.each([
  ...UNSUPPORTED.map((code) => [code, {}]),
  ['SI', { distance: 'correlation' }],
  ['DI', { distance: reference.DISTANCES.euclidean }],
])('%s with %p throws and names what is supported, even if undefined', (code, options) => {
  const { X, yPred } = createBlobs(20, 3, 2);
  for (const labels of [yPred, yPred.map(() => 0)]) {
    const cm = new ClusteringMetric({ X: toCsr(X), yPred: labels });
    expect(() => cm[code](options)).toThrow(/^X is sparse; .* supports the centroid indexes/);
  }
});
