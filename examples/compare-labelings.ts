// Scores two labelings of the same rows by CI, MRI and GPI, and then the distance between them.
import { ClusteringMetric } from 'clustering-metric';

const X = [[0], [1], [9], [10]];
const labelings = { separated: [0, 0, 1, 1], interleaved: [0, 1, 0, 1] };
const cm = new ClusteringMetric({ X });

// Lower is better for all three.
for (const [name, yPred] of Object.entries(labelings)) {
  const scores = cm.getMetricsByDict({ CI: { yPred }, MRI: { yPred }, GPI: { yPred } });
  const entries = Object.entries(scores).map(([code, score]) => `${code} ${score.toFixed(4)}`);
  console.log(`${name}: ${entries.join(', ')}`);
}

console.log(`VIS: ${cm.VIS(labelings.separated, labelings.interleaved)} bits`);
