// Measures the event-loop delay and the abort latency of the asynchronous calls.
import { setTimeout } from 'node:timers/promises';
import { ClusteringMetric } from 'clustering-metric';
import { createBlobs, createOverlapping, createSmallClusters } from './data.mjs';
import { createRandomLabelings, createRandomlyLabeled } from './data.mjs';
import { createDocuments } from './documents.mjs';
import { toCandidates } from './jobs.mjs';
import { isSelected, printHeader, printRow, formatNumber } from './timing.mjs';

const ABORT_AFTER_MS = 2000;

function slowDistance(a, b) {
  for (const end = performance.now() + 1; performance.now() < end;);
  return Math.abs(a[0] - b[0]);
}

const CASES = [
  ['SI, 1e6 × 2', () => createBlobs(1e6, 2), { SI: null }],
  ['SI, 50,000 × 1,536', () => createOverlapping(5e4, 1536, 100), { SI: null }],
  ['DHI and DI, 100,000 × 128', () => createRandomlyLabeled(1e5, 128), { DHI: null, DI: null }],
  ['SI manhattan, 100,000 × 768', () => createBlobs(1e5, 768), { SI: { distance: 'manhattan' } }],
  ['SI, 5e6 × 1, K = 200', () => createBlobs(5e6, 1, 200), { SI: null }],
  [
    'SI cosine, 200,000 × 384, K = 5,000',
    () => createBlobs(2e5, 384, 5e3, Float32Array),
    { SI: { distance: 'cosine' } },
  ],
  ['SI of a sample, 5e6 × 2', () => createRandomlyLabeled(5e6, 2), { SI: { sampleSize: 2000 } }],
  ['SI by a 1 ms function', () => createBlobs(1e4, 2), { SI: { distance: slowDistance } }],
  ['DBCVI, 50,000 × 64', () => createBlobs(5e4, 64), { DBCVI: null }],
  ['DI and DBCVI, 1e6 × 2, K = 10,000', () => createSmallClusters(1e6), { DI: null, DBCVI: null }],
  ['SI sparse, 20,000 long texts', () => createDocuments(2e4, 120), { SI: null }],
  ['SI sparse, 1,000 texts of 5,000 terms', () => createDocuments(1e3, 5e3), { SI: null }],
  [
    'SI cosine, 30,000 × 1,000 counts',
    () => createBlobs(3e4, 1e3, 10, Int32Array),
    { SI: { distance: 'cosine' } },
  ],
  ['CI and GAI, 8,000 × 16', () => createOverlapping(8e3, 16), { CI: null, GAI: null }],
  ['compareAsync of 4,096 by SI, 500 × 4', () => createRandomLabelings(500, 4, 4096), { SI: null }],
  ['DRI, 20,000 × 1,536', () => createBlobs(2e4, 1536, 10, Float32Array), { DRI: null }],
];

/** Returns a function that stops the monitor, and returns the longest interval between ticks. */
function monitorEventLoop(onTick) {
  let [lastTick, stall] = [performance.now(), 0];
  const tick = () => {
    stall = Math.max(stall, performance.now() - lastTick);
    lastTick = performance.now();
    onTick?.();
    return stall;
  };
  const ticker = setInterval(tick);
  return () => (clearInterval(ticker), tick());
}

async function measureLatency({ labelings, ...data }, dict, workers) {
  const cm = new ClusteringMetric(data);
  const candidates = labelings && toCandidates(labelings);
  const start = performance.now();
  const stopMonitor = monitorEventLoop();
  const signal = AbortSignal.timeout(ABORT_AFTER_MS);
  const options = { workers, signal };
  const scores = candidates
    ? cm.compareAsync(candidates, dict, options)
    : cm.getMetricsAsync(dict, options);
  const delay = await scores.then(
    () => 'finished first',
    (error) => {
      if (error !== signal.reason) throw error;
      return formatNumber(Math.max(0, performance.now() - start - ABORT_AFTER_MS));
    },
  );
  return [formatNumber(stopMonitor()), delay];
}

printHeader(
  'Benchmark',
  'Longest stall, ms',
  'Abort, ms',
  'With 2 workers: stall, ms',
  'Abort, ms',
);
for (const [title, createData, dict] of CASES) {
  if (!isSelected(title)) continue;
  const data = createData();
  printRow(
    title,
    ...(await measureLatency(data, dict, 0)),
    ...(await measureLatency(data, dict, 2)),
  );
}

// Concurrent calls, as on a server.
const data = createOverlapping(4200, 128);
const shared = new ClusteringMetric(data);
let threads = 0;
process.on('worker', () => threads++);
printHeader(
  '50 calls at once: SI, 4,200 × 128',
  'Time, ms',
  'Longest stall, ms',
  'Threads started',
  'More memory, MB',
);
for (const [title, instance] of [
  ['50 calls, each on its own instance', () => new ClusteringMetric(data)],
  ['50 calls on one instance', () => shared],
]) {
  if (!isSelected(title)) continue;
  await setTimeout(2100); // Waits for the pool's idle timeout.
  const instances = Array.from({ length: 50 }, instance);
  const [start, before] = [performance.now(), process.memoryUsage.rss()];
  let peak = before;
  threads = 0;
  const stopMonitor = monitorEventLoop(() => (peak = Math.max(peak, process.memoryUsage.rss())));
  await Promise.all(instances.map((cm) => cm.getMetricsAsync(['SI'])));
  const figures = [performance.now() - start, stopMonitor(), threads, (peak - before) / 1e6];
  printRow(title, ...figures.map(formatNumber));
}
