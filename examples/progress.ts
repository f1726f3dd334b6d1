// Scores on all cores, with a progress bar. Ctrl-C aborts. An argument sets the row count.
import { Presets, SingleBar } from 'cli-progress';
import { ClusteringMetric } from 'clustering-metric';
import { uniformFloat32 } from 'pure-rand/distribution/uniformFloat32';
import { mersenne } from 'pure-rand/generator/mersenne';

const rows = Number(process.argv[2] ?? 20_000);
const columns = 128;

// Synthetic embeddings: uniform noise, with each cluster offset along its own axis.
const random = mersenne(1);
const yPred = new Int32Array(rows).map((_, row) => row % 10);
const data = new Float32Array(rows * columns).map(() => uniformFloat32(random));
yPred.forEach((cluster, row) => (data[row * columns + cluster] += 4));
const cm = new ClusteringMetric({ X: { data, columns }, yPred });

const controller = new AbortController();
process.once('SIGINT', () => controller.abort());

console.log(`Scoring ${rows} × ${columns}; Ctrl-C stops`);
const bar = new SingleBar(
  { format: '{bar} {percentage}%', gracefulExit: false },
  Presets.shades_classic,
);
bar.start(1, 0);
try {
  const { SI, DI } = await cm.getMetricsAsync(['SI', 'DI'], {
    onProgress: (progress) => bar.update(progress),
    signal: controller.signal,
  });
  bar.stop();
  console.log(`Silhouette ${SI.toFixed(4)}, Dunn ${DI.toFixed(4)}`);
} catch (error) {
  bar.stop();
  if (!controller.signal.aborted) throw error;
  console.log('Stopped');
  process.exitCode = 130;
}
