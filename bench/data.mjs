// Seeded inputs for the benchmarks.
import { kmeans } from 'ml-kmeans';
import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { mersenne } from 'pure-rand/generator/mersenne';

export function createRandom(seed) {
  const generator = mersenne(seed);
  const uniform = () => uniformFloat64(generator);
  return {
    uniform,
    nextInt: (limit) => Math.floor(uniform() * limit),
    normal: () => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform()),
  };
}

/** Uniform over k values; yPred copies yTrue with probability 0.7. */
export function createLabels(n, k, draw = (random) => random.nextInt(k)) {
  const random = createRandom(1);
  const yTrue = new Int32Array(n).map(() => draw(random));
  return { yTrue, yPred: yTrue.map((label) => (random.uniform() < 0.7 ? label : draw(random))) };
}

const TOPIC_COUNT = 100;
const PRINCIPAL_DIMENSIONS = 16;

/**
 * Returns embedding-like float32 rows: overlapping topics with a power-law spectrum. Their k-means
 * clusters have silhouettes of 0.03 to 0.1.
 */
function createEmbeddings(n, columns) {
  const random = createRandom(4);
  const topics = new Float64Array(TOPIC_COUNT * columns).map(random.normal);
  const spreads = new Float64Array(columns).map((_, j) => (j + 4) ** -0.65);
  const data = new Float32Array(n * columns);
  for (let offset = 0; offset < data.length; offset += columns) {
    const topic = columns * random.nextInt(TOPIC_COUNT);
    spreads.forEach(
      (spread, j) => (data[offset + j] = spread * (topics[topic + j] + random.normal())),
    );
  }
  return { data, columns };
}

/** Clusters by the principal dimensions only, which is fast and gives similar clusters. */
function runKMeans({ data, columns }, k) {
  const rows = Array.from({ length: data.length / columns }, (_, row) => {
    return Array.from(
      data.subarray(row * columns, row * columns + Math.min(columns, PRINCIPAL_DIMENSIONS)),
    );
  });
  const options = { initialization: rows.slice(0, k), maxIterations: 8 };
  return Int32Array.from(kmeans(rows, k, options).clusters);
}

export function createOverlapping(n, columns, k = 10) {
  const X = createEmbeddings(n, columns);
  return { X, yPred: runKMeans(X, k) };
}

/** Returns one X, with the concatenated labelings for k = 2 to 20. */
export function createKMeansSweep(n, columns) {
  const X = createEmbeddings(n, columns);
  const labelings = new Int32Array(19 * n);
  for (let k = 2; k <= 20; k++) labelings.set(runKMeans(X, k), (k - 2) * n);
  return { X, labelings: { data: labelings, columns: n } };
}

/** Returns Gaussian blobs like scikit-learn's make_blobs: unit variance, centers within ±10. */
export function createBlobs(n, columns, k = 10, Type = Float64Array) {
  const random = createRandom(2);
  const centers = new Float64Array(k * columns).map(() => 20 * random.uniform() - 10);
  const yPred = new Int32Array(n).map((_, row) => (row < k ? row : random.nextInt(k)));
  const data = new Type(n * columns);
  for (let offset = 0; offset < data.length; offset++) {
    data[offset] =
      centers[yPred[Math.floor(offset / columns)] * columns + (offset % columns)] + random.normal();
  }
  return { X: { data, columns }, yPred };
}

/** Returns two interleaved half circles with Gaussian noise, like scikit-learn's make_moons. */
export function createMoons(n) {
  const random = createRandom(9);
  const yPred = new Int32Array(n).map((_, row) => row % 2);
  const data = new Float64Array(2 * n);
  yPred.forEach((k, row) => {
    const angle = Math.PI * (k + random.uniform());
    data[2 * row] = k + Math.cos(angle) + 0.05 * random.normal();
    data[2 * row + 1] = k / 2 + Math.sin(angle) + 0.05 * random.normal();
  });
  return { X: { data, columns: 2 }, yPred };
}

/** Returns blobs with independent random labels, so that no cluster can be pruned. */
export function createRandomlyLabeled(n, columns) {
  return { X: createBlobs(n, columns).X, yPred: createLabels(n, 10).yTrue };
}

export function mapLabels({ yTrue, yPred }, convert) {
  return { yTrue: convert(yTrue), yPred: convert(yPred) };
}

/** For each k from 2 to 200, labels each row by the nearest of k random rows. */
export function createLongSweep(n, columns) {
  const X = createEmbeddings(n, columns);
  const rows = toRows(X);
  const random = createRandom(5);
  const labelings = new Int32Array(199 * n);
  for (let k = 2; k <= 200; k++) {
    const seeds = Array.from({ length: k }, () => rows[random.nextInt(n)]);
    rows.forEach((row, i) => {
      const distances = seeds.map((seed) => computeEuclidean(row, seed));
      labelings[(k - 2) * n + i] = distances.indexOf(Math.min(...distances));
    });
  }
  return { X, labelings: { data: labelings, columns: n } };
}

/** Returns random labelings of 2 to 51 clusters, independent of X. */
export function createRandomLabelings(n, columns, count) {
  const random = createRandom(6);
  const data = new Int32Array(count * n).map((_, offset) => {
    return random.nextInt(2 + (Math.floor(offset / n) % 50));
  });
  return { X: createEmbeddings(n, columns), labelings: { data, columns: n } };
}

/** Returns the float64 Euclidean distance matrix of overlapping clusters. */
export function createDistanceMatrix(n) {
  const { X, yPred } = createOverlapping(n, 10);
  const rows = toRows(X);
  const data = new Float64Array(n * n);
  rows.forEach((a, i) => rows.forEach((b, j) => (data[i * n + j] = computeEuclidean(a, b))));
  return { X: { data, columns: n }, yPred };
}

/** Returns map points in overlapping clusters, as latitude and longitude in radians. */
export function createMapPoints(n) {
  const { X, yPred } = createOverlapping(n, 2);
  return { X: { data: Float64Array.from(X.data, (x) => 0.8 + x / 20), columns: 2 }, yPred };
}

export function toRows({ data, columns }) {
  return Array.from({ length: data.length / columns }, (_, i) => {
    return data.slice(i * columns, (i + 1) * columns);
  });
}

function computeEuclidean(a, b) {
  let sum = 0;
  for (let k = 0; k < a.length; k++) sum += (a[k] - b[k]) ** 2;
  return Math.sqrt(sum);
}

/** Returns clusters of 100 rows at a constant density, as DBSCAN finds in map points. */
export function createSmallClusters(n, columns = 2) {
  const random = createRandom(7);
  const k = Math.ceil(n / 100);
  const side = 20 * k ** (1 / columns);
  const centers = new Float64Array(k * columns).map(() => side * random.uniform());
  const yPred = new Int32Array(n).map((_, row) => row % k);
  const data = new Float64Array(n * columns).map((_, offset) => {
    return centers[offset % centers.length] + random.normal();
  });
  return { X: { data, columns }, yPred };
}
