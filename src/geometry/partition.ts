/** Assigns the rows of X to clusters, which are numbered from 0. */
import type { PairScope } from '../distance/tile';
import { compareLabels, countByCode, type Labeling } from '../input/labels/labeling';
import type { NoiseAdjustedLabels } from '../input/noise';
import { ONE_CLUSTER } from '../metric-definition';
import { countingSort, type Buckets } from '../numeric/counting-sort';
import { invertIndices, range } from '../numeric/ranges';

export class Partition {
  /** The number of rows that are not excluded, n. */
  readonly sampleCount: number;
  /** The number of clusters, K. */
  readonly clusterCount: number;
  /** The number of clusters that have more than one row. */
  readonly nonSingletonCount: number;
  #clusterOf?: Int32Array;
  #members?: Buckets;
  #labelRanks?: Int32Array;

  constructor(
    private readonly labels: Labeling,
    /** The size of each cluster, n_k. */
    readonly sizes: Int32Array,
    /** The cluster of each code of the predicted labels, or -1 for a code that has none. */
    readonly clusterByCode: Int32Array,
    /** Returns the label of a cluster in results. */
    readonly label: Labeling['label'],
    /** If set, all other rows are excluded, and each cluster's members are in this order. */
    readonly selectedRows?: Int32Array,
  ) {
    this.clusterCount = sizes.length;
    this.sampleCount = sizes.reduce((sum, size) => sum + size, 0);
    this.nonSingletonCount = sizes.reduce((count, size) => count + Number(size > 1), 0);
  }

  /** The number of rows of X, including excluded ones. */
  get rowCount(): number {
    return this.labels.values.length;
  }

  /**
   * Each row's cluster, or -1 if it is excluded. It is allocated on first use, as `compare` plans
   * many candidates at once and then scores a few at a time.
   */
  get clusterOf(): Int32Array {
    return (this.#clusterOf ??= mapRowsToClusters(this.labels, this));
  }

  /** The rows that are not excluded, sorted by cluster. */
  get rows(): Int32Array {
    return this.#sorted.items.subarray(this.#sorted.starts[1]);
  }

  /** Each cluster's rank in label order. It is computed on first use, as only ties need it. */
  get labelRanks(): Int32Array {
    return (this.#labelRanks ??= rankLabels(this));
  }

  /** Returns the end offset of the cluster's members in `rows`. */
  getEndOffset(cluster: number): number {
    return this.#sorted.starts[cluster + 2] - this.#sorted.starts[1];
  }

  getMembers(cluster: number): Int32Array {
    return this.rows.subarray(this.getEndOffset(cluster - 1), this.getEndOffset(cluster));
  }

  /** Returns the rows that are not excluded and satisfy `predicate`, in the order of X. */
  filterRows(predicate: (row: number) => boolean): number[] {
    const { clusterOf } = this;
    const rows: number[] = [];
    for (let row = 0; row < clusterOf.length; row++) {
      if (clusterOf[row] >= 0 && predicate(row)) rows.push(row);
    }
    return rows;
  }

  /**
   * Returns the partition of `rows` alone, which must not be excluded. Empty clusters are removed.
   */
  selectRows(rows: Int32Array): Partition {
    const { clusterOf, clusterCount, label } = this;
    const sizes = new Int32Array(clusterCount);
    for (const row of rows) sizes[clusterOf[row]]++;
    const clusters = range(clusterCount).filter((k) => sizes[k] > 0);
    const newClusters = invertIndices(clusters, clusterCount);
    return new Partition(
      this.labels,
      clusters.map((k) => sizes[k]),
      this.clusterByCode.map((k) => (k < 0 ? k : newClusters[k])),
      (k) => label(clusters[k]),
      rows,
    );
  }

  /** Returns the range of later indices in `rows` whose pair with index `i` is in `scope`. */
  getPairRange(i: number, scope: PairScope): [from: number, to: number] {
    const end = this.getEndOffset(this.clusterOf[this.#sorted.items[this.#sorted.starts[1] + i]]);
    return scope === 'intra-cluster' ? [i + 1, end] : [end, this.sampleCount];
  }

  countPairs(scope: PairScope): number {
    return scope === 'intra-cluster' ? this.intraClusterPairCount : this.interClusterPairCount;
  }

  /** The first bucket holds the excluded rows. */
  get #sorted(): Buckets {
    return (this.#members ??= sortByCluster(this));
  }

  get pairCount(): number {
    return (this.sampleCount * (this.sampleCount - 1)) / 2;
  }

  get intraClusterPairCount(): number {
    return this.sizes.reduce((sum, size) => sum + (size * (size - 1)) / 2, 0);
  }

  get interClusterPairCount(): number {
    return this.pairCount - this.intraClusterPairCount;
  }
}

function rankLabels({ clusterCount, label }: Partition): Int32Array {
  const order = range(clusterCount).sort((a, b) => compareLabels(label(a), label(b)));
  return invertIndices(order, clusterCount);
}

function mapRowsToClusters(
  { values, min }: Labeling,
  { clusterByCode, selectedRows }: Partition,
): Int32Array {
  const clusterOf = new Int32Array(values.length);
  if (selectedRows) {
    clusterOf.fill(-1);
    for (const row of selectedRows) clusterOf[row] = clusterByCode[values[row] - min];
  } else {
    for (let row = 0; row < values.length; row++) clusterOf[row] = clusterByCode[values[row] - min];
  }
  return clusterOf;
}

function sortByCluster({ clusterOf, clusterCount, selectedRows }: Partition): Buckets {
  const keys = selectedRows?.map((row) => clusterOf[row]) ?? clusterOf;
  return countingSort({ keys, min: -1, span: clusterCount + 1 }, selectedRows);
}

/** Numbers the clusters that have at least `minSize` rows, and excludes the other rows. */
export function partitionRows(
  { labels, excluded, reportedLabel }: NoiseAdjustedLabels,
  minSize = 1,
): Partition {
  const { span } = labels;
  const sizeByCode = countByCode(labels);
  const codes = range(span).filter((code) => code !== excluded && sizeByCode[code] >= minSize);
  const clusterByCode = invertIndices(codes, span);
  const sizes = codes.map((code) => sizeByCode[code]);
  return new Partition(labels, sizes, clusterByCode, (cluster) => reportedLabel(codes[cluster]));
}

/** Returns the reason that an index is undefined if K < 2 or K = n, and otherwise false. */
export function getTrivialPartitionReason({
  clusterCount,
  sampleCount,
}: Partition): string | false {
  if (clusterCount < 2) return ONE_CLUSTER;
  return clusterCount === sampleCount && 'every sample is its own cluster';
}
