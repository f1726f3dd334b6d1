import { runInNewContext } from 'node:vm';
import { makeVector, vectorFromArray } from 'apache-arrow';
import ndarray from 'ndarray';
import * as fc from 'fast-check';
import { Matrix } from 'ml-matrix';
import { ClusteringMetric } from '../../src';
import { readLabels } from '../../src/input/labels/read';
import { countCellsSparse, countCellsDense } from '../../src/contingency/csr-counts';
import { EXTERNAL, expectScores } from '../support/metrics';
import { createNoisyLabels, createArray } from '../support/data';

const mapEach = (convert) => (labels) => labels.map(convert);
const TYPED = [
  Int8Array,
  Uint8Array,
  Uint8ClampedArray,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Float32Array,
  Float64Array,
];
const FORMATS = {
  ...Object.fromEntries(TYPED.map((Type) => [Type.name, (labels) => Type.from(labels)])),
  BigInt64Array: (labels) => BigInt64Array.from(labels, (x) => BigInt(x - 3)),
  'hashes in a BigUint64Array': (labels) => BigUint64Array.from(labels, (x) => -BigInt(x + 1)),
  'spread over an Int32Array': (labels) => Int32Array.from(labels, (x) => (x - 3) * 7e8),
  'a view into a buffer': (labels) => Float64Array.from([NaN, ...labels]).subarray(1),
  'a typed array of another realm': (labels) => runInNewContext('Int32Array').from(labels),
  'a frozen array': (labels) => Object.freeze([...labels]),
  'a generator': function* (labels) {
    yield* labels;
  },
  'an Arrow vector': (labels) => vectorFromArray(labels),
  'a slice of a chunked Arrow vector': (labels) =>
    vectorFromArray([9, ...labels.slice(0, 3)])
      .concat(vectorFromArray([...labels.slice(3), 9]))
      .slice(1, -1),
  'an Arrow Uint16 vector': (labels) => makeVector(Uint16Array.from(labels)),
  'an ndarray column': (labels) => ndarray(labels, [labels.length, 1]),
  'bigints past 64 bits': mapEach((x) => (BigInt(x) << 64n) + 1n),
  'an Arrow dictionary': (labels) => vectorFromArray(labels.map(String)),
  'an ml-matrix column': (labels) => Matrix.columnVector(labels),
  'an n×1 column': mapEach((x) => [x]),
  negative: mapEach((x) => -x),
  'fractions as strings': mapEach((x) => String(x / 8)),
  'near MAX_SAFE_INTEGER': mapEach((x) => Number.MAX_SAFE_INTEGER - x),
  strings: mapEach((x) => ['__proto__', 'constructor', ' ', '0', 'a', 'A', 'é'][x]),
  'bigints and numbers': mapEach((x, i) => (i % 2 ? BigInt(x) * 2n ** 50n : x * 2 ** 50)),
  'mixed types': mapEach((x) => [1, '2', true, 'True', 0, false, 2n ** 70n + 1n][x]),
  'zeros of both signs': mapEach((x, i) => (x === 0 && i % 2 ? -0 : x * 2 ** 40)),
};

describe.each([7, 5000])('external scores of %i labels are the same', (n) => {
  const { yTrue, yPred } = createNoisyLabels(n, 7);
  const expected = new ClusteringMetric(yTrue, yPred).getMetricsByListNames(EXTERNAL);

  test.each(Object.keys(FORMATS))('as %s', (name) => {
    const cm = new ClusteringMetric(FORMATS[name](yTrue), FORMATS[name](yPred));
    expectScores(cm.getMetricsByListNames(EXTERNAL), expected, 1e-14);
  });
});

test('counts returns labels with their original types', () => {
  const cm = new ClusteringMetric(BigInt64Array.of(-1n, 5n), Uint32Array.of(2 ** 32 - 1, 0));
  expect(cm.counts()).toEqual([
    [-1n, 2 ** 32 - 1, 1],
    [5n, 0, 1],
  ]);
});

test('counts distinguishes a large bigint from the string of its base-32 digits', () => {
  const large = 2n ** 70n + 1n;
  const labels = [large, large.toString(32), large];
  expect(new ClusteringMetric(labels, labels).counts()).toHaveLength(2);
});

describe('the constructor', () => {
  const createLabelsWith = (value) => createArray(5000, (i) => (i === 4321 ? value : i % 3));
  const sparseArray = createLabelsWith(0);
  Reflect.deleteProperty(sparseArray, 4321);

  test.each([
    [createLabelsWith(NaN), RangeError, 'yPred[4321] is NaN'],
    [createLabelsWith(null), TypeError, 'yPred[4321] is null'],
    [createLabelsWith({}), TypeError, 'yPred[4321] is an object'],
    [createLabelsWith([1]), TypeError, 'yPred[4321] is an array'],
    [sparseArray, TypeError, 'yPred[4321] is undefined'],
    [['a', -Infinity], RangeError, 'yPred[1] is -Infinity'],
    [['a', undefined], TypeError, 'set noiseLabel: null'],
    [['a', ''], TypeError, 'yPred[1] is ""'],
    [[Symbol('s')], TypeError, 'yPred[0] is Symbol(s)'],
    [Float32Array.of(1, Infinity), RangeError, 'yPred[1] is Infinity'],
    [vectorFromArray([1, null]), TypeError, 'yPred[1] is null'],
    [[[0], [1, 2]], TypeError, 'yPred[1] is an array of length 2'],
    [Matrix.eye(2), RangeError, 'yPred has 2 columns'],
    ['01', TypeError, 'yPred is "01"'],
    [null, TypeError, 'yPred is null'],
    [new Set([0, 1]), TypeError, 'yPred is a Set'],
    [new Map([[0, 1]]), TypeError, 'alignLabels'],
    [{ a: 0, b: 1 }, TypeError, 'alignLabels'],
    [[0, 1, 2], RangeError, 'yTrue has 2 labels, but yPred has 3'],
  ])('throws on invalid labels %#, with the argument, index and value', (yPred, type, message) => {
    expect(() => new ClusteringMetric([0, 1], yPred)).toThrow(type);
    expect(() => new ClusteringMetric([0, 1], yPred)).toThrow(message);
  });

  test('does not coerce a label of another type late in an integer array', () => {
    for (const outlier of ['7', true, 2 ** 32 + 1]) {
      const labels = createLabelsWith(outlier);
      expect(new ClusteringMetric(labels, labels).contingencyMatrix().classes).toContain(outlier);
    }
  });
});

describe('countCellsDense and countCellsSparse match a brute-force count', () => {
  const countEntries = (entries) => {
    const counts = {};
    for (const [a, b, count = 1] of entries)
      counts[`${a} ${b}`] = (counts[`${a} ${b}`] ?? 0) + count;
    return counts;
  };

  function expectSameCells(a, b, builders = [countCellsDense, countCellsSparse]) {
    const [rows, columns] = [a, b].map((labels) => readLabels(labels, { name: 'labels' }));
    for (const build of builders) {
      const cells = build(rows, columns);
      const listed = createArray(rows.span, (row) => {
        return createArray(cells.rowStarts[row + 1] - cells.rowStarts[row], (i) => {
          const cell = cells.rowStarts[row] + i;
          return [rows.label(row), columns.label(cells.columns[cell]), cells.counts[cell]];
        });
      }).flat();
      const expected = countEntries(Array.from(a, (label, i) => [label, b[i]]));
      expect(countEntries(listed)).toEqual(expected);
      expect(listed.length).toBe(Object.keys(expected).length);
    }
  }

  const edges = [7, 8, 15, 16, 31, 32].flatMap((bits) => [-(2 ** bits), 2 ** bits]);
  test.each(edges)('with labels on both sides of %i', (edge) => {
    for (const start of [-5, -4, -3, -2, -1, 0]) {
      const a = createArray(4200, (i) => edge + start + Math.floor(i / 1100));
      expectSameCells(a, a.toReversed());
      expectSameCells(Int32Array.from(a), Float64Array.from(a));
    }
  });

  test.each([255, 256, 257, 32_768, 32_769, 65_537])('with %i distinct labels', (count) => {
    const numbers = createArray(count, (i) => i);
    for (const labels of [numbers, numbers.map(String), numbers.map((x) => x * 2 ** 32)]) {
      expectSameCells(
        labels,
        numbers.map((x) => x % 3),
      );
    }
  });

  test('for any length and any index of an outlying label', () => {
    const outlier = fc.constantFrom(-1, 9, 40, 1000, -40_000);
    const property = fc.property(
      fc.integer({ min: 1, max: 6200 }),
      fc.nat(),
      outlier,
      (n, index, value) => {
        const { yTrue, yPred } = createNoisyLabels(n, 5, 0.5, n);
        yTrue[index % n] = value;
        expectSameCells(yTrue, yPred);
        expectSameCells(Int32Array.from(yPred), Int32Array.from(yTrue));
      },
    );
    return fc.assert(property, { seed: 1, numRuns: 40 });
  });
});
