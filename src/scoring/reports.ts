/** Builds the per-cluster and per-sample reports. */
import { countGroups } from '../contingency/table';
import { listSortedGroups } from '../contingency/table-views';
import { computeAxisArgmax } from '../contingency/argmax';
import { silhouetteIndex } from '../geometry/metrics/pairwise';
import { findModalNearestClusters } from '../geometry/nearest-cluster/mode';
import type { Partition } from '../geometry/partition';
import { readArguments } from '../input/arguments';
import { skipValidation } from '../input/validators';
import { REPORT_SCHEMA } from '../input/internal-schemas';
import { LABEL_SCHEMA } from '../input/external-schemas';
import { countByCode, type Label, type Labeling } from '../input/labels/labeling';
import { findSentinelCode } from '../input/labels/sentinel';
import { assertReportRowCount } from '../input/limits';
import { computeClusterSizes } from '../input/noise';
import { readPoints } from '../input/points';
import { getRequiredInput } from '../input/inputs';
import type { InstanceCache } from './instance-cache';
import { createCallContext, type CallContext } from './call';
import { getGeometryCache, createInternalEvaluation } from './internal';
import { finalizeScore } from './finalize-score';

/** One row of `clusterReport()`. */
export interface ClusterRow {
  /** The label, which is null only for noise under `noiseLabel: null`. */
  cluster: Label | null;
  /** Number of samples, including unlabeled ones. */
  size: number;
  /** With `yTrue`, the majority class, or null if all samples are unlabeled. */
  topClass?: Label | null;
  /** With `yTrue`, the fraction of the labeled samples that have `topClass`. */
  purity?: number | null;
  /** With `yTrue`, the number of classes in the cluster. Above 1, it merges classes. */
  classCount?: number;
  /** With `X`, the mean silhouette, or NaN if the subsample has no row of the cluster. */
  silhouette?: number;
  /** With `X`, the most frequent nearest cluster of the samples, or null if none has one. */
  nearestCluster?: Label | null;
}

/** One row of `sampleReport()`. */
export interface SampleRow {
  /** The sample's row in X. */
  index: number;
  /** The label of its cluster, which is null only for noise under `noiseLabel: null`. */
  cluster: Label | null;
  /** Negative if the sample is closer to `nearestCluster` than to its own cluster. */
  silhouette: number;
  /** The other cluster with the minimum mean distance, or null if SI is undefined. */
  nearestCluster: Label | null;
  /** With `yTrue`, the class, or null if the sample is unlabeled. */
  class?: Label | null;
}

export function buildClusterReport(instanceCache: InstanceCache, args: unknown[]): ClusterRow[] {
  const name = 'clusterReport()';
  const call = readReportCall(name, instanceCache, args);
  const { cache } = call;
  const { yTrue, X, weights } = cache.inputs;
  const { labels, excluded, firstSingleton, reportedLabel } = cache.getPredictions(name);
  const samples = countByCode(labels, weights).map((size, code) => (code === excluded ? 0 : size));
  const sizes = computeClusterSizes(samples, firstSingleton);
  assertReportRowCount(name, countGroups(sizes, samples), 'Use counts(), or report on a subset');

  const addSilhouette =
    X && createSilhouetteColumnWriter(call, getGeometryCache(cache, name).partition, labels);
  const table = yTrue && cache.getContingencyCache(name).table;
  const topClasses = table && computeAxisArgmax(table, 'clusters');
  return listSortedGroups(reportedLabel, sizes, samples).map(({ code, label }) => {
    const row: ClusterRow = { cluster: label, size: sizes[code] };
    if (topClasses) {
      const classCount = topClasses.nonZeroCounts[code];
      row.topClass = classCount > 0 ? table.classLabel(topClasses.argmax[code]) : null;
      row.purity = classCount > 0 ? topClasses.maxCounts[code] / table.clusterSizes[code] : null;
      row.classCount = classCount;
    }
    addSilhouette?.(row, code);
    return row;
  });
}

export function buildSampleReport(instanceCache: InstanceCache, args: unknown[]): SampleRow[] {
  const name = 'sampleReport()';
  const call = readReportCall(name, instanceCache, args);
  const { partition } = getGeometryCache(call.cache, name);
  const rowCount = Math.min(partition.sampleCount, call.options.sampleSize ?? Infinity);
  assertReportRowCount(name, rowCount, 'Pass sampleSize, or use SI({ multiOutput: true })');

  const { silhouettes, nearestClusters } = computeSilhouettes(call);
  const { yTrue, settings } = call.cache.inputs;
  const unlabeled = yTrue && findSentinelCode(yTrue, settings.unlabeled);
  const rows: SampleRow[] = [];
  silhouettes.forEach((silhouette, index) => {
    if (Number.isNaN(silhouette)) return;
    const cluster = partition.label(partition.clusterOf[index]);
    const nearestCluster = getClusterLabel(partition, nearestClusters[index]);
    const row: SampleRow = { index, cluster, silhouette, nearestCluster };
    if (yTrue) {
      const code = yTrue.values[index] - yTrue.min;
      row.class = code === unlabeled ? null : yTrue.label(code);
    }
    rows.push(row);
  });
  return rows;
}

function readReportCall(name: string, instanceCache: InstanceCache, args: unknown[]): CallContext {
  const schema = { ...REPORT_SCHEMA, ...LABEL_SCHEMA, X: skipValidation };
  const callOptions = readArguments(args, { name, first: 'yTrue', schema });
  const call = createCallContext(instanceCache, callOptions, ['yTrue', 'X'], readPoints);
  // Without X there are no silhouettes, and these options would be silently ignored.
  if ('distance' in callOptions || 'sampleSize' in callOptions || 'seed' in callOptions) {
    getRequiredInput(call.cache.inputs, 'X', name);
  }
  return call;
}

/** Returns a function that adds the silhouette columns to the row of a cluster code. */
function createSilhouetteColumnWriter(call: CallContext, partition: Partition, labels: Labeling) {
  const { silhouettes, nearestClusters } = computeSilhouettes(call);
  const scored = silhouettes.map((value) => Number(!Number.isNaN(value)));
  const terms = silhouettes.map((value) => value || 0);
  const [sums, counts] = [countByCode(labels, terms), countByCode(labels, scored)];
  const modes = findModalNearestClusters(partition, nearestClusters);
  return (row: ClusterRow, code: number) => {
    row.silhouette = sums[code] / counts[code];
    row.nearestCluster = getClusterLabel(partition, modes[partition.clusterByCode[code]]);
  };
}

/** Returns each row's silhouette and nearest cluster, or NaN and -1 for an unscored row. */
function computeSilhouettes({ cache, options }: CallContext) {
  const evaluation = createInternalEvaluation(silhouetteIndex, {
    cache,
    options: { ...options, multiOutput: true },
  });
  const result = evaluation.plan().resolve();
  const silhouettes = finalizeScore(silhouetteIndex, options, result) as Float64Array;
  // SI has cached the nearest clusters, unless it is undefined and has no planner.
  const nearest = evaluation.planner?.plan(['nearest']).resolve().nearest;
  const nearestClusters = nearest?.clusters ?? new Int32Array(silhouettes.length).fill(-1);
  return { silhouettes, nearestClusters };
}

function getClusterLabel({ label }: Partition, cluster: number): Label | null {
  return cluster < 0 ? null : label(cluster);
}
