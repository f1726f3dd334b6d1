/**
 * A formula requests distance statistics, and a planner selects a strategy for each. Every distance
 * has a planner in this directory, which adds its fast paths.
 */
import type { Points } from '../../input/points';
import { deriveLazy, deriveLazyFromAll, type Lazy } from '../../jobs/lazy';
import type { PairScan } from '../pairwise/pair-scan';
import {
  pickStatistics,
  type DistanceStatistics,
  type StatisticName,
} from '../pairwise/statistics';
import type { Partition } from '../partition';
import { Subsample } from '../subsample';
import type { FeatureCache } from './feature-cache';

/** The data from which a planner computes statistics. */
export interface PlannerInput<Rows = unknown> {
  /** X after the validation and scaling that the distance requires. */
  readonly points: Lazy<Rows>;
  readonly partition: Partition;
  /** Under cosine and correlation distance, the included rows whose unit row is 0. */
  readonly zeroRows?: Lazy<number[]>;
}

export interface DenseInput extends PlannerInput<Points> {
  readonly X: Points;
  readonly features: FeatureCache;
}

/** A lazy computation of some of the statistics. */
export interface Strategy extends Lazy<Partial<DistanceStatistics>> {
  /** If the cost depends on the data: its lower bound, and an estimate from a few rows. */
  readonly probe?: { readonly minCost: number; readonly cost: Lazy<number> };
}

/** Plans and caches the statistics of one partition under one distance. */
export abstract class Planner<Input extends PlannerInput = PlannerInput> {
  readonly #strategies: { [Name in StatisticName]?: Strategy } = {};
  #lastSubsampled?: Planner<Input>;

  constructor(
    readonly input: Input,
    /** If set, only `intraClusterSums` and `nearest` are available, and only for its rows. */
    readonly subsample?: Subsample,
  ) {}

  /** The scored rows, sorted by cluster. */
  get rows(): Int32Array {
    return (this.subsample ?? this.input.partition).rows;
  }

  /** The length of `rows`, without drawing the subsample. */
  get scoredRowCount(): number {
    return this.subsample?.size ?? this.input.partition.sampleCount;
  }

  /** Returns the planner for a seeded subsample of the rows. Only the latest one is cached. */
  withSubsample(size = Infinity, seed = 0): Planner<Input> {
    const { partition } = this.input;
    if (size >= partition.sampleCount) return this;
    const last = this.#lastSubsampled;
    if (last?.subsample?.seed === seed && last.scoredRowCount === size) return last;
    const PlannerClass = this.constructor as new (
      input: Input,
      subsample: Subsample,
    ) => Planner<Input>;
    return (this.#lastSubsampled = new PlannerClass(
      this.input,
      new Subsample(partition, size, seed),
    ));
  }

  /** Plans the named statistics, each by its cheapest strategy. */
  plan<Name extends StatisticName>(names: readonly Name[]): Lazy<Pick<DistanceStatistics, Name>> {
    const strategies = names.map((name) => this.getStrategy(name));
    return deriveLazyFromAll(strategies, (statistics) =>
      pickStatistics(names, (_, index) => statistics[index]),
    );
  }

  getStrategy(name: StatisticName): Strategy {
    return (this.#strategies[name] ??= this.selectStrategy(name));
  }

  /** Plans the scan that visits individual distances, and estimates its cost per pair. */
  abstract planPairScan(): { scan: Lazy<PairScan>; pairCost: number };

  protected abstract selectStrategy(name: StatisticName): Strategy;
}

/** One labeling's statistics from a pass that several labelings share. */
export interface SharedPass {
  readonly names: readonly StatisticName[];
  readonly statistics: Strategy;
}

/**
 * One metric on one labeling, before it is planned. `compare` collects the evaluations of all
 * candidates first, so that it can share a pass among those that read distance statistics.
 */
export interface Evaluation<Value = unknown> {
  /** The planner and the names of the statistics that the formula reads, if it reads any. */
  readonly planner?: Planner;
  readonly names?: readonly StatisticName[];
  /** Plans the formula. Statistics that `shared` lacks use the planner's own strategies. */
  plan(shared?: SharedPass): Lazy<Value>;
}

export function requestStatistics<Name extends StatisticName, Value>(
  planner: Planner,
  names: readonly Name[],
  formula: (statistics: Pick<DistanceStatistics, Name>) => Value,
): Evaluation<Value> {
  const planFormula = (shared?: SharedPass) => {
    if (!shared) return deriveLazy([planner.plan(names)], formula);
    const isShared = (name: Name) => shared.names.includes(name);
    const others = planner.plan(names.filter((name) => !isShared(name)));
    return deriveLazy([shared.statistics, others], (sharedStatistics, otherStatistics) => {
      return formula(
        pickStatistics(names, (name) => (isShared(name) ? sharedStatistics : otherStatistics)),
      );
    });
  };
  return { planner, names, plan: planFormula };
}
