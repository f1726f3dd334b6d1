/** All size limits. docs/large-data.md lists an alternative for each. */
import { formatCount } from '../errors';

/** Sample indices are 32-bit integers. */
export const MAX_SAMPLES = 2_147_483_647;

/** Maximum distinct labels per labeling, which is the capacity of a Map. */
export const MAX_LABELS = 16_777_216;

/** Maximum number of values in X: 16 GiB as float32, 32 GiB as float64. */
export const MAX_VALUES = 4_294_967_296;

/** The offsets of sparse X are 32-bit integers, and its column indices unsigned ones. */
export const MAX_NONZEROS = 2_147_483_647;
export const MAX_SPARSE_COLUMNS = 4_294_967_296;

/** Within these magnitudes, a squared difference neither overflows nor underflows. */
export const MAX_MAGNITUDE = 1e100;
export const MIN_MAGNITUDE = 1e-100;

/** Maximum distinct cells in `fromCounts`. */
export const MAX_COUNTED_CELLS = 100_000_000;

/** Maximum cells in `counts()`, in `contingencyMatrix()`, and in one assignment problem of MAS. */
export const MAX_DENSE_CELLS = 25_000_000;

/** A report of this many rows fits a 2 GB heap, even with long string labels. */
const MAX_REPORT_ROWS = 5_000_000;

/** A comparison of this many candidates fits a 2 GB heap, even by all metrics. */
export const MAX_CANDIDATES = 250_000;

/** Maximum ordered pairs in one pass, which allows 1,000,000 rows or centroids. */
const MAX_PAIRS = 1e12;

/** Maximum distances that GAI, GPI and TauI store, at 16 bytes each. */
const MAX_STORED_DISTANCES = 100_000_000;

/** Maximum columns for the determinant indexes, whose time is cubic in the column count. */
const MAX_SCATTER_COLUMNS = 4_096;

export const SUBSAMPLE_HINT = 'Score a random subsample';

/** `count` is the received number of `unit`, and `hint` a sentence with the remedy. */
export function createLimitError(
  subject: string,
  count: number,
  unit: string,
  limit: number,
  hint: string,
): RangeError {
  return new RangeError(
    `${subject} has ${formatCount(count)} ${unit}; expected at most ${formatCount(limit)}. ${hint}`,
  );
}

export function assertWithinLimit(
  subject: string,
  count: number,
  unit: string,
  limit: number,
  hint: string,
): void {
  if (count > limit) throw createLimitError(subject, count, unit, limit, hint);
}

export function assertReportRowCount(name: string, rowCount: number, hint: string): void {
  assertWithinLimit(name, rowCount, 'rows', MAX_REPORT_ROWS, hint);
}

export function assertPairCount(
  rowCount: number,
  otherCount: number,
  unit: string,
  hint: string,
): void {
  if (rowCount * otherCount <= MAX_PAIRS) return;
  const subject = `A pass of ${formatCount(rowCount)} ${unit} by ${formatCount(otherCount)}`;
  throw createLimitError(subject, rowCount * otherCount, 'pairs', MAX_PAIRS, hint);
}

export function assertRowPairCount(rowCount: number, otherCount: number): void {
  assertPairCount(
    rowCount,
    otherCount,
    'rows',
    'Pass a small sampleSize to SI, CI, MRI, GAI, GPI or TauI, or use CHI or DBI',
  );
}

export function assertStoredDistanceCount(count: number): void {
  const subject = 'For GAI, GPI and TauI, the smaller of the intra-cluster and inter-cluster sets';
  const hint = 'Pass a sampleSize; 20,000 or less always fits';
  assertWithinLimit(subject, count, 'distances', MAX_STORED_DISTANCES, hint);
}

export function assertScatterColumnCount(columnCount: number): void {
  const hint = 'For DRI, LDRI and KDI, project X onto fewer columns, as by PCA';
  assertWithinLimit('X', columnCount, 'columns', MAX_SCATTER_COLUMNS, hint);
}
