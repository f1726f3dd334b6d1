import { ClusteringMetric } from '../../src';
import { createArray } from '../support/data';

// Real lists of 16,777,217 labels take too long for a test.
jest.mock('../../src/input/limits', () => ({
  ...jest.requireActual('../../src/input/limits'),
  MAX_LABELS: 20_000,
}));

test.each([Number, String, (x) => x * 2 ** 32])(
  'the constructor throws RangeError above MAX_LABELS distinct labels: %#',
  (toLabel) => {
    const labels = createArray(20_001, toLabel);
    expect(() => new ClusteringMetric({ yPred: labels })).toThrow(
      new RangeError(
        'yPred has 20,001 or more distinct labels; expected at most 20,000. Score a random subsample',
      ),
    );
    expect(new ClusteringMetric(labels.slice(1), labels.slice(1)).ARS()).toBe(1);
  },
);

test('contingencyMatrix throws above 25,000,000 cells and suggests counts()', () => {
  const labels = createArray(5001, Number);
  const cm = new ClusteringMetric(labels, labels);
  expect(() => cm.contingencyMatrix()).toThrow(/5,001 × 5,001 .* counts\(\)/);
  expect(cm.counts()).toHaveLength(5001);
});

test('MAS throws on a connected component above 25,000,000 cells', () => {
  const ring = createArray(5001, (i) => [
    [i, i, 1],
    [i, (i + 1) % 5001, 1],
  ]);
  expect(() => ClusteringMetric.fromCounts(ring.flat()).MAS()).toThrow('5,001 classes and 5,001');
});

describe('above 1,000,000 rows', () => {
  const yPred = new Int32Array(1_000_001).map((_, row) => row % 2);
  const data = new Int32Array(2 * yPred.length).map((_, index) => yPred[index >> 1]);
  const cm = new ClusteringMetric({ X: { data, columns: 2 }, yPred });

  test.each(['SI', 'DHI', 'DI', 'DBCVI', 'CI', 'MRI'])(
    '%s throws above 1e12 pairs and suggests sampleSize',
    (code) => {
      expect(() => cm[code]()).toThrow(/1,000,001 rows .* Pass a small sampleSize/);
    },
  );

  test('subsampled SI and sqeuclidean SI succeed', () => {
    expect(cm.SI({ sampleSize: 4 })).toBe(1);
    expect(cm.SI({ distance: 'sqeuclidean' })).toBe(1);
  });

  test.each([{ distance: 'manhattan' }, { X: { data: yPred, columns: 1 } }])(
    'SI and DHI by sorting succeed, and DI throws: %#',
    (options) => {
      expect([cm.SI(options), cm.DHI(options)]).toEqual([1, 0]);
      expect(() => cm.DI(options)).toThrow('1,000,001 rows');
    },
  );
});

test('DRI, LDRI and KDI throw above 4,096 columns', () => {
  const cm = new ClusteringMetric({ X: [new Float32Array(4097)], yPred: [0] });
  for (const code of ['DRI', 'LDRI', 'KDI'])
    expect(() => cm[code]()).toThrow(
      'X has 4,097 columns; expected at most 4,096. For DRI, LDRI and KDI, project X onto fewer columns',
    );
});
