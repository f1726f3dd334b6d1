// Measures how time and peak memory grow at 10 times the rows.
import { ClusteringMetric } from 'clustering-metric';
import { getPeakBytes, isChild, runInChildProcess } from './child.mjs';
import { createBlobs, createOverlapping, createSmallClusters } from './data.mjs';
import { appendYearColumn, createDocuments, hashColumns } from './documents.mjs';
import { formatNumber, isSelected, measureBestTime, printHeader, printRow } from './timing.mjs';

// Title, the smaller row count, data, call, and the target for the maximum growth of time.
const CASES = [
  ['DI, 2 columns, 100 rows per cluster', 1e4, createSmallClusters, (cm) => cm.DI(), 15],
  ['DBCVI, 2 columns, 100 rows per cluster', 3e4, createSmallClusters, (cm) => cm.DBCVI(), 15],
  [
    'SI manhattan, 8 columns, K = 100',
    1e5,
    (n) => createBlobs(n, 8, 100, Float32Array),
    (cm) => cm.SI({ distance: 'manhattan' }),
    20,
  ],
  [
    'SI sparse cosine, texts hashed to 2²⁴ columns',
    1e4,
    (n) => hashColumns(createDocuments(n, 25), 2 ** 24),
    (cm) => cm.SI({ distance: 'cosine' }),
    15,
  ],
  [
    'The same with a year column',
    1e4,
    (n) => hashColumns(appendYearColumn(createDocuments(n, 25)), 2 ** 24),
    (cm) => cm.SI({ distance: 'cosine' }),
    15,
  ],
  ...['CI', 'MRI', 'GAI'].map((code) => [
    `${code}, 16 columns, 100 times the pairs`,
    3200,
    (n) => createOverlapping(n, 16),
    (cm) => cm[code](),
    150,
  ]),
];

async function measureCase(index, factor) {
  const [, rowCount, createData, score] = CASES[index];
  const data = createData(factor * rowCount);
  score(new ClusteringMetric(data));
  const bytes = getPeakBytes();
  const { ms } = await measureBestTime(() => score(new ClusteringMetric(data)), { runs: 2 });
  return { ms, bytes };
}

if (isChild) {
  console.log(JSON.stringify(await measureCase(...process.argv.slice(2).map(Number))));
} else {
  printHeader('Benchmark', 'Rows', 'Time, ms', 'At 10×, ms', 'Growth', 'Target', 'Peak at 10×, MB');
  for (const [index, [title, rowCount, , , target]] of CASES.entries()) {
    if (!isSelected(title)) continue;
    const [small, large] = [1, 10].map((factor) => runInChildProcess(index, factor));
    const growth = large.ms / small.ms;
    printRow(
      title,
      ...[rowCount, small.ms, large.ms].map(formatNumber),
      `${formatNumber(growth)}×`,
      `${target}×${growth > target ? ', missed' : ''}`,
      formatNumber(large.bytes / 1e6),
    );
  }
}
