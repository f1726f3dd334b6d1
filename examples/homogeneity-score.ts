// The two scenarios of permetrics' page on the homogeneity score.
import { ClusteringMetric } from 'clustering-metric';

console.log('--- 1. BASIC HOMOGENEITY SCORE EXAMPLE ---');
const perfect = new ClusteringMetric([0, 0, 1, 1, 2, 2], [0, 0, 1, 1, 2, 2]);
console.log(`Homogeneity Score: ${perfect.HS()}`);

console.log('\n--- 2. OVER-SPLITTING EXAMPLE ---');
// No cluster mixes classes, so splitting a class does not lower homogeneity.
const oversplit = new ClusteringMetric({ yTrue: [0, 0, 0, 0], yPred: [0, 1, 2, 3] });
console.log(`Oversplit HS: ${oversplit.HS()}`);
