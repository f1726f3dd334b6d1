// TF-IDF rows of real text: the doc comments of the locked packages in node_modules.
import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const STOP_WORDS = new Set(
  `a about after all also an and any are as at be been before but by can do does each for from has
  have if in into is it its may more must no not of on one only or other should so such than that the
  their then there these they this to use used was we when where which will with would you`.split(
    /\s+/,
  ),
);

const MIN_COMMENT_TERMS = 5;
const CLUSTER_COUNT = 20;
const K_MEANS_ITERATIONS = 4;

let comments;

/** Returns the tokens of each distinct doc comment, in path order. */
function readComments() {
  const cwd = join(import.meta.dirname, '../node_modules');
  const texts = new Set();
  for (const file of globSync('**/*.{ts,js}', { cwd, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))
    .sort()) {
    for (const [comment] of readFileSync(file, 'utf8').matchAll(/\/\*\*\s[^]*?\*\//g)) {
      texts.add(
        comment
          .toLowerCase()
          .match(/[a-z]{2,}/g)
          ?.join(' ') ?? '',
      );
    }
  }
  return Array.from(texts, (text) => text.split(' ')).filter(
    (tokens) => new Set(tokens).size >= MIN_COMMENT_TERMS,
  );
}

/**
 * Returns unit-norm TF-IDF rows in CSR format, in 20 spherical k-means clusters. Each document
 * starts at one of `n` evenly spaced comments, and includes the next ones until it has `minTerms`
 * distinct terms. Documents therefore overlap if the text is too short for all of them.
 */
export function createDocuments(n, minTerms, { hasStopWords = true } = {}) {
  comments ??= readComments();
  const termIds = new Map();
  const documents = Array.from({ length: n }, (_, row) => {
    const counts = new Map();
    for (let i = Math.floor((row * comments.length) / n); counts.size < minTerms; i++) {
      for (const token of comments[i % comments.length]) {
        if (!hasStopWords && STOP_WORDS.has(token)) continue;
        const term = termIds.getOrInsert(token, termIds.size);
        counts.set(term, (counts.get(term) ?? 0) + 1);
      }
    }
    return counts;
  });
  const X = toTfIdf(documents, termIds.size);
  return { X, yPred: runSphericalKMeans(X, CLUSTER_COUNT) };
}

function toTfIdf(documents, termCount) {
  const n = documents.length;
  const frequencies = new Int32Array(termCount);
  for (const counts of documents) for (const term of counts.keys()) frequencies[term]++;
  const length = frequencies.reduce((sum, count) => sum + count);
  const [data, indices, indptr] = [
    new Float64Array(length),
    new Int32Array(length),
    new Int32Array(n + 1),
  ];
  documents.forEach((counts, row) => {
    const terms = [...counts.keys()].sort((a, b) => a - b);
    const weights = terms.map((term) => counts.get(term) * (1 + Math.log(n / frequencies[term])));
    const norm = Math.hypot(...weights);
    data.set(
      weights.map((weight) => weight / norm),
      indptr[row],
    );
    indices.set(terms, indptr[row]);
    indptr[row + 1] = indptr[row] + terms.length;
  });
  return { data, indices, indptr, shape: [n, termCount] };
}

function runSphericalKMeans({ data, indices, indptr, shape: [n, termCount] }, k) {
  let labels = new Int32Array(n).map((_, row) => Math.floor((row * k) / n));
  for (let iteration = 0; iteration < K_MEANS_ITERATIONS; iteration++) {
    const sums = new Float64Array(termCount * k);
    labels.forEach((cluster, row) => {
      for (let p = indptr[row]; p < indptr[row + 1]; p++) sums[indices[p] * k + cluster] += data[p];
    });
    const squaredNorms = new Float64Array(k);
    sums.forEach((sum, offset) => (squaredNorms[offset % k] += sum * sum));
    labels = labels.map((_, row) => {
      const similarities = squaredNorms.map((squaredNorm, cluster) => {
        let dot = 0;
        for (let p = indptr[row]; p < indptr[row + 1]; p++)
          dot += data[p] * sums[indices[p] * k + cluster];
        return dot / Math.sqrt(squaredNorm || 1);
      });
      return similarities.indexOf(Math.max(...similarities));
    });
  }
  return labels;
}

/** Appends a column with a large offset to each row: a year from 2000 to 2024. */
export function appendYearColumn({ X: { data, indices, indptr, shape }, yPred }) {
  const [n, column] = shape;
  const X = {
    data: new Float64Array(data.length + n),
    indices: new Int32Array(data.length + n).fill(column),
    indptr: indptr.map((offset, row) => offset + row),
    shape: [n, column + 1],
  };
  for (let row = 0; row < n; row++) {
    X.data.set(data.subarray(indptr[row], indptr[row + 1]), X.indptr[row]);
    X.indices.set(indices.subarray(indptr[row], indptr[row + 1]), X.indptr[row]);
    X.data[X.indptr[row + 1] - 1] = 2000 + (row % 25);
  }
  return { X, yPred };
}

/** Spreads the columns over `columnCount`, a power of 2, as feature hashing does. */
export function hashColumns({ X, yPred }, columnCount) {
  const indices = X.indices.map((column) => Math.imul(column, 0x9e3779b1) & (columnCount - 1));
  return { X: { ...X, indices, shape: [X.shape[0], columnCount] }, yPred };
}
