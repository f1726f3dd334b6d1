import { reactive, ref } from '@vue/reactivity';
import { ClusteringMetric, UndefinedMetricError } from '../src';
import * as contingency from '../src/contingency/table';
import * as entropies from '../src/contingency/entropies';
import * as pairs from '../src/contingency/pair-confusion';
import { CODES, EXTERNAL, expectScores, INTERNAL, SUPPORT } from './support/metrics';
import { createBlobs } from './support/data';

const yTrue = Object.freeze([0, 0, 1, 1, 2, 2]);
const yPred = Object.freeze([0, 0, 1, 1, 1, 2]);
const X = [[0], [1], [5], [6], [7], [12]];

afterEach(() => jest.restoreAllMocks());

test('GAS, RaS, HS, CS and MIS return the documented values', () => {
  const cm = new ClusteringMetric(yTrue, yPred);
  expect([cm.GAS(), cm.RaS()]).toEqual([0.6, 0.8]);
  const expected = { HS: 0.7103099178571525, CS: 0.7715561736794712, MIS: 0.7803552045207033 };
  expectScores({ HS: cm.HS(), CS: cm.CS(), MIS: cm.MIS() }, expected, 1e-15);
});

describe('the cache', () => {
  test('is empty after construction, and is computed once for all external scores', () => {
    const builders = [
      jest.spyOn(contingency, 'buildContingencyTable'),
      jest.spyOn(pairs, 'computePairConfusion'),
      jest.spyOn(entropies, 'computeEntropies'),
    ];
    const countCalls = () => builders.map(({ mock }) => mock.calls.length);
    const cm = new ClusteringMetric(yTrue, yPred);
    expect(countCalls()).toEqual([0, 0, 0]);
    cm.GAS();
    expect(countCalls()).toEqual([1, 1, 0]);
    for (const code of EXTERNAL) cm[code]();
    cm.counts();
    expect(countCalls()).toEqual([1, 1, 1]);
  });

  test('is unaffected by mutation of the input arrays', () => {
    const [a, b] = [Int32Array.from(yTrue), [...yPred]];
    const data = Float64Array.from(X.flat());
    const cm = new ClusteringMetric(a, b, { X: { data, columns: 1 } });
    for (const buffer of [a, b, data]) buffer.fill(0);
    expect(cm.getMetricsByListNames(CODES)).toEqual(
      new ClusteringMetric({ yTrue, yPred, X }).getMetricsByListNames(CODES),
    );
  });

  test('is unaffected by mutation of a returned result', () => {
    const cm = new ClusteringMetric({ yTrue, yPred, X });
    const readResults = () => [
      cm.counts()[0],
      cm.contingencyMatrix().matrix[0],
      cm.pairCounts(),
      cm.SI({ multiOutput: true }),
    ];
    const before = readResults();
    for (const result of readResults()) for (const key of Object.keys(result)) result[key] = 99;
    cm.matching().clear();
    expect(readResults()).toEqual(before);
    expect(cm.matching().size).toBe(3);
  });

  test('is unaffected by per-call data and by a call that throws', () => {
    const cm = new ClusteringMetric(yTrue, yPred);
    expect(cm.GAS({ yPred: yTrue })).toBe(1);
    expect(() => cm.GAS({ yPred: [1] })).toThrow('yTrue has 6 labels, but yPred has 1');
    expect(cm.GAS()).toBe(0.6);
  });
});

describe('call styles', () => {
  const data = { ...createBlobs(30, 2, 3), yTrue: createBlobs(30, 2, 4, { seed: 2 }).yPred };

  test.each(CODES)('%s returns the same value for every signature and alias', (code) => {
    const { name, kind } = SUPPORT[code];
    const key = kind === 'external' ? 'yTrue' : 'X';
    const snakeCase = name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
    const cm = new ClusteringMetric(data);
    const unrelated = new ClusteringMetric({ yTrue, yPred, X });
    const results = [
      cm[name](),
      new ClusteringMetric(data.yTrue, data.yPred, { X: data.X })[code](),
      new ClusteringMetric()[code](data[key], data.yPred),
      unrelated[name](data[key], data.yPred, { forceFinite: false }),
      new ClusteringMetric({ [key]: data[key] })[code]({ yPred: data.yPred }),
      ...[code, name, snakeCase].map((each) => cm.getMetricByName(each)[each]),
    ];
    expect(results).toEqual(results.map(() => cm[code]()));
  });

  test.each([
    'counts',
    'contingencyMatrix',
    'pairCounts',
    'matching',
    'coverage',
    'clusterReport',
    'classReport',
  ])('%s accepts labels by position and by name', (method) => {
    const other = [-1, 2, 2, 1, 1, 0];
    const cm = new ClusteringMetric(yTrue, yPred);
    const expected = new ClusteringMetric(yTrue, other)[method]();
    expect(cm[method]({ yPred: other })).toEqual(expected);
    expect(new ClusteringMetric()[method](yTrue, other)).toEqual(expected);
    expect(cm[method]()).not.toEqual(expected);
  });

  test.each([
    ['ARI', 'ARS'],
    ['NMI', 'NMIS'],
    ['AMI', 'AMIS'],
    ['RI', 'RaS'],
    ['DBCV', 'DBCVI'],
    ['adjusted_rand_index', 'ARS'],
    ['silhouette_score', 'SI'],
    ['davies_bouldin_score', 'DBI'],
  ])('getSupport(%p) throws and suggests %s', (name, code) => {
    expect(() => ClusteringMetric.getSupport(name)).toThrow(
      new RegExp(`Did you mean "${code}"\\?$`),
    );
  });

  test('getMetricsByListNames and getMetricsByDict pass per-metric options', () => {
    const cm = new ClusteringMetric({ yTrue, yPred, X });
    const expected = { HS: cm.HS(), VMS: cm.VMS({ beta: 2 }) };
    expect(cm.getMetricsByListNames(['HS', 'VMS'], [null, { beta: 2 }])).toEqual(expected);
    expect(cm.getMetricsByDict({ HS: null, VMS: { beta: 2 } })).toEqual(expected);
    expect(cm.getMetricByName('ksq_detw_index')).toEqual({ ksq_detw_index: cm.KDI() });
  });

  test.each([
    [(cm) => cm.getMetricByName('constructor'), RangeError, 'Unknown metric "constructor"'],
    [(cm) => cm.getMetricByName('__proto__'), RangeError, 'Unknown metric "__proto__"'],
    [(cm) => cm.getMetricByName('gas'), RangeError, 'Did you mean "GAS"'],
    [(cm) => cm.coverage(yPred), TypeError, 'Pass { yPred }'],
    [(cm) => cm.counts({ noise: 'exclude' }), TypeError, 'counts() has no option "noise"'],
    [(cm) => cm.getMetricByName(3), TypeError, 'A metric name is 3'],
    [(cm) => cm.getMetricByName('VMS', 2), TypeError, 'options argument of VMS is 2'],
    [(cm) => cm.getMetricsByListNames('GAS'), TypeError, 'names is "GAS"'],
    [(cm) => cm.getMetricsByListNames(['HS', 'CS'], [null]), TypeError, 'array of length 2'],
    [(cm) => cm.getMetricsByListNames(['FS', 'FS'], [null, { beta: 2 }]), RangeError, 'twice'],
    [(cm) => cm.HS({ force_finite: false }), TypeError, 'Did you mean "forceFinite"'],
    [(cm) => cm.HS({ beta: 2 }), TypeError, 'HS has no option "beta"'],
    [(cm) => cm.HS({ forceFinite: 'no' }), TypeError, 'forceFinite is "no"'],
    [(cm) => cm.VMS({ beta: 0 }), RangeError, 'beta is 0; expected a number above 0'],
    [(cm) => cm.FS({ beta: '2' }), TypeError, 'beta is "2"'],
    [(cm) => cm.NMIS({ averageMethod: 'mean' }), RangeError, "one of 'arithmetic'"],
    [(cm) => cm.HS(yTrue, yPred, { yPred }), TypeError, 'both by position and as an option'],
    [(cm) => cm.SI(), TypeError, 'SI requires X'],
    [() => new ClusteringMetric({ yPred }).GAS(), TypeError, 'GAS requires yTrue'],
    [() => new ClusteringMetric({ y_true: yTrue }), TypeError, 'Did you mean "yTrue"'],
    [() => new ClusteringMetric({ yTrue, yPred }, { noise: 'exclude' }), TypeError, 'one object'],
    [() => new ClusteringMetric(yTrue, yPred, 'exclude'), TypeError, 'expected an object'],
  ])(
    'invalid call %# throws a TypeError or RangeError that names the argument',
    (call, type, message) => {
      const cm = new ClusteringMetric(yTrue, yPred);
      expect(() => call(cm)).toThrow(type);
      expect(() => call(cm)).toThrow(message);
    },
  );
});

describe('an undefined score', () => {
  const createOneClassInstance = (settings) => new ClusteringMetric([0, 0], [0, 1], settings);

  test("returns the call's finiteValue, else the constructor's, else the default fallback", () => {
    expect(createOneClassInstance({ finiteValue: 5 }).HS({ finiteValue: NaN })).toBeNaN();
    expect(createOneClassInstance({ finiteValue: 5 }).HS({ finiteValue: undefined })).toBe(5);
    expect(createOneClassInstance({ forceFinite: false }).HS({ forceFinite: true })).toBe(1);
    expect(createOneClassInstance({ finiteValue: 5 }).HS([1], [1])).toBe(5);
  });

  test('throws UndefinedMetricError with metric and reason if forceFinite is false', () => {
    const computeScore = () => createOneClassInstance({ forceFinite: false }).homogeneityScore();
    expect(computeScore).toThrow(UndefinedMetricError);
    expect(computeScore).toThrow(
      expect.objectContaining({ metric: 'HS', reason: 'there are fewer than 2 classes' }),
    );
  });
});

test('SUPPORT describes all 56 metrics, and is frozen', () => {
  expect([EXTERNAL.length, INTERNAL.length]).toEqual([33, 23]);
  expect(ClusteringMetric.getSupport('all')).toBe(SUPPORT);
  expect(ClusteringMetric.getSupport('gamma_score')).toEqual({
    type: 'max',
    range: [-1, 1],
    best: 1,
    kind: 'external',
    name: 'gammaScore',
  });
  expect([SUPPORT, SUPPORT.GAS, SUPPORT.GAS.range].every(Object.isFrozen)).toBe(true);
});

test('counts and contingencyMatrix sort the labels', () => {
  const cm = new ClusteringMetric(['b', 'a', 'b', 'b'], [10, 9, 9, 10]);
  expect(cm.counts()).toEqual([
    ['a', 9, 1],
    ['b', 9, 1],
    ['b', 10, 2],
  ]);
  expect(cm.contingencyMatrix()).toEqual({
    classes: ['a', 'b'],
    clusters: [9, 10],
    matrix: [
      [1, 0],
      [1, 2],
    ],
  });
});

test("GAS and SI return the same values through Vue's ref and reactive", () => {
  const cm = new ClusteringMetric({ yTrue, yPred, X });
  expect([ref(cm).value.GAS(), reactive({ cm }).cm.SI()]).toEqual([0.6, cm.SI()]);
});
