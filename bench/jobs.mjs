// The timed jobs, each on a new instance. peer.py has jobs of the same names.
import { fileURLToPath } from 'node:url';
import { ClusteringMetric } from 'clustering-metric';

const createCoreScoresJob =
  (Metric) =>
  ({ yTrue, yPred }) => {
    const cm = new Metric(yTrue, yPred);
    return [cm.GAS(), cm.RaS(), cm.HS(), cm.CS(), cm.MIS()];
  };

export const JOBS = {
  five: createCoreScoresJob(ClusteringMetric),
  amis: (data) => [new ClusteringMetric(data).AMIS()],
  centroids(data) {
    const cm = new ClusteringMetric(data);
    return [cm.CHI(), cm.DBI()];
  },
  silhouette: (data) => [new ClusteringMetric(data).SI()],
  cosine: (data) => [new ClusteringMetric(data).SI({ distance: 'cosine' })],
  correlation: (data) => [new ClusteringMetric(data).SI({ distance: 'correlation' })],
  manhattan: (data) => [new ClusteringMetric(data).SI({ distance: 'manhattan' })],
  precomputed: (data) => [new ClusteringMetric(data).SI({ distance: 'precomputed' })],
  haversine: (data) => [new ClusteringMetric(data).SI({ distance: haversine })],
  cIndex: (data) => [new ClusteringMetric(data).CI()],
  mcclainRao: (data) => [new ClusteringMetric(data).MRI()],
  gamma: (data) => [new ClusteringMetric(data).GAI()],
  density: (data) => [new ClusteringMetric(data).DBCVI()],
  compare: ({ X, labelings }) =>
    getSilhouettes(new ClusteringMetric({ X }).compare(toCandidates(labelings), ['SI'])),
};

export const WORKER_JOBS = {
  async silhouette(data) {
    return Object.values(await new ClusteringMetric(data).getMetricsAsync(['SI'], { workers: 2 }));
  },
  async compare({ X, labelings }) {
    const cm = new ClusteringMetric({ X });
    return getSilhouettes(await cm.compareAsync(toCandidates(labelings), ['SI'], { workers: 2 }));
  },
};

/** Returns the job "five" for the labels entry point, bundled as for a browser. */
export async function createBundledJob() {
  // It is loaded only here, so that it doesn't count in the memory of the other jobs.
  const { buildSync } = await import('esbuild');
  const options = { bundle: true, minify: true, format: 'esm', write: false };
  const entry = fileURLToPath(import.meta.resolve('clustering-metric/labels'));
  const [{ text }] = buildSync({ ...options, entryPoints: [entry] }).outputFiles;
  const bundle = await import(`data:text/javascript,${encodeURIComponent(text)}`);
  return createCoreScoresJob(bundle.ClusteringMetric);
}

/** Computes the result of the job "compare" by one SI call per candidate. */
export function scoreSeparately({ X, labelings }) {
  const cm = new ClusteringMetric({ X });
  return Array.from(toCandidates(labelings).values(), (yPred) => cm.SI({ yPred }));
}

function haversine(a, b) {
  const north = Math.sin((b[0] - a[0]) / 2);
  const east = Math.sin((b[1] - a[1]) / 2);
  return 2 * Math.asin(Math.sqrt(north * north + Math.cos(a[0]) * Math.cos(b[0]) * east * east));
}

export function toCandidates({ data, columns: n }) {
  const labeling = (_, i) => [i + 2, data.subarray(i * n, (i + 1) * n)];
  return new Map(Array.from({ length: data.length / n }, labeling));
}

function getSilhouettes({ scores }) {
  return Object.values(scores).map(({ SI }) => SI);
}
