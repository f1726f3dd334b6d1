import { ClusteringMetric } from '../../src';
import { CODES, expectScores, EXTERNAL } from '../support/metrics';
import { createBlobs, createNoisyLabels } from '../support/data';

const { X, yPred: clean } = createBlobs(80, 2, 3);
const { yTrue } = createNoisyLabels(80, 4);
const isNoise = (row) => row % 5 === 0;
const withNoiseLabels = (createLabel) =>
  clean.map((label, row) => (isNoise(row) ? createLabel(row) : label));
const data = { X, yTrue, yPred: withNoiseLabels(() => -1) };
const ORDINARY = CODES.filter((code) => code !== 'DBCVI');
const computeScores = (options, codes = ORDINARY) =>
  new ClusteringMetric(options).getMetricsByListNames(codes);

test('noise is scored as one ordinary cluster by default', () => {
  expectScores(computeScores(data), computeScores({ ...data, yPred: withNoiseLabels(() => 99) }));
});

test("noise: 'singletons' equals a unique label per noise sample", () => {
  const expected = computeScores({ ...data, yPred: withNoiseLabels((row) => 100 + row) });
  expectScores(computeScores({ ...data, noise: 'singletons' }), expected);
});

test("noise: 'exclude' equals removing the rows, whose silhouettes are NaN", () => {
  const kept = Object.entries(data).map(([key, list]) => [
    key,
    list.filter((_, row) => !isNoise(row)),
  ]);
  expectScores(
    computeScores({ ...data, noise: 'exclude' }),
    computeScores(Object.fromEntries(kept)),
  );
  const silhouettes = new ClusteringMetric({ ...data, noise: 'exclude' }).SI({ multiOutput: true });
  expect(Array.from(silhouettes, Number.isNaN)).toEqual(clean.map((_, row) => isNoise(row)));
});

describe.each(['cluster', 'singletons', 'exclude'])('with noise: %p', (noise) => {
  const expected = computeScores({ ...data, noise }, CODES);

  test.each([
    ['none', () => 'none'],
    [7n, () => 7],
    [undefined, () => '-1'],
    [-1, (row) => ['-1', '-1.0', -1, ' -1', '-1.000e+00', -1n][row % 6]],
    [2n ** 64n - 1n, () => '18446744073709551615'],
    ['-1', () => -1],
    [null, (row) => [null, undefined, ''][row % 3]],
    ['', (row) => [null, undefined, '', NaN][row % 4]],
    [null, () => NaN],
    [NaN, (row) => [null, NaN][row % 2]],
  ])('scores are the same with noiseLabel %p', (noiseLabel, createLabel) => {
    const options = { ...data, yPred: withNoiseLabels(createLabel), noise, noiseLabel };
    expectScores(computeScores(options, CODES), expected);
    expect(new ClusteringMetric(options).coverage()).toBe(0.8);
    const rows = yTrue.map((label, row) => [label, options.yPred[row], 1]);
    const counted = ClusteringMetric.fromCounts(rows, { noise, noiseLabel });
    expectScores(expected, counted.getMetricsByListNames(EXTERNAL));
  });

  test('DBCVI ignores the policy', () => {
    expect(expected.DBCVI).toBe(new ClusteringMetric(data).DBCVI());
  });

  test('fromCounts gives the same scores if the policy applies before or after counting', () => {
    const countShards = (settings) =>
      [[0, 40], [40]].flatMap((bounds) => {
        return new ClusteringMetric(
          yTrue.slice(...bounds),
          data.yPred.slice(...bounds),
          settings,
        ).counts();
      });
    const before = ClusteringMetric.fromCounts(countShards({ noise }));
    const after = ClusteringMetric.fromCounts(countShards({}), { noise });
    const again = ClusteringMetric.fromCounts(after.counts());
    for (const cm of [before, after, again]) {
      expectScores(expected, cm.getMetricsByListNames(EXTERNAL));
    }
    expect(after.coverage()).toBe(0.8);
  });
});

test('fromCounts scores a trillion singletons without expanding them', () => {
  const cm = ClusteringMetric.fromCounts(
    [
      ['a', -1, 1e12],
      ['b', -1, 1e12],
    ],
    { noise: 'singletons' },
  );
  expectScores(
    cm.getMetricsByListNames(EXTERNAL),
    { HS: 1, CS: Math.LN2 / Math.log(2e12), MAS: 1e-12 },
    1e-14,
    0,
  );
  expect(() => cm.counts()).toThrow('counts() has 2,000,000,000,000 clusters');
});

test('every metric is undefined if all samples are excluded as noise', () => {
  const cm = new ClusteringMetric({
    X,
    yTrue,
    yPred: clean.map(() => -1),
    noise: 'exclude',
    finiteValue: 7,
  });
  expect(Object.values(cm.getMetricsByListNames(CODES))).toEqual(CODES.map(() => 7));
  expect(cm.coverage()).toBe(0);
});

test('noiseLabel does not apply to yTrue', () => {
  expect(() => new ClusteringMetric([null], [null], { noiseLabel: null })).toThrow(
    'yTrue[0] is null',
  );
});

test('a blank string does not match noiseLabel 0', () => {
  expect(new ClusteringMetric({ yPred: [' ', '0', '0.0', 'x'], noiseLabel: 0 }).coverage()).toBe(
    0.5,
  );
});

test.each([
  ['cosine', 0, 'X[0] is all zeros; expected a nonzero norm for cosine distance'],
  ['correlation', 0.1, 'X[0] is constant; expected a nonzero variance for correlation distance'],
])(
  'DI under %s distance accepts a row of %p only if it is excluded',
  (distance, value, message) => {
    const wide = { ...data, X: createBlobs(80, 3, 3).X, distance };
    const flat = { ...wide, X: wide.X.map((row, i) => (isNoise(i) ? row.map(() => value) : row)) };
    const [actual, expected] = [flat, wide].map((each) => {
      return computeScores({ ...each, noise: 'exclude' }, ['SI', 'DHI', 'DI', 'DBCVI']);
    });
    expectScores(actual, expected);
    expect(() => new ClusteringMetric(flat).DI()).toThrow(message);
  },
);

test.each([
  ['an array', (labels) => labels],
  ['a Float32Array', (labels) => Float32Array.from(labels)],
  ['an iterator', (labels) => labels.values()],
  ['a column', (labels) => labels.map((label) => [label])],
])('NaN in %s is a missing label, like null', (_, format) => {
  const settings = { noiseLabel: null, unlabeled: null };
  const [withNaN, withNull] = [NaN, null].map((missing) => [
    [0, missing, 1, 2 ** 40],
    [missing, 0, -0, missing],
  ]);
  expect(new ClusteringMetric(...withNaN.map(format), settings).counts()).toEqual([
    [0, null, 1],
    [1, 0, 1],
    [2 ** 40, null, 1],
  ]);
  for (const labels of [withNaN.map(format), withNull]) {
    expect(() => new ClusteringMetric({ yTrue: labels[0] })).toThrow('set unlabeled: null');
    expect(() => new ClusteringMetric({ yPred: labels[1] })).toThrow(
      "set noiseLabel: null, and noise: 'singletons'",
    );
  }
});
