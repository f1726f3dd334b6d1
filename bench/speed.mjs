// Times the library against scikit-learn, in one process that is warmed up on every input type.
import { setTimeout } from 'node:timers/promises';
import { vectorFromArray } from 'apache-arrow';
import {
  createBlobs,
  createDistanceMatrix,
  createKMeansSweep,
  createLabels,
  createLongSweep,
  mapLabels,
} from './data.mjs';
import {
  createMapPoints,
  createMoons,
  createOverlapping,
  createRandomLabelings,
  toRows,
} from './data.mjs';
import { createDocuments } from './documents.mjs';
import { createBundledJob, JOBS, WORKER_JOBS, scoreSeparately } from './jobs.mjs';
import { assertAgreement, runPeer } from './peer.mjs';
import {
  measureBestTime,
  isSelected,
  printHeader,
  printMachine,
  printRow,
  formatNumber,
} from './timing.mjs';

const toArray = (values) => Array.from(values);
const toStringLabels = (values) => Array.from(values, (label) => `cluster ${label}`);

const createOverlappingFactory = (columns, k) => () => createOverlapping(1e4, columns, k);

const TEXTS = [
  ['10,000 short texts', () => createDocuments(1e4, 5)],
  ['10,000 short texts, no stop words', () => createDocuments(1e4, 5, { hasStopWords: false })],
  ['4,000 long texts', () => createDocuments(4e3, 120)],
  ['4,000 long texts, no stop words', () => createDocuments(4e3, 120, { hasStopWords: false })],
];

const DISTANCE_SET_SHAPES = [
  [1e4, 50],
  [1e4, 2],
  [4e3, 784],
  [500, 10],
];

// Title, job, data, and the target ratios on one thread and with two workers. 0 is no target.
const CASES = [
  ['five, n = 1e6, k = 10', 'five', () => createLabels(1e6, 10), 100],
  ['five, the same from number[]', 'five', () => mapLabels(createLabels(1e6, 10), toArray), 70],
  ['five, n = 1e6, k = 1,000', 'five', () => createLabels(1e6, 1e3), 40],
  ['five, n = 1e6, k = 100,000', 'five', () => createLabels(1e6, 1e5), 30],
  [
    'five, n = 1e6, 100 strings',
    'five',
    () => mapLabels(createLabels(1e6, 100), toStringLabels),
    35,
  ],
  ['five, n = 100, k = 5, number[]', 'five', () => mapLabels(createLabels(100, 5), toArray), 300],
  ['five, number[] again, after arrays of doubles', 'five', createLabelsAfterDoubleArrays, 70],
  ['AMIS, n = 1e5, k = 300', 'amis', () => createLabels(1e5, 300), 30],
  ['CHI and DBI, 1e6 × 16', 'centroids', () => createOverlapping(1e6, 16), 2.5],
  ['CHI and DBI, 10,000 × 784', 'centroids', createOverlappingFactory(784), 1.5],
  ['SI, 10,000 × 1', 'silhouette', createOverlappingFactory(1), 200],
  ['SI, 10,000 × 2', 'silhouette', createOverlappingFactory(2), 5],
  ['SI, 10,000 × 16', 'silhouette', createOverlappingFactory(16), 4],
  ['SI, 10,000 × 50', 'silhouette', createOverlappingFactory(50), 3.5],
  ['SI, 10,000 × 128', 'silhouette', createOverlappingFactory(128), 1.1, 2],
  ['SI, 10,000 × 384', 'silhouette', createOverlappingFactory(384), 0, 1.5],
  ['SI, 10,000 × 384, K = 50', 'silhouette', createOverlappingFactory(384, 50), 0, 2],
  ['SI, 10,000 × 784', 'silhouette', createOverlappingFactory(784), 0.3, 1],
  ['SI, 10,000 × 784, K = 50', 'silhouette', createOverlappingFactory(784, 50), 0.3, 1.6],
  ['SI, 10,000 × 128, well-separated blobs', 'silhouette', () => createBlobs(1e4, 128), 1.1, 2],
  ['SI cosine, 10,000 × 128', 'cosine', createOverlappingFactory(128), 25],
  ['SI correlation, 4,000 × 384', 'correlation', () => createOverlapping(4e3, 384), 40],
  ['SI manhattan, 10,000 × 50', 'manhattan', createOverlappingFactory(50), 55],
  ['SI manhattan, 10,000 × 50, K = 50', 'manhattan', createOverlappingFactory(50, 50), 25],
  ['SI precomputed, 5,000 × 5,000 doubles', 'precomputed', () => createDistanceMatrix(5e3), 0.4],
  ['SI by a haversine function, 5,000 points', 'haversine', () => createMapPoints(5e3), 1.25],
  ...TEXTS.map(([title, createData]) => [`SI sparse, ${title}`, 'silhouette', createData, 2.5]),
  ...TEXTS.map(([title, createData]) => [`SI sparse cosine, ${title}`, 'cosine', createData, 15]),
  ...[
    ['GAI', 'gamma', [2, 2, 3, 0]],
    ['CI', 'cIndex', [2.5, 2, 3, 0]],
    ['MRI', 'mcclainRao', [3.5, 0, 0, 0]],
  ].flatMap(([code, job, targets]) =>
    DISTANCE_SET_SHAPES.map(([n, columns], i) => [
      `${code}, ${formatNumber(n)} × ${columns}, against NumPy`,
      job,
      () => createOverlapping(n, columns),
      targets[i],
    ]),
  ),
  ['DBCVI, 10,000 × 2, two moons, against hdbscan', 'density', () => createMoons(1e4), 4],
  ['DBCVI, 10,000 × 10, blobs, against hdbscan', 'density', () => createBlobs(1e4, 10), 4],
  ['DBCVI, 10,000 × 50, against hdbscan', 'density', createOverlappingFactory(50), 4],
  ['compare of 19 by SI, 10,000 × 50', 'compare', () => createKMeansSweep(1e4, 50), 5],
  ['compare of 19 by SI, 10,000 × 784', 'compare', () => createKMeansSweep(1e4, 784), 0, 1.5],
];

// Variants of the rows above, timed against the same run of the peer.
const VARIANTS = {
  'five, n = 1e6, k = 10': ['bundled by esbuild', await createBundledJob(), (data) => data],
  'SI precomputed, 5,000 × 5,000 doubles': [
    'as plain rows',
    JOBS.precomputed,
    ({ X, yPred }) => ({ X: toRows(X).map(toArray), yPred }),
  ],
};

// Title, data, and the target ratio of `compare` to a loop over `SI({ yPred })`.
const SWEEPS = [
  ['compare for k = 2…200, 3,000 × 10, against our loop', () => createLongSweep(3e3, 10), 2],
  [
    'compare of 300 random, 3,000 × 10, against our loop',
    () => createRandomLabelings(3e3, 10, 300),
    1,
  ],
];

function warmUpInputTypes() {
  const typed = [Int8Array, Uint8Array, Int16Array, Uint16Array, Int32Array, Uint32Array];
  const formats = [
    ...[...typed, Float32Array, Float64Array].map((Type) => (values) => new Type(values)),
    ...[Number, String, BigInt, Boolean, (x) => x * 2 ** 32, (x) => [x]].map(
      (f) => (values) => Array.from(values, f),
    ),
    (values) => BigInt64Array.from(values, BigInt),
    (values) => JSON.parse(`[${values}]`),
    (values) => Object.freeze([...values]),
    (values) => [...values],
    (values) => [...values].map((x, i) => (i === 5 ? 'other' : x)),
    (values) => vectorFromArray(values),
  ];
  for (const data of [createLabels(50, 3), createLabels(2e4, 10), createLabels(2e4, 5e3)]) {
    for (const format of formats)
      for (let run = 0; run < 5; run++) JOBS.five(mapLabels(data, format));
  }
  for (const Type of [Float32Array, Float64Array]) {
    const { X, yPred } = createBlobs(2000, 8, 10, Type);
    const rows = toRows(X);
    for (const format of [X, rows, rows.map(toArray)]) {
      for (const job of ['centroids', 'silhouette', 'cosine', 'manhattan'])
        JOBS[job]({ X: format, yPred });
    }
  }
}

/** V8 may store an array's integers as doubles, which makes the label loop polymorphic. */
function createLabelsAfterDoubleArrays() {
  const data = createLabels(2e4, 10);
  const toDoubleArray = (values) => toArray(new Float64Array(values));
  for (let run = 0; run < 20; run++) JOBS.five(mapLabels(data, toDoubleArray));
  return mapLabels(createLabels(1e6, 10), toArray);
}

/** Waits for the pool's 2 s idle timeout, so that the next run includes worker startup. */
function waitForIdleTimeout() {
  return setTimeout(2100);
}

function printResult(title, job, ours, peer, target) {
  // hdbscan breaks spanning tree ties differently, so its value differs.
  if (job !== 'density') assertAgreement(title, ours.result, peer.values);
  const ratio = peer.ms / ours.ms;
  const targetText = target ? `${target}×${ratio < target ? ', missed' : ''}` : '';
  const score = job === 'silhouette' ? ours.result[0].toFixed(2) : '';
  printRow(
    title,
    score,
    formatNumber(ours.ms),
    formatNumber(peer.ms),
    `${formatNumber(ratio)}×`,
    targetText,
  );
}

warmUpInputTypes();
printMachine();
printHeader('Benchmark', 'SI', 'Ours, ms', 'Peer, ms', 'Ratio', 'Target');
let version;
for (const [title, job, createData, target, workersTarget] of CASES) {
  if (!isSelected(title)) continue;
  const data = createData();
  const peer = runPeer(job, data);
  if (job !== 'density') version = peer.version;
  printResult(title, job, await measureBestTime(() => JOBS[job](data)), peer, target);
  if (title in VARIANTS) {
    const [name, run, convert] = VARIANTS[title];
    const converted = convert(data);
    printResult(
      `${title}, ${name}`,
      job,
      await measureBestTime(() => run(converted)),
      peer,
      target,
    );
  }
  if (!workersTarget) continue;
  const runOnWorkers = () => WORKER_JOBS[job](data);
  const cold = await measureBestTime(runOnWorkers, { before: waitForIdleTimeout });
  printResult(`${title}, 2 workers`, job, cold, peer, workersTarget);
  printResult(
    `${title}, 2 warm workers`,
    job,
    await measureBestTime(runOnWorkers),
    peer,
    workersTarget,
  );
}
for (const [title, createData, target] of SWEEPS) {
  if (!isSelected(title)) continue;
  const data = createData();
  const { ms, result: values } = await measureBestTime(() => scoreSeparately(data), { runs: 3 });
  printResult(
    title,
    'compare',
    await measureBestTime(() => JOBS.compare(data)),
    { ms, values },
    target,
  );
}
if (version) console.log(`\nAll values agree with scikit-learn ${version}.`);
