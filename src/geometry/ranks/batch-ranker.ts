/**
 * A lookup in a large index misses the cache twice. Distances are therefore collected in one batch
 * per range of the index, so that consecutive lookups read the same part of it.
 */
import { toInt32View } from '../../numeric/buffers';
import { iterateChunks, type Coroutine } from '../../numeric/coroutine';
import { addRanks, type RankCounts, type RankIndex } from './rank-index';
import { getBatchLengths } from './sizing';

/** A batch is flushed with this much space left, as four distances are appended before a check. */
const SLACK = 3;

export class BatchRanker {
  private readonly counts: RankCounts = { smaller: 0n, tied: 0n };
  /** The concatenated batches. Each is filled from its end. */
  private readonly batches: Float64Array;
  /** The cursor at which each batch is full, and then the same for a batch after the last. */
  private readonly fullOffsets: Int32Array;
  /** Per batch, the offset of its first distance, and its end offset. */
  private readonly cursors: Int32Array;
  private readonly ends: Int32Array;
  /** The last array of distances, and a view of its 32-bit words. */
  private distances?: Float64Array;
  private words: Int32Array = new Int32Array(0);

  constructor(
    private readonly index: RankIndex,
    distanceCount: number,
  ) {
    const lengths = getBatchLengths(index.ranges.ranks, distanceCount, index.freeSpace.length);
    const offsets = (this.fullOffsets = new Int32Array(lengths.length + 1).fill(SLACK));
    lengths.forEach((length, i) => (offsets[i + 1] += offsets[i] + length));
    const totalLength = offsets[lengths.length];
    this.batches =
      totalLength <= index.freeSpace.length ? index.freeSpace : new Float64Array(totalLength);
    // The first batches have staggered lengths, or all would fill within one time slice.
    this.ends = lengths.map(
      (length, i) => offsets[i] + Math.ceil(((i + 1) * length) / lengths.length),
    );
    this.cursors = this.ends.slice();
  }

  add(distances: Float64Array, from: number, to: number): void {
    if (distances !== this.distances) this.words = toInt32View((this.distances = distances));
    const { words, batches, cursors, fullOffsets } = this;
    const { shift, firstKey, rangeByCell } = this.index.ranges;
    const lastCell = rangeByCell.length - 1;
    const getBatch = (i: number) =>
      rangeByCell[clamp(((words[(i << 1) | 1] >> shift) - firstKey) | 0, lastCell)];
    const reserve = (batch: number) => (cursors[batch] = (cursors[batch] - 1) | 0);
    const flushIfFull = (batch: number, offset: number) => {
      if (offset === fullOffsets[batch]) this.flush(batch);
    };
    // Unrolled with the loads first, as a load may stall on an earlier store's unknown address.
    let i = from;
    for (; i + 3 < to; i += 4) {
      const a = getBatch(i);
      const b = getBatch(i + 1);
      const c = getBatch(i + 2);
      const d = getBatch(i + 3);
      const w = distances[i];
      const x = distances[i + 1];
      const y = distances[i + 2];
      const z = distances[i + 3];
      const p = reserve(a);
      const q = reserve(b);
      const r = reserve(c);
      const s = reserve(d);
      batches[p] = w;
      batches[q] = x;
      batches[r] = y;
      batches[s] = z;
      flushIfFull(a, p);
      flushIfFull(b, q);
      flushIfFull(c, r);
      flushIfFull(d, s);
    }
    for (; i < to; i++) {
      const batch = getBatch(i);
      batches[reserve(batch)] = distances[i];
      flushIfFull(batch, cursors[batch]);
    }
  }

  *finish(): Coroutine<RankCounts> {
    yield* iterateChunks(this.cursors.length, 1, 0, (batch) => this.flush(batch));
    return this.counts;
  }

  private flush(batch: number): void {
    const { batches, cursors, ends } = this;
    addRanks(this.counts, this.index, batch, batches.subarray(cursors[batch], ends[batch]));
    cursors[batch] = ends[batch] = this.fullOffsets[batch + 1] - SLACK;
  }
}

/** Clamps an integer to [0, max] without a branch. */
function clamp(value: number, max: number): number {
  const excess = (value - max) | 0;
  return (max + (excess & (excess >> 31))) & ~(value >> 31);
}
