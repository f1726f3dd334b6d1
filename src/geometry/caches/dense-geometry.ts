import { formatValue } from '../../errors';
import type { CustomDistance, Distance, NamedDistance } from '../../input/options';
import type { Points } from '../../input/points';
import { deriveLazy, memoizeWeak } from '../../jobs/lazy';
import { compareRows } from '../../numeric/buffers';
import { estimatePairsCost } from '../../numeric/coroutine';
import type { Partition } from '../partition';
import { BruteForcePlanner, type DenseCentroidInput } from '../planners/brute-force';
import { planCentroids } from '../planners/centroids';
import { createCosinePlanner } from '../planners/cosine';
import { createCustomPlanner } from '../planners/custom';
import { EuclideanPlanner } from '../planners/euclidean';
import { getFeatureCache } from '../planners/feature-cache';
import { ManhattanPlanner } from '../planners/manhattan';
import type { Planner } from '../planners/planner';
import { createPrecomputedPlanner } from '../planners/precomputed';
import { planScatterMatrices, type ScatterMatrices } from '../planners/scatter-matrices';
import { SqeuclideanPlanner } from '../planners/sqeuclidean';
import { GeometryCache } from './geometry-cache';

const PLANNER_FACTORIES: Record<NamedDistance, (input: DenseCentroidInput) => Planner> = {
  euclidean: (input) => new EuclideanPlanner({ ...input, distance: 'euclidean' }),
  sqeuclidean: (input) => new SqeuclideanPlanner({ ...input, distance: 'sqeuclidean' }),
  manhattan: (input) => new ManhattanPlanner({ ...input, distance: 'manhattan' }),
  cosine: (input) => createCosinePlanner(input, 'cosine'),
  correlation: (input) => createCosinePlanner(input, 'correlation'),
  precomputed: createPrecomputedPlanner,
};

export class DenseGeometry extends GeometryCache<DenseCentroidInput> {
  readonly #plannersByName: { [Name in NamedDistance]?: Planner } = {};
  readonly #getCustomPlanner = memoizeWeak((distance: CustomDistance) =>
    createCustomPlanner(this.input, distance),
  );
  #matrices?: ScatterMatrices;

  constructor(X: Points, partition: Partition) {
    const features = getFeatureCache(X);
    const input = { X, features, points: deriveLazy([], () => X), partition };
    const pairCost = estimatePairsCost(1, X.dimensions);
    super({ ...input, pairCost, centroids: planCentroids(input) }, features.featureValidation);
  }

  getPlanner(distance: Distance = 'euclidean'): Planner {
    if (typeof distance === 'function') return this.#getCustomPlanner(distance);
    return (this.#plannersByName[distance] ??= PLANNER_FACTORIES[distance](this.input));
  }

  getDensityPlanner(distance?: Distance): BruteForcePlanner {
    const planner = this.getPlanner(distance);
    if (planner instanceof BruteForcePlanner) return planner;
    throw new RangeError(
      `distance is ${formatValue(distance)}; expected a distance between rows, as DBCVI needs the number of features`,
    );
  }

  getScatterMatrices(): ScatterMatrices {
    const { X, partition, centroids } = this.input;
    return (this.#matrices ??= planScatterMatrices(X, partition, centroids));
  }

  compareRows(a: number, b: number): number {
    return compareRows(this.input.X.data, this.input.X.dimensions, a, b);
  }

  protected withPartition(partition: Partition): DenseGeometry {
    return new DenseGeometry(this.input.X, partition);
  }
}
