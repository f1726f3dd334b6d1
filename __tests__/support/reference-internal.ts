/** Brute-force reference implementations of the internal indexes, independent of src/. */
import { determinant, Matrix } from 'ml-matrix';

const { abs, log, sqrt } = Math;
const sum = (values) => values.reduce((total, value) => total + value, 0);
const mean = (values) => sum(values) / values.length;
const min = (values) => values.reduce((a, b) => (b < a ? b : a), Infinity);
const max = (values) => values.reduce((a, b) => (b > a ? b : a), -Infinity);
const dot = (a, b) => sum(a.map((x, k) => x * b[k]));
const computeCentroid = (points) => points[0].map((_, k) => mean(points.map((point) => point[k])));
const centerRow = (row) => {
  const middle = mean(row);
  return row.map((x) => x - middle);
};
const removeAt = (list, index) => list.filter((_, i) => i !== index);
const computeRelativeDifference = (b, a) => (a === b ? 0 : (b - a) / (a > b ? a : b));

function computeSquaredDistance(a, b) {
  let total = 0;
  for (let k = 0; k < a.length; k++) total += (a[k] - b[k]) ** 2;
  return total;
}

export const DISTANCES = {
  euclidean: (a, b) => sqrt(computeSquaredDistance(a, b)),
  sqeuclidean: computeSquaredDistance,
  manhattan: (a, b) => a.reduce((total, x, k) => total + abs(x - b[k]), 0),
  // An all-zero row is at distance 1 from every other row.
  cosine: (a, b) => (a === b ? 0 : 1 - dot(a, b) / (sqrt(dot(a, a) * dot(b, b)) || 1)),
  correlation: (a, b) => (a === b ? 0 : DISTANCES.cosine(centerRow(a), centerRow(b))),
};

function groupByCluster(X, labels) {
  return [...new Set(labels)].map((label) => X.filter((_, row) => labels[row] === label));
}

export function computeCentroidIndexes(X, labels) {
  const clusters = groupByCluster(X, labels);
  const [n, K] = [X.length, clusters.length];
  const c = clusters.map(computeCentroid);
  const Wk = clusters.map((points, k) => sum(points.map((x) => computeSquaredDistance(x, c[k]))));
  const s = clusters.map((points, k) =>
    mean(points.map((x) => sqrt(computeSquaredDistance(x, c[k])))),
  );
  const W = sum(Wk);
  const center = computeCentroid(X);
  const B = sum(clusters.map((points, k) => points.length * computeSquaredDistance(c[k], center)));
  const g2 = c.map((ck, k) => min(removeAt(c, k).map((cj) => computeSquaredDistance(ck, cj))));
  const computeSimilarities = (k) =>
    c.map((cj, j) => (s[k] + s[j]) / sqrt(computeSquaredDistance(c[k], cj)));
  return {
    SSEI: W,
    MSEI: W / n,
    BHI: W / K,
    RSI: B / (W + B),
    CHI: B / (K - 1) / (W / (n - K)),
    BI: W / (n - K) / (B / (K - 1)),
    LSRI: log(B / W),
    BRI: Wk.includes(0) ? 1e10 : sum(clusters.map(({ length }, k) => length * log(Wk[k] / length))),
    XBI: W / n / min(g2),
    DBI: mean(c.map((_, k) => max(removeAt(computeSimilarities(k), k)))),
    HI: sum(clusters.map(({ length }, k) => Wk[k] / (Wk[k] + length * g2[k]))),
  };
}

export function computeDeterminantIndexes(X, labels) {
  const computeScatter = (points) => {
    const deviations = new Matrix(points).subRowVector(computeCentroid(points));
    return deviations.transpose().mmul(deviations);
  };
  const clusters = groupByCluster(X, labels);
  const W = clusters.map(computeScatter).reduce((a, b) => a.add(b));
  const DRI = determinant(computeScatter(X)) / determinant(W);
  const normalized = Matrix.sub(W, W.min()).div(W.max() - W.min());
  const [KDI, normalizedKDI] = [W, normalized].map((M) => clusters.length ** 2 * determinant(M));
  return {
    DRI,
    LDRI: X.length * log(DRI),
    KDI,
    normalizedKDI: W.size === 1 ? 1e10 : normalizedKDI,
  };
}

export function computeSilhouettes(X, labels, distance = DISTANCES.euclidean) {
  const clusters = groupByCluster(X, labels);
  const names = [...new Set(labels)];
  return X.map((x, row) => {
    const k = names.indexOf(labels[row]);
    if (clusters[k].length === 1) return 0;
    const sums = clusters.map((points) => sum(points.map((y) => distance(x, y))));
    const means = sums.map((total, j) => total / clusters[j].length);
    return computeRelativeDifference(min(removeAt(means, k)), sums[k] / (clusters[k].length - 1));
  });
}

/** Returns, for each row, the label of the other cluster with the minimum mean distance. */
export function findNearestClusters(X, labels, distance = DISTANCES.euclidean) {
  const clusters = groupByCluster(X, labels);
  const names = [...new Set(labels)];
  return X.map((x, row) => {
    const means = clusters.map((points, k) => {
      return names[k] === labels[row] ? Infinity : mean(points.map((y) => distance(x, y)));
    });
    return names[means.indexOf(min(means))];
  });
}

/** DI is the standard form, whose separation is between points. */
export function computePairwiseIndexes(X, labels, distance = DISTANCES.euclidean) {
  const clusters = groupByCluster(X, labels);
  const reducePairs = (reduce, A, B) => reduce(A.map((x) => reduce(B.map((y) => distance(x, y)))));
  const reduceIntraCluster = (reduce) =>
    reduce(clusters.map((points) => reducePairs(reduce, points, points)));
  const reduceInterCluster = (reduce) =>
    reduce(clusters.map((points, k) => reducePairs(reduce, points, removeAt(clusters, k).flat())));
  return {
    SI: mean(computeSilhouettes(X, labels, distance)),
    DHI: reduceIntraCluster(mean) / reduceInterCluster(mean),
    DI: reduceInterCluster(min) / reduceIntraCluster(max),
  };
}

/** An undefined index is NaN. */
export function computeDistanceSetIndexes(X, labels, distance = DISTANCES.euclidean) {
  const [intra, inter] = [[], []];
  X.forEach((x, i) => {
    for (let j = 0; j < i; j++) (labels[i] === labels[j] ? intra : inter).push(distance(x, X[j]));
  });
  const isLess = (a, b) => b - a > 1e-10 * b;
  let [concordant, discordant] = [0, 0];
  for (const a of intra) {
    for (const b of inter) {
      if (isLess(a, b)) concordant++;
      else if (isLess(b, a)) discordant++;
    }
  }
  const all = [...intra, ...inter].sort((a, b) => a - b);
  const [minSum, maxSum] = [all, all.toReversed()].map((list) => sum(list.slice(0, intra.length)));
  const M = (all.length * (all.length - 1)) / 2;
  return {
    CI: isLess(minSum, maxSum) ? (sum(intra) - minSum) / (maxSum - minSum) : NaN,
    MRI: sum(inter) > 0 ? mean(intra) / mean(inter) : NaN,
    GAI: (concordant - discordant) / (concordant + discordant),
    GPI: intra.length * inter.length > 0 ? discordant / M : NaN,
    TauI: (concordant - discordant) / sqrt(intra.length * inter.length * M),
  };
}

export function computeModifiedDunn(X, labels) {
  const clusters = groupByCluster(X, labels);
  const separations = clusters.map((points, k) => {
    const c = computeCentroid(points);
    return min(
      removeAt(clusters, k).flatMap((others) =>
        min(others.map((x) => computeSquaredDistance(x, c))),
      ),
    );
  });
  const diameters = clusters.map((points) =>
    max(points.map((x) => max(points.map((y) => computeSquaredDistance(x, y))))),
  );
  return sqrt(min(separations) / max(diameters));
}

export function computeDbcv(X, labels, distance = DISTANCES.euclidean) {
  const d = X[0].length;
  // Weights within a relative 1e-12 tie.
  const compare = (a, b) => Number(b < a * (1 - 1e-12)) - Number(a < b * (1 - 1e-12));
  const computeReachability = (p, q) => max([distance(p.x, q.x), p.core, q.core]);
  const compareCoordinates = (p, q) =>
    p.x.map((x, k) => x - q.x[k]).find((value) => value !== 0) ?? 0;

  const trees = groupByCluster(X, labels)
    .filter((points) => points.length > 1)
    .map((points) => {
      const nodes = points.map((x) => {
        const distances = points.map((y) => distance(x, y)).filter((value) => value > 0);
        const terms = distances.sort((a, b) => b - a).map((value) => value ** -d);
        const core = distances.length ? (sum(terms) / (points.length - 1)) ** (-1 / d) : 0;
        return { x, core, weight: Infinity, parent: null, degree: 0 };
      });
      nodes.sort((p, q) => compare(p.core, q.core) || compareCoordinates(p, q));
      const [root, ...edges] = nodes;
      for (let added = root, remaining = edges; remaining.length > 0;) {
        for (const node of remaining) {
          const weight = computeReachability(added, node);
          if (compare(weight, node.weight) < 0) Object.assign(node, { weight, parent: added });
        }
        added = remaining.reduce((a, b) => (compare(b.weight, a.weight) < 0 ? b : a));
        added.degree++;
        added.parent.degree++;
        remaining = removeAt(remaining, remaining.indexOf(added));
      }
      const internal = nodes.filter(({ degree }) => degree > 1);
      const inner = edges.filter(({ degree, parent }) => degree > 1 && parent.degree > 1);
      return {
        size: nodes.length,
        internal: internal.length ? internal : nodes,
        sparseness: max((inner.length ? inner : edges).map(({ weight }) => weight)),
      };
    });
  if (trees.length < 2) return -1;

  const weighted = trees.map(({ size, internal, sparseness }, k) => {
    const others = removeAt(trees, k).flatMap((tree) => tree.internal);
    const separation = min(internal.map((p) => min(others.map((q) => computeReachability(p, q)))));
    return size * computeRelativeDifference(separation, sparseness);
  });
  return sum(weighted) / X.length;
}

/** Applies a noise policy. `rows` has the indices of the retained `X` and `labels`. */
export function applyNoisePolicy(noise, X, yPred) {
  const rows = [...yPred.keys()].filter((row) => noise !== 'exclude' || yPred[row] !== -1);
  const isSingleton = (row) => noise === 'singletons' && yPred[row] === -1;
  const labels = rows.map((row) => (isSingleton(row) ? `noise ${row}` : yPred[row]));
  return { rows, X: rows.map((row) => X[row]), labels };
}
