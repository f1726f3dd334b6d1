import { formatValue } from '../../errors';
import type { Distance } from '../../input/options';
import type { Lazy } from '../../jobs/lazy';
import type { CentroidDistances } from '../centroids/centroid-distances';
import type { CentroidStatistics } from '../centroids/dispersion';
import type { Partition } from '../partition';
import type { BruteForcePlanner } from '../planners/brute-force';
import { planCentroidDistances, type CentroidInput } from '../planners/centroids';
import type { Planner } from '../planners/planner';
import type { ScatterMatrices } from '../planners/scatter-matrices';
import { selectSubsample } from '../subsample';

/** Caches the lazy statistics of one X, dense or sparse, under one partition. */
export abstract class GeometryCache<Input extends CentroidInput = CentroidInput> {
  readonly partition: Partition;
  readonly centroids: Lazy<CentroidStatistics>;
  #centroidDistances?: Lazy<CentroidDistances>;
  #lastSubsample?: { seed: number; geometry: GeometryCache };

  constructor(
    protected readonly input: Input,
    /** Throws if X resembles a distance matrix. */
    readonly featureValidation: Lazy,
  ) {
    this.partition = input.partition;
    this.centroids = input.centroids;
  }

  /** Returns the planner of the distance statistics under `distance`. */
  abstract getPlanner(distance?: Distance): Planner;

  /** Returns the planner of DBCVI, which needs dense rows and their column count. */
  abstract getDensityPlanner(distance?: Distance): BruteForcePlanner;

  abstract getScatterMatrices(): ScatterMatrices;

  /** Compares two rows of X lexicographically. */
  abstract compareRows(a: number, b: number): number;

  protected abstract withPartition(partition: Partition): GeometryCache;

  /**
   * Returns the cache in which only a seeded subsample is included. Only the latest is retained.
   */
  withSubsample(size = Infinity, seed = 0): GeometryCache {
    if (size >= this.partition.sampleCount) return this;
    const last = this.#lastSubsample;
    if (last?.seed === seed && last.geometry.partition.sampleCount === size) return last.geometry;
    const geometry = this.withPartition(selectSubsample(this.partition, size, seed));
    this.#lastSubsample = { seed, geometry };
    return geometry;
  }

  /** Returns the planner of `centroidSeparation`, which exists only under Euclidean distance. */
  getCentroidPlanner(distance: Distance = 'euclidean'): Planner {
    if (distance === 'euclidean') return this.getPlanner(distance);
    throw new RangeError(
      `distance is ${formatValue(distance)}; expected 'euclidean' when useModified is true`,
    );
  }

  get centroidDistances(): Lazy<CentroidDistances> {
    return (this.#centroidDistances ??= planCentroidDistances(this.input));
  }
}
