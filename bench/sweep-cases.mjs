// Every metric and entry point, on shapes that the code was not tuned to. A case is [title, size,
// prepare, countOperations]: prepare(size) returns the timed function, and countOperations(size)
// the number of operations that the algorithm requires.
import { randomUUID } from 'node:crypto';
import { Field, FixedSizeList, Float32, vectorFromArray } from 'apache-arrow';
import { alignLabels, ClusteringMetric, labelsFromGroups } from 'clustering-metric';
import { Matrix } from 'ml-matrix';
import ndarray from 'ndarray';
import {
  createBlobs,
  createLabels,
  mapLabels,
  createRandomlyLabeled,
  createOverlapping,
  createRandomLabelings,
  createRandom,
  toRows,
  createKMeansSweep,
} from './data.mjs';
import { createDocuments, hashColumns } from './documents.mjs';
import { toCandidates, JOBS } from './jobs.mjs';

const { SUPPORT } = ClusteringMetric;
const listCodes = (kind) => Object.keys(SUPPORT).filter((code) => SUPPORT[code].kind === kind);
const PAIRWISE = ['SI', 'DHI', 'DI', 'DBCVI'];
const DISTANCE_SET = ['CI', 'MRI', 'GAI', 'GPI', 'TauI'];
const DETERMINANT = ['DRI', 'LDRI', 'KDI'];

const countRowOperations = (n) => n;
const countValueOperations = (d) => (n) => n * d;
const countPairOperations = (d) => (n) => (n * n * (d + 16)) / 2;

/** Generates the data once, outside the timing. */
const withData = (createData, run) => (n) => {
  const data = createData(n);
  return () => run(data, n);
};
const createCall =
  (method, ...args) =>
  (data) =>
    new ClusteringMetric(data)[method](...args);
const convertLabels =
  (convert, k = 500) =>
  (n) =>
    mapLabels(createLabels(n, k), convert);
const convertEachLabel = (toLabel, k) => convertLabels((codes) => Array.from(codes, toLabel), k);
const createSkewedLabels = (n) =>
  createLabels(n, 0, (random) => Math.floor((n / 20) ** random.uniform()));
const createUuidLabels = (n) => {
  const ids = Array.from({ length: n / 10 }, () => randomUUID());
  return convertEachLabel((code) => ids[code], ids.length)(n);
};
const withNoise = (data, mark = -1) => ({
  ...data,
  yPred: Array.from(data.yPred, (k, i) => (i % 5 ? k : mark)),
});

const HARD_TO_SORT = {
  normal: (x) => x,
  'mostly zeros': (x, offset) => (offset % 10 ? 0 : x),
  timestamps: (x) => 1.7e12 + Math.round(1e4 * x),
  'one low outlier': (x, offset) => (offset < 3 ? -1e30 : x),
  'tight and far': (x) => (x > 0 ? 1e9 + 1e-4 * x : x),
  'every magnitude': (x) => 10 ** ((37 * x) % 90),
};
const mapCoordinates = ({ X, yPred }, convert) => ({
  X: { ...X, data: X.data.map(convert) },
  yPred,
});

const LABEL_SHAPES = {
  sorted: convertLabels((codes) => codes.sort()),
  skewed: createSkewedLabels,
  negative: convertLabels((codes) => codes.map((code) => -7 * code)),
  'widely spread': (n) =>
    convertLabels((codes) => codes.map((code) => Math.imul(code, 0x9e3779b1)), n / 10)(n),
  'above 32 bits': convertEachLabel((code) => code * 2 ** 40),
  boolean: convertEachLabel(Boolean, 2),
  UUID: createUuidLabels,
  singleton: (n) => mapLabels(createLabels(n, 1), (codes) => codes.map((_, i) => i)),
  Uint8Array: convertLabels((codes) => new Uint8Array(codes), 200),
  Float64Array: convertLabels((codes) => new Float64Array(codes)),
  BigInt64Array: convertLabels((codes) => BigInt64Array.from(codes, BigInt)),
  'hashed BigInt64Array': convertLabels((codes) =>
    BigInt64Array.from(codes, (code) => BigInt(code) * 0x9e3779b97f4a7c15n),
  ),
  'bigint[]': convertEachLabel(BigInt),
  'Arrow integer': convertLabels((codes) => vectorFromArray(codes)),
  'Arrow string': convertLabels((codes) => vectorFromArray(Array.from(codes, String))),
  'bigint past 64 bits': convertEachLabel((code) => (BigInt(code) << 64n) + 1n, 4e4),
  'NaN for missing': (n) => ({
    ...withNoise(createLabels(n, 500), NaN),
    noiseLabel: null,
  }),
  'n×1': convertEachLabel((code) => [code]),
};

const X_FORMATS = {
  'a flat Float32Array': (X) => X,
  'Float32Array rows': toRows,
  'nested rows': (X) => toRows(X).map((row) => Array.from(row)),
  'an ndarray': ({ data, columns }) => ndarray(data, [data.length / columns, columns]),
  'ml-matrix': (X) => new Matrix(toRows(X)),
  'Arrow rows': (X) =>
    vectorFromArray(toRows(X), new FixedSizeList(X.columns, new Field('x', new Float32()))),
};

function createCountRows(cells) {
  const random = createRandom(3);
  return Array.from({ length: cells }, (_, i) => {
    const [row, isMain] = [i >> 2, i % 4 === 0];
    return [
      row,
      isMain ? row : random.nextInt(cells / 4),
      BigInt(random.nextInt((isMain ? 7e12 : 3e11) / cells)),
    ];
  });
}

function createDuplicates(n) {
  const { X, yPred } = createBlobs(n, 64);
  yPred.forEach((k, row) =>
    X.data.copyWithin(64 * row, 64 * (row % 2 ? k : k + 10), 64 * (row % 2 ? k : k + 10) + 64),
  );
  return { X, yPred };
}

function createPrecomputed(n) {
  const { X, yPred } = createBlobs(n, 1);
  const data = new Float32Array(n * n).map((_, offset) =>
    Math.abs(X.data[offset % n] - X.data[Math.floor(offset / n)]),
  );
  return { X: { data, columns: n }, yPred };
}

const createLabelsById = (n) =>
  mapLabels(createLabels(n, 500), (codes) =>
    Object.fromEntries(Array.from(codes, (k, i) => [`node ${i}`, k])),
  );
const createGroups = (n) =>
  Array.from({ length: n / 100 }, (_, k) =>
    Array.from({ length: 90 }, (_, i) => k + (i * n) / 100),
  );
const repeatCandidate = (yPred) => ({ a: yPred, b: yPred, c: yPred, d: yPred });
const chebyshev = (a, b) => a.reduce((max, x, k) => Math.max(max, Math.abs(x - b[k])), 0);

/**
 * Irregularities of real tables. Each maps a cell's value; none should cost much more than 'clean'.
 */
const PERTURBATIONS = {
  clean: (x) => x,
  'one cell of −9999 in the first row': (x, row, j) => (row + j === 0 ? -9999 : x),
  'one row of 1e37': (x, row) => (row === 77 ? 1e37 : x),
  'fill values in 2% of the cells': (x, row, j) =>
    Math.imul(row * 131 + j, 0x9e3779b1) % 50 ? x : -9999,
  'a column of fill values in half the rows': (x, row, j) => (j === 3 && row % 2 ? -9999 : x),
  'a timestamp column': (x, row, j) => (j === 0 ? 1.7e12 + 1000 * row : x),
  'an offset of 1e6': (x) => x + 1e6,
  '5 distinct rows': (_, row, j) => Math.sin((row % 5) * j),
};

const createPerturbedFactory = (perturb) => (n) => {
  const { X, yPred } = createOverlapping(n, 128);
  const data = Float64Array.from(X.data, (x, offset) => perturb(x, offset >> 7, offset & 127));
  return { X: { data, columns: 128 }, yPred };
};

const createDenseTable = (cells) => {
  const side = Math.round(Math.sqrt(cells));
  return Array.from({ length: side }, (_, i) =>
    Array.from({ length: side }, (_, j) => (i * j) % 7),
  );
};

const createCompareCall =
  (names, method = 'compare') =>
  ({ X, labelings }) =>
    new ClusteringMetric({ X })[method](toCandidates(labelings), names);

export const CASES = [
  ...listCodes('external').map((code) => [
    `${code}, skewed labels`,
    1e6,
    withData(createSkewedLabels, createCall(code)),
    countRowOperations,
  ]),
  ...Object.entries(LABEL_SHAPES).map(([shape, createData]) => [
    `five, ${shape} labels`,
    1e6,
    withData(createData, createCall('getMetricsByListNames', ['GAS', 'RaS', 'HS', 'CS', 'MIS'])),
    countRowOperations,
  ]),
  ['five, k = 2', 1e7, withData((n) => createLabels(n, 2), JOBS.five), countRowOperations],
  [
    'all external, k = 10,000',
    1e7,
    withData(
      (n) => createLabels(n, 1e4),
      createCall('getMetricsByListNames', listCodes('external')),
    ),
    countRowOperations,
  ],
  [
    'all 51, small',
    100,
    withData(
      (n) => ({ ...createLabels(n, 3), ...createBlobs(n, 3, 3) }),
      createCall('getMetricsByListNames', Object.keys(SUPPORT)),
    ),
    countPairOperations(3),
  ],
  [
    'AMIS, k = 8,000',
    1e6,
    withData((n) => createLabels(n, 8000), createCall('AMIS')),
    countRowOperations,
  ],
  [
    'MAS, k = n/10',
    1e6,
    withData((n) => createLabels(n, n / 10), createCall('MAS')),
    countRowOperations,
  ],
  [
    'MAS, unrelated labels, k = n/500',
    1e6,
    withData(
      (n) => ({ ...createLabels(n, n / 500), yPred: createBlobs(n, 1, n / 500).yPred }),
      createCall('MAS'),
    ),
    countRowOperations,
  ],
  ...[
    'counts',
    'contingencyMatrix',
    'pairCounts',
    'matching',
    'coverage',
    'clusterReport',
    'classReport',
  ].map((method) => [
    `${method}(), k = 500`,
    1e6,
    withData(convertEachLabel(String), createCall(method)),
    countRowOperations,
  ]),
  [
    'counts(), UUID labels',
    1e6,
    withData(createUuidLabels, createCall('counts')),
    countRowOperations,
  ],
  [
    'ARS, data in the call',
    1e6,
    withData(createSkewedLabels, ({ yTrue, yPred }) => new ClusteringMetric().ARS(yTrue, yPred)),
    countRowOperations,
  ],
  [
    'getMetricByName',
    1e6,
    withData(createSkewedLabels, createCall('getMetricByName', 'rand_score')),
    countRowOperations,
  ],
  [
    'getMetricsByDict',
    1e6,
    withData(createSkewedLabels, createCall('getMetricsByDict', { HS: null, VMS: { beta: 2 } })),
    countRowOperations,
  ],
  ...['exclude', 'singletons'].map((noise) => [
    `ARS, noise: ${noise}`,
    1e6,
    withData(
      (n) => ({ ...withNoise(createSkewedLabels(n), null), noise, noiseLabel: null }),
      createCall('ARS'),
    ),
    countRowOperations,
  ]),
  ...['ARS', 'AMIS', 'MAS'].map((code) => [
    `fromCounts ${code}, a trillion samples`,
    1e6,
    withData(createCountRows, (rows) => ClusteringMetric.fromCounts(rows)[code]()),
    countRowOperations,
  ]),
  [
    'compare, 4 labelings',
    1e6,
    withData(createSkewedLabels, ({ yTrue, yPred }) =>
      new ClusteringMetric({ yTrue }).compare(repeatCandidate(yPred), ['ARS', 'NMIS']),
    ),
    countValueOperations(4),
  ],
  ...['clusterReport', 'classReport'].map((method) => [
    `${method}(), UUID labels`,
    1e6,
    withData(createUuidLabels, createCall(method)),
    countRowOperations,
  ]),
  [
    'ARS, unlabeled',
    1e6,
    withData((n) => ({ ...createSkewedLabels(n), unlabeled: 1 }), createCall('ARS')),
    countRowOperations,
  ],
  [
    'ARS, labels from iterators',
    1e6,
    withData(createSkewedLabels, ({ yTrue, yPred }) =>
      new ClusteringMetric(yTrue.values(), yPred.values()).ARS(),
    ),
    countRowOperations,
  ],
  [
    'fromContingencyMatrix ARS',
    4e6,
    withData(createDenseTable, (table) => ClusteringMetric.fromContingencyMatrix(table).ARS()),
    countRowOperations,
  ],
  ['labelsFromGroups', 1e7, withData(createGroups, labelsFromGroups), countRowOperations],
  [
    'alignLabels',
    1e6,
    withData(createLabelsById, ({ yTrue, yPred }) => alignLabels(yTrue, yPred)),
    countRowOperations,
  ],
  ...['singletons', 'drop', 'null'].map((missing) => [
    `alignLabels, missing: '${missing}'`,
    1e6,
    withData(
      (n) => ({ yTrue: createLabelsById(n).yTrue, yPred: createLabelsById(0.9 * n).yPred }),
      ({ yTrue, yPred }) => alignLabels(yTrue, yPred, { missing }),
    ),
    countRowOperations,
  ]),
  [
    'fromCounts ARS, all as text',
    1e6,
    withData(
      (n) => createCountRows(n).map((row) => row.map(String)),
      (rows) => ClusteringMetric.fromCounts(rows).ARS(),
    ),
    countRowOperations,
  ],
  [
    'clusterReport(), noise: singletons',
    5e6,
    withData(
      (n) => ({ ...withNoise(createSkewedLabels(n)), noise: 'singletons' }),
      createCall('clusterReport'),
    ),
    countRowOperations,
  ],

  ...Object.entries(X_FORMATS).map(([format, convert]) => {
    const createData = (n) => {
      const { X, yPred } = createBlobs(n, 24, 30, Float32Array);
      return { X: convert(X), yPred };
    };
    return [
      `CHI, 24 columns as ${format}`,
      2e5,
      withData(createData, createCall('CHI')),
      countValueOperations(24),
    ];
  }),
  ...listCodes('internal').map((code) => {
    const [size, countOperations] = [...PAIRWISE, ...DISTANCE_SET].includes(code)
      ? [2e4, countPairOperations(24)]
      : [2e5, countValueOperations(DETERMINANT.includes(code) ? 300 : 24)];
    return [
      `${code}, 24 columns, K = 30`,
      size,
      withData((n) => createBlobs(n, 24, 30), createCall(code)),
      countOperations,
    ];
  }),
  [
    'CHI, 1 column',
    1e7,
    withData((n) => createBlobs(n, 1, 2), createCall('CHI')),
    countRowOperations,
  ],
  [
    'CHI, 1,536 columns',
    2e4,
    withData((n) => createBlobs(n, 1536, 100, Float32Array), createCall('CHI')),
    countValueOperations(1536),
  ],
  [
    'DBI, 64 columns, K = n/3',
    3e4,
    withData((n) => createBlobs(n, 64, n / 3), createCall('DBI')),
    (n) => countPairOperations(64)(n / 3),
  ],
  ...DETERMINANT.map((code) => [
    `${code}, 768 columns`,
    1e4,
    withData((n) => createBlobs(n, 768, 20, Float32Array), createCall(code)),
    (n) => 768 ** 2 * (n / 2 + 256),
  ]),
  ...PAIRWISE.flatMap((code) => [
    [
      `${code}, 2 columns, K = 2`,
      2e4,
      withData((n) => createBlobs(n, 2, 2), createCall(code)),
      countPairOperations(2),
    ],
    [
      `${code}, 3 columns, K = n/2`,
      2e4,
      withData((n) => createBlobs(n, 3, n / 2), createCall(code)),
      countPairOperations(3),
    ],
    [
      `${code}, 1,536 columns, random labels`,
      3e3,
      withData((n) => createRandomlyLabeled(n, 1536), createCall(code)),
      countPairOperations(1536),
    ],
  ]),
  [
    'SI, 64 columns, mostly duplicates',
    1e4,
    withData(createDuplicates, createCall('SI')),
    countPairOperations(64),
  ],
  ...Object.entries(HARD_TO_SORT).map(([shape, convert]) => [
    `SI manhattan, 3 columns, ${shape}`,
    1e6,
    withData(
      (n) => mapCoordinates(createBlobs(n, 3), convert),
      createCall('SI', { distance: 'manhattan' }),
    ),
    countValueOperations(3),
  ]),
  [
    'SI manhattan, 1,536 columns',
    2e4,
    withData(
      (n) => createBlobs(n, 1536, 10, Float32Array),
      createCall('SI', { distance: 'manhattan' }),
    ),
    countValueOperations(1536),
  ],
  [
    'SI manhattan, 8 columns, K = n/5',
    2e4,
    withData((n) => createBlobs(n, 8, n / 5), createCall('SI', { distance: 'manhattan' })),
    countPairOperations(8),
  ],
  [
    'SI, 1 column, K = 100',
    2e6,
    withData((n) => createBlobs(n, 1, 100), createCall('SI')),
    countValueOperations(100),
  ],
  ...['SI', 'DHI', 'DI', 'CI', 'GAI'].map((code) => [
    `${code}, sparse, 30 terms`,
    2e4,
    withData((n) => createDocuments(n, 30), createCall(code)),
    countPairOperations(0),
  ]),
  ...Object.entries({ CHI: {}, DBI: {}, SI: { distance: 'cosine' } }).map(([code, options]) => [
    `${code} from centroids, sparse, 30 terms, 2³⁰ columns, K = 2,000`,
    1e5,
    withData(
      (n) => ({
        ...hashColumns(createDocuments(n, 30), 2 ** 30),
        yPred: createLabels(n, 2000).yTrue,
      }),
      createCall(code, options),
    ),
    countValueOperations(30),
  ]),
  [
    'SI correlation, 2,000 columns',
    2e4,
    withData(
      (n) => createBlobs(n, 2000, 10, Float32Array),
      createCall('SI', { distance: 'correlation' }),
    ),
    countValueOperations(2000),
  ],
  [
    'SI by a function, 3 columns',
    5e3,
    withData((n) => createBlobs(n, 3), createCall('SI', { distance: chebyshev })),
    countPairOperations(3),
  ],
  [
    'SI precomputed',
    5e3,
    withData(createPrecomputed, createCall('SI', { distance: 'precomputed' })),
    (n) => n * n,
  ],
  [
    'SI cosine, 384 columns, K = 1,000',
    5e4,
    withData(
      (n) => createBlobs(n, 384, 1000, Float32Array),
      createCall('SI', { distance: 'cosine' }),
    ),
    countValueOperations(384e3),
  ],
  [
    'SI of a sample of 500, 8 columns',
    2e6,
    withData((n) => createRandomlyLabeled(n, 8), createCall('SI', { sampleSize: 500 })),
    countValueOperations(500 * 24),
  ],
  [
    'SI, noise: singletons',
    2e4,
    withData((n) => ({ ...withNoise(createBlobs(n, 2)), noise: 'singletons' }), createCall('SI')),
    countPairOperations(2),
  ],
  [
    'getMetricsAsync SI and DHI, 24 columns',
    4e4,
    withData((n) => createBlobs(n, 24, 30), createCall('getMetricsAsync', ['SI', 'DHI'])),
    countPairOperations(24),
  ],
  [
    'compare CHI, 4 labelings',
    2e5,
    withData(
      (n) => createBlobs(n, 24),
      ({ X, yPred }) => new ClusteringMetric({ X }).compare(repeatCandidate(yPred), ['CHI']),
    ),
    countValueOperations(96),
  ],
  ...Object.entries(PERTURBATIONS).flatMap(([name, perturb]) =>
    ['SI', 'DHI'].map((code) => [
      `${code}, 128 columns, ${name}`,
      1e4,
      withData(createPerturbedFactory(perturb), createCall(code)),
      countPairOperations(128),
    ]),
  ),
  [
    'clusterReport() with X, 24 columns',
    2e4,
    withData((n) => createOverlapping(n, 24, 30), createCall('clusterReport')),
    countPairOperations(24),
  ],
  [
    'sampleReport(), 24 columns',
    2e4,
    withData((n) => createOverlapping(n, 24, 30), createCall('sampleReport')),
    countPairOperations(24),
  ],
  [
    'sampleReport(), cosine as a setting',
    1e6,
    withData(
      (n) => ({ ...createBlobs(n, 24, 30, Float32Array), distance: 'cosine' }),
      createCall('sampleReport'),
    ),
    countValueOperations(24 * 30),
  ],
  [
    'compare SI, 300 random labelings',
    3e3,
    withData((n) => createRandomLabelings(n, 10, 300), createCompareCall(['SI'])),
    countPairOperations(10),
  ],
  [
    'compare SI, 19 labelings, small',
    300,
    withData((n) => createKMeansSweep(n, 4), createCompareCall(['SI'])),
    countPairOperations(4),
  ],
  [
    'compare SI, 19 labelings, 2 columns',
    2e4,
    withData((n) => createKMeansSweep(n, 2), createCompareCall(['SI'])),
    countPairOperations(2),
  ],
  [
    'compare SI, DHI and DI, 19 labelings',
    1e4,
    withData((n) => createKMeansSweep(n, 24), createCompareCall(['SI', 'DHI', 'DI'])),
    countPairOperations(24),
  ],
  [
    'compare manhattan SI, 19 labelings',
    5e4,
    withData((n) => createKMeansSweep(n, 24), createCompareCall({ SI: { distance: 'manhattan' } })),
    countValueOperations(24 * 209),
  ],
  [
    'compare SI of a sample of 100, 200 labelings',
    2e5,
    withData(
      (n) => createRandomLabelings(n, 2, 200),
      createCompareCall({ SI: { sampleSize: 100 } }),
    ),
    countValueOperations(2e4),
  ],
  [
    'compare cosine SI, 19 labelings',
    2e4,
    withData((n) => createKMeansSweep(n, 384), createCompareCall({ SI: { distance: 'cosine' } })),
    countValueOperations(384 * 209),
  ],
  [
    'compareAsync SI, 19 labelings',
    2e4,
    withData((n) => createKMeansSweep(n, 24), createCompareCall(['SI'], 'compareAsync')),
    countPairOperations(24),
  ],
  [
    'compare SI, 4 labelings, K = n/5',
    1e4,
    withData(
      (n) => ({
        X: createBlobs(n, 24).X,
        candidates: { ...[1, 2, 3, 4].map((more) => createLabels(n, n / 5 + more).yTrue) },
      }),
      ({ X, candidates }) => new ClusteringMetric({ X }).compare(candidates, ['SI']),
    ),
    countPairOperations(24),
  ],
];
