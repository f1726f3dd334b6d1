import * as fc from 'fast-check';
import { ClusteringMetric } from '../../src';
import { DISTANCE_SET, expectScores } from '../support/metrics';
import { createBlobs, createArray, toCsr } from '../support/data';
import { DISTANCES } from '../support/reference-internal';

const PAIRWISE = ['SI', 'DHI', 'DI', 'DBCVI', ...DISTANCE_SET];
const SCALE_INVARIANT = [...PAIRWISE, ...'RSI CHI BI XBI DBI HI'.split(' ')];
const scaleRows = (X, unit, Type = Float64Array) => X.map((row) => Type.from(row, (x) => x * unit));
const parseRows = (text) => text.split(' ').map((row) => Array.from(row, Number));

describe.each([Float64Array, Float32Array])('parallel rows in a %p', (Type) => {
  test.each([1, 0.1, 1 / 3, 7e-9])('have distance 0 in units of %p', (unit) => {
    const cm = new ClusteringMetric();
    const ratings = scaleRows(parseRows('696 115 464 886 741 513'), unit, Type);
    expect(cm.DBCVI(ratings, [0, 0, 0, 1, 1, 1], { distance: 'cosine' })).toBeCloseTo(0.593, 3);
    const shifted = scaleRows(parseRows('124 235 421 532'), unit, Type);
    for (const X of [shifted, shifted.map((row) => [...row])]) {
      expect(cm.DI(X, [0, 0, 1, 1], { distance: 'correlation' })).toBe(1e10);
    }
  });

  test.each(['cosine', 'correlation'])('have %s distance 0 among many wide rows', (distance) => {
    const directions = createBlobs(200, 300, 1).X;
    const X = createArray(1000, (row) =>
      Type.from(directions[row % 200], (x) => x * (1 + row / 7)),
    );
    const cm = new ClusteringMetric({ X, yPred: createArray(1000, (row) => row % 200), distance });
    expect([cm.SI(), cm.DHI(), cm.DI()]).toEqual([1, 0, 1e10]);
  });
});

test('parallel rows have distance 0 if other rows sort between their projections', () => {
  // The last coordinate distinguishes the 20 directions, but is too small to change a projection.
  const yPred = createArray(200, (row) => row % 20);
  const X = yPred.map((k, row) => [1, 0.3, 1e-20 * (k + 1)].map((x) => x * (1 + row / 7)));
  expect(new ClusteringMetric({ X, yPred }).DI({ distance: 'cosine' })).toBe(1e10);
});

describe.each([
  ['dense', (X) => X],
  ['sparse', toCsr],
])('whether two %s rows are parallel under cosine distance', (_, convert) => {
  const createInstance = (X, yPred) =>
    new ClusteringMetric({ X: convert(X), yPred, noise: 'exclude', distance: 'cosine' });

  test.each([0, 0.5])('does not depend on an excluded row, with an offset of %p', (offset) => {
    const X = [5000, 5001, 5003, 5004].map((x) => [x + offset, x + 1 + offset]);
    // The last two of these are parallel to all four within the precision of float32.
    for (const row of [
      [1, 7],
      [1.5, 7],
      [0.1, 7],
      [Math.fround(0.1), 7],
      [4999.1, 5000.1].map(Math.fround),
      [5005.1, 5006.1].map(Math.fround),
    ]) {
      expect(createInstance([...X, row], [0, 0, 1, 1, -1]).SI()).toBeCloseTo(0.883, 3);
    }
  });

  test('does not depend on the precision of the other rows', () => {
    const rounded = createArray(12, (row) =>
      [1, 0.3 + (row % 2)].map((x) => Math.fround(x * (1 + row / 7))),
    );
    const yPred = createArray(12, (row) => row % 2);
    expect(createInstance([...rounded, [0.1, -0.2]], [...yPred, 2]).DI()).toBe(1e10);
  });

  test('holds between rounded and precise rows', () => {
    const X = createArray(40, (row) =>
      [1, 0.3 + (row % 2)].map((x) => (row % 3 ? Math.fround : Number)(x * (1 + row / 7))),
    );
    expect(
      createInstance(
        X,
        createArray(40, (row) => row % 2),
      ).DI(),
    ).toBe(1e10);
  });

  test('does not depend on the length of the other rows', () => {
    const pad = (row) => Object.assign(new Array(convert === toCsr ? 5000 : 2).fill(0), row);
    const X = [
      [1, 0.3],
      [1, 0.3 + 1e-13],
      [-1, 0],
      [-2, 0],
    ].map(pad);
    const cm = createInstance([...X, X[0].map(() => 0.1)], [0, 0, 1, 1, -1]);
    expect(cm.DI({ forceFinite: false })).toBeGreaterThan(1e20);
  });
});

test.each([
  ['doubles that differ in the 12th digit', [1, 0.3], [1, 0.3 + 1e-12]],
  ['a zero and a near-zero coordinate', [1, 0], [1, 2 ** -40]],
  ['consecutive integers', [5000, 5001], [5001, 5002]],
])('cosine distance is positive between %s', (_, a, b) => {
  const cm = new ClusteringMetric({ X: [a, b, [-1, 0], [-2, 0]], yPred: [0, 0, 1, 1] });
  expect(cm.DI({ distance: 'cosine', forceFinite: false })).toBeGreaterThan(1e12);
});

test.each(Object.keys(DISTANCES))(
  'scale-invariant indexes do not depend on the unit of gridded X under %s distance',
  (distance) => {
    const digit = fc.integer({ min: 1, max: 3 });
    const row = fc
      .tuple(fc.tuple(digit, digit, digit), digit, fc.nat(2))
      .filter(([values]) => new Set(values).size > 1)
      .map(([values, factor, offset]) => values.map((x) => factor * x + offset));
    const property = fc.property(
      fc.array(fc.tuple(row, fc.integer({ min: -1, max: 2 })), {
        minLength: 2,
        maxLength: 30,
        size: 'max',
      }),
      fc.constantFrom(0.1, 1 / 3, 2.54, 1e-7, 1e9 / 7),
      fc.constantFrom('cluster', 'singletons', 'exclude'),
      (samples, unit, noise) => {
        const X = samples.map(([values]) => values);
        const yPred = samples.map(([, label]) => label);
        const [expected, actual] = [X, scaleRows(X, unit)].map((rows) => {
          const cm = new ClusteringMetric({ X: rows, yPred, distance, noise });
          const codes = distance === 'euclidean' ? SCALE_INVARIANT : PAIRWISE;
          return { ...cm.getMetricsByListNames(codes), subsample: cm.SI({ sampleSize: 3 }) };
        });
        expectScores(actual, expected, 1e-9);
      },
    );
    return fc.assert(property, { seed: 1, numRuns: 300 });
  },
);
