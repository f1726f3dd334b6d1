import * as fc from 'fast-check';
import { ClusteringMetric } from '../../src';
import { divideBigInts } from '../../src/contingency/metrics/arithmetic';
import { findOutOfRangeMetrics } from '../support/formulas';
import { EXTERNAL, expectScores } from '../support/metrics';
import { createNoisyLabels, createRandom, shuffleArray, createArray } from '../support/data';
import * as reference from '../support/reference-external';

const SYMMETRIC =
  'RaS GAS GPS ARS FMS FS CDS JS KS PhS HGS RTS RRS SS1S SS2S TauS MIS NMIS VMS VIS AMIS BFS MAS'.split(
    ' ',
  );
const TRANSPOSED = { HS: 'CS', PrS: 'ReS', PuS: 'IPuS', BPrS: 'BReS' };
const ASYMMETRIC = ['MNS', 'EnS'];

const computeScores = (a, b) => new ClusteringMetric(a, b).getMetricsByListNames(EXTERNAL);

function forAllLabelings(check, minLength = 0) {
  const samples = fc.tuple(fc.nat(4), fc.nat(5)).chain(([classes, clusters]) => {
    return fc.array(fc.tuple(fc.nat(classes), fc.nat(clusters)), {
      minLength,
      maxLength: 40,
      size: 'max',
    });
  });
  const property = fc.property(samples, (list) => {
    check(
      list.map(([a]) => a),
      list.map(([, b]) => b),
    );
  });
  return fc.assert(property, { seed: 1, numRuns: 200 });
}

describe('for any two labelings', () => {
  test('pairCounts equals a brute-force count', () => {
    return forAllLabelings((a, b) => {
      expect(new ClusteringMetric(a, b).pairCounts()).toEqual(reference.countAllPairs(a, b));
    });
  });

  test('every defined score equals the reference implementation', () => {
    return forAllLabelings((a, b) => {
      const expected = reference.computeExternalScores(a, b);
      expect(Object.keys(expected).sort()).toEqual([...EXTERNAL].sort());
      const defined = Object.entries(expected).filter(([, value]) => Number.isFinite(value));
      expectScores(computeScores(a, b), Object.fromEntries(defined));
    }, 2);
  });

  test('every unclamped formula is within its range, and no score is -0', () => {
    return forAllLabelings((a, b) => {
      expect(findOutOfRangeMetrics({ yTrue: a, yPred: b }, EXTERNAL)).toEqual([]);
      expect(Object.values(computeScores(a, b))).not.toContainEqual(-0);
    });
  });

  test('scores are invariant to relabeling and to sample order', () => {
    return forAllLabelings((a, b) => {
      expectScores(
        computeScores(
          a.map((x) => `class ${x}`),
          b.map((x) => 9 - 3 * x),
        ),
        computeScores(a, b),
        1e-14,
      );
      expect(computeScores(shuffleArray(a, 1), shuffleArray(b, 1)).ARS).toBe(
        computeScores(a, b).ARS,
      );
      expectScores(
        computeScores(shuffleArray(a, 1), shuffleArray(b, 1)),
        computeScores(a, b),
        1e-14,
      );
    });
  });

  test('swapping yTrue and yPred preserves symmetric scores and exchanges the others', () => {
    return forAllLabelings((a, b) => {
      const forward = computeScores(a, b);
      const transposedPairs = [
        ...SYMMETRIC.map((code) => [code, code]),
        ...Object.entries(TRANSPOSED),
      ];
      const expected = transposedPairs.map(([code, transposed]) => [transposed, forward[code]]);
      expectScores(computeScores(b, a), Object.fromEntries(expected), 1e-14);
    });
  });

  test('every score is classified as symmetric, transposed or asymmetric', () => {
    const classified = [...SYMMETRIC, ...Object.entries(TRANSPOSED).flat(), ...ASYMMETRIC];
    expect(classified.toSorted()).toEqual(EXTERNAL.toSorted());
  });

  test('swapping yTrue and yPred exchanges yn with ny in MNS, and the entropies in EnS', () => {
    return forAllLabelings((a, b) => {
      const [forward, backward] = [computeScores(a, b), computeScores(b, a)];
      const [nn, yn] = ['nn', 'yn'].map((key) => Number(reference.countAllPairs(a, b)[key]));
      expectScores(backward, {
        MNS: (nn - yn) / Math.sqrt(nn + yn) || 0,
        EnS: forward.VIS - forward.EnS,
      });
    });
  });

  test('GAS = 2·RaS − 1', () => {
    return forAllLabelings((a, b) => {
      const scores = computeScores(a, b);
      expectScores(scores, { GAS: 2 * scores.RaS - 1 }, 1e-15);
    });
  });

  test('fromCounts of concatenated shards returns the same scores', () => {
    return forAllLabelings((a, b) => {
      const shards = [[0, 9], [9]].map(
        (bounds) => new ClusteringMetric(a.slice(...bounds), b.slice(...bounds)),
      );
      const merged = ClusteringMetric.fromCounts(shards.flatMap((shard) => shard.counts()));
      expectScores(merged.getMetricsByListNames(EXTERNAL), computeScores(a, b), 1e-14);
    }, 1);
  });
});

describe('scores at the bounds of their ranges', () => {
  const { yTrue, yPred } = createNoisyLabels(20_000, 37);

  test.each(['arithmetic', 'geometric', 'min', 'max'])(
    'are exact for identical partitions with averageMethod %p',
    (averageMethod) => {
      const cm = new ClusteringMetric(
        yTrue,
        yTrue.map((x) => (x * 11) % 37),
      );
      expect([cm.NMIS({ averageMethod }), cm.AMIS({ averageMethod }), cm.VIS()]).toEqual([1, 1, 0]);
      expect([cm.VMS({ beta: 0.3 }), cm.BFS({ beta: 0.3 }), cm.FMS(), cm.PhS()]).toEqual([
        1, 1, 1, 1,
      ]);
    },
  );

  test('are exact for pure clusters', () => {
    const split = yTrue.map((x, i) => 37 * x + yPred[i]);
    expect(computeScores(yTrue, split)).toMatchObject({ HS: 1, EnS: 0, PuS: 1, PrS: 1, BPrS: 1 });
    expect(computeScores(split, yTrue).CS).toBe(1);
  });

  test('are exactly 0 for independent labelings of a trillion samples', () => {
    const [a, b] = [
      [100_003, 700_001, 13],
      [999_983, 7, 333_331],
    ];
    const cm = ClusteringMetric.fromCounts(a.flatMap((x, i) => b.map((y, j) => [i, j, x * y])));
    expect([cm.MIS(), cm.HS(), cm.NMIS()]).toEqual([0, 0, 0]);
  });

  test('FS, VMS and BFS equal one component for an extreme beta', () => {
    const cm = new ClusteringMetric(
      yTrue,
      yPred.map((x) => x % 5),
    );
    for (const [code, low, high] of [
      ['FS', 'PrS', 'ReS'],
      ['VMS', 'HS', 'CS'],
      ['BFS', 'BPrS', 'BReS'],
    ]) {
      expectScores(
        [cm[code]({ beta: 1e-300 }), cm[code]({ beta: 1e300 })],
        [cm[low](), cm[high]()],
      );
    }
  });
});

test('MIS is accurate to 1e-14 relative error near 0', () => {
  // The table is (1 ± e)/4 with e = 4e-12, so I = e²/2 to within e⁴.
  const [more, less] = [250e9 + 1, 250e9 - 1];
  const cm = ClusteringMetric.fromCounts([
    [0, 0, more],
    [0, 1, less],
    [1, 0, less],
    [1, 1, more],
  ]);
  expectScores([cm.MIS()], [8e-24], 1e-14, 0);
  expect(cm.pairCounts().yy).toBe(
    BigInt(more) * BigInt(more - 1) + BigInt(less) * BigInt(less - 1),
  );
});

test('divideBigInts is correctly rounded for large operands', () => {
  const small = fc.integer({ min: -1e9, max: 1e9 });
  const property = fc.property(
    small,
    fc.integer({ min: 1, max: 1e9 }),
    fc.bigInt(1n, 2n ** 380n),
    (a, b, scale) => {
      expect(divideBigInts(BigInt(a) * scale, BigInt(b) * scale)).toBe(a / b);
    },
  );
  return fc.assert(property, { seed: 1, numRuns: 500 });
});

test('divideBigInts rounds up just above the midpoint of two doubles', () => {
  // About 1 + 2⁻⁵³ + 2⁻¹¹³. Without the last term it would tie, and round to the even 1.
  const denominator = 2n ** 60n - 1n;
  expect(divideBigInts(denominator + 2n ** 7n, denominator)).toBe(1 + Number.EPSILON);
  // This exceeds the midpoint of 2⁶⁰ and the next double by 2⁻⁷⁰.
  const [middle, odd] = [2n ** 60n + 2n ** 7n, 2n ** 70n + 1n];
  expect(divideBigInts(middle * odd + 1n, odd)).toBe(2 ** 60 + 2 ** 8);
  // 1/(2⁵³ − 1) = 2⁻⁵³ + 2⁻¹⁰⁶ + 2⁻¹⁵⁹ + …, and the quotient has no bit for the third term.
  // Without a sticky bit it would tie, and round to the even 2⁻⁵³.
  expect(divideBigInts(3n, 3n * (2n ** 53n - 1n))).toBe(2 ** -53 + 2 ** -105);
});

describe('AMIS equals the full hypergeometric sum', () => {
  function expectReferenceAMIS(table) {
    const sum = (line) => line.reduce((x, y) => x + y);
    const [a, b] = [table.map(sum), table[0].map((_, j) => sum(table.map((row) => row[j])))];
    const [HY, HP] = [reference.computeEntropy(a), reference.computeEntropy(b)];
    const I = HY + HP - reference.computeEntropy(table.flat());
    const E = reference.computeExpectedMutualInformation(a, b);
    const cm = ClusteringMetric.fromCounts(table.flatMap((row, i) => row.map((x, j) => [i, j, x])));
    expectScores([cm.AMIS()], [(I - E) / ((HY + HP) / 2 - E)], 1e-13);
  }

  test('for cell counts that use the Taylor series', () => {
    expectReferenceAMIS([
      [110_000, 31_000],
      [29_000, 45_000],
      [3, 200],
    ]);
  });

  test('for class sizes that use interpolation', () => {
    const random = createRandom(1);
    expectReferenceAMIS(
      createArray(300, (i) => [200 + i, random.nextInt(200), i % 7 === 0 ? 1 : 0]),
    );
  });

  test('for one pair per labeling among 1,000 singletons', () => {
    // The two pairs coincide with probability p, and the score is −p/(1 − p).
    const rows = [['a', -1, 2], ['b', 0, 1], ['c', 0, 1], ...createArray(1e3, (i) => [i, -1, 1])];
    const cm = ClusteringMetric.fromCounts(rows, { noise: 'singletons' });
    const p = 2 / (1004 * 1003);
    expectScores([cm.AMIS()], [-p / (1 - p)], 1e-9, 0);
  });
});

describe('MAS', () => {
  test('equals the brute-force optimum, which matching() attains', () => {
    const tables = fc
      .tuple(fc.integer({ min: 1, max: 6 }), fc.constantFrom(1, 3, 50))
      .chain(([width, max]) => {
        const row = fc.array(fc.oneof(fc.constant(0), fc.nat(max)), {
          minLength: width,
          maxLength: width,
        });
        return fc.array(row, { minLength: 1, maxLength: 6 });
      });
    const property = fc.property(tables, (table) => {
      const total = table.flat().reduce((x, y) => x + y);
      fc.pre(total > 0);
      const cm = ClusteringMetric.fromCounts(
        table.flatMap((row, i) => row.map((x, j) => [i, j, x])),
      );
      const maxTotal = reference.findBestMatching(table);
      const pairs = [...cm.matching()];
      expect(cm.MAS()).toBe(maxTotal / total);
      expect(pairs.reduce((sum, [j, i]) => sum + table[i][j], 0)).toBe(maxTotal);
      expect(new Set(pairs.map(([, i]) => i)).size).toBe(pairs.length);
    });
    return fc.assert(property, { seed: 1, numRuns: 500 });
  });

  test('solves one connected component of 100,000 clusters with dominant cells', () => {
    const rows = createArray(1e5, (i) => [
      [i, i, 7],
      [i, (i + 1) % 1e5, 2],
      [i, (i * 7 + 3) % 1e5, 1],
    ]);
    expect(ClusteringMetric.fromCounts(rows.flat()).MAS()).toBe(0.7);
  });
});
