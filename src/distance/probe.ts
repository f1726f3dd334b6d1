/** Validates a custom distance function on a few rows. */
import type { CustomDistance } from '../input/options';
import type { Points } from '../input/points';
import { compareRows } from '../numeric/buffers';
import type { Coroutine } from '../numeric/coroutine';
import { selectEvenlySpaced } from '../numeric/ranges';
import { toPlainArrays } from './distance-functions';
import type { RowSet } from './row-set';

const PROBE_ROW_COUNT = 6;

/** Results up to this may be rounding error alone: acos of 1 less a few float32 ulps is 1e-3. */
const MAX_ROUNDING_ERROR = 2e-3;

/** Maximum mean of |d(a, b) − d(b, a)|, over the mean distance. */
const MAX_ASYMMETRY_RATIO = 0.01;

/**
 * Throws if `distance` is clearly a similarity or asymmetric. Results that are not finite are
 * skipped: the pass rejects them for two rows, and never requests d(x, x).
 */
export function* assertDissimilarity(
  distance: CustomDistance,
  { points, indices: allRows }: RowSet,
): Coroutine<Points> {
  const indices = selectEvenlySpaced(allRows, Math.min(PROBE_ROW_COUNT, allRows.length));
  const rows = yield* toPlainArrays({ points, indices });
  const selfDistances: number[] = [];
  const pairs: { i: number; j: number; value: number; reverse: number; asymmetry: number }[] = [];
  for (let i = 0; i < rows.length; i++) {
    selfDistances.push(distance(rows[i], rows[i]));
    for (let j = i + 1; j < rows.length; j++) {
      if (compareRows(points.data, points.dimensions, indices[i], indices[j]) === 0) continue;
      const [value, reverse] = [distance(rows[i], rows[j]), distance(rows[j], rows[i])];
      if (![value, reverse].every(Number.isFinite)) continue;
      pairs.push({ i, j, value, reverse, asymmetry: Math.abs(value - reverse) });
    }
    yield 0;
  }
  if (pairs.length === 0) return points;

  const formatCall = (i: number, j: number, value: number) => {
    return `distance(X[${indices[i]}], X[${indices[j]}]) is ${value}`;
  };
  const computeMean = (values: number[]) => values.reduce((a, b) => a + b) / values.length;
  const meanDistance = computeMean(pairs.map(({ value, reverse }) => Math.max(value, reverse)));
  // No score reads d(x, x), so it need not be 0. A dot product exceeds d(x, y) for at least one row
  // of each pair, and other similarities do for both.
  const inversions = pairs
    .flatMap(({ i, j, value, reverse }) => [
      { i, j, value },
      { i: j, j: i, value: reverse },
    ])
    .filter(
      ({ i, value }) =>
        Number.isFinite(selfDistances[i]) && selfDistances[i] > Math.max(value, MAX_ROUNDING_ERROR),
    );
  if (inversions.length >= pairs.length) {
    const [{ i, j, value }] = inversions;
    throw new RangeError(
      `${formatCall(i, i, selfDistances[i])} and ${formatCall(i, j, value)}; expected a row to be ` +
        'nearest to itself. If it is a similarity, convert it to a dissimilarity, such as 1 - similarity',
    );
  }
  const meanAsymmetry = computeMean(pairs.map(({ asymmetry }) => asymmetry));
  // An approximate distance, as by compression, has errors of about its smallest d(x, x).
  const maxAsymmetry = Math.max(
    MAX_ASYMMETRY_RATIO * meanDistance,
    Math.min(...selfDistances) || 0,
  );
  if (meanDistance > MAX_ROUNDING_ERROR && meanAsymmetry > maxAsymmetry) {
    const [{ i, j, value, reverse }] = pairs.sort((a, b) => b.asymmetry - a.asymmetry);
    throw new RangeError(
      `${formatCall(i, j, value)} and ${formatCall(j, i, reverse)}; expected a symmetric ` +
        'function. Average the two directions',
    );
  }
  return points;
}
