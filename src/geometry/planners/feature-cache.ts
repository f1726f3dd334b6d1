import { assertDistanceMatrix, assertNotDistanceMatrix } from '../../input/distance-matrix';
import type { Points } from '../../input/points';
import type { SparseFeatures } from '../../input/sparse/canonical-rows';
import { createLazy, deriveLazy, memoizeWeak, type Lazy } from '../../jobs/lazy';
import { argsortColumns, estimateColumnsCost } from '../sorting/column-orders';
import { findLargeColumns } from '../sparse/large-columns';
import { computeUnitRows, type UnitRows } from '../unit-rows/dense-unit-rows';
import { computeSparseUnitRows } from '../unit-rows/sparse-unit-rows';

/** Holds the lazy values that depend only on X, which all of its labelings share. */
export class FeatureCache {
  /** Throws if X resembles a distance matrix. */
  readonly featureValidation: Lazy;
  /** X, validated as a distance matrix. */
  readonly distanceMatrix: Lazy<Points>;
  readonly unitRows: Record<'cosine' | 'correlation', Lazy<UnitRows>>;
  readonly columnOrders: Lazy<Int32Array[]>;

  constructor(readonly X: Points) {
    this.featureValidation = createLazy([], 0, () => assertNotDistanceMatrix(X));
    this.distanceMatrix = createLazy([], 0, () => assertDistanceMatrix(X));
    this.unitRows = {
      cosine: createLazy([], X.data.length, () => computeUnitRows(X, false)),
      correlation: createLazy([], X.data.length, () => computeUnitRows(X, true)),
    };
    this.columnOrders = createLazy([], estimateColumnsCost(X), () => argsortColumns(X));
  }
}

export const getFeatureCache = memoizeWeak((X: Points) => new FeatureCache(X));

/** The same for sparse X. */
export const getSparseFeatureCache = memoizeWeak((X: SparseFeatures) => {
  const largeColumns = createLazy([], 0, () => findLargeColumns(X));
  const unitRows = createLazy([], 0, () => computeSparseUnitRows(X));
  return {
    featureValidation: createLazy([], 0, () => assertNotDistanceMatrix(X)),
    rows: deriveLazy([largeColumns], (columns) => ({ points: X, largeColumns: columns })),
    unitRows: deriveLazy([unitRows, largeColumns], (points, columns) => ({
      points,
      largeColumns: columns,
    })),
  };
});
