/** Tests that no argument or option is silently ignored. */
import ndarray from 'ndarray';
import * as main from '../../src';
import * as labels from '../../src/labels';
import { DISTANCE_SET, CODES, expectScores, INTERNAL, SUPPORT } from '../support/metrics';
import { createBlobs } from '../support/data';
import { DISTANCES } from '../support/reference-internal';

const { ClusteringMetric } = main;
const { X, yPred } = createBlobs(30, 2, 3);
const yTrue = createBlobs(30, 2, 4).yPred;

/** The longest valid argument list of each call. The last entry is the options object, if any. */
const CALLS = {
  ...Object.fromEntries(
    CODES.flatMap((code) => {
      const { name, kind } = SUPPORT[code];
      return [code, name].map((key) => [key, [kind === 'external' ? yTrue : X, yPred, {}]]);
    }),
  ),
  ...Object.fromEntries(
    'counts contingencyMatrix pairCounts matching coverage classReport clusterReport sampleReport'
      .split(' ')
      .map((name) => [name, [yTrue, yPred, {}]]),
  ),
  constructor: [yTrue, yPred, {}],
  getMetricByName: ['SI', {}],
  getMetricsByListNames: [['SI'], [{}]],
  getMetricsByDict: [{ SI: {} }],
  getMetricsAsync: [['SI'], {}],
  compare: [{ yPred }, ['SI'], {}],
  compareAsync: [{ yPred }, ['SI'], {}],
  getSupport: ['SI'],
  fromCounts: [[[0, 0, 1]], {}],
  fromContingencyMatrix: [[[1]], {}],
  alignLabels: [{ a: 0 }, { a: 1 }, {}],
  labelsFromGroups: [[[0]], 1],
};

/** Returns every function, static method and method that an entry point exports. */
function listPublicCalls(entry, data) {
  const Class = entry.ClusteringMetric;
  const cm = new Class(data);
  const calls = new Map([['constructor', (...args) => new Class(...args)]]);
  for (const owner of [entry, Class, cm]) {
    const isLibraryLevel = (level) =>
      level !== Function.prototype && Object.getPrototypeOf(level) !== null;
    for (let level = owner; isLibraryLevel(level); level = Object.getPrototypeOf(level)) {
      for (const name of Object.getOwnPropertyNames(level)) {
        const isCall = typeof owner[name] === 'function' && !/^(Clustering|Undefined)/.test(name);
        if (isCall && !calls.has(name)) calls.set(name, (...args) => owner[name](...args));
      }
    }
  }
  return calls;
}

describe.each([
  ['main', listPublicCalls(main, { X, yTrue, yPred })],
  ['labels', listPublicCalls(labels, { yTrue, yPred })],
])('in the %s entry point', (_, calls) => {
  test.each([...calls.keys()])(
    '%s throws on an extra argument or an unknown option',
    async (name) => {
      const callMethod = async (...args) => calls.get(name)(...args);
      const args = CALLS[name];
      await callMethod(...args, undefined);
      await expect(callMethod(...args, { distance: 'cosine' })).rejects.toThrow(
        'no further argument',
      );
      await expect(callMethod(...args, undefined, 0)).rejects.toThrow('no further argument');
      const unknown = JSON.stringify(args).replace('{}', '{"bogus":1}');
      if (unknown.includes('bogus')) {
        await expect(callMethod(...JSON.parse(unknown))).rejects.toThrow('has no option "bogus"');
      }
    },
  );
});

test.each([
  [
    (cm) => cm.compare({ yPred }, ['SI'], { distance: 'cosine' }),
    'options with its name, as in { SI:',
  ],
  [(cm) => cm.compare({ yPred }, ['SI'], { workers: 1 }), 'compare has no option "workers"'],
  [(cm) => cm.getMetricsByListNames({ SI: null }, [{ seed: 1 }]), 'names is an object'],
  [
    (cm) => cm.getMetricsByDict({ SI: null }, {}),
    'getMetricsByDict(dict) received an object as an extra',
  ],
  [(cm) => cm.CHI({ distance: 'cosine' }), 'CHI has no option "distance"'],
  [(cm) => cm.HS({ toString: 1 }), 'HS has no option "toString"'],
])('an option passed to the wrong call throws: %#', (call, message) => {
  expect(() => call(new ClusteringMetric({ X, yTrue, yPred }))).toThrow(message);
});

test.each([[X], [{ data: X.flat(), columns: 2 }], [ndarray(X.flat(), [30, 2])]])(
  'X as the options argument throws and suggests { X }: %#',
  (rows) => {
    const hint = 'expected X by name: (yTrue, yPred, { X })';
    expect(() => new ClusteringMetric(yTrue, yPred, rows)).toThrow(hint);
    expect(() => new ClusteringMetric().sampleReport(yTrue, yPred, rows)).toThrow(hint);
  },
);

test.each(['yTrue', 'yPred', 'X'])(
  'assigning %s throws and suggests passing it to a call',
  (key) => {
    for (const entry of [main, labels]) {
      const cm = new entry.ClusteringMetric(yTrue, yTrue);
      expect(() => (cm[key] = yPred)).toThrow(
        `Pass { ${key} } to a call, or create a new instance`,
      );
      expect(cm.ARS()).toBe(1);
    }
  },
);

describe('distance as a setting', () => {
  const PAIRWISE = ['SI', 'DHI', 'DI', 'DBCVI'];
  const EUCLIDEAN = INTERNAL.filter(
    (code) => !PAIRWISE.includes(code) && !DISTANCE_SET.includes(code),
  );
  const plain = new ClusteringMetric({ X, yPred });

  test.each(['cosine', DISTANCES.manhattan])(
    '%p is the default of every call',
    async (distance) => {
      const cm = new ClusteringMetric({ X, yPred, distance });
      const expected = Object.fromEntries(
        PAIRWISE.map((code) => [code, plain[code]({ distance })]),
      );
      for (const scores of [
        Object.fromEntries(PAIRWISE.map((code) => [code, cm[code]()])),
        Object.fromEntries(PAIRWISE.map((code) => [code, cm[code](X, yPred)])),
        cm.getMetricsByListNames(PAIRWISE),
        await cm.getMetricsAsync(PAIRWISE),
        cm.compare({ a: yPred, b: yTrue }, PAIRWISE).scores.a,
        (await cm.compareAsync({ a: yPred, b: yTrue }, PAIRWISE)).scores.a,
      ]) {
        expectScores(scores, expected);
      }
      expect(cm.clusterReport()).toEqual(plain.clusterReport({ distance }));
      expect(cm.SI({ distance: 'euclidean' })).toBe(plain.SI());
    },
  );

  test.each(EUCLIDEAN)(
    "%s ignores a distance name, and throws for 'precomputed' or a function",
    (code) => {
      const withZeros = { X: X.with(0, [0, 0]), yPred };
      expect(new ClusteringMetric({ ...withZeros, distance: 'cosine' })[code]()).toBe(
        plain[code](withZeros),
      );
      for (const distance of ['precomputed', DISTANCES.euclidean]) {
        const cm = new ClusteringMetric({ X, yPred, distance });
        const message = `${code} reads X as Euclidean coordinates`;
        expect(() => cm[code]()).toThrow(message);
        expect(() => cm.compare({ oneCluster: yPred.map(() => 0) }, [code])).toThrow(message);
      }
    },
  );
});
