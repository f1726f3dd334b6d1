// Evaluates two deduplication methods on generated customer records: first against the full ground
// truth, and then against a sample of it, as in practice.
import { ClusteringMetric, type Count } from 'clustering-metric';
import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { mersenne } from 'pure-rand/generator/mersenne';

const ENTITIES = 200_000;
const generator = mersenne(1);
const nextInt = (limit: number) => uniformInt(generator, 0, limit - 1);

// Each entity has 1 to 4 records. Some entities share a name, and a tenth of the records have
// another postcode than their entity's usual one.
const records = Array.from({ length: ENTITIES }, (_, entity) => {
  const [name, postcode] = [nextInt(8 * ENTITIES), nextInt(1000)];
  return Array.from({ length: 1 + nextInt(4) }, () => {
    return { entity, name, postcode: nextInt(10) === 0 ? nextInt(1000) : postcode };
  });
}).flat();

const yTrue = records.map(({ entity }) => entity);
const byName = records.map(({ name }) => name);
const byAddress = records.map(({ name, postcode }) => `${name} ${postcode}`);
const matchers = { byName, byAddress };

// 1. Score both. False merges lower pair precision, and missed merges lower pair recall.
const cm = new ClusteringMetric({ yTrue });
const { rows, best } = cm.compare(matchers, ['PrS', 'ReS', 'FS']);
for (const { candidate, PrS, ReS } of rows) printScores(candidate, PrS, ReS);
console.log(`Best by FS: ${best.FS}`);

// 2. List the entities that only one method resolves. Both reports have the same row order.
const isExactMatch = ({ precision, recall }: { precision: number; recall: number }) =>
  precision === 1 && recall === 1;
const addressReport = cm.classReport({ yPred: byAddress });
const overMerged = cm
  .classReport({ yPred: byName })
  .filter((row, i) => !isExactMatch(row) && isExactMatch(addressReport[i]));
console.log(`\n${overMerged.length} entities are right by address, but wrong by name. The first:`);
console.table(overMerged.slice(0, 3));

// 3. Suppose that only 1% of the entities have been checked, each with all of its records.
const UNKNOWN = -1;
const isSampled = Array.from({ length: ENTITIES }, () => nextInt(100) === 0);
const known = yTrue.map((entity) => (isSampled[entity] ? entity : UNKNOWN));

console.log('\nEstimated from 1% of the entities:');
for (const [candidate, yPred] of Object.entries(matchers)) {
  printScores(candidate, ...estimatePairScores(new ClusteringMetric(known, yPred).counts()));
}

// `unlabeled` excludes the unlabeled records, and with them nearly every false merge.
const withUnlabeled = new ClusteringMetric(known, byName, { unlabeled: UNKNOWN });
console.log('\nThe wrong way, with unlabeled:');
printScores('byName', withUnlabeled.PrS(), withUnlabeled.ReS());

/**
 * Estimates pair precision and recall from the cells of the sampled entities. The unlabeled records
 * form one class, so that each cluster keeps its full size.
 */
function estimatePairScores(cells: Count[]): [precision: number, recall: number] {
  const [entitySize, clusterSize] = [createSizeLookup(cells, 0), createSizeLookup(cells, 1)];
  let [truePositives, predicted, actual] = [0, 0, 0];
  for (const [entity, cluster, count] of cells) {
    if (entity === UNKNOWN) continue;
    truePositives += count * (count - 1);
    predicted += count * (clusterSize(cluster) - 1);
    actual += count * (entitySize(entity) - 1);
  }
  return [truePositives / predicted, truePositives / actual];
}

function createSizeLookup(cells: Count[], side: 0 | 1): (label: unknown) => number {
  const sizes = new Map<unknown, number>();
  for (const cell of cells) sizes.set(cell[side], (sizes.get(cell[side]) ?? 0) + cell[2]);
  return (label) => sizes.get(label) ?? 0;
}

function printScores(matcher: string, precision: number, recall: number): void {
  console.log(
    `${matcher.padEnd(9)}  precision ${precision.toFixed(3)}  recall ${recall.toFixed(3)}`,
  );
}
