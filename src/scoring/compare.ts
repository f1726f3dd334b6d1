/** Scores several labelings of the same data, and selects the best by each metric. */
import type { MetricResult } from '../geometry/metrics/internal-metric';
import type { Evaluation, Planner, SharedPass } from '../geometry/planners/planner';
import { planBatchPasses } from '../geometry/planners/shared-passes';
import type { Inputs } from '../input/inputs';
import { computeCoverageSummary, type CoverageSummary } from '../input/noise';
import {
  collectLazy,
  deferPlan,
  deriveLazyFromAll,
  listPendingNodes,
  sumCosts,
  type Lazy,
  type PlanningCoroutine,
} from '../jobs/lazy';
import { mapWithYields, type Coroutine } from '../numeric/coroutine';
import { createEvaluation } from './by-name';
import type { CandidateKey, ComparisonInput, Criterion } from './candidates';
import { finalizeScore, findBestIndex, getRankKey, type RankKey } from './finalize-score';
import { InstanceCache } from './instance-cache';

/** One of the `rows` of a comparison: a candidate's original key, and its results. */
export type ComparisonRow<Candidate extends CandidateKey = string, Name extends string = string> = {
  candidate: Candidate;
  /** Fraction of samples that are not noise. */
  coverage: number;
  /** Number of clusters, excluding noise. */
  clusterCount: number;
  /** Fraction of all samples that are in the largest cluster, excluding noise. */
  largestShare: number;
} & (string extends Name ? Record<string, Candidate | number> : Record<Name, number>);

/** The result of `compare` and `compareAsync`. */
export interface Comparison<Candidate extends CandidateKey = string, Name extends string = string> {
  /** One plain object per candidate, in input order, for `console.table` and plots. */
  rows: ComparisonRow<Candidate, Name>[];
  /** Per metric, the first candidate with the best score, or null if none is eligible. */
  best: Record<Name, Candidate | null>;
  /** Each candidate's score by each metric. */
  scores: Record<Candidate, Record<Name, number>>;
  /** Each candidate's fraction of samples that are not noise. */
  coverage: Record<Candidate, number>;
  /** Each candidate's number of clusters, excluding noise. */
  clusterCount: Record<Candidate, number>;
}

/** One candidate's results, with a value and a rank key per criterion. */
interface CandidateResult extends CoverageSummary {
  readonly values: number[];
  readonly rankKeys: RankKey[];
}

/** A plan takes kilobytes per candidate, so only this many are planned at a time. */
const CANDIDATES_PER_ROUND = 4096;

/** Later rounds are planned on demand, and are assumed to cost as much as the first. */
export function* planComparison(
  input: ComparisonInput,
): PlanningCoroutine<Comparison<CandidateKey>> {
  const { labelings, criteria } = input;
  const planRoundAt = (first: number) =>
    planRound(labelings.slice(first, first + CANDIDATES_PER_ROUND), criteria);
  const rounds = [yield* planRoundAt(0)];
  const hasLaterRounds = labelings.length > CANDIDATES_PER_ROUND;
  const cost = hasLaterRounds ? sumCosts(yield* listPendingNodes(rounds[0])) : 0;
  for (let first = CANDIDATES_PER_ROUND; first < labelings.length; first += CANDIDATES_PER_ROUND) {
    rounds.push(deferPlan(cost, planRoundAt(first)));
  }
  return deriveLazyFromAll(rounds, (entries) => buildComparison(input, entries.flat()));
}

/** Only a candidate's lazy result references its cache, which is released when that completes. */
function* planRound(
  labelings: Inputs[],
  criteria: Criterion[],
): PlanningCoroutine<CandidateResult[]> {
  const evaluations = yield* mapWithYields(labelings, (inputs) =>
    createEvaluations(new InstanceCache(inputs), criteria),
  );
  const passes = yield* planSharedPasses(evaluations, criteria);
  const candidates = yield* mapWithYields(evaluations, (candidateEvaluations, c) => {
    const plans = candidateEvaluations.map((evaluation) =>
      evaluation.plan(evaluation.planner && passes.get(evaluation.planner)),
    );
    return planCandidateResult(labelings[c], criteria, plans);
  });
  return collectLazy(candidates);
}

function createEvaluations(
  cache: InstanceCache,
  criteria: Criterion[],
): Evaluation<MetricResult>[] {
  return criteria.map(({ metric, options }) => createEvaluation(metric, { cache, options }));
}

/** `evaluations` has shape (candidates, criteria). */
function* planSharedPasses(
  evaluations: Evaluation[][],
  criteria: Criterion[],
): Coroutine<Map<Planner, SharedPass>> {
  const distances = criteria.map(({ options }) => options.distance ?? 'euclidean');
  const passes = new Map<Planner, SharedPass>();
  for (const distance of new Set(distances)) {
    const sameDistance = evaluations.flatMap((each) =>
      each.filter((_, i) => distances[i] === distance),
    );
    for (const [planner, pass] of yield* planBatchPasses(sameDistance)) passes.set(planner, pass);
  }
  return passes;
}

function planCandidateResult(
  inputs: Inputs,
  criteria: Criterion[],
  plans: Lazy<MetricResult>[],
): Lazy<CandidateResult> {
  return deriveLazyFromAll(plans, (results) => {
    const values = criteria.map(({ metric, options }, i) => {
      // toCriterion rejects the options that request a non-scalar score.
      return finalizeScore(metric, options, results[i]) as number;
    });
    const rankKeys = criteria.map(({ metric }, i) => getRankKey(metric, results[i], values[i]));
    return { values, rankKeys, ...computeCoverageSummary(inputs) };
  });
}

/** An internal index rewards one cluster plus noise for merely separating the outliers. */
function isEligible(
  { coverage, clusterCount }: CoverageSummary,
  { metric, minCoverage }: Criterion,
) {
  const isOnlySplitFromNoise = metric.kind === 'internal' && coverage < 1 && clusterCount < 2;
  return coverage >= minCoverage && !isOnlySplitFromNoise;
}

function buildComparison(
  { keys, criteria }: ComparisonInput,
  entries: CandidateResult[],
): Comparison<CandidateKey> {
  const mapCandidates = <Value>(getValue: (entry: CandidateResult) => Value) =>
    Object.fromEntries(keys.map((key, c) => [key, getValue(entries[c])]));
  const mapCriteria = <Value>(getValue: (criterion: number) => Value) =>
    Object.fromEntries(criteria.map(({ key }, i) => [key, getValue(i)]));
  const findBestCandidate = (criterion: number) => {
    const rankKeys = entries.map((entry) => {
      return isEligible(entry, criteria[criterion]) ? entry.rankKeys[criterion] : -Infinity;
    });
    return keys[findBestIndex(rankKeys)] ?? null;
  };
  return {
    rows: keys.map((candidate, c) => {
      const { coverage, clusterCount, largestShare, values } = entries[c];
      return { candidate, coverage, clusterCount, largestShare, ...mapCriteria((i) => values[i]) };
    }),
    best: mapCriteria(findBestCandidate),
    scores: mapCandidates(({ values }) => mapCriteria((i) => values[i])),
    coverage: mapCandidates(({ coverage }) => coverage),
    clusterCount: mapCandidates(({ clusterCount }) => clusterCount),
  };
}
