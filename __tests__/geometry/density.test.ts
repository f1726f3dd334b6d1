/** Compares both routines for DBCVI's core distances, and its spanning tree, with the reference. */
import { ClusteringMetric } from '../../src';
import * as distanceFunctions from '../../src/distance/distance-functions';
import { selectAllRows } from '../../src/distance/row-set';
import * as coreDistances from '../../src/geometry/density/core-distances';
import { runPrim } from '../../src/geometry/density/prim';
import * as tiling from '../../src/geometry/tiling';
import { runToCompletion } from '../../src/numeric/coroutine';
import { createArray, createBlobs, createRandom, shuffleArray } from '../support/data';
import { expectScores } from '../support/metrics';
import { computeDbcv, DISTANCES } from '../support/reference-internal';

const computeScore = (X, yPred, distance) => new ClusteringMetric({ X, yPred, distance }).DBCVI();
const scaleRows = (X, unit) => X.map((row) => row.map((x) => x * unit));

afterEach(() => jest.restoreAllMocks());

describe.each(['euclidean', 'sqeuclidean', 'manhattan'])('under %s distance', (distance) => {
  test.each([1, 2, 3, 7, 10, 65])(
    'large clusters with duplicates in %i columns match the reference',
    (d) => {
      jest.spyOn(tiling, 'getMaxPanelRows').mockReturnValue(72);
      jest.spyOn(distanceFunctions, 'getPairsPerChunk').mockReturnValue(21);
      const blobs = createBlobs(220, d, 2, { seed: d });
      const [X, yPred] = [blobs.X, blobs.yPred].map((list) => [...list, ...list.slice(0, 20)]);
      expectScores(
        [computeScore(X, yPred, distance)],
        [computeDbcv(X, yPred, DISTANCES[distance])],
        1e-11,
      );
    },
  );

  test('a grid matches the reference in any row order and unit', () => {
    const random = createRandom(2);
    const X = createArray(500, () => [random.nextInt(30), random.nextInt(14)]);
    const yPred = X.map(([x]) => Math.floor(x / 15));
    const tenths = scaleRows(X, 0.1);
    const score = computeScore(tenths, yPred, distance);
    expectScores([score], [computeDbcv(X, yPred, DISTANCES[distance])], 1e-11);
    expect(computeScore(shuffleArray(tenths, 1), shuffleArray(yPred, 1), distance)).toBe(score);
  });
});

test("Prim's algorithm selects the parents of the plain algorithm, among many tied edges", () => {
  const random = createRandom(1);
  for (let run = 0; run < 200; run++) {
    const data = new Float64Array(40).map(() => random.nextInt(60));
    const cores = data.map(() => random.nextInt(8)).sort();
    const nodes = Array.from(data, (x, index) => ({ x, index, parent: 0, weight: Infinity }));
    for (let [added, ...remaining] = nodes; remaining.length > 0;) {
      for (const node of remaining) {
        const weight = Math.max(Math.abs(node.x - added.x), cores[node.index], cores[added.index]);
        if (weight < node.weight) Object.assign(node, { weight, parent: added.index });
      }
      added = remaining.reduce((a, b) => (b.weight < a.weight ? b : a));
      remaining = remaining.filter((node) => node !== added);
    }
    const rows = selectAllRows({ data, dimensions: 1 });
    const { parents } = runToCompletion(runPrim('manhattan', rows, cores, 1 - 1e-12));
    expect([...parents]).toEqual(nodes.map(({ parent }) => parent));
  }
});

test.each([
  [1, 0],
  [1e-20, 0],
  [1e-31, 1],
  [1e31, 1],
  [1e90, 1],
])('in units of %p, the powers are scaled in %i passes', (unit, passCount) => {
  const { X, yPred } = createBlobs(150, 10, 3);
  const scaledSpy = jest.spyOn(coreDistances, 'computeCoresScaled');
  expectScores([computeScore(scaleRows(X, unit), yPred)], [computeDbcv(X, yPred)], 1e-11);
  expect(scaledSpy).toHaveBeenCalledTimes(passCount);
});

test('a distance function is called less than twice per intra-cluster pair', () => {
  const { X, yPred } = createBlobs(300, 2, 2, { spread: 50 });
  const labelByRow = new Map(X.map(([x], row) => [x, yPred[row]]));
  let callCount = 0;
  const distance = (a, b) => {
    if (labelByRow.get(a[0]) === labelByRow.get(b[0])) callCount++;
    return DISTANCES.euclidean(a, b);
  };
  expectScores([computeScore(X, yPred, distance)], [computeDbcv(X, yPred)]);
  expect(callCount).toBeLessThan(1.6 * 150 ** 2);
});
