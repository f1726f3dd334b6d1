/** Tests large inputs in a memory-limited process. */
import { runWithResourceLimit } from '../support/processes';

const limitHeap = (megabytes) => ({ flags: `--max-old-space-size=${megabytes}` });

test('fromCounts of 1e7 streamed rows fits a 32 MB heap', () => {
  const source = `function* rows() { for (let i = 0; i < 1e7; i++) yield [i % 4, 'c' + (i % 5), 1]; }
    console.log(ClusteringMetric.fromCounts(rows()).counts().length);`;
  expect(runWithResourceLimit(source, limitHeap(32))).toBe('20');
});

test('the constructor reads 1e7 streamed labels and rows in a 32 MB heap', () => {
  const source = `function* each(make) { for (let i = 0; i < 1e7; i++) yield make(i % 2); }
    const cm = new ClusteringMetric({ yPred: each(Number), X: each((k) => [k]) });
    console.log(cm.RSI());`;
  expect(runWithResourceLimit(source, limitHeap(32))).toBe('1');
});

test('contingencyMatrix of shape 5,000 × 5,000 fits a 512 MB heap', () => {
  const source = `const cells = new Int32Array(25e6);
    const cm = new ClusteringMetric(cells.map((_, i) => i / 5000), cells.map((_, i) => i % 5000));
    const { matrix } = cm.contingencyMatrix();
    console.log(matrix.length, matrix.every((row) => row.length === 5000 && !row.includes(0)));`;
  expect(runWithResourceLimit(source, limitHeap(512))).toBe('5000 true');
});

test.each([
  ['with WebAssembly under ulimit -v', { before: 'ulimit -v 3000000' }, 'object'],
  ['without WebAssembly under --jitless', { flags: '--jitless' }, 'undefined'],
])('SI and getMetricsAsync return exact scores %s', (_, limits, webAssemblyType) => {
  const source = `const rowCount = globalThis.WebAssembly ? 6000 : 300;
    const yPred = new Int32Array(rowCount).map((_, row) => row % 5);
    const data = { yPred, X: Array.from(yPred, (k) => new Array(64).fill(k)) };
    const { DHI } = await new ClusteringMetric(data).getMetricsAsync(['DHI'], { workers: 2 });
    console.log(typeof WebAssembly, new ClusteringMetric(data).SI(), DHI);`;
  expect(runWithResourceLimit(source, limits)).toBe(`${webAssemblyType} 1 0`);
});

test('the reports fit a 2 GB heap at their row limit, and throw RangeError above it', () => {
  const source = `const report = (n, method) => {
      const yTrue = new Float64Array(n).map((_, i) => i + 2 ** 40);
      const yPred = new Int32Array(n).fill(-1).fill(0, 0, 2);
      const X = { data: yTrue, columns: 1 };
      const cm = new ClusteringMetric({ yTrue, yPred, X, noise: 'singletons' });
      try {
        return cm[method](method === 'clusterReport' ? { sampleSize: 2 } : {}).length;
      } catch (error) {
        return error.name;
      }
    };
    console.log(report(5e6 + 1, 'clusterReport'), report(5e6, 'classReport'));
    console.log(report(5e6 + 2, 'clusterReport'), report(5e6 + 1, 'classReport'));`;
  expect(runWithResourceLimit(source, limitHeap(2048))).toBe(
    '5000000 5000000\nRangeError RangeError',
  );
});

test('compare releases the results of each batch of candidates', () => {
  const source = `const rows = new Int32Array(2e5).map((_, row) => row);
    const cm = new ClusteringMetric({ X: { data: rows, columns: 1 } });
    const splits = Array.from({ length: 100 }, (_, i) => [i, rows.map((row) => (row >> i % 17) & 1)]);
    const getRetained = () => (gc(), gc(), process.memoryUsage().arrayBuffers / 1e6);
    const [before, samples] = [getRetained(), []];
    const distance = ([a], [b]) => (b === 5 && samples.push(getRetained() - before), Math.abs(a - b));
    cm.compare(new Map(splits), { SI: { distance, sampleSize: 1 } });
    console.log(Math.max(...samples), splits.length);`;
  const megabytes = parseFloat(runWithResourceLimit(source, { flags: '--expose-gc' }));
  // The copies of the labels take 40 MB, and the results of all candidates would take 560.
  expect(megabytes).toBeGreaterThan(40);
  expect(megabytes).toBeLessThan(200);
});

test('compareAsync scores 50,000 candidates in a 200 MB heap, and rejects above its limit', () => {
  const source = `const cm = new ClusteringMetric({ X: [[0], [1], [8], [9]] });
    const createCandidates = (length) => new Map(Array.from({ length }, (_, key) => [key, [0, 0, 1, +(key === 45_678)]]));
    const fractions = [];
    const { best, rows } = await cm.compareAsync(createCandidates(5e4), ['SI'], { onProgress: (fraction) => fractions.push(fraction) });
    console.log(best.SI, rows.length, fractions.some((fraction) => fraction > 0.4 && fraction < 0.6));
    await cm.compareAsync(createCandidates(250_001), ['SI']).catch(({ message }) => console.log(message));`;
  expect(runWithResourceLimit(source, limitHeap(200))).toBe(
    '45678 50000 true\ncandidates has 250,001 entries; expected at most 250,000. Split it across several compare() calls',
  );
});
