import { ClusteringMetric } from '../../src';
import { expectScores } from '../support/metrics';
import { createBlobs, createArray } from '../support/data';

const expectClose = (actual, expected) => expectScores(actual, expected, 1e-11, 1e-2);

describe('SI with sampleSize', () => {
  const data = createBlobs(3000, 2, 9);
  const cm = new ClusteringMetric(data);
  const exact = cm.SI({ multiOutput: true });
  const findSampledRows = (values) =>
    [...values.keys()].filter((row) => !Number.isNaN(values[row]));

  test.each([1, 50, 2000])('is the mean of %i exact silhouettes', (sampleSize) => {
    const values = cm.SI({ sampleSize, seed: 7, multiOutput: true });
    const rows = findSampledRows(values);
    expect(rows).toHaveLength(sampleSize);
    expectClose(
      rows.map((row) => values[row]),
      rows.map((row) => exact[row]),
    );
    const mean = rows.reduce((sum, row) => sum + exact[row], 0) / sampleSize;
    expectClose([cm.SI({ sampleSize, seed: 7 })], [mean]);
  });

  test('draws rows that depend on the seed, and not on the label values', () => {
    const drawRows = (seed, yPred) =>
      findSampledRows(cm.SI({ yPred, sampleSize: 20, seed, multiOutput: true }));
    expect(
      drawRows(
        1,
        data.yPred.map((k) => `${-k}`),
      ),
    ).toEqual(drawRows(1, data.yPred));
    const seeds = [1, 2, -1, 2 ** 32 - 1, 2 ** 32 + 1, 1 - 2 ** 32];
    expect(new Set(seeds.map((seed) => drawRows(seed, data.yPred).join())).size).toBe(seeds.length);
  });

  test('draws each row uniformly over small seeds', () => {
    const small = new ClusteringMetric(createBlobs(10, 1, 2));
    const picks = createArray(1000, (seed) =>
      findSampledRows(small.SI({ sampleSize: 3, seed, multiOutput: true })),
    ).flat();
    const counts = createArray(10, (row) => picks.filter((pick) => pick === row).length);
    expectScores(
      counts,
      createArray(10, () => 300),
      0.17,
    );
  });

  test('draws independent first rows for consecutive seeds', () => {
    const tenRows = new ClusteringMetric(createBlobs(10, 1, 2));
    const draws = createArray(
      10_001,
      (seed) => findSampledRows(tenRows.SI({ sampleSize: 1, seed, multiOutput: true }))[0],
    );
    const counts = new Float64Array(100);
    for (let seed = 0; seed < 10_000; seed++) counts[10 * draws[seed] + draws[seed + 1]]++;
    const chiSquared = counts.reduce((sum, count) => sum + (count - 100) ** 2 / 100, 0);
    expect(chiSquared).toBeLessThan(150); // The 99.9th percentile for 99 degrees of freedom is 148.
  });

  test('equals the exact index if sampleSize exceeds the row count', () => {
    expect(cm.SI({ sampleSize: 1e9 })).toBe(cm.SI());
  });
});
