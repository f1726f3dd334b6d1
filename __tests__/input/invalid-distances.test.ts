import { deflateSync } from 'node:zlib';
import { ClusteringMetric } from '../../src';
import { createBlobs, createArray, createRandom } from '../support/data';
import { expectScores } from '../support/metrics';
import { computeSilhouettes, DISTANCES } from '../support/reference-internal';

const { X: unshifted, yPred } = createBlobs(40, 3, 3);
const X = unshifted.map((row) => row.map((x) => x + 12));
const sum = (values) => values.reduce((a, b) => a + b);
const normalize = (row) => row.map((x) => x / sum(row));

function computeKlDivergence(a, b) {
  const q = normalize(b);
  return sum(normalize(a).map((p, k) => p * Math.log(p / q[k])));
}

/** Rounds each step to float32, in an order that is not symmetric in `a` and `b`. */
function computeFloat32Cosine(a, b) {
  const dot = (x, y) => x.reduce((total, value, k) => Math.fround(total + value * y[k]), 0);
  return Math.fround(Math.fround(dot(a, b) / Math.sqrt(dot(a, a))) / Math.sqrt(dot(b, b)));
}

describe.each(['cluster', 'singletons', 'exclude'])('a distance function, noise: %p', (noise) => {
  const cm = new ClusteringMetric({ X, yPred, noise, noiseLabel: 0 });

  test.each([
    ['cosine similarity', (a, b) => 1 - DISTANCES.cosine(a, b), 'If it is a similarity'],
    ['a Gaussian kernel', (a, b) => Math.exp(-DISTANCES.sqeuclidean(a, b)), 'similarity'],
    ['a dot product', (a, b) => sum(a.map((x, k) => x * b[k])), 'similarity'],
    ['KL divergence', computeKlDivergence, 'expected a symmetric function'],
  ])('throws in every entry point if it is %s', async (_, distance, message) => {
    for (const code of ['SI', 'DHI', 'DI', 'DBCVI']) {
      expect(() => cm[code]({ distance })).toThrow(message);
    }
    expect(() => cm.sampleReport({ distance, sampleSize: 2 })).toThrow(message);
    expect(() => cm.compare({ a: yPred, b: yPred }, { SI: { distance } })).toThrow(message);
    await expect(cm.getMetricsAsync({ SI: { distance } })).rejects.toThrow(message);
  });
});

test.each([
  ['float32 cosine distance', (a, b) => 1 - computeFloat32Cosine(a, b)],
  ['float32 angle', (a, b) => Math.acos(Math.min(1, computeFloat32Cosine(a, b)))],
  ['NaN for a row and itself', (a, b) => DISTANCES.euclidean(a, b) || NaN],
])('a distance function passes the probe with %s, also on parallel rows', (_, distance) => {
  const parallel = createArray(40, (i) => X[0].map((x) => (i + 1) * x));
  const cm = new ClusteringMetric({ yPred, distance });
  expect(cm.SI({ X })).toBeGreaterThan(0);
  expect(() => cm.SI({ X: parallel })).not.toThrow();
});

test('compression distance passes the probe, although d(x, x) is above 0', () => {
  const random = createRandom(1);
  const topics = createArray(2, () =>
    createArray(12, () => random.uniform().toString(36).slice(2, 8)),
  );
  const labels = createArray(12, (row) => row % 2);
  const texts = labels.map((k) => createArray(10, () => topics[k][random.nextInt(12)]).join(' '));
  const getSize = (text) => deflateSync(text).length;
  const distance = ([i], [j]) => {
    const sizes = [texts[i], texts[j]].map(getSize);
    return (getSize(texts[i] + texts[j]) - Math.min(...sizes)) / Math.max(...sizes);
  };
  const cm = new ClusteringMetric({ X: labels.map((_, i) => [i]), yPred: labels });
  expect(distance([0], [0])).toBeGreaterThan(0.05);
  expect(cm.SI({ distance })).toBeCloseTo(
    cm.SI({ distance: (a, b) => (distance(a, b) + distance(b, a)) / 2 }),
    1,
  );
});

test('Jaccard distance passes the probe on any rows, empty ones included', () => {
  const distance = (a, b) =>
    1 - sum(a.map((x, k) => x & b[k])) / (sum(a.map((x, k) => x | b[k])) || 1);
  const random = createRandom(1);
  const labels = createArray(8, (row) => row % 2);
  for (let run = 0; run < 300; run++) {
    const rows = labels.map(() => createArray(4, () => Number(random.uniform() < 0.2)));
    const expected = computeSilhouettes(rows, labels, (a, b) => (a === b ? 0 : distance(a, b)));
    expectScores(
      new ClusteringMetric().SI(rows, labels, { distance, multiOutput: true }),
      expected,
    );
  }
});

test('the probe does not call a distance function on excluded rows', () => {
  const distance = jest.fn(([a], [b]) => Math.abs(a - b));
  const data = { X: [[99], [0], [1], [5], [6]], yPred: [-1, 0, 0, 1, 1], noise: 'exclude' };
  new ClusteringMetric({ ...data, distance }).SI();
  expect(distance.mock.calls.flat(2)).not.toContain(99);
});

describe('an asymmetric distance matrix', () => {
  const line = [0, 1, 3, 7, 8, 12];
  const cm = new ClusteringMetric({ yPred: [0, 0, 0, 1, 1, 1] });
  const createMatrix = (convert) =>
    line.map((a, i) => line.map((b, j) => convert(Math.abs(a - b), i, j)));

  test.each([
    ['upper triangular', (distance, i, j) => (i < j ? distance : 0)],
    ['lower triangular', (distance, i, j) => (i > j ? distance : 0)],
    ['asymmetric by 1e-4', (distance, i, j) => (i < j ? distance + 1e-4 : distance)],
  ])('throws with no distance, and as precomputed, if it is %s', (_, convert) => {
    const X = createMatrix(convert);
    expect(() => cm.SI({ X })).toThrow("distance: 'precomputed'");
    expect(() => cm.SI({ X, distance: 'precomputed' })).toThrow('symmetric');
  });

  test.each([1, 1e-9])('throws despite one symmetric entry of 1e7, in units of %p', (unit) => {
    const X = createMatrix((distance, i, j) => unit * (i + j === 1 ? 1e7 : i < j ? distance : 0));
    expect(() => cm.SI({ X, distance: 'precomputed' })).toThrow('symmetric');
  });
});
