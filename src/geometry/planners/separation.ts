/** Plans the separation of DI: by a k-d tree search where it may prune, with a pass as fallback. */
import type { BaseDistance } from '../../distance/base-distances';
import { scaleProgress } from '../../jobs/job';
import { createLazy } from '../../jobs/lazy';
import { estimateKdTreeCost } from '../separation/kd-tree';
import { isTreeSearchUseful, searchSeparations } from '../separation/tree-search';
import type { DenseInput, Strategy } from './planner';

export function planSeparation(
  { distance, X, points, partition }: DenseInput & { readonly distance: BaseDistance },
  fallback: Strategy,
  allPairsPass: Strategy,
): Strategy {
  const { sampleCount } = partition;
  if (!isTreeSearchUseful(distance, sampleCount, X.dimensions, fallback.cost)) return fallback;
  const search = createLazy([points], fallback.cost, (validatedPoints) => {
    const rows = { points: validatedPoints, indices: partition.rows };
    return searchSeparations({ distance, rows, partition }, fallback.cost);
  });
  function* runSearch() {
    const { separations } = yield* search.computeWithDependencies();
    return separations ? { separation: separations[0] } : yield* fallback.computeWithDependencies();
  }
  // The probe is the search itself, whose result is then cached.
  const cost = createLazy([], 0, function* () {
    return (yield* scaleProgress(search.computeWithDependencies(), 0)).cost;
  });
  const probe = { minCost: 2 * estimateKdTreeCost(sampleCount, X.dimensions), cost };
  return Object.assign(createLazy([], fallback.cost, runSearch, allPairsPass), { probe });
}
