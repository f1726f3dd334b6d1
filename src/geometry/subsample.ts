import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plusFromState } from 'pure-rand/generator/xoroshiro128plus';
import { mixBits } from '../numeric/hash-table-64';
import { range } from '../numeric/ranges';
import { Partition } from './partition';

/** The rows are drawn on first use, so that planning many labelings allocates nothing. */
export class Subsample {
  #rows?: Int32Array;

  constructor(
    private readonly partition: Partition,
    readonly size: number,
    readonly seed: number,
  ) {}

  /** The drawn rows, sorted by cluster. */
  get rows(): Int32Array {
    const { clusterOf } = this.partition;
    const compareByCluster = (a: number, b: number) => clusterOf[a] - clusterOf[b] || a - b;
    return (this.#rows ??= drawRows(this.partition, this.size, this.seed).sort(compareByCluster));
  }
}

/** Returns the partition of the rows that a `Subsample` draws for the same arguments. */
export function selectSubsample(partition: Partition, size: number, seed: number): Partition {
  return partition.selectRows(drawRows(partition, size, seed).sort());
}

/** Returns a partition of the same rows into random groups, of `groupSize` rows or more. */
export function groupRandomly(partition: Partition, groupSize: number): Partition {
  const rows = drawRows(partition, partition.sampleCount, 0);
  const span = Math.max(1, Math.floor(rows.length / groupSize));
  const values = new Int32Array(partition.rowCount);
  const sizes = new Int32Array(span);
  rows.forEach((row, i) => sizes[(values[row] = i % span)]++);
  return new Partition({ values, min: 0, span, label: Number }, sizes, range(span), Number, rows);
}

/** Returns the union of the lists, in order of first occurrence. */
export function mergeRowLists(lists: Int32Array[]): Int32Array {
  return Int32Array.from(new Set(lists.flatMap((rows) => [...rows])));
}

/**
 * Draws `size` distinct rows uniformly, by a partial Fisher-Yates shuffle. It starts from the row
 * order of X, so the subsample is invariant to relabeling.
 */
function drawRows({ clusterOf }: Partition, size: number, seed: number): Int32Array {
  const rows = new Int32Array(clusterOf.length);
  let count = 0;
  for (let row = 0; row < rows.length; row++) if (clusterOf[row] >= 0) rows[count++] = row;

  const random = xoroshiro128plusFromState(hashSeed(seed));
  for (let i = 0; i < size; i++) {
    const j = i + Math.floor(uniformFloat64(random) * (count - i));
    [rows[i], rows[j]] = [rows[j], rows[i]];
  }
  return rows.slice(0, size);
}

/** Returns a 128-bit generator state. The generator is linear, so raw seeds would correlate. */
function hashSeed(seed: number): number[] {
  const high = Math.floor(seed / 2 ** 32);
  return [1, 2, 3, 4].map((word) =>
    mixBits(mixBits((seed | 0) + Math.imul(word, 0x9e3779b9)) + high),
  );
}
