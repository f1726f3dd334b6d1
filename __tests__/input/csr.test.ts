import { Field, Float64, List, Struct, vectorFromArray } from 'apache-arrow';
import { ClusteringMetric } from '../../src';
import { createArray, createBlobs, toCsr, toSparseRows } from '../support/data';
import { expectScores } from '../support/metrics';

const createMatrix = () => ({
  data: [1, 1, 2, 5, 6],
  indices: [0, 1, 0, 2, 2],
  indptr: [0, 1, 3, 4, 5],
  shape: [4, 3],
});
const yPred = [0, 0, 1, 1];

test.each([
  [{ indices: [0, 1, 0, 3, 2] }, 'X.indices[3] is 3; expected an integer from 0 to 2'],
  [{ indices: [0, -1, 0, 2, 2] }, 'X.indices[1] is -1; expected an integer from 0 to 2'],
  [{ indices: [0, 0.5, 0, 2, 2] }, 'X.indices[1] is 0.5'],
  [{ indices: [0, 1, 0, 2] }, 'X.indices has 4 entries; expected 5'],
  [{ indices: undefined }, 'X.indices is undefined; expected a list of numbers'],
  [{ indptr: [0, 3, 1, 4, 5] }, 'X.indptr[2] is 1; expected an integer of at least 3'],
  [{ indptr: [1, 1, 3, 4, 5] }, 'X.indptr[0] is 1; expected 0'],
  [{ indptr: [0, 1, 3, 4, 4] }, 'X.indptr[4] is 4; expected 5'],
  [
    { indptr: [0, 2, 3, 5] },
    'X.indptr has 4 entries; expected 5, as X.shape[0] is 4. If it is CSC',
  ],
  [{ data: [1, 1, NaN, 5, 6] }, 'X.data[2] is NaN; expected a finite number'],
  [{ data: [1, 1, 2, 5, 1e101] }, 'X.data[4] is 1e+101; expected at most 1e+100'],
  [{ data: [1, '1', 2, 5, 6] }, 'X.data[1] is "1"; expected a number'],
  [{ data: [1, null, 2, 5, 6] }, 'X.data[1] is null; expected a number'],
  [{ data: [1, 1e-200, 1, 5, 6] }, 'X[0] and X[1] differ only in values under 1e-100'],
  [{ shape: [4] }, 'X.shape has 1 entries; expected [rows, columns]'],
  [{ shape: [4, 0] }, 'X.shape[1] is 0; expected a positive integer'],
  [{ shape: [4, 2 ** 32 + 1] }, 'X has 4,294,967,297 columns; expected at most 4,294,967,296'],
  [{ indptr: [0, 1, 3, 5], shape: [3, 3] }, 'X has 3 rows, but yPred has 4 labels'],
])('invalid CSR throws: %p', (fields, message) => {
  const X = { ...createMatrix(), ...fields };
  expect(() => new ClusteringMetric({ X, yPred })).toThrow(message);
});

test('the fields are copied, and not modified', () => {
  const X = { ...createMatrix(), data: new Float64Array(createMatrix().data) };
  const cm = new ClusteringMetric({ X, yPred });
  cm.SI({ distance: 'cosine' });
  expect({ ...X, data: [...X.data] }).toEqual(createMatrix());
  X.data.fill(0);
  expect(cm.SI()).toBeCloseTo(0.789922612478665, 14);
});

test('a sparse distance matrix requires an explicit distance', () => {
  const rows = createArray(4, (i) => createArray(4, (j) => Math.abs(i - j)));
  const cm = new ClusteringMetric({ X: toCsr(rows), yPred });
  expect(() => cm.SI()).toThrow('like a distance matrix');
  const options = { distance: 'euclidean' };
  expect(cm.SI(options)).toBeCloseTo(new ClusteringMetric({ X: rows, yPred }).SI(options), 14);
});

test.each([
  ['a nonzero diagonal entry', (i, j) => (i + j === 6 ? 1 : Math.abs(i - j))],
  ['a negative entry', (i, j) => i - j],
])('a square matrix with %s is read as features', (_, getEntry) => {
  const rows = createArray(4, (i) => createArray(4, (j) => getEntry(i, j)));
  const cm = new ClusteringMetric({ yPred });
  expect(cm.SI({ X: toCsr(rows) })).toBeCloseTo(cm.SI({ X: rows, distance: 'euclidean' }), 14);
});

test.each([2e-16, -2e-16, 1e-7])(
  'a sparse distance matrix with %p on its diagonal throws',
  (error) => {
    const rows = createArray(4, (i) => createArray(4, (j) => Math.abs(i - j) || error));
    for (const X of [
      toCsr(rows),
      toSparseRows(rows),
      toCsr(rows.with(0, rows[0].with(1, -1e-9))),
    ]) {
      expect(() => new ClusteringMetric({ X, yPred }).SI()).toThrow('like a distance matrix');
    }
  },
);

test.each(['csc', 'csc_matrix', 'bsr', 'coo', null, Uint8Array.of(99, 115, 99)])(
  'a square matrix of format %p throws',
  (format) => {
    const X = { ...createMatrix(), shape: [4, 4], format };
    expect(() => new ClusteringMetric({ X, yPred })).toThrow(/^X.format is .*; expected CSR/);
  },
);

test.each(['csr', 'csr_matrix', 'CSR', undefined])('the format %p is CSR', (format) => {
  const cm = new ClusteringMetric({ X: { ...createMatrix(), format }, yPred });
  expect(cm.SI()).toBeCloseTo(0.789922612478665, 14);
});

describe('a list of sparse rows', () => {
  const dense = createBlobs(40, 6, 3).X.map((row, i) =>
    row.map((x) => (x > 1 && i !== 5 ? Math.fround(x) : 0)),
  );
  const labels = createArray(40, (row) => (row % 4) - 1);
  const rows = toSparseRows(dense);
  const convertRows = (convert) => rows.map(({ indices, values }) => convert(indices, values));

  test.each(
    Object.entries({
      arrays: () => rows,
      'an iterator': () => rows.values(),
      'typed arrays': () =>
        convertRows((indices, values) => ({
          indices: BigInt64Array.from(indices, BigInt),
          values: Float32Array.from(values),
        })),
      'unsorted hashed indices': () =>
        convertRows((indices, values) => ({
          indices: indices.map((i) => 2 ** 32 - 1 - i * 2 ** 28),
          values,
        })),
      'Arrow structs': () =>
        vectorFromArray(
          rows,
          new Struct(
            ['indices', 'values'].map(
              (name) => new Field(name, new List(new Field('item', new Float64()))),
            ),
          ),
        ),
    }),
  )('in %s equals dense X under each noise policy', (_, createX) => {
    const dict = { SI: { distance: 'cosine', sampleSize: 9 }, DI: null, CHI: null, GAI: null };
    for (const noise of ['cluster', 'singletons', 'exclude']) {
      const [actual, expected] = [createX(), dense].map((X) =>
        new ClusteringMetric({ X, yPred: labels, noise }).getMetricsByDict(dict),
      );
      expectScores(actual, expected);
    }
  });

  test('may have only empty rows', () => {
    const X = yPred.map(() => ({ indices: [], values: [] }));
    expect(new ClusteringMetric().SI(X, yPred)).toBe(0);
  });

  test.each([
    [{ indices: [0, 1], values: [1] }, 'X[2] has 2 indices and 1 values'],
    [
      { indices: [0, -1], values: [1, 2] },
      'X[2].indices[1] is -1; expected an integer from 0 to 4294967295',
    ],
    [{ indices: ['a'], values: [1] }, 'X[2].indices[0] is "a"'],
    [{ indices: [0, 1], values: [1, NaN] }, 'X[2].values[1] is NaN'],
    [{ indices: [0] }, 'X[2].values is undefined'],
    [[1, 2], 'X[2] is an array of length 2; expected { indices, values }'],
    [null, 'X[2] is null'],
  ])('throws on the row %p', (row, message) => {
    const X = [{ indices: [3], values: [1] }, { indices: [], values: [] }, row];
    expect(() => new ClusteringMetric({ X })).toThrow(message);
  });
});
