/** Pairwise indexes. They request distance statistics, and never iterate over pairs. */
import {
  DENSITY_SCHEMA,
  DUDA_HART_SCHEMA,
  DUNN_SCHEMA,
  SILHOUETTE_SCHEMA,
} from '../../input/internal-schemas';
import type { Label } from '../../input/labels/labeling';
import { deriveLazy } from '../../jobs/lazy';
import {
  createUndefinedScore,
  FALLBACK_MAGNITUDE,
  type UndefinedScore,
} from '../../metric-definition';
import { sumCompensated } from '../../numeric/floating-point';
import { getTrivialPartitionReason } from '../partition';
import { planDensity } from '../planners/density';
import { requestStatistics, type Evaluation } from '../planners/planner';
import { ZERO_INTER_CLUSTER_DISTANCES, type InternalMetric, type Score } from './internal-metric';

/** Returns the difference divided by the larger distance, or 0 if both are 0. */
function computeRelativeDifference(interDistance: number, intraDistance: number): number {
  return interDistance === intraDistance
    ? 0
    : (interDistance - intraDistance) / Math.max(interDistance, intraDistance);
}

export const silhouetteIndex = {
  code: 'SI',
  kind: 'internal',
  type: 'max',
  range: [-1, 1],
  best: 1,
  fallback: -1,
  options: SILHOUETTE_SCHEMA,
  allowsZeroRows: true,
  compute(
    geometry,
    { distance, multiOutput, sampleSize, seed },
  ): UndefinedScore<Score> | Evaluation<Score> {
    const { partition } = geometry;
    const planner = geometry.getPlanner(distance).withSubsample(sampleSize, seed);
    const mapRows = (getValue: (row: number) => number) => {
      const values = new Float64Array(partition.rowCount).fill(NaN);
      for (const row of planner.rows) values[row] = getValue(row);
      return values;
    };
    const reason = getTrivialPartitionReason(partition);
    if (reason) {
      return createUndefinedScore(reason, (fallback) =>
        multiOutput ? mapRows(() => fallback) : fallback,
      );
    }
    // 'nearest' comes first, as its strategy may run the all-pairs pass, which computes both.
    return requestStatistics(
      planner,
      ['nearest', 'intraClusterSums'],
      ({ nearest, intraClusterSums }) => {
        const { clusterOf, sizes } = partition;
        const { rows } = planner;
        const computeSilhouette = (row: number) => {
          const otherCount = sizes[clusterOf[row]] - 1;
          return otherCount === 0
            ? 0
            : computeRelativeDifference(nearest.means[row], intraClusterSums[row] / otherCount);
        };
        if (multiOutput) return mapRows(computeSilhouette);
        return sumCompensated(rows.length, (i) => computeSilhouette(rows[i])) / rows.length;
      },
    );
  },
} as const satisfies InternalMetric;

export const dudaHartIndex = {
  code: 'DHI',
  kind: 'internal',
  type: 'min',
  range: [0, Infinity],
  best: 0,
  fallback: FALLBACK_MAGNITUDE,
  options: DUDA_HART_SCHEMA,
  allowsZeroRows: true,
  isUndefinedIfTrivial: true,
  compute(geometry, { distance }) {
    const planner = geometry.getPlanner(distance);
    return requestStatistics(
      planner,
      ['intraClusterSums', 'interClusterSums'],
      ({ intraClusterSums, interClusterSums }) => {
        const { sampleCount: n, clusterCount: K, clusterOf, sizes } = geometry.partition;
        const intra = sumCompensated(intraClusterSums.length, (row) =>
          clusterOf[row] < 0 ? 0 : intraClusterSums[row] / sizes[clusterOf[row]] ** 2,
        );
        const inter = sumCompensated(K, (k) => interClusterSums[k] / (sizes[k] * (n - sizes[k])));
        return inter === 0 ? createUndefinedScore(ZERO_INTER_CLUSTER_DISTANCES) : intra / inter;
      },
    );
  },
} as const satisfies InternalMetric;

export const dunnIndex = {
  code: 'DI',
  kind: 'internal',
  type: 'max',
  range: [0, Infinity],
  best: null,
  fallback: 0,
  options: DUNN_SCHEMA,
  diverges: 'if perfect',
  compute(geometry, { distance, useModified }) {
    const planner = useModified
      ? geometry.getCentroidPlanner(distance)
      : geometry.getPlanner(distance);
    const reason = getTrivialPartitionReason(geometry.partition);
    if (reason) return createUndefinedScore(reason);
    // The separation comes first, as its strategy may run the all-pairs pass, which computes both.
    const separation = useModified ? 'centroidSeparation' : 'separation';
    return requestStatistics(planner, [separation, 'diameter'], (statistics) => {
      if (statistics.diameter > 0) return statistics[separation] / statistics.diameter;
      const kind = statistics[separation] > 0 ? 'perfect' : 'imperfect';
      return createUndefinedScore('every cluster has a diameter of 0').withKind(kind);
    });
  },
} as const satisfies InternalMetric;

export const densityBasedClusteringValidationIndex = {
  code: 'DBCVI',
  kind: 'internal',
  type: 'max',
  range: [-1, 1],
  best: 1,
  fallback: -1,
  options: DENSITY_SCHEMA,
  isNoiseExcluded: true,
  compute(geometry, { distance, returnType = 'global' }) {
    const planner = geometry.getDensityPlanner(distance);
    const { clusterCount: K, sizes, label } = geometry.partition;
    const formatResult = (index: number, computeValidity: (cluster: number) => number): Score => {
      if (returnType === 'global') return index;
      const byCluster = new Map(
        Array.from(sizes, (_, k) => [label(k) as Label, computeValidity(k)]),
      );
      return returnType === 'both' ? [index, byCluster] : byCluster;
    };
    if (K < 2) {
      return createUndefinedScore(
        'there are fewer than 2 clusters of 2 or more points',
        (fallback) => formatResult(fallback, () => fallback),
      );
    }
    return deriveLazy([planDensity(planner)], ({ separation, sparseness }) => {
      const computeValidity = (k: number) =>
        computeRelativeDifference(separation[k], sparseness[k]);
      return formatResult(
        sumCompensated(K, (k) => sizes[k] * computeValidity(k)) / geometry.partition.rowCount,
        computeValidity,
      );
    });
  },
} as const satisfies InternalMetric;
