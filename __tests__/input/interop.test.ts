/** Tests the label formats of real clustering packages. */
import dbscan from '@cdxoo/dbscan';
import { clustersDbscan } from '@turf/clusters-dbscan';
import { DBSCAN } from 'density-clustering';
import Graph from 'graphology';
import louvain from 'graphology-communities-louvain';
import { alignLabels, ClusteringMetric, labelsFromGroups } from '../../src';
import { createArray } from '../support/data';
import { DISTANCES } from '../support/reference-internal';

// Two lines of five points, and an outlier between them. Each line starts with a border point.
const X = [
  ...createArray(5, (i) => [i / 100, 0]),
  [0.5, 0.5],
  ...createArray(5, (i) => [i / 100, 1]),
];
const yTrue = [0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1];

function expectPerfectExceptNoise(yPred, settings = {}) {
  const cm = new ClusteringMetric(yTrue, yPred, { noise: 'exclude', ...settings });
  expect([cm.ARS(), cm.coverage()]).toEqual([1, 10 / 11]);
}

test("labelsFromGroups reads density-clustering's groups, whose noise list has clustered points", () => {
  const scanner = new DBSCAN();
  const groups = scanner.run(X, 0.015, 3);
  expect(scanner.noise.length).toBeGreaterThan(1);
  expectPerfectExceptNoise(labelsFromGroups(groups, X.length));
});

test("labelsFromGroups reads @cdxoo/dbscan's groups", () => {
  const { clusters } = dbscan({
    dataset: X,
    epsilon: 0.015,
    distanceFunction: DISTANCES.euclidean,
  });
  expectPerfectExceptNoise(labelsFromGroups(clusters, X.length));
});

test("noiseLabel: null reads turf's undefined cluster as noise", () => {
  const features = X.map((coordinates) => {
    return { type: 'Feature', properties: {}, geometry: { type: 'Point', coordinates } };
  });
  const clustered = clustersDbscan({ type: 'FeatureCollection', features }, 3);
  expectPerfectExceptNoise(
    clustered.features.map(({ properties }) => properties.cluster),
    { noiseLabel: null },
  );
});

test("alignLabels reorders the integer keys of graphology's Louvain result", () => {
  const truth = new Map([
    [5, 'x'],
    [1, 'x'],
    [3, 'x'],
    [0, 'y'],
    [4, 'y'],
    [2, 'y'],
  ]);
  const graph = new Graph({ type: 'undirected' });
  for (const [a, b] of [
    [5, 1],
    [1, 3],
    [3, 5],
    [0, 4],
    [4, 2],
    [2, 0],
  ])
    graph.mergeEdge(a, b);
  const communities = louvain(graph, { randomWalk: false });
  expect(new ClusteringMetric(truth.values(), Object.values(communities)).ARS()).toBeLessThan(0);
  expect(new ClusteringMetric(alignLabels(truth, communities)).ARS()).toBe(1);
});

test('labelsFromGroups returns group indices, and -1 for the other samples', () => {
  const groups = [[0, 1, 1], new Set([3, 4])];
  expect(labelsFromGroups(groups, 6)).toEqual(Int32Array.of(0, 0, -1, 1, 1, -1));
});

test('alignLabels preserves undefined labels, and the key types of two Maps', () => {
  expect(alignLabels({ a: 1, b: 2 }, { b: undefined, a: 0 })).toEqual({
    yTrue: [1, 2],
    yPred: [0, undefined],
  });
  const aligned = alignLabels(
    new Map([
      [1, 'a'],
      ['1', 'b'],
    ]),
    new Map([
      ['1', 0],
      [1n, 1],
    ]),
  );
  expect(aligned.yPred).toEqual([1, 0]);
});

describe('alignLabels with ids in only one argument', () => {
  const truth = { a: 'x', lost: 'x', b: 'y' };
  const predicted = new Map(Object.entries({ extra: 0, b: undefined, a: 0 }));

  test("throws by default, and suggests 'singletons' first", () => {
    expect(() => alignLabels(truth, predicted)).toThrow(
      /"lost".*missing: 'singletons'.*'drop'.*'null'/,
    );
    expect(() => alignLabels(truth, predicted, { missing: 'keep' })).toThrow('missing is "keep"');
  });

  test("assigns singleton labels, which lower ARS, under missing: 'singletons'", () => {
    const sides = [
      { a: 0, b: 0, c: 1, d: 1 },
      { a: 5, b: 5, e: 5 },
    ];
    const aligned = alignLabels(...sides, { missing: 'singletons' });
    expect(aligned).toStrictEqual({
      yTrue: [0, 0, 1, 1, 'missing:e'],
      yPred: [5, 5, 'missing:c', 'missing:d', 5],
    });
    expect(new ClusteringMetric(aligned).ARS()).toBeCloseTo(4 / 19, 15);
  });

  test('generates labels that collide with no other label', () => {
    const missingIds = [1, '1', 'a', 'a:2', {}, {}, Object.create(null), Symbol(), Symbol()];
    const input = ['missing:a', 'missing:1', 'missing:1:3'];
    const all = new Map([...input, ...missingIds].map((id) => [id, 0]));
    const some = new Map(input.map((label) => [label, label]));
    const options = { missing: 'singletons' };
    expect(new Set(alignLabels(all, some, options).yPred).size).toBe(all.size);
    expect(alignLabels(some, all, options).yTrue).toEqual(alignLabels(all, some, options).yPred);
  });

  test("excludes them under missing: 'drop'", () => {
    expect(alignLabels(truth, predicted, { missing: 'drop' })).toStrictEqual({
      yTrue: ['x', 'y'],
      yPred: [0, undefined],
    });
  });

  test("assigns null, which the settings then match, under missing: 'null'", () => {
    const aligned = alignLabels(truth, predicted, { missing: 'null' });
    expect(aligned).toStrictEqual({ yTrue: ['x', 'x', 'y', null], yPred: [0, null, undefined, 0] });
    const settings = { unlabeled: null, noiseLabel: null, noise: 'singletons' };
    expect(new ClusteringMetric({ ...aligned, ...settings }).RaS()).toBe(2 / 3);
  });
});

test.each([undefined, 'singletons', 'drop', 'null'])(
  'alignLabels throws RangeError on disjoint ids under missing: %p',
  (missing) => {
    const [numbers, strings] = [Number, String].map(
      (id) =>
        new Map([
          [id(1), 0],
          [id(2), 1],
        ]),
    );
    const align =
      (...sides) =>
      () =>
        alignLabels(...sides, { missing });
    expect(align(numbers, strings)).toThrow(
      new RangeError('trueById and predById have no common key; their first keys are 1 and "1"'),
    );
    expect(align({ a: 0 }, {})).toThrow('first keys are "a" and none');
    expect(align({}, new Map())).toThrow('first keys are none and none');
  },
);

test.each([
  [() => labelsFromGroups([[0, 1], [1]], 2), 'Index 1 is in groups[0] and groups[1]'],
  [() => labelsFromGroups([[0, 2]], 2), 'groups[0][1] is 2; expected an index below 2'],
  [() => labelsFromGroups([['0']], 2), 'groups[0][0] is "0"'],
  [() => labelsFromGroups([0, 1], 2), 'groups[0] is 0'],
  [() => labelsFromGroups([[0]]), 'sampleCount is undefined'],
  [
    () => alignLabels({ constructor: 0, a: 0 }, { a: 0 }),
    'The id "constructor" is in trueById but not in predById',
  ],
  [() => alignLabels({ a: 0 }, { a: 0, b: 1 }), 'The id "b" is in predById but not in trueById'],
  [
    () =>
      alignLabels(
        new Map([
          [1, 0],
          ['1', 1],
        ]),
        { 1: 0 },
      ),
    'trueById has the id "1" twice',
  ],
  [() => alignLabels([0], { 0: 0 }), 'trueById is an array'],
])('invalid groups or ids throw with the index or key: %#', (call, message) => {
  expect(call).toThrow(message);
});
