// The two scenarios of permetrics' page on the gamma score.
import { ClusteringMetric } from 'clustering-metric';

const cm = new ClusteringMetric([0, 0, 1, 1, 2, 2], [0, 0, 1, 1, 1, 2]);

console.log('--- 1. BASIC GAMMA SCORE EXAMPLE ---');
const gamma = cm.GAS();
console.log(`Gamma Score: ${gamma.toFixed(4)}`);

console.log('\n--- 2. RAND SCORE AFFINE TRANSFORMATION CHECK ---');
const fromRand = 2 * cm.RaS() - 1; // RaS reads the table that GAS cached.
console.log(`Direct GAS:  ${gamma}`);
console.log(`2*RaS - 1:   ${fromRand}`);
console.log(`Are they exact? ${Math.abs(gamma - fromRand) < 1e-12}`);
