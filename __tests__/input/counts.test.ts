import { Matrix } from 'ml-matrix';
import { ClusteringMetric } from '../../src';
import { EXTERNAL, expectScores } from '../support/metrics';
import { createDataFrameStub, createArray } from '../support/data';

describe('fromCounts', () => {
  test('accepts any iterable, bigint and string counts, zeros and duplicate cells', () => {
    const rows = new Set([
      ['a', 1n, 2n],
      ['a', 1, '03'],
      ['b', 2, 0],
      ['c', 1, 1],
    ]);
    expect(ClusteringMetric.fromCounts(rows.values()).counts()).toEqual([
      ['a', 1n, 5],
      ['c', 1n, 1],
    ]);
  });

  test.each([
    [[0, 0, -1], RangeError, 'counts[1][2] is -1'],
    [[0, 0, 1.5], RangeError, 'counts[1][2] is 1.5'],
    ...['', ' 3', '-3', '3.5', '1e3', '0x3'].map((text) => [
      [0, 0, text],
      TypeError,
      `counts[1][2] is "${text}"`,
    ]),
    [[0, 0, '9007199254740993'], RangeError, 'expected at most 9,007,199,254,740,991'],
    [[0, 0, 2n ** 53n], RangeError, 'counts has 9,007,199,254,740,992 or more samples'],
    [[0, 0], TypeError, 'counts[1] is an array of length 2'],
    [{ count: 1 }, TypeError, 'counts[1] is an object'],
    [[null, 0, 1], TypeError, 'counts[1][0] is null'],
    [[0, NaN, 1], RangeError, 'counts[1][1] is NaN'],
  ])('throws on invalid entry %#, with its index and value', (row, type, message) => {
    expect(() => ClusteringMetric.fromCounts([[0, 0, 1], row])).toThrow(type);
    expect(() => ClusteringMetric.fromCounts([[0, 0, 1], row])).toThrow(message);
  });

  test('throws on a DataFrame, which iterates by column', () => {
    expect(() =>
      ClusteringMetric.fromCounts(createDataFrameStub(createArray(3, () => [1, 2, 3]))),
    ).toThrow('counts is a DataFrame, which iterates by column; expected rows. Pass its rows()');
  });

  test('does not combine its cells with per-call labels', () => {
    const cm = ClusteringMetric.fromCounts([
      [0, 0, 5],
      [1, 1, 5],
    ]);
    expect(() => cm.ARS({ yPred: [0, 1] })).toThrow('ARS requires yTrue');
    expect(cm.RaS([0, 0], [0, 1])).toBe(0);
  });
});

describe('fromContingencyMatrix', () => {
  const matrix = [
    [20, 1, 2],
    [3, 15, 1],
    [0, 0, 0],
    [0, 2, 30],
  ];
  const samples = matrix.flatMap((row, i) =>
    row.flatMap((count, j) => createArray(count, () => [i, j])),
  );
  const expected = new ClusteringMetric(...[0, 1].map((side) => samples.map((pair) => pair[side])));

  test.each([
    ['rows', matrix],
    ['rows of bigints', matrix.map((row) => BigInt64Array.from(row, BigInt))],
    ['rows of digits', matrix.map((row) => row.map(String))],
    ['an ml-matrix', new Matrix(matrix)],
    ['a matrix without labels', { matrix }],
  ])('returns the scores of the expanded samples for %s', (_, format) => {
    const cm = ClusteringMetric.fromContingencyMatrix(format);
    expectScores(cm.getMetricsByListNames(EXTERNAL), expected.getMetricsByListNames(EXTERNAL));
    expect(cm.counts()).toEqual(expected.counts());
  });

  test('preserves the labels of contingencyMatrix(), and applies the settings to them', () => {
    const labels = [
      ['a', 'a', '?', 'b'],
      ['-1', 'x', 'x', 'y'],
    ];
    const settings = { noise: 'exclude', unlabeled: '?' };
    const table = new ClusteringMetric(...labels).contingencyMatrix();
    expect(ClusteringMetric.fromContingencyMatrix(table).contingencyMatrix()).toEqual(table);
    expect(ClusteringMetric.fromContingencyMatrix(table, settings).counts()).toEqual([
      ['a', 'x', 1],
      ['b', 'y', 1],
    ]);
  });

  test.each([
    [[[1, 2], [3]], TypeError, 'matrix[1] is an array of length 1; expected 2 counts'],
    [[[1, 0.5]], RangeError, 'matrix[0][1] is 0.5'],
    [[[1, 'two']], TypeError, 'matrix[0][1] is "two"'],
    [{ matrix: [[1]], noise: 'exclude' }, TypeError, 'settings as the second argument'],
    [[[2 ** 52, 2 ** 52]], RangeError, 'matrix has 9,007,199,254,740,992 or more samples'],
    [[1, 2], TypeError, 'matrix[0] is 1'],
    [createDataFrameStub([[1]]), TypeError, 'Pass its rows()'],
    [{ rows: [[1]] }, TypeError, 'matrix is an object'],
    [{ matrix: [[1]], classes: ['a', 'b'] }, TypeError, 'classes is an array of length 2'],
    [{ matrix: [[1, 2]], clusters: [1, 1n] }, RangeError, 'clusters has 1n twice'],
    [{ matrix: [[1]], classes: [null] }, TypeError, 'set unlabeled: null'],
  ])('throws on invalid table %#, with its index and value', (table, type, message) => {
    expect(() => ClusteringMetric.fromContingencyMatrix(table)).toThrow(type);
    expect(() => ClusteringMetric.fromContingencyMatrix(table)).toThrow(message);
  });
});

test.each([
  ['fromCounts', []],
  ['fromCounts', [['a', 0, '0']]],
  ['fromContingencyMatrix', []],
  ['fromContingencyMatrix', [[0, 0]]],
  ['fromContingencyMatrix', new ClusteringMetric([], []).contingencyMatrix()],
])('%s throws if the counts sum to 0: %j', (factory, table) => {
  expect(() => ClusteringMetric[factory](table)).toThrow(/^(counts|matrix) has no samples/);
});

test('fromCounts throws on object rows, and suggests mapping them to arrays', () => {
  expect(() => ClusteringMetric.fromCounts([{ y_true: 0, y_pred: 0, count: 1 }])).toThrow(
    /^counts\[0\] is an object; .* \(convert each row to an array in that order\)$/,
  );
});
