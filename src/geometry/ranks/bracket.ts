/**
 * A bracket is an interval that probably contains a cut: the distance whose rank is the number of
 * pairs in one scope. During a pass, it counts and sums the distances outside it, and stores those
 * inside, as in Floyd–Rivest selection. Distances that equal an endpoint are only counted, so ties
 * take no memory.
 *
 * The distances of that scope are the own ones. Their excess over the equally many smallest of all
 * distances is Σ (d − cut) over the own ones above the cut, plus Σ (cut − d) over the others below
 * it. No term is negative, so nothing cancels.
 */
import { sortValues } from '../../numeric/bucket-sort';
import { ensureCapacity } from '../../numeric/buffers';
import type { Coroutine } from '../../numeric/coroutine';
import { CompensatedSum, sumCompensated } from '../../numeric/floating-point';
import { getBracketCapacity, narrowInterval, type Interval } from './sizing';

export interface Cut {
  readonly distance: number;
  readonly excess: number;
}

const INITIAL_LENGTH = 512;

/** The numbers of distances of one scope, by their position relative to the bracket. */
class PositionCounts {
  /** Above the bracket for own distances, and below it for the others. */
  outside = 0;
  atLow = 0;
  inside = 0;
  atHigh = 0;
}

export class Bracket {
  private readonly own = new PositionCounts();
  private readonly other = new PositionCounts();
  /** The excess of the distances outside the bracket, relative to the nearer endpoint. */
  private readonly outsideExcess = new CompensatedSum();
  /** Every `stride`-th distance inside the bracket, negated unless it is an own distance. */
  private stored = new Float64Array(INITIAL_LENGTH);
  private storedCount = 0;
  private stride = 1;

  constructor(
    readonly interval: Interval,
    /** An interval that is known to contain the cut. */
    private readonly bounds: Interval,
  ) {}

  /** Adds and overwrites own distances of at least `low`, or other distances of at most `high`. */
  add(isOwn: boolean, distances: Float64Array, count: number): void {
    const [low, high] = this.interval;
    const counts = isOwn ? this.own : this.other;
    // The other distances are mirrored, so that one loop serves both.
    const sign = isOwn ? 1 : -1;
    const max = isOwn ? high : -low;
    let excess = 0;
    let containedCount = 0;
    // This loop has no call, so the engine hoists its array checks.
    for (let i = 0; i < count; i++) {
      const difference = sign * distances[i] - max;
      if (difference > 0) excess += difference;
      else distances[containedCount++] = distances[i];
    }
    this.outsideExcess.add(excess);
    counts.outside += count - containedCount;
    for (let i = 0; i < containedCount; i++) {
      if (distances[i] === low) counts.atLow++;
      else if (distances[i] === high) counts.atHigh++;
      else if (counts.inside++ % this.stride === 0) this.store(sign * distances[i]);
    }
  }

  /** Returns the cut after a pass, or the next bracket if this one missed it or overflowed. */
  *selectCut(): Coroutine<Cut | Bracket> {
    const { own, other, interval } = this;
    const [low, high] = interval;
    const insideCount = own.inside + other.inside;
    // The cut's rank, where 1 is the smallest distance inside the bracket.
    const rank = own.inside + own.atHigh + own.outside - other.outside - other.atLow;
    if (rank <= -(own.atLow + other.atLow)) return this.createRetry(this.bounds[0], low);
    if (rank > insideCount + own.atHigh + other.atHigh) {
      return this.createRetry(high, this.bounds[1]);
    }
    if (rank <= 0 || rank > insideCount) {
      const cut = rank <= 0 ? low : high;
      // After an overflow, the excess inside the bracket is unknown.
      return this.stride === 1 ? this.createCut(cut) : new Bracket([cut, cut], [cut, cut]);
    }

    const sorted = copyMagnitudes(this.stored, this.storedCount);
    yield* sortValues(sorted);
    if (this.stride === 1) return this.createCut(sorted[rank - 1]);
    return new Bracket(narrowInterval(interval, sorted, rank / insideCount), interval);
  }

  /** At its capacity, the buffer is decimated to a sample from which to narrow the bracket. */
  private store(value: number): void {
    const capacity = getBracketCapacity();
    if (this.storedCount === capacity) {
      this.storedCount >>= 1;
      this.stride *= 2;
      for (let i = 0; i < this.storedCount; i++) this.stored[i] = this.stored[2 * i];
    }
    this.stored = ensureCapacity(this.stored, this.storedCount + 1, capacity);
    this.stored[this.storedCount++] = value;
  }

  private createRetry(low: number, high: number): Bracket {
    if (low === high) {
      throw new RangeError(
        'distance returned two values for one pair of rows; expected a pure function',
      );
    }
    return new Bracket([low, high], [low, high]);
  }

  private createCut(distance: number): Cut {
    const { own, other, stored } = this;
    const [low, high] = this.interval;
    const insideExcess = sumCompensated(this.storedCount, (i) =>
      Math.max(stored[i] > 0 ? stored[i] - distance : distance + stored[i], 0),
    );
    const endpointExcess =
      (own.atHigh + own.outside) * (high - distance) +
      (other.outside + other.atLow) * (distance - low);
    return { distance, excess: this.outsideExcess.value + endpointExcess + insideExcess };
  }
}

function copyMagnitudes(values: Float64Array, length: number): Float64Array {
  const magnitudes = new Float64Array(length);
  for (let i = 0; i < length; i++) magnitudes[i] = Math.abs(values[i]);
  return magnitudes;
}
