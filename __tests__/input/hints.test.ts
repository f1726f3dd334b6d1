/** Follows the remedy of every error that suggests one, and checks the resulting score. */
import { Decimal, makeData, makeVector } from 'apache-arrow';
import math from 'mathjs/lib/browser/math.js';
import ndarray from 'ndarray';
import { alignLabels, ClusteringMetric, labelsFromGroups } from '../../src';
import { ClusteringMetric as LabelScores } from '../../src/labels';
import { createArray, createDataFrameStub, toCsr } from '../support/data';
import { computeExternalScores } from '../support/reference-external';
import * as reference from '../support/reference-internal';

const yTrue = [0, 0, 1, 1, 2, 2];
const yPred = [0, 0, 1, 1, 1, 2];
const X = [
  [1, 0, 0],
  [2, 1, 0],
  [0, 5, 1],
  [0, 6, 0],
  [0, 7, 2],
  [3, 0, 9],
];
const { euclidean, cosine } = reference.DISTANCES;
const matrix = X.map((a) => X.map((b) => euclidean(a, b)));
const transpose = (rows) => rows[0].map((_, column) => rows.map((row) => row[column]));

const { ARS, NMIS } = computeExternalScores(yTrue, yPred);
const computeExpectedSi = (rows, labels = yPred, distance = euclidean) =>
  reference.computePairwiseIndexes(rows, labels, distance).SI;
const SI = computeExpectedSi(X);

const computeArs = (labels, settings) => new ClusteringMetric(yTrue, labels, settings).ARS();
const computeSi = (rows, settings) => new ClusteringMetric({ X: rows, yPred, ...settings }).SI();

/** Asserts that `run(input)` throws with `hint`, and returns `expected` after `applyRemedy`. */
function expectRemedy(run, input, hint, applyRemedy, expected) {
  expect(() => run(input)).toThrow(hint);
  expect(run(applyRemedy(input))).toBeCloseTo(expected, 12);
}

/** Like `expectRemedy`, but the remedy is `code` itself, which the message must contain. */
function expectCodeRemedy(run, input, code, parameter, expected) {
  expectRemedy(run, input, code, new Function(parameter, `return ${code}`), expected);
}

describe('for labels', () => {
  const CONVERSION = 'Array.from(labels, (x) => (Number.isFinite(x) ? String(x) : x))';

  test.each([Array, Float32Array, Float64Array])(
    'fractions in a %p become strings, and NaN stays missing',
    (Type) => {
      const labels = Type.from(yPred, (label) => label + 0.5);
      expectCodeRemedy(computeArs, labels, CONVERSION, 'labels', ARS);
      const settings = { noiseLabel: null, noise: 'exclude' };
      const expected = computeExternalScores(yTrue.slice(2), yPred.slice(2)).ARS;
      expectCodeRemedy(
        (each) => computeArs(each, settings),
        labels.fill(NaN, 0, 2),
        CONVERSION,
        'labels',
        expected,
      );
    },
  );

  test.each([
    [['1.1', '1.10', '2.5'], 'read them as strings'],
    [['9007199254740992', '9007199254740993', '1'], 'Parse such ids as strings'],
  ])('the ids %j are read as strings', (ids, hint) => {
    const texts = yPred.map((label) => ids[label]);
    expectRemedy(computeArs, texts.map(Number), hint, () => texts, ARS);
  });

  test.each([[[0, '0', '1', '1.0', '1\r', 2]], [['a', 'a ', 'v1.0', 'v1.0', '\ufeffv1.0', 'v1']]])(
    'the representations in %j are merged',
    (labels) => {
      const code = "String(x).trim().replace(/^(-?\\d+)\\.0+$/, '$1')";
      expectRemedy(
        computeArs,
        labels,
        code,
        (list) => list.map(new Function('x', `return ${code}`)),
        ARS,
      );
    },
  );

  test.each([[['250', '250.0', '250.00']], [['a', 'a ', ' a']], [[1, '1', '1.0']]])(
    'the labels %j stay distinct',
    (names) => {
      const quoteStrings = (list) =>
        list.map((x) => (typeof x === 'string' ? JSON.stringify(x) : x));
      expectRemedy(
        computeArs,
        yPred.map((label) => names[label]),
        'JSON.stringify(x)',
        quoteStrings,
        ARS,
      );
    },
  );

  test('dates, 1-D ndarrays, groups, iterators and records are converted', () => {
    const dates = yPred.map((label) => new Date(label));
    expectRemedy(computeArs, dates, 'getTime()', (list) => list.map((date) => date.getTime()), ARS);
    expectCodeRemedy(
      computeArs,
      ndarray(yPred),
      'Array.from({ length: array.size }, (_, i) => array.get(i))',
      'array',
      ARS,
    );
    expectRemedy(
      computeArs,
      [[0, 1], [2, 3, 4], [5]],
      'labelsFromGroups',
      (groups) => labelsFromGroups(groups, 6),
      ARS,
    );
    expectRemedy(computeArs, [].values(), 'Array.from', () => Array.from(yPred.values()), ARS);
    const run = (data) => new ClusteringMetric(data).ARS();
    expectRemedy(
      run,
      { yTrue: { ...yTrue }, yPred: { ...yPred } },
      'alignLabels',
      (data) => alignLabels(data.yTrue, data.yPred),
      ARS,
    );
  });

  test('missing labels become noise, or unlabeled samples', () => {
    const runPred = (settings) => computeArs(yPred.with(5, null), settings);
    expectRemedy(
      runPred,
      {},
      "set noiseLabel: null, and noise: 'singletons'",
      () => ({ noiseLabel: null, noise: 'singletons' }),
      ARS,
    );
    const runTrue = (settings) =>
      new ClusteringMetric([null, ...yTrue], [0, ...yPred], settings).ARS();
    expectRemedy(runTrue, {}, 'set unlabeled: null', () => ({ unlabeled: null }), ARS);
    expectRemedy(
      computeArs,
      [...yPred, ''],
      'trailing blank line',
      (list) => list.slice(0, -1),
      ARS,
    );
  });

  test('a missing id counts as an error', () => {
    const run = (options) =>
      new ClusteringMetric(alignLabels({ ...yTrue }, { ...yPred.slice(0, 5) }, options)).ARS();
    expectRemedy(run, {}, "missing: 'singletons'", () => ({ missing: 'singletons' }), ARS);
  });
});

describe('for counts', () => {
  const run = (rows) => ClusteringMetric.fromCounts(rows).NMIS();
  const rows = yTrue.map((label, i) => [label, yPred[i], 1]);

  test('objects become arrays, and fractional weights are scaled', () => {
    expectRemedy(
      run,
      rows.map((row) => ({ ...row })),
      'to an array',
      (list) => list.map(Object.values),
      NMIS,
    );
    const scaleWeights = (list) => list.map(([a, b, weight]) => [a, b, Math.round(100 * weight)]);
    expectRemedy(
      run,
      rows.map((row) => row.with(2, 0.07)),
      'power of ten',
      scaleWeights,
      NMIS,
    );
  });

  test('a matrix and its settings go to fromContingencyMatrix', () => {
    const table = [
      [2, 0, 0, 0],
      [0, 2, 0, 0],
      [0, 1, 1, 0],
    ];
    expectRemedy(
      (method) => ClusteringMetric[method](table).ARS(),
      'fromCounts',
      'use fromContingencyMatrix',
      () => 'fromContingencyMatrix',
      ARS,
    );
    const runMatrix = (args) => ClusteringMetric.fromContingencyMatrix(...args).ARS();
    expectRemedy(
      runMatrix,
      [{ matrix: table, noise: 'exclude' }],
      'second argument',
      () => [table, { noise: 'exclude' }],
      ARS,
    );
  });
});

describe('for dense X', () => {
  test('numeric strings are converted, and an empty cell still throws', () => {
    const code = 'row.map((x) => Number(String(x).trim() || NaN))';
    const convertRows = (rows) => rows.map(new Function('row', `return ${code}`));
    const texts = X.map((row) => row.map((x) => ` ${x}\r`));
    expectRemedy(computeSi, texts, code, convertRows, SI);
    expect(() => computeSi(convertRows(texts.with(1, ['1', ' ', '2'])))).toThrow('X[1][1]');
  });

  test('objects, 1-D data, data frames, decimals and float16 bits are converted', () => {
    const objects = X.map(([x, y]) => ({ x, y }));
    expectCodeRemedy(
      computeSi,
      objects,
      'rows.map(({ x, y }) => [x, y])',
      'rows',
      computeExpectedSi(X.map(([x, y]) => [x, y])),
    );
    const column = X.map(([, y]) => y);
    const columnSi = computeExpectedSi(column.map((y) => [y]));
    expectCodeRemedy(computeSi, column, '{ data, columns: 1 }', 'data', columnSi);
    const frame = { ...createDataFrameStub(transpose(X)), rows: () => X };
    expectRemedy(computeSi, frame, 'Pass its rows()', (each) => each.rows(), SI);
    const words = Uint32Array.from(column.flatMap((y) => [y, 0, 0, 0]));
    const decimals = makeVector(
      makeData({ type: new Decimal(0, 10, 128), length: 6, data: words }),
    );
    expectRemedy(
      (data) => computeSi({ data, columns: 1 }),
      decimals,
      'Cast the column',
      (data) => Float64Array.from(data, Number),
      columnSi,
    );
    const halves = Float16Array.from(X.flat());
    const tensor = { type: 'float16', data: new Uint16Array(halves.buffer), dims: [6, 3] };
    expectRemedy(
      computeSi,
      tensor,
      'float32 tensor',
      () => ({ ...tensor, type: 'float32', data: Float32Array.from(halves) }),
      SI,
    );
  });

  test.each([
    [1e120, 'rescale'],
    [1e-120, 'Rescale X'],
  ])('X in units of %p is rescaled', (unit, hint) => {
    const scaleRows = (rows, factor) => rows.map((row) => row.map((x) => x * factor));
    expectRemedy(computeSi, scaleRows(X, unit), hint, (rows) => scaleRows(rows, 1 / unit), SI);
  });

  test('an all-zero row is excluded as noise', () => {
    const run = (settings) =>
      new ClusteringMetric({
        X: [...X, [0, 0, 0]],
        yPred: [...yPred, -1],
        distance: 'cosine',
        ...settings,
      }).DI();
    expectRemedy(
      run,
      {},
      "noise: 'exclude'",
      () => ({ noise: 'exclude' }),
      reference.computePairwiseIndexes(X, yPred, cosine).DI,
    );
  });

  test('an overflow is avoided by rescaling', () => {
    const run = (unit) =>
      new ClusteringMetric({
        X: X.map((row) => row.slice(0, 2).map((x) => x * unit)),
        yPred,
        forceFinite: false,
      }).KDI();
    expectRemedy(
      run,
      1e99,
      'Rescale X',
      () => 1,
      reference.computeDeterminantIndexes(
        X.map((row) => row.slice(0, 2)),
        yPred,
      ).KDI,
    );
  });
});

describe('for sparse X', () => {
  const entries = X.flatMap((row, i) =>
    row.flatMap((value, col) => (value ? { row: i, col, value } : [])),
  );
  const groupByRow = (list) =>
    X.map((_, i) => {
      const own = list.filter(({ row }) => row === i);
      return { indices: own.map(({ col }) => col), values: own.map(({ value }) => value) };
    });

  test('a CSC matrix whose columns are the samples is reinterpreted', () => {
    const csc = { ...toCsr(X), shape: [3, 6] };
    const reinterpret = ({ data, indices, indptr, shape }) => ({
      data,
      indices,
      indptr,
      shape: shape.toReversed(),
    });
    for (const input of [csc, { ...csc, format: 'csc' }])
      expectRemedy(computeSi, input, 'reverse its shape and remove its format', reinterpret, SI);
  });

  test('a CSC matrix whose rows are the samples is converted', () => {
    expectRemedy(
      computeSi,
      { ...toCsr(transpose(X)), shape: [6, 3], format: 'csc' },
      'convert it to CSR',
      () => ({ ...toCsr(X), format: 'csr' }),
      SI,
    );
  });

  test('a mathjs sparse matrix is transposed', () => {
    const convert = () => {
      const { values, index, ptr, size } = math.transpose(math.sparse(X)).toJSON();
      return { data: values, indices: index, indptr: ptr, shape: size.toReversed() };
    };
    for (const input of [math.sparse(X), math.sparse(X).toJSON()])
      expectRemedy(computeSi, input, 'math.transpose(matrix).toJSON()', convert, SI);
  });

  test('COO entries are grouped by row', () => {
    const [row, col, data] = ['row', 'col', 'value'].map((key) =>
      entries.map((entry) => entry[key]),
    );
    const shape = [6, 3];
    for (const input of [
      { row, col, data, shape },
      { rows: row, columns: col, data },
      { coords: [row, col], data, shape },
      { indices: [row, col], values: data, shape },
      entries,
    ]) {
      expectRemedy(
        computeSi,
        input,
        'one { indices, values } per row',
        () => groupByRow(entries),
        SI,
      );
    }
  });

  test.each([Object.fromEntries, (pairs) => new Map(pairs)])(
    'weights by term are numbered: %#',
    (createRow) => {
      const rows = groupByRow(entries);
      const input = rows.map(({ indices, values }) =>
        createRow(indices.map((column, i) => ['abc'[column], values[i]])),
      );
      expectRemedy(
        computeSi,
        input,
        'number the columns and pass one { indices, values } per row, or CSR',
        () => rows,
        SI,
      );
    },
  );

  test('columns beyond 32 bits are hashed', () => {
    const csr = toCsr(X);
    const wide = {
      ...csr,
      indices: csr.indices.map((column) => column * (2 ** 32 + 1)),
      shape: [6, 2 ** 40],
    };
    expectRemedy(
      computeSi,
      wide,
      'Hash the column indices',
      ({ indices }) => ({ ...csr, indices: indices.map((id) => id >>> 0), shape: [6, 2 ** 32] }),
      SI,
    );
  });

  test('distances are passed as dense rows', () => {
    const run = (data) => computeSi(data.X, data);
    for (const distance of [undefined, 'precomputed']) {
      const input = { X: toCsr(matrix), distance };
      expectRemedy(
        run,
        input,
        /pass all of them as dense rows.* neighbor graph is not/,
        () => ({ X: matrix, distance: 'precomputed' }),
        SI,
      );
    }
    expectRemedy(
      run,
      { X: toCsr(matrix) },
      "distance: 'euclidean'",
      (data) => ({ ...data, distance: 'euclidean' }),
      computeExpectedSi(matrix),
    );
  });
});

describe('for distances', () => {
  const computePrecomputedSi = (rows) => computeSi(rows, { distance: 'precomputed' });
  const computeCustomSi = (distance) => computeSi(X, { distance });

  test('a matrix gets an explicit distance, and a triangle is added to its transpose', () => {
    const run = (distance) => computeSi(matrix, { distance });
    expectRemedy(run, undefined, "distance: 'precomputed'", () => 'precomputed', SI);
    expectRemedy(
      run,
      undefined,
      "distance: 'euclidean'",
      () => 'euclidean',
      computeExpectedSi(matrix),
    );
    const triangle = matrix.map((row, i) => row.map((x, j) => (i < j ? x : 0)));
    const addTranspose = (rows) => rows.map((row, i) => row.map((x, j) => x + rows[j][i]));
    expectRemedy(computePrecomputedSi, triangle, 'to its transpose', addTranspose, SI);
  });

  test('a similarity is subtracted from 1, and two directions are averaged', () => {
    expectRemedy(
      computeCustomSi,
      (a, b) => 1 - cosine(a, b),
      '1 - similarity',
      (similarity) => (a, b) => 1 - similarity(a, b),
      computeExpectedSi(X, yPred, cosine),
    );
    const skewed = (a, b) => euclidean(a, b) + (a[1] - b[1]) / 2;
    expectRemedy(
      computeCustomSi,
      skewed,
      'Average the two directions',
      (distance) => (a, b) => (distance(a, b) + distance(b, a)) / 2,
      SI,
    );
  });

  test('an unreachable pair gets a finite distance', () => {
    const createDistance = (unreachable) => (a, b) =>
      euclidean(a, b) > 10 ? unreachable : euclidean(a, b);
    expectRemedy(
      computeCustomSi,
      createDistance(Infinity),
      'slightly above',
      () => createDistance(10.5),
      computeExpectedSi(X, yPred, createDistance(10.5)),
    );
  });

  test('a centroid index gets the coordinates', () => {
    const run = (data) => new ClusteringMetric({ ...data, yPred }).CHI();
    const { CHI } = reference.computeCentroidIndexes(X, yPred);
    for (const data of [
      { X: matrix, distance: 'precomputed' },
      { X, distance: euclidean },
    ]) {
      expectRemedy(run, data, 'pass the coordinates to a new instance', () => ({ X }), CHI);
    }
  });
});

describe('for calls', () => {
  const run = (args) => new ClusteringMetric(...args).SI();

  test('data and options move to their documented positions', () => {
    expectRemedy(
      run,
      [{ X, yPred }, { noise: 'exclude' }],
      '{ ...data, ...options }',
      ([data, options]) => [{ ...data, ...options }],
      SI,
    );
    expectRemedy(run, [yTrue, yPred, X], '(yTrue, yPred, { X })', () => [yTrue, yPred, { X }], SI);
    expectRemedy(run, [{ yPred }], 'new ClusteringMetric({ X })', () => [{ X, yPred }], SI);
    expectRemedy(run, [{ X, y_pred: yPred }], 'Did you mean "yPred"?', () => [{ X, yPred }], SI);
    expectRemedy(
      (Class) => new Class({ X, yPred }).SI(),
      LabelScores,
      "from 'clustering-metric'",
      () => ClusteringMetric,
      SI,
    );
    const cm = new ClusteringMetric({ X });
    const compare = (args) => cm.compare({ yPred }, ...args).scores.yPred.SI;
    const options = { distance: 'cosine' };
    expectRemedy(
      compare,
      [['SI'], options],
      "{ SI: { distance: 'cosine' } }",
      () => [{ SI: options }],
      computeExpectedSi(X, yPred, cosine),
    );
    expect(() => Object.assign(cm, { yPred })).toThrow('Pass { yPred } to a call');
    expect(cm.SI({ yPred })).toBeCloseTo(SI, 12);
    expectRemedy(
      (data) => cm.coverage(data),
      { yTrue },
      'Pass { yPred }',
      () => ({ yPred: yPred.with(0, -1) }),
      5 / 6,
    );
  });

  test.each([
    ['ARI', '"ARS"'],
    ['gai', '"GAI"'],
    ['gas', '"GAS"'],
    ['gamma', '"GAS" or "GAI"'],
  ])('the unknown metric %s suggests %s', (name, suggestion) => {
    expect(() => new ClusteringMetric().getMetricByName(name)).toThrow(
      `Did you mean ${suggestion}?`,
    );
  });

  test('past the row limit, each index that the hint names returns a score', () => {
    const labels = new Int32Array(1_000_001).map((_, row) => row % 2);
    const cm = new ClusteringMetric({
      X: { data: createArray(2 * labels.length, (i) => labels[i >> 1]), columns: 2 },
      yPred: labels,
    });
    expect(() => cm.CI()).toThrow(
      'Pass a small sampleSize to SI, CI, MRI, GAI, GPI or TauI, or use CHI or DBI',
    );
    const scores = ['CI', 'MRI', 'GAI', 'GPI'].map((code) => cm[code]({ sampleSize: 100 }));
    expect([...scores, cm.CHI(), cm.DBI()]).toEqual([0, 0, 1, 0, 1e10, 0]);
  });
});
