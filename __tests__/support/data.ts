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

export function createArray(length, create) {
  return Array.from({ length }, (_, index) => create(index));
}

/** Returns uniform labels, of which a fraction of about `agreement` is copied to yPred. */
export function createNoisyLabels(n, k, agreement = 0.7, seed = 1) {
  const random = createRandom(seed);
  const yTrue = createArray(n, () => random.nextInt(k));
  const yPred = yTrue.map((label) => (random.uniform() < agreement ? label : random.nextInt(k)));
  return { yTrue, yPred };
}

/** Returns Gaussian clusters of unit variance, whose centers have standard deviation `spread`. */
export function createBlobs(n, d, k, { spread = 3, seed = 1 } = {}) {
  const random = createRandom(seed);
  const centers = createArray(k, () => createArray(d, () => spread * random.normal()));
  const yPred = createArray(n, (row) => (row < k ? row : random.nextInt(k)));
  return { X: yPred.map((cluster) => centers[cluster].map((c) => c + random.normal())), yPred };
}

/**
 * Maps labels to non-consecutive integers with an offset, so that a label equals neither its code
 * nor its cluster index, and replaces 4% of them with −1.
 */
export function remapLabelsWithNoise(labels, seed) {
  const random = createRandom(seed);
  const [offset, step] = [[-40, 3, 11, 5000][seed % 4], 2 + 2 * random.nextInt(2)];
  return labels.map((label) => (random.uniform() < 0.04 ? -1 : offset + step * label));
}

/** The same seed gives the same permutation. */
export function shuffleArray(list, seed) {
  const random = createRandom(seed);
  const keyed = list.map((item) => ({ item, key: random.uniform() }));
  return keyed.sort((a, b) => a.key - b.key).map(({ item }) => item);
}

/** A stub of a nodejs-polars DataFrame, whose native build is too large for a test dependency. */
export function createDataFrameStub(columns) {
  return { [Symbol.toStringTag]: 'DataFrame', [Symbol.iterator]: () => columns.values() };
}

/** Calls that validate a distance function for one labeling: 6 rows against each other. */
export const PROBE_CALL_COUNT = 36;

/** Converts dense rows to CSR. */
export function toCsr(rows) {
  const X = { data: [], indices: [], indptr: [0], shape: [rows.length, rows[0].length] };
  for (const row of rows) {
    for (const [column, value] of row.entries()) {
      if (value === 0) continue;
      X.data.push(value);
      X.indices.push(column);
    }
    X.indptr.push(X.data.length);
  }
  return X;
}

/** Converts dense rows to a list of { indices, values }. */
export function toSparseRows(rows) {
  return rows.map((row) => {
    const indices = [...row.keys()].filter((column) => row[column] !== 0);
    return { indices, values: indices.map((column) => row[column]) };
  });
}
