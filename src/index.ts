/** The main entry point. It re-exports labels.ts, with the subclass that adds internal indexes. */
export * from './labels';
export { ClusteringMetric } from './full-clustering-metric';

export type { ByCluster } from './geometry/metrics/internal-metric';
export type { CsrMatrix } from './input/sparse/csr';
export type { AsyncOptions, CompareOptions } from './input/internal-schemas';
export type { Data, DensityReturnType, Distance, ReportOptions } from './input/options';
export type { DensityOptions, DeterminantOptions, DudaHartOptions } from './input/options';
export type { DistanceSetOptions, DunnOptions, SilhouetteOptions } from './input/options';
export type { SparseRow } from './input/sparse/row-list';
export type { Features } from './input/points';
export type { MetricCode, MetricName, Support, SupportTable } from './scoring/registry';
export type { Comparison, ComparisonRow } from './scoring/compare';
export type { ClusterRow, SampleRow } from './scoring/reports';
