/**
 * Splits the non-negative doubles into ranges that hold about equally many of some sorted values.
 * The leading bits of a double select a cell, and a table maps cells to ranges. Cells are therefore
 * logarithmic, so outliers and data of several scales still give balanced ranges.
 */
import { searchSorted } from '../../numeric/binary-search';

export interface ValueRanges {
  /** The cell of a double is `(its high word >> shift) - firstKey`, clamped to the table. */
  readonly shift: number;
  readonly firstKey: number;
  /** The last cell has a range of its own, which is above all of the values. */
  readonly rangeByCell: Int32Array;
  /** Range r is [edges[r], edges[r + 1]). */
  readonly edges: Float64Array;
  /** The number of values below each edge. */
  readonly ranks: Int32Array;
}

const CELLS_PER_RANGE = 16;

/** Smaller values, such as 0, share the first cell, so that 1/width is finite for every range. */
const MIN_CELL_VALUE = 1e-280;

const double = /* @__PURE__ */ new Float64Array(1);
const words = /* @__PURE__ */ new Int32Array(double.buffer);

/** Returns ranges of at least `minSize` values each, except for the last two. */
export function splitIntoRanges(sorted: Float64Array, minSize: number): ValueRanges {
  const { length } = sorted;
  const max = Math.max(sorted[length - 1], MIN_CELL_VALUE);
  const minWord = getHighWord(sorted[searchSorted(sorted, MIN_CELL_VALUE, 0, length)] ?? max);
  const wordsPerCell =
    (getHighWord(max) - minWord) / Math.ceil((CELLS_PER_RANGE * length) / minSize);
  const shift = Math.min(20, 32 - Math.clz32(wordsPerCell));
  const firstKey = minWord >> shift;
  const rangeByCell = new Int32Array((getHighWord(max) >> shift) - firstKey + 2);
  const [edges, ranks] = [[0], [0]];
  for (let cell = 0; cell < rangeByCell.length - 1; cell++) {
    const range = (rangeByCell[cell] = edges.length - 1);
    const edge = fromHighWord((firstKey + cell + 1) << shift);
    const rank = searchSorted(sorted, edge, ranks[range], length);
    if (rank - ranks[range] < minSize && rank < length) continue;
    edges.push(edge);
    ranks.push(rank);
  }
  rangeByCell[rangeByCell.length - 1] = edges.length - 1;
  edges.push(Infinity);
  ranks.push(length);
  return {
    shift,
    firstKey,
    rangeByCell,
    edges: new Float64Array(edges),
    ranks: new Int32Array(ranks),
  };
}

/** Returns the exponent and the leading 20 bits of the fraction, on a little-endian platform. */
function getHighWord(value: number): number {
  double[0] = value;
  return words[1];
}

function fromHighWord(word: number): number {
  words[0] = 0;
  words[1] = word;
  return double[0];
}
