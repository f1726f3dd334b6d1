// Scores 100 million rows without loading them: DuckDB computes the contingency counts.
import { DuckDBInstance } from '@duckdb/node-api';
import { ClusteringMetric } from 'clustering-metric';

const database = await DuckDBInstance.create();
const connection = await database.connect();

// 100 classes. 70% of the rows are assigned to their class's cluster, and the rest uniformly.
await connection.run(`
  CREATE VIEW assignments AS
  SELECT i % 100 AS y_true,
         CASE WHEN i // 100 % 10 < 7 THEN i % 100 ELSE i // 1000 % 100 END AS y_pred
  FROM range(100_000_000) AS rows(i)
`);
const result = await connection.runAndReadAll(
  'SELECT y_true, y_pred, count(*) FROM assignments GROUP BY y_true, y_pred',
);
connection.closeSync();

const cm = ClusteringMetric.fromCounts(result.getRows()); // Counts may be bigints.
const rows = cm.counts().reduce((total, [, , count]) => total + count, 0);
console.log(`${rows.toLocaleString('en-US')} rows in ${cm.counts().length} cells`);
for (const [code, score] of Object.entries(cm.getMetricsByListNames(['ARS', 'AMIS', 'MAS']))) {
  console.log(`${code.padEnd(4)} ${score.toFixed(4)}`);
}
