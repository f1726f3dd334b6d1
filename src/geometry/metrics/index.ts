/** All internal indexes. Each of these modules exports only metric definitions. */
export * from './centroid';
export * from './determinant';
export * from './distance-sets';
export * from './pairwise';
