/** Compares the k-d tree search of DI and DBCVI with the reference implementation. */
import { ClusteringMetric } from '../../src';
import * as treeSearch from '../../src/geometry/separation/tree-search';
import { createArray, createRandom, createBlobs } from '../support/data';
import { expectScores } from '../support/metrics';
import * as reference from '../support/reference-internal';

const { searchSeparations } = treeSearch;
const ROW_COUNT = 240;

/** Generates each row of cluster k near `getPoint(k, t)`, for a uniform t. Every 17th row is noise. */
function createShape(clusterCount, getPoint) {
  const random = createRandom(3);
  const clusters = createArray(ROW_COUNT, (row) => row % clusterCount);
  const X = clusters.map((k) =>
    getPoint(k, random.uniform()).map((x) => x + 0.01 * random.normal()),
  );
  return { X, yPred: clusters.map((k, row) => (row % 17 === 0 ? -1 : k)) };
}

const toPolar = (radius, angle) => [radius * Math.cos(angle), radius * Math.sin(angle), 1];
const blobs = createBlobs(ROW_COUNT, 3, 12, { spread: 6 });
const SHAPES = {
  'nested rings': createShape(4, (k, t) => toPolar(k + 1, 2 * Math.PI * t)),
  'interleaved spirals': createShape(3, (k, t) => toPolar(1 + 5 * t, 9 * t + 2 * k)),
  'a cluster that spans the others': createShape(8, (k, t) => (k ? [k, t, 1] : [9 * t, -0.2, 1])),
  'duplicates across clusters': { ...blobs, X: blobs.X.with(0, [...blobs.X[1]]) },
};

/** Forces the search with this budget, and returns the results that it will produce. */
function forceSearch(budget) {
  const results = [];
  jest.spyOn(treeSearch, 'isTreeSearchUseful').mockReturnValue(true);
  jest.spyOn(treeSearch, 'searchSeparations').mockImplementation(function* (query) {
    results.push(yield* searchSeparations(query, budget));
    return results.at(-1);
  });
  return results;
}

function expectReferenceScores(data, noise, distance) {
  const cm = new ClusteringMetric({ ...data, noise, distance });
  const computeDistance = reference.DISTANCES[distance];
  const { X, labels } = reference.applyNoisePolicy(noise, data.X, data.yPred);
  const { DI } = reference.computePairwiseIndexes(X, labels, computeDistance);
  const clustered = reference.applyNoisePolicy('exclude', data.X, data.yPred);
  const coverage = clustered.rows.length / ROW_COUNT;
  const DBCVI = coverage * reference.computeDbcv(clustered.X, clustered.labels, computeDistance);
  expectScores({ DI: cm.DI(), DBCVI: cm.DBCVI() }, { DI, DBCVI }, 1e-9, 1e-5);
}

afterEach(() => jest.restoreAllMocks());

describe.each(Object.entries(SHAPES))('on %s', (_, data) => {
  test.each([
    ['cluster', 'euclidean'],
    ['exclude', 'euclidean'],
    ['singletons', 'euclidean'],
    ['exclude', 'sqeuclidean'],
    ['exclude', 'manhattan'],
    ['exclude', 'cosine'],
  ])('the search is exact with noise %s and distance %s', (noise, distance) => {
    const results = forceSearch(1e15);
    expectReferenceScores(data, noise, distance);
    expect(results.map(({ separations }) => !!separations)).toEqual([true, true]);
  });
});

test('a search that exceeds its budget falls back to a pass', () => {
  const results = forceSearch(1);
  expectReferenceScores(blobs, 'cluster', 'euclidean');
  expect(results.map(({ separations }) => !!separations)).toEqual([false, false]);
});

test('many clusters in 2 dimensions use the search, and 64 dimensions do not', () => {
  const search = jest.spyOn(treeSearch, 'searchSeparations');
  new ClusteringMetric(createBlobs(1000, 64, 50)).getMetricsByListNames(['DI', 'DBCVI']);
  expect(search).not.toHaveBeenCalled();
  const cm = new ClusteringMetric(createBlobs(10_000, 2, 200, { spread: 100 }));
  cm.getMetricsByListNames(['DI', 'DBCVI']);
  expect(search).toHaveBeenCalledTimes(2);
});
