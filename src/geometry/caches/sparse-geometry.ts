import { DENSE_DISTANCES_HINT } from '../../input/distance-matrix';
import type { Distance, NamedDistance } from '../../input/options';
import type { SparseFeatures } from '../../input/sparse/canonical-rows';
import { compareSparseRows } from '../../numeric/sparse-rows';
import type { Partition } from '../partition';
import type { CentroidInput } from '../planners/centroids';
import { getSparseFeatureCache } from '../planners/feature-cache';
import type { Planner } from '../planners/planner';
import {
  createCentroidInput,
  createSparseCosinePlanner,
  SparsePlanner,
  SparseSqeuclideanPlanner,
} from '../planners/sparse';
import type { SparseRows } from '../sparse/column-split';
import { GeometryCache } from './geometry-cache';

type PlannerFactory = (input: CentroidInput<SparseRows>, X: SparseFeatures) => Planner;

const PLANNER_FACTORIES: Record<NamedDistance, PlannerFactory | undefined> = {
  euclidean: (input) => new SparsePlanner({ ...input, distance: 'euclidean' }),
  sqeuclidean: (input) => new SparseSqeuclideanPlanner({ ...input, distance: 'sqeuclidean' }),
  manhattan: (input) => new SparsePlanner({ ...input, distance: 'manhattan' }),
  cosine: ({ partition }, X) => createSparseCosinePlanner(X, partition),
  correlation: undefined,
  precomputed: undefined,
};

export class SparseGeometry extends GeometryCache<CentroidInput<SparseRows>> {
  readonly #planners: { [Name in NamedDistance]?: Planner } = {};

  constructor(
    private readonly X: SparseFeatures,
    partition: Partition,
  ) {
    const { rows, featureValidation } = getSparseFeatureCache(X);
    super(createCentroidInput(X, rows, partition), featureValidation);
  }

  getPlanner(distance: Distance = 'euclidean'): Planner {
    if (typeof distance === 'function') throw createUnsupportedError('a distance function');
    if (distance === 'precomputed') {
      throw new TypeError(
        `X is sparse; expected dense rows for distance 'precomputed'. ${DENSE_DISTANCES_HINT}`,
      );
    }
    const createPlanner = PLANNER_FACTORIES[distance];
    if (!createPlanner) throw createUnsupportedError(`distance '${distance}'`);
    return (this.#planners[distance] ??= createPlanner(this.input, this.X));
  }

  getDensityPlanner(): never {
    throw createUnsupportedError('DBCVI');
  }

  getScatterMatrices(): never {
    throw createUnsupportedError('DRI, LDRI and KDI');
  }

  compareRows(a: number, b: number): number {
    return compareSparseRows(this.X, a, b);
  }

  protected withPartition(partition: Partition): SparseGeometry {
    return new SparseGeometry(this.X, partition);
  }
}

function createUnsupportedError(feature: string): TypeError {
  return new TypeError(
    `X is sparse; expected dense rows for ${feature}. Sparse X supports the centroid indexes, and ` +
      "the pairwise indexes except DBCVI with distance 'euclidean', 'sqeuclidean', 'cosine' or 'manhattan'",
  );
}
