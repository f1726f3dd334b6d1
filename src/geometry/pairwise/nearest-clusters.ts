/** Tracks each row's nearest cluster. Every strategy updates it here, so all break ties alike. */
import type { Partition } from '../partition';

/** Means within this factor tie, as strategies sum in different orders and round differently. */
const TIE_FACTOR = 1 + 1e-12;

/** Both arrays are indexed by the rows of X, and are filled only for the scored rows. */
export class NearestClusters {
  /** The minimum mean distance from each row to another cluster. */
  readonly means: Float64Array;
  /** The cluster that attains that minimum. A tie goes to the first in label order. */
  readonly clusters: Int32Array;

  constructor(private readonly partition: Partition) {
    this.means = new Float64Array(partition.rowCount).fill(Infinity);
    this.clusters = new Int32Array(partition.rowCount).fill(-1);
  }

  /** Returns the largest mean that can still update `row`, so that hot loops can skip the rest. */
  getCutoff(row: number): number {
    return TIE_FACTOR * this.means[row];
  }

  /** Records the mean distance from `row` to another cluster, and returns the new cutoff. */
  update(row: number, cluster: number, mean: number): number {
    const { means, clusters, partition } = this;
    if (mean <= this.getCutoff(row)) {
      const isNearer = TIE_FACTOR * mean < means[row];
      if (isNearer || partition.labelRanks[cluster] < partition.labelRanks[clusters[row]]) {
        clusters[row] = cluster;
      }
      if (mean < means[row]) means[row] = mean;
    }
    return this.getCutoff(row);
  }
}
