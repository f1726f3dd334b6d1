import * as fc from 'fast-check';
import { ClusteringMetric } from '../../src';
import * as points from '../../src/input/points';
import * as centroids from '../../src/geometry/centroids/dense-centroids';
import * as scatter from '../../src/geometry/scatter/within-scatter';
import { findOutOfRangeMetrics } from '../support/formulas';
import { expectScores, INTERNAL } from '../support/metrics';
import {
  createBlobs,
  PROBE_CALL_COUNT,
  createRandom,
  shuffleArray,
  createArray,
} from '../support/data';
import * as reference from '../support/reference-internal';

const computeIndexes = (X, yPred) =>
  new ClusteringMetric({ X, yPred }).getMetricsByListNames(INTERNAL);
const mapValues = (X, convert) => X.map((row) => row.map(convert));
const expectClose = (actual, expected) => expectScores(actual, expected, 1e-9, 1e-4);

function forAllData(check, numRuns = 40) {
  const createIntegerRange = (min, max) => fc.integer({ min, max });
  const property = fc.property(
    createIntegerRange(14, 70),
    createIntegerRange(1, 5),
    createIntegerRange(2, 6),
    fc.nat(),
    (n, d, k, seed) => {
      const { X, yPred } = createBlobs(n, d, k, { seed });
      check(X, yPred);
    },
  );
  return fc.assert(property, { seed: 1, numRuns });
}

afterEach(() => jest.restoreAllMocks());

describe('for any Gaussian clusters', () => {
  test('every index equals the reference implementation', () => {
    return forAllData((X, yPred) => {
      const { normalizedKDI, ...expected } = {
        ...reference.computeCentroidIndexes(X, yPred),
        ...reference.computeDeterminantIndexes(X, yPred),
        ...reference.computePairwiseIndexes(X, yPred),
        ...reference.computeDistanceSetIndexes(X, yPred),
        DBCVI: reference.computeDbcv(X, yPred),
      };
      expect(Object.keys(expected).sort()).toEqual([...INTERNAL].sort());
      expectClose(computeIndexes(X, yPred), expected);
      const cm = new ClusteringMetric({ X, yPred });
      expectClose(
        [cm.DI({ useModified: true }), cm.KDI({ useNormalized: true })],
        [reference.computeModifiedDunn(X, yPred), normalizedKDI],
      );
      expect(findOutOfRangeMetrics({ X, yPred }, INTERNAL)).toEqual([]);
    });
  });

  test.each(Object.keys(reference.DISTANCES))(
    '%s distance gives equal scores as a name, a function and a matrix',
    (name) => {
      const distance = reference.DISTANCES[name];
      return forAllData((narrow, yPred) => {
        const X = narrow.map((row, i) => [...row, 3 + Math.sin(i), Math.cos(i)]);
        const computePairwiseScores = (rows, distance) => {
          const cm = new ClusteringMetric({ X: rows, yPred });
          const options = { distance };
          return cm.getMetricsByDict({
            SI: options,
            DHI: options,
            DI: { distance, useModified: false },
          });
        };
        const expected = reference.computePairwiseIndexes(X, yPred, distance);
        expectClose(computePairwiseScores(X, name), expected);
        expectClose(computePairwiseScores(X, distance), expected);
        expectClose(
          computePairwiseScores(
            X.map((a) => X.map((b) => distance(a, b))),
            'precomputed',
          ),
          expected,
        );
        const density = [name, distance].map((each) =>
          new ClusteringMetric().DBCVI(X, yPred, { distance: each }),
        );
        expectClose(
          density,
          createArray(2, () => reference.computeDbcv(X, yPred, distance)),
        );
      }, 15);
    },
  );

  test('indexes are invariant to relabeling and to row order', () => {
    return forAllData((X, yPred) => {
      const renamed = yPred.map((cluster) => `cluster ${9 - cluster}`);
      expectClose(
        computeIndexes(shuffleArray(X, 1), shuffleArray(renamed, 1)),
        computeIndexes(X, yPred),
      );
    });
  });

  test('indexes are invariant to an offset of 1.7e12', () => {
    return forAllData((X, yPred) => {
      const moved = mapValues(X, (x) => x + 1.7e12);
      expectClose(
        computeIndexes(moved, yPred),
        computeIndexes(
          mapValues(moved, (x) => x - 1.7e12),
          yPred,
        ),
      );
    });
  });

  test.each([1e-90, 1e-9, 1000, 1e90])(
    'scaling X by %p changes only the indexes that have a unit',
    (unit) => {
      return forAllData((X, yPred) => {
        // KDI scales with unit^(2d), which overflows for the extreme units.
        const codes = INTERNAL.filter((code) => code !== 'KDI' || Math.abs(Math.log10(unit)) < 10);
        const [expected, actual] = [X, mapValues(X, (x) => x * unit)].map((rows) =>
          new ClusteringMetric({ X: rows, yPred }).getMetricsByListNames(codes),
        );
        for (const code of ['SSEI', 'MSEI', 'BHI']) expected[code] *= unit * unit;
        if (expected.BRI !== 1e10) expected.BRI += 2 * X.length * Math.log(unit);
        if ('KDI' in expected) expected.KDI *= unit ** (2 * X[0].length);
        expectScores(actual, expected, 1e-8, 0);
      }, 10);
    },
  );
});

describe('for gridded data with ties and duplicates', () => {
  function forAllGrids(check) {
    const point = fc.record({ x: fc.tuple(fc.nat(4), fc.nat(3)), cluster: fc.nat(2) });
    const property = fc.property(
      fc.array(point, { minLength: 1, maxLength: 40, size: 'max' }),
      (list) => {
        check(
          list.map(({ x }) => x),
          list.map(({ cluster }) => cluster),
        );
      },
    );
    return fc.assert(property, { seed: 1, numRuns: 150 });
  }

  test('every unclamped formula is within its range, and is invariant to row order', () => {
    return forAllGrids((X, yPred) => {
      const scores = computeIndexes(X, yPred);
      expect(findOutOfRangeMetrics({ X, yPred }, INTERNAL)).toEqual([]);
      expectClose(computeIndexes(shuffleArray(X, 2), shuffleArray(yPred, 2)), scores);
    });
  });

  test('DBCVI breaks ties as the reference does, also after scaling by 0.1', () => {
    return forAllGrids((X, yPred) => {
      const cm = new ClusteringMetric();
      expectClose([cm.DBCVI(X, yPred)], [reference.computeDbcv(X, yPred)]);
      const tenths = mapValues(X, (x) => 5 + x / 10);
      expectClose([cm.DBCVI(tenths, yPred)], [cm.DBCVI(X, yPred)]);
      expect(cm.DBCVI(shuffleArray(tenths, 3), shuffleArray(yPred, 3))).toBe(
        cm.DBCVI(tenths, yPred),
      );
    });
  });
});

describe('for ill-conditioned data', () => {
  test('DBCVI preserves ties on wide rows with an offset', () => {
    const yPred = createArray(50, (i) => i % 2);
    const grid = yPred.map((k, i) => [((i >> 1) % 5) + 7 * k, Math.floor(i / 10)]);
    const wide = grid.map(([x, y]) => createArray(256, (column) => (column % 2 ? x : y)));
    const cm = new ClusteringMetric({ yPred });
    expectClose([cm.DBCVI({ X: mapValues(wide, (x) => (x + 20) / 10) })], [cm.DBCVI({ X: wide })]);
  });

  test('DBI is undefined and RSI is 0 if centroids are equal fractions', () => {
    const X = [0, 1, 1, 2, 0, 1, 1, 0, 0].map((x) => [x + 1e9]);
    const cm = new ClusteringMetric({ X, yPred: [0, 0, 0, 1, 1, 1, 1, 1, 1], forceFinite: false });
    expect(() => cm.DBI()).toThrow('two centroids coincide');
    expect(cm.RSI()).toBe(0);
  });

  test('DRI is undefined if a column is the small difference of two others', () => {
    const random = createRandom(1);
    const X = createArray(200, () => {
      const [start, duration] = [random.nextInt(1e7), random.nextInt(100)];
      return [start, start + duration, duration];
    });
    const cm = new ClusteringMetric({
      X,
      yPred: createArray(200, (i) => i % 2),
      forceFinite: false,
    });
    expect(() => cm.DRI()).toThrow('singular');
  });

  test('DRI is accurate for distant clusters', () => {
    // W is 4 times the identity, and B is 2·gap² along a diagonal of the square.
    const square = [
      [1, 0],
      [-1, 0],
      [0, 1],
      [0, -1],
    ];
    const X = [...square, ...mapValues(square, (x) => x + 1e9)];
    expectClose(
      [
        new ClusteringMetric().DRI(
          X,
          createArray(8, (i) => i >> 2),
        ),
      ],
      [1 + 1e18],
    );
  });

  test('SI is exactly 0 under cosine distance if all rows are parallel', () => {
    const X = [1, 3, 7, 1e-200, 11, 49].map((length) => [length, 2 * length]);
    expect(new ClusteringMetric().SI(X, [0, 0, 0, 1, 1, 1], { distance: 'cosine' })).toBe(0);
  });

  test('SI under correlation matches scikit-learn for any per-row offset and scale', () => {
    const X = [
      [1, 2, 4],
      [2, 4, 9],
      [5, 3, 1],
      [9, 4, 2],
      [3, 9, 4],
    ];
    const cm = new ClusteringMetric({ yPred: [0, 0, 1, 1, 0], distance: 'correlation' });
    const moved = X.map((row, i) => row.map((x) => [x + 1.7e15, 1e-90 * x, 1e90 * x][i % 3]));
    expectScores(
      [cm.SI({ X }), cm.SI({ X: moved })],
      [0.7168185791872462, 0.7168185791872462],
      1e-15,
    );
  });

  test.each(['cosine', 'correlation'])(
    '%s distance matches the reference on rows that span several chunks',
    (distance) => {
      const { X, yPred } = createBlobs(40, 500, 3, { spread: 0.5 });
      expectClose(
        new ClusteringMetric({ X, yPred, distance }).getMetricsByListNames(['SI', 'DHI', 'DI']),
        reference.computePairwiseIndexes(X, yPred, reference.DISTANCES[distance]),
      );
    },
  );

  test('DI accepts an asymmetry of 4e-6 of the median entry, and throws above it', () => {
    const cm = new ClusteringMetric({ yPred: [0, 0, 1], distance: 'precomputed' });
    const createMatrixOffBy = (error) => ({
      X: [
        [0, 1, 1000],
        [1 + error, 0, 1000],
        [1000, 1000, 0],
      ],
    });
    expect(cm.DI(createMatrixOffBy(0.0039))).toBe(1000 / 1.0039);
    expect(() => cm.DI(createMatrixOffBy(0.0041))).toThrow('expected a symmetric matrix');
  });

  test('an overflow returns MAX_VALUE, or throws RangeError if forceFinite is false', () => {
    const { X, yPred } = createBlobs(20, 2, 2);
    const cm = new ClusteringMetric({ X: mapValues(X, (x) => x * 1e99), yPred, finiteValue: 7 });
    expectClose(cm.getMetricsByListNames(['KDI', 'SI']), {
      KDI: Number.MAX_VALUE,
      SI: computeIndexes(X, yPred).SI,
    });
    expect(() => cm.KDI({ forceFinite: false })).toThrow(
      new RangeError('KDI overflows a double on this data. Rescale X, or set forceFinite: true'),
    );
    expect(cm.CHI([[0], [1e-99], [1e99], [1e99]], [0, 0, 1, 1])).toBe(Number.MAX_VALUE);
  });

  test('SI accepts a precomputed matrix with float32 rounding error', () => {
    const { X, yPred } = createBlobs(30, 3, 3);
    const rounded = X.map((a, i) =>
      Float32Array.from(X, (b, j) => reference.DISTANCES.cosine(a, b) + (i < j ? 1e-7 : -1e-7)),
    );
    const cm = new ClusteringMetric({ yPred });
    expect(cm.SI({ X: rounded, distance: 'precomputed' })).toBeCloseTo(
      cm.SI({ X, distance: 'cosine' }),
      5,
    );
  });
});

describe('the cache', () => {
  const { X, yPred } = createBlobs(50, 2, 3);

  test('reads X, and computes the centroids and the scatter matrix, once', () => {
    const spies = [
      jest.spyOn(points, 'readPoints'),
      jest.spyOn(centroids, 'computeCentroids'),
      jest.spyOn(scatter, 'computeWithinScatter'),
    ];
    const cm = new ClusteringMetric({ X, yPred });
    for (const code of INTERNAL) cm[code]();
    cm.SI({ distance: 'sqeuclidean' });
    cm.SI({ yPred: shuffleArray(yPred, 1) });
    cm.compare({ a: yPred }, ['SI']);
    expect(spies.map(({ mock }) => mock.calls.length)).toEqual([1, 1, 1]);
  });

  test('computes each distance once for SI, DHI and DI', () => {
    const distance = jest.fn(reference.DISTANCES.manhattan);
    const cm = new ClusteringMetric({ X, yPred });
    for (const code of ['SI', 'DHI', 'DI']) cm[code]({ distance });
    expect(distance).toHaveBeenCalledTimes((50 * 49) / 2 + PROBE_CALL_COUNT);
  });
});

describe('per-sample and per-cluster output', () => {
  const X = [[0], [10], [1], [11], [13], [40]];
  const yPred = ['a', 'b', 'a', 'b', 'b', 'c'];

  test('SI with multiOutput returns silhouettes in input order', () => {
    const cm = new ClusteringMetric({ X, yPred });
    expectClose(cm.SI({ multiOutput: true }), reference.computeSilhouettes(X, yPred));
  });

  test('DBCVI per cluster omits singleton clusters', () => {
    const cm = new ClusteringMetric({ X, yPred });
    const [index, byCluster] = cm.DBCVI({ returnType: 'both' });
    expect(cm.DBCVI({ returnType: 'per-cluster' })).toEqual(byCluster);
    expect([...byCluster.keys()]).toEqual(['a', 'b']);
    expectClose(
      [index, cm.DBCVI()],
      createArray(2, () => (2 * byCluster.get('a') + 3 * byCluster.get('b')) / 6),
    );
  });

  test('a fallback has the requested shape', () => {
    const cm = new ClusteringMetric({ X: [[0], [1]], yPred: [7, 7] });
    expect(cm.SI({ multiOutput: true })).toEqual(Float64Array.of(-1, -1));
    expect(cm.DBCVI({ returnType: 'both' })).toEqual([-1, new Map([[7, -1]])]);
  });
});
