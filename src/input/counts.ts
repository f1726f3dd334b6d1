/** Reads a contingency table as weighted labels, with one entry per distinct cell. */
import {
  assertNoExtraArguments,
  createArgumentError,
  createNumberError,
  formatValue,
} from '../errors';
import { ensureCapacity } from '../numeric/buffers';
import { HashTable64 } from '../numeric/hash-table-64';
import { range } from '../numeric/ranges';
import {
  createPredictedLabelSource,
  createTrueLabelSource,
  readSettings,
  type Inputs,
} from './inputs';
import { LabelEncoder, type LabelSource } from './labels/label-encoder';
import { fromCodes, type Label } from './labels/labeling';
import { assertWithinLimit, MAX_COUNTED_CELLS, SUBSAMPLE_HINT } from './limits';
import {
  assertNotArrowDecimal,
  assertNotDataFrame,
  isIterable,
  isList,
  isRecord,
  isSequence,
  toIterable,
  toRow,
} from './type-guards';
import { readOptions, skipValidation } from './validators';

const TRIPLE = '[trueLabel, predLabel, count]';
const FRACTION_HINT =
  '. Multiply fractional weights by a power of ten and round them, which suits the scores that ' +
  'depend only on proportions, such as NMIS, VMS, PuS and MAS';

/** Reads the arguments of `fromCounts`. */
export function readCounts([rows, rawSettings, ...extra]: unknown[]): Inputs {
  assertNoExtraArguments(extra, 'fromCounts(rows, settings)');
  const settings = readSettings(rawSettings, 'fromCounts');
  if (!isIterable(rows)) throw createArgumentError('counts', rows, `an iterable of ${TRIPLE}`);
  assertNotDataFrame(rows, 'counts');

  const classes = new LabelEncoder({ ...createTrueLabelSource('counts', settings), suffix: '[0]' });
  const clusters = new LabelEncoder({
    ...createPredictedLabelSource('counts', settings),
    suffix: '[1]',
  });
  const cellCodes = new HashTable64();
  const cells = new CooBuilder('counts');
  let index = 0;
  const formatName = () => `counts[${index}]`;
  for (const entry of rows) {
    if (!isList(entry) && !isSequence(entry)) {
      throw createArgumentError(
        formatName(),
        entry,
        `${TRIPLE} (convert each row to an array in that order)`,
      );
    }
    const row = toRow(entry, formatName, TRIPLE);
    if (row.length !== 3) {
      throw createArgumentError(formatName(), row, `${TRIPLE} (or use fromContingencyMatrix)`);
    }
    const count = cells.readCount(row[2], index, 2);
    const i = classes.encode(row[0], index);
    const j = clusters.encode(row[1], index++);
    cells.add(i, j, count, cellCodes.getOrInsert(i, j));
  }
  return cells.toInputs(settings, classes.finishLabels(index), clusters.finishLabels(index));
}

/** Reads the arguments of `fromContingencyMatrix`, whose table may include axis labels. */
export function readMatrix([table, rawSettings, ...extra]: unknown[]): Inputs {
  assertNoExtraArguments(extra, 'fromContingencyMatrix(table, settings)');
  const settings = readSettings(rawSettings, 'fromContingencyMatrix');
  const { matrix, classes, clusters } = readOptions(
    isRecord(table) && 'matrix' in table ? table : { matrix: table },
    { matrix: skipValidation, classes: skipValidation, clusters: skipValidation },
    'The table of fromContingencyMatrix',
    '. Pass settings as the second argument',
  );
  const cells = new CooBuilder('matrix');
  let rowCount = 0;
  let columnCount: number | undefined;
  const formatName = () => `matrix[${rowCount}]`;
  for (const entry of toIterable(matrix, 'matrix', 'a list of rows')) {
    const row = toRow(entry, formatName, 'a row of counts');
    assertNotArrowDecimal(row, 'matrix');
    if (row.length !== (columnCount ??= row.length)) {
      throw createArgumentError(formatName(), row, `${columnCount} counts`);
    }
    for (let j = 0; j < columnCount; j++) {
      const count = cells.readCount(row[j], rowCount, j);
      if (count > 0) cells.add(rowCount, j, count);
    }
    rowCount++;
  }
  return cells.toInputs(
    settings,
    readAxisLabels(classes, rowCount, createTrueLabelSource('classes', settings)),
    readAxisLabels(clusters, columnCount ?? 0, createPredictedLabelSource('clusters', settings)),
  );
}

/** Reads `count` distinct labels for one axis. They default to the indices. */
function readAxisLabels(
  axisLabels: unknown,
  count: number,
  source: LabelSource,
): ArrayLike<Label | null> {
  if (axisLabels === undefined) return range(count);
  const list = toRow(axisLabels, () => source.name, 'a list of labels');
  if (list.length !== count) throw createArgumentError(source.name, list, `${count} labels`);
  const encoder = new LabelEncoder(source);
  for (let i = 0; i < count; i++) {
    if (encoder.encode(list[i], i) < i) {
      throw new RangeError(
        `${source.name} has ${formatValue(list[i])} twice; expected distinct labels`,
      );
    }
  }
  return encoder.finishLabels(count);
}

/** Collects cells in coordinate (COO) format, in typed arrays, which are off the heap. */
class CooBuilder {
  #rows = new Int32Array(0);
  #columns = this.#rows;
  #counts = new Float64Array(0);
  #size = 0;
  #total = 0;

  constructor(private readonly name: string) {}

  readCount(value: unknown, i: number, j: number): number {
    // CSV files and database drivers return large integers as strings.
    const isDigits = typeof value === 'string' && /^\d+$/.test(value);
    const count = isDigits || typeof value === 'bigint' ? Number(value) : value;
    if (typeof count !== 'number' || !Number.isInteger(count) || count < 0) {
      const isFraction = ['number', 'string'].includes(typeof value) && Number(value) % 1 > 0;
      const expected = `an integer of at least 0${isFraction ? FRACTION_HINT : ''}`;
      throw createNumberError(`${this.name}[${i}][${j}]`, value, expected);
    }
    this.#total += count;
    assertWithinLimit(
      this.name,
      this.#total,
      'or more samples',
      Number.MAX_SAFE_INTEGER,
      SUBSAMPLE_HINT,
    );
    return count;
  }

  /** Adds `count` at index `cell`, which defaults to a new cell. */
  add(row: number, column: number, count: number, cell = this.#size): void {
    assertWithinLimit(
      this.name,
      cell + 1,
      'or more distinct cells',
      MAX_COUNTED_CELLS,
      SUBSAMPLE_HINT,
    );
    const size = (this.#size = Math.max(this.#size, cell + 1));
    (this.#rows = ensureCapacity(this.#rows, size))[cell] = row;
    (this.#columns = ensureCapacity(this.#columns, size))[cell] = column;
    (this.#counts = ensureCapacity(this.#counts, size))[cell] += count;
  }

  toInputs(settings: Inputs['settings'], ...labels: ArrayLike<Label | null>[]): Inputs {
    if (this.#total === 0) {
      throw new RangeError(`${this.name} has no samples; expected at least one`);
    }
    return {
      settings,
      yTrue: fromCodes(this.#rows.subarray(0, this.#size), labels[0]),
      yPred: fromCodes(this.#columns.subarray(0, this.#size), labels[1]),
      weights: this.#counts.subarray(0, this.#size),
    };
  }
}
