/** The entry point `clustering-metric/labels`, which has everything that needs no X. */
export { ClusteringMetric } from './clustering-metric';
export { UndefinedMetricError } from './errors';
export { alignLabels } from './input/labels/align';
export { labelsFromGroups } from './input/labels/from-groups';

export type { ClassRow } from './contingency/class-report';
export type { PairCounts } from './contingency/pair-confusion';
export type { ContingencyMatrix, Count } from './contingency/table-views';
export type { AlignOptions } from './input/labels/align';
export type { Label } from './input/labels/labeling';
export type { Labels } from './input/labels/read';
export type { AverageOptions, BetaOptions, FallbackOptions } from './input/options';
export type { LabelData, Settings } from './input/options';
