import type { Job } from '../../jobs/job';
import type { CentroidStatistics } from './dispersion';

/** Statistics of the distances between centroids, indexed by cluster. */
export interface CentroidDistances {
  /** The distance to the nearest other centroid, g_k. */
  readonly nearest: Float64Array;
  /** The maximum Davies-Bouldin similarity, max_j (s_k + s_j)/‖c_k − c_j‖. */
  readonly maxSimilarity: Float64Array;
}

export function* computeCentroidDistances(centroids: CentroidStatistics): Job<CentroidDistances> {
  const { meanRadii } = centroids;
  const nearest = new Float64Array(meanRadii.length).fill(Infinity);
  const maxSimilarity = new Float64Array(meanRadii.length);
  yield* centroids.scanCentroids((k, distances, offset, from, to) => {
    for (let j = from; j < to; j++) {
      const distance = distances[offset + j];
      const similarity = (meanRadii[k] + meanRadii[j]) / distance;
      if (distance < nearest[k]) nearest[k] = distance;
      if (distance < nearest[j]) nearest[j] = distance;
      if (similarity > maxSimilarity[k]) maxSimilarity[k] = similarity;
      if (similarity > maxSimilarity[j]) maxSimilarity[j] = similarity;
    }
  });
  return { nearest, maxSimilarity };
}
