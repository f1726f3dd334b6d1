// Clusters short texts by their TF-IDF rows, and scores each k on the sparse rows.
import { ClusteringMetric } from 'clustering-metric';
import { kmeans } from 'ml-kmeans';

const documents = [
  ['cooking', 'simmer tomato sauce with garlic'],
  ['space', 'rocket carries satellite into orbit'],
  ['football', 'striker scores late goal'],
  ['cooking', 'roast garlic for tomato soup'],
  ['cooking', 'season soup and sauce'],
  ['space', 'satellite leaves lunar orbit'],
  ['space', 'lunar rocket launch delayed'],
  ['football', 'keeper saves penalty from striker'],
  ['football', 'penalty goal wins final'],
];
const tokenLists = documents.map(([, text]) => text.split(' '));
const vocabulary = [...new Set(tokenLists.flat())];

function computeIdf(token: string): number {
  return 1 + Math.log(documents.length / tokenLists.filter((list) => list.includes(token)).length);
}

// Duplicate indices are summed, so one entry per token yields the term frequency.
const X = tokenLists.map((tokens) => ({
  indices: tokens.map((token) => vocabulary.indexOf(token)),
  values: tokens.map(computeIdf),
}));

// ml-kmeans requires dense rows. The first k documents are its initial centroids.
const denseRows = tokenLists.map((tokens) =>
  vocabulary.map((token) => tokens.filter((other) => other === token).length * computeIdf(token)),
);
const candidates = new Map(
  [2, 3, 4].map((k) => [
    k,
    kmeans(denseRows, k, { initialization: denseRows.slice(0, k) }).clusters,
  ]),
);

const yTrue = documents.map(([topic]) => topic);
const cm = new ClusteringMetric({ X, yTrue, distance: 'cosine' });
const { scores, best } = cm.compare(candidates, ['SI', 'DBI']);
console.table(scores);
if (best.SI) console.log(`best k = ${best.SI}, ARS ${cm.ARS({ yPred: candidates.get(best.SI) })}`);
