// `npm run examples`. To run just one: `node examples/iris-kmeans.ts`.
const examples = [
  'gamma-score',
  'homogeneity-score',
  'iris-kmeans',
  'compare-labelings',
  'choose-k',
  'tf-idf',
  'deduplication',
  'duckdb-counts',
  'progress',
];

for (const name of examples) {
  console.log(`\n# examples/${name}.ts\n`);
  await import(`./${name}.ts`);
}
