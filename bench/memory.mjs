// Time and peak memory of whole processes on large jobs, the input included.
import { ClusteringMetric } from 'clustering-metric';
import { runInChildProcess, isChild, getPeakBytes } from './child.mjs';
import { createBlobs, createKMeansSweep, createOverlapping } from './data.mjs';
import { JOBS, WORKER_JOBS } from './jobs.mjs';
import { assertAgreement, runPeer } from './peer.mjs';
import { isSelected, printHeader, printRow, formatNumber } from './timing.mjs';

function createSingletons(n, toLabel) {
  const yTrue = new Int32Array(n).map((_, i) => toLabel(i));
  return { yTrue, yPred: yTrue.toReversed() };
}

const createMetricsJob =
  (...codes) =>
  (data) =>
    Object.values(new ClusteringMetric(data).getMetricsByListNames(codes));

// Title, data, our job, scikit-learn's nearest job, and the limit in MB.
const CASES = [
  ['five, 1e7 singletons', () => createSingletons(1e7, Number), JOBS.five, 'five', 1000],
  [
    'five, 1e7 singletons, hashed ids',
    () => createSingletons(1e7, (i) => Math.imul(i, 0x9e3779b1)),
    JOBS.five,
    'five',
    1000,
  ],
  [
    'SI, DHI, DI and DBCVI, 30,000 × 8',
    () => createOverlapping(3e4, 8),
    createMetricsJob('SI', 'DHI', 'DI', 'DBCVI'),
    'silhouette',
    400,
  ],
  [
    'SI, DBI, XBI and HI, 30,000 × 8, K = 10,000',
    () => createBlobs(3e4, 8, 1e4),
    createMetricsJob('SI', 'DBI', 'XBI', 'HI'),
    'silhouette',
    400,
  ],
  [
    'SI, 100,000 × 128, 2 workers',
    () => createOverlapping(1e5, 128),
    WORKER_JOBS.silhouette,
    'silhouette',
  ],
  [
    'compare of 19 by SI, 20,000 × 50',
    () => createKMeansSweep(2e4, 50),
    JOBS.compare,
    'compare',
    400,
  ],
];

if (isChild) {
  const [, createData, run] = CASES[process.argv[2]];
  const data = createData();
  const start = performance.now();
  const values = await run(data);
  console.log(JSON.stringify({ ms: performance.now() - start, bytes: getPeakBytes(), values }));
} else {
  printHeader(
    'Benchmark',
    'Ours, s',
    'Ours, MB',
    'scikit-learn, s',
    'scikit-learn, MB',
    'Limit, MB',
  );
  // Ours run first: a child inherits its parent's peak, which grows with the peer's data.
  const ours = CASES.map(([title], index) => isSelected(title) && runInChildProcess(index));
  for (const [index, [title, createData, , job, limit]] of CASES.entries()) {
    if (!ours[index]) continue;
    const peer = runPeer(job, createData(), { runs: 1, seconds: 0, isWidened: false });
    assertAgreement(title, ours[index].values, peer.values, 1e-6);
    const figures = [ours[index], peer].flatMap(({ ms, bytes }) => [ms / 1e3, bytes / 1e6]);
    printRow(
      title,
      ...figures.map(formatNumber),
      `${limit ?? ''}${figures[1] > limit ? ', missed' : ''}`,
    );
  }
}
