import {
  Decimal,
  makeData,
  makeVector,
  Field,
  FixedSizeList,
  Float16,
  Float32,
  Float64,
  List,
  tableFromArrays,
  vectorFromArray,
} from 'apache-arrow';
import { Matrix, MatrixTransposeView } from 'ml-matrix';
import ndarray from 'ndarray';
import { Tensor } from 'onnxruntime-common';
import { ClusteringMetric } from '../../src';
import { readPoints } from '../../src/input/points';
import { expectScores, INTERNAL } from '../support/metrics';
import { createBlobs, createDataFrameStub, createArray } from '../support/data';

const { X: unrounded, yPred } = createBlobs(60, 3, 4);
// Multiples of 1/16, which float16 represents exactly.
const X = unrounded.map((row) => Object.freeze(row.map((x) => Math.round(16 * x) / 16)));
const toArrowRows = (rows, Type) =>
  vectorFromArray(rows, new FixedSizeList(3, new Field('x', new Type(), true)));
const decimals = makeVector(
  makeData({ type: new Decimal(2, 10, 128), length: 2, data: new Uint32Array(8) }),
);

/** Returns a row of a float16 tensor that stores raw bits, as transformers.js can. */
function createRawFloat16(...bits) {
  return { type: 'float16', data: Uint16Array.from(bits), [Symbol.iterator]: () => bits.values() };
}

test.each(
  Object.entries({
    'Float32Array rows': X.map((row) => Float32Array.from(row)),
    'Float64Array rows': X.map((row) => Float64Array.from(row)),
    'flat numbers': { data: X.flat(), columns: 3 },
    'a flat Float32Array': { data: Float32Array.from(X.flat()), columns: 3 },
    'an iterator of rows': X.values(),
    'a flat iterator': { data: X.flat().values(), columns: 3 },
    'a flat Arrow vector': { data: vectorFromArray(X.flat()), columns: 3 },
    'an ONNX tensor': new Tensor('float32', X.flat(), [60, 3]),
    'an ONNX float16 tensor': new Tensor('float16', Float16Array.from(X.flat()), [60, 3]),
    'an ndarray': ndarray(X.flat(), [60, 3]),
    'a transposed ndarray': ndarray(new Matrix(X).transpose().to1DArray(), [3, 60]).transpose(1, 0),
    'an ml-matrix': new Matrix(X),
    'an ml-matrix view': new MatrixTransposeView(new Matrix(X).transpose()),
    'Arrow rows of Float16': toArrowRows(X, Float16),
    'Arrow rows of Float32': toArrowRows(X, Float32),
    'Arrow lists of Float64': vectorFromArray(X, new List(new Field('x', new Float64()))),
  }),
)('X as %s gives the same indexes as nested arrays', (_, format) => {
  const computeIndexes = (rows) =>
    new ClusteringMetric({ X: rows, yPred }).getMetricsByListNames(INTERNAL);
  expect(computeIndexes(format)).toEqual(computeIndexes(X));
});

test('readPoints converts bigints to equal doubles', () => {
  const expected = { data: Float64Array.of(-3, 2 ** 60), dimensions: 1 };
  expect(readPoints([[-3n], [2n ** 60n]])).toEqual(expected);
  expect(readPoints({ data: BigInt64Array.of(-3n, 2n ** 60n), columns: 1 })).toEqual(expected);
});

test('values below 1e-100 are ignored, and throw if two rows differ only in them', () => {
  const withColumn = (value) => X.map((row, i) => [...row, i % 2 ? value : 0]);
  const cm = new ClusteringMetric({ yPred });
  expect(cm.SI({ X: withColumn(1e-200) })).toBe(cm.SI({ X: withColumn(0) }));
  expect(() => cm.SI([[0], [1e-170], [5e-170], [6e-170], [1]], [0, 0, 1, 1, 2])).toThrow('Rescale');
});

test.each([0, 1, 2, 3, 4, 5, 6, 7])(
  'readPoints throws on an invalid value at index %i of 8',
  (index) => {
    const read = (value, rest) => () =>
      readPoints({
        data: new Float64Array(8).map((_, i) => (i === index ? value : rest(i))),
        columns: 1,
      });
    expect(read(NaN, Number)).toThrow(`X[${index}][0]`);
    expect(read(-2e100, Number)).toThrow(`X[${index}][0]`);
    expect(read(Number.MIN_VALUE, () => 0)).toThrow('differ only in values under');
    expect(read(1e100, () => 9e99)().data).toHaveLength(8);
  },
);

test.each([
  [[290, 10], 1, 'X[10][290] is 280 and X[290][10] is 281; expected a symmetric'],
  [[299, 299], 1, 'X[299][299] is 1; expected a zero diagonal'],
  [[260, 270], -20, 'X[260][270] is -10; expected non-negative'],
])('SI throws on an invalid precomputed entry at %j', ([i, j], change, message) => {
  const matrix = createArray(300, (a) => createArray(300, (b) => Math.abs(a - b)));
  matrix[i][j] += change;
  const cm = new ClusteringMetric({ X: matrix, yPred: createArray(300, (row) => row % 2) });
  expect(() => cm.SI({ distance: 'precomputed' })).toThrow(message);
});

test('the diagonal and negative rounding errors of a precomputed matrix count as 0', () => {
  const line = [0, 0, 1, 5, 6, 0];
  const exact = line.map((a) => line.map((b) => Math.abs(a - b)));
  const rounded = exact.map((row, i) => row.map((x, j) => x || (i === j ? 1e-6 : -1e-6)));
  const [actual, expected] = [rounded, exact].map((X) => {
    const cm = new ClusteringMetric({ X, yPred: [0, 0, 0, 1, 1, 1], distance: 'precomputed' });
    return cm.getMetricsByListNames(['SI', 'DHI', 'DI']);
  });
  expect(actual).toEqual(expected);
});

describe('a distance matrix without an explicit distance', () => {
  const line = [0, 1, 5, 6];
  const matrix = line.map((a) => line.map((b) => Math.abs(a - b)));
  const cm = new ClusteringMetric({ X: matrix, yPred: [0, 0, 1, 1] });

  test.each(INTERNAL)('makes %s throw in every entry point', async (code) => {
    const hint = "pass distance: 'precomputed'";
    expect(() => cm[code]()).toThrow(hint);
    expect(() => cm[code]({ yPred: [0, 0, 0, 0] })).toThrow(hint);
    expect(() => cm.compare({ a: [0, 1, 0, 1] }, [code])).toThrow(hint);
    await expect(cm.getMetricsAsync([code])).rejects.toThrow(hint);
    const named = new ClusteringMetric({ X: matrix, yPred: [0, 0, 1, 1], distance: 'euclidean' });
    // An offset changes no index, and makes the diagonal non-zero.
    const moved = matrix.map((row) => row.map((x) => x + 1));
    expectScores([named[code]()], [cm[code]({ X: moved })]);
  });

  test('is read as features if it is small, all zeros or has a negative entry', () => {
    const three = matrix.slice(1).map((row) => row.slice(1));
    const zeros = matrix.map((row) => row.map(() => 0));
    for (const rows of [three, zeros, matrix.with(0, [0, -1, 5, 6])]) {
      const data = { X: rows, yPred: [0, 0, 1, 1].slice(-rows.length) };
      expect(cm.SI(data)).toBe(cm.SI({ ...data, distance: 'euclidean' }));
    }
  });
});

test('readPoints stores a Float16Array as float32', () => {
  const data = Float16Array.of(0.5, 65504);
  const expected = Float32Array.of(0.5, 65504);
  expect(readPoints({ data, columns: 1 }).data).toStrictEqual(expected);
  expect(readPoints([data]).data).toStrictEqual(expected);
});

test.each([
  [Int8Array, Float32Array],
  [Uint8Array, Float32Array],
  [Uint8ClampedArray, Float32Array],
  [Int16Array, Float32Array],
  [Uint16Array, Float32Array],
  [Int32Array, Float64Array],
  [Uint32Array, Float64Array],
])('readPoints stores %p as %p, with the scores of plain rows', (Type, StoredType) => {
  const rows = unrounded.map((row) =>
    Type.from(row, (x) => 2 ** (8 * Type.BYTES_PER_ELEMENT - 5) * x + 1),
  );
  const plain = rows.map((row) => [...row]);
  for (const format of [rows, { data: Type.from(plain.flat()), columns: 3 }]) {
    expect(readPoints(format).data).toStrictEqual(StoredType.from(plain.flat()));
    const [actual, expected] = [format, plain].map((X) => {
      const cm = new ClusteringMetric({ X, yPred });
      return [cm.getMetricsByListNames(INTERNAL), cm.SI({ distance: 'cosine' })];
    });
    expect(actual).toEqual(expected);
  }
});

test('readPoints keeps float32 unless a later row is float64', () => {
  expect(readPoints([Float32Array.of(1), Float32Array.of(2)]).data).toEqual(Float32Array.of(1, 2));
  expect(readPoints([Float32Array.of(1), [0.1]]).data).toEqual(Float64Array.of(1, 0.1));
});

test.each([
  [
    [
      [1, 2],
      [3, NaN],
    ],
    RangeError,
    'X[1][1] (row 1, column 1) is NaN',
  ],
  [
    [
      [1, 2],
      ['3', 4],
    ],
    TypeError,
    'X[1][0] (row 1, column 0) is "3"',
  ],
  [
    [
      [1, 2],
      [3, null],
    ],
    TypeError,
    'X[1][1] (row 1, column 1) is null',
  ],
  [[[1, 2], BigInt64Array.of(2n ** 53n + 1n, 4n)], RangeError, 'converts exactly to a double'],
  [[[1], [1e170]], RangeError, 'X[1][0] (row 1, column 0) is 1e+170; expected at most 1e+100'],
  [[[1], [-Number.MAX_VALUE]], RangeError, 'fill values'],
  [
    [
      [1, 1e-170],
      [1, 5e-170],
    ],
    RangeError,
    'X[0] and X[1] differ only in values under 1e-100',
  ],
  [
    createDataFrameStub([
      [1, 2],
      [3, 4],
    ]),
    TypeError,
    'Pass its rows()',
  ],
  [decimals, TypeError, 'X holds Arrow decimals'],
  [[...decimals], TypeError, 'X holds Arrow decimals'],
  [{ data: decimals, columns: 1 }, TypeError, 'X holds Arrow decimals'],
  [
    { data: [1, 2], indices: [0, 1], indptr: [0, 1, 2], columns: 1 },
    TypeError,
    'X.shape is undefined',
  ],
  [{ type: 'float16', data: new Uint16Array(2), dims: [2, 1] }, TypeError, 'Pass a float32 tensor'],
  [new Tensor('float32', [1, 2], [1, 2, 1]), TypeError, 'expected [rows, columns]'],
  [{ data: [1, 2], dims: [3, 1] }, RangeError, '2 values; expected 3 × 1'],
  [{ data: vectorFromArray([1, 2, 3], new Float16()), columns: 2 }, RangeError, '3 values'],
  [{ data: Float32Array.of(1, 2, -Infinity, 4), columns: 2 }, RangeError, 'row 1, column 0'],
  [
    new Matrix([
      [1, NaN],
      [3, 4],
    ]),
    RangeError,
    'row 0, column 1',
  ],
  [
    toArrowRows(
      [
        [1, 2, 3],
        [4, null, 6],
      ],
      Float32,
    ),
    TypeError,
    'X[1][1] (row 1, column 1) is null',
  ],
  [toArrowRows([[1, 2, 3], null], Float32), TypeError, 'X[1] is null'],
  [[[1, 2], [3]], RangeError, 'X[1] has 1 columns; expected 2, as in X[0]'],
  [[1, 2], TypeError, 'for 1-D data'],
  [Float64Array.of(1, 2), TypeError, 'for 1-D data'],
  [[], RangeError, 'X is empty'],
  [[[], []], RangeError, 'X is empty'],
  [{ data: [1, 2, 3], columns: 2 }, RangeError, '3 values; expected a multiple of 2'],
  [{ data: [1, 2], columns: 0 }, RangeError, 'X.columns is 0'],
  [[createRawFloat16(1), createRawFloat16(2)], TypeError, 'X[0] holds raw float16 bits'],
  [{ data: createRawFloat16(1, 2), columns: 1 }, TypeError, 'X.data holds raw float16 bits'],
  ['12', TypeError, 'X is "12"'],
  [[[1], [2], [3]], RangeError, 'X has 3 rows, but yPred has 2'],
])('invalid X %# throws with the row and column', (invalid, type, message) => {
  expect(() => new ClusteringMetric({ X: invalid, yPred: [0, 1] })).toThrow(type);
  expect(() => new ClusteringMetric({ X: invalid, yPred: [0, 1] })).toThrow(message);
});

test.each([
  [
    [
      [0, 1, 2],
      [1, 0, 3],
    ],
    { distance: 'precomputed' },
    'X has shape 2 × 3; expected a square matrix',
  ],
  [
    [
      [0, 1],
      [1.01, 0],
    ],
    { distance: 'precomputed' },
    'X[0][1] is 1 and X[1][0] is 1.01',
  ],
  [
    [
      [0, -1],
      [-1, 0],
    ],
    { distance: 'precomputed' },
    'X[0][1] is -1; expected non-negative',
  ],
  [
    [
      [0, 1],
      [1, 0.5],
    ],
    { distance: 'precomputed' },
    'X[1][1] is 0.5; expected a zero diagonal',
  ],
  [
    [
      [1, 1],
      [0, 0],
    ],
    { distance: 'correlation' },
    'X[0] is constant',
  ],
  [[[1], [2]], { distance: 'chebyshev' }, 'distance is "chebyshev"'],
  [[[1], [2]], { chunkSize: 0 }, 'chunkSize is 0'],
  [[[1], [2]], { sampleSize: 1.5 }, 'sampleSize is 1.5'],
])(
  'SI throws on X or an option that is invalid for the distance, even if undefined: %#',
  (rows, options, message) => {
    for (const labels of [
      [0, 1],
      [0, 0],
    ]) {
      expect(() => new ClusteringMetric().SI(rows, labels, options)).toThrow(message);
    }
  },
);

test.each([-1, -2e-6, NaN, Infinity, 2e100, '1', undefined])(
  'a distance function that returns %p throws',
  (value) => {
    const cm = new ClusteringMetric({ X, yPred });
    for (const code of ['SI', 'DHI', 'DI', 'DBCVI']) {
      expect(() => cm[code]({ distance: () => value })).toThrow(
        /^distance\(X\[\d+\], X\[\d+\]\) is /,
      );
    }
  },
);

test('a slightly negative result of a distance function counts as 0', () => {
  const cm = new ClusteringMetric({ X: [[0], [0], [0], [5], [5], [6]], yPred: [0, 0, 0, 1, 1, 1] });
  const computeScores = (atZero) => {
    const options = { distance: ([a], [b]) => Math.abs(a - b) || atZero };
    return cm.getMetricsByDict({ SI: options, DHI: options, DI: options, DBCVI: options });
  };
  expect([computeScores(-2.2e-16), computeScores(-1e-6)]).toEqual([
    computeScores(0),
    computeScores(0),
  ]);
});

test.each([Infinity, Number.MAX_VALUE])(
  'a distance of %p throws with the hint for unreachable pairs',
  (unreachable) => {
    const hint = 'a value slightly above the maximum finite distance';
    const cm = new ClusteringMetric({ yPred: [0, 0, 1] });
    expect(() => cm.SI({ X: [[0], [1], [2]], distance: () => unreachable })).toThrow(hint);
    const matrix = [
      [0, 1, unreachable],
      [1, 0, unreachable],
      [unreachable, unreachable, 0],
    ];
    expect(() => cm.SI({ X: matrix, distance: 'precomputed' })).toThrow(hint);
    expect(() => cm.SI({ X: [[0], [1], [unreachable]] })).not.toThrow(hint);
  },
);

test('DI reads both triangles of a precomputed matrix, and not its diagonal', () => {
  // The diagonal and the asymmetry are within the tolerance.
  const matrix = [
    [1e-5, 1e-6, 4, 7],
    [2e-6, 0, 5, 6],
    [3.99999, 5, 0, 1e-6],
    [7, 6, 1e-6, 0],
  ];
  const reversed = matrix.map((row) => row.toReversed()).toReversed();
  const cm = new ClusteringMetric({ yPred: [0, 0, 1, 1], distance: 'precomputed' });
  expect([cm.DI({ X: matrix }), cm.DI({ X: reversed })]).toEqual([3.99999 / 2e-6, 3.99999 / 2e-6]);
});

test('booleans in X are read as 0 and 1', () => {
  const bits = [
    [1, 0, 1],
    [1, 0, 0],
    [0, 1, 1],
    [0, 1, 0],
    [1, 1, 0],
  ];
  const flags = bits.map((row) => row.map(Boolean));
  const cm = new ClusteringMetric({ yPred: [0, 0, 1, 1, 1] });
  for (const format of [
    flags,
    flags.map((row) => vectorFromArray(row)),
    { data: flags.flat(), columns: 3 },
  ]) {
    expect([cm.SI({ X: format }), cm.SSEI({ X: format })]).toEqual([
      cm.SI({ X: bits }),
      cm.SSEI({ X: bits }),
    ]);
  }
});

test('DI and DBCVI throw on an unsupported distance', () => {
  const cm = new ClusteringMetric({ X, yPred });
  expect(() => cm.DI({ distance: 'cosine', useModified: true })).toThrow(
    "expected 'euclidean' when useModified",
  );
  expect(() => cm.DBCVI({ distance: 'precomputed' })).toThrow('number of features');
});

test.each([
  [
    { X: { data: [1, 2], shape: [2, 1] } },
    'X is an object; expected a list of rows, { data, columns }',
  ],
  [{ X: { data: [1, 2] } }, 'X is an object; expected a list of rows, { data, columns }'],
  [{ X: [{ x: 1 }, { x: 2 }] }, 'X[0] is an object; expected a row of numbers'],
  [{ X: tableFromArrays({ x: [1, 2] }) }, 'expected a finite number'],
  [{ yPred: new Tensor('int32', [0, 1], [2]) }, 'iterable or an n×1 column. See docs'],
  [{ yPred: ndarray([0, 1]) }, 'iterable or an n×1 column. Pass'],
  [{ yPred: [{ hugeint: 1n }] }, 'yPred[0] is an object; expected an integer'],
])(
  'unsupported format %# throws with the supported formats and a link to the docs',
  (data, message) => {
    expect(() => new ClusteringMetric(data)).toThrow(message);
    expect(() => new ClusteringMetric(data)).toThrow('docs/other-packages.md');
  },
);
