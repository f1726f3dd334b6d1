/** Sums of Manhattan distances are computed from sorted columns. The extrema need pairs. */
import { isExtremum, type StatisticName } from '../pairwise/statistics';
import { BruteForcePlanner } from './brute-force';
import type { Strategy } from './planner';
import { isSortingCheaper, planSortedSums } from './sorting';

export class ManhattanPlanner extends BruteForcePlanner {
  protected override selectStrategy(name: StatisticName): Strategy {
    const isSortingSelected = !isExtremum(name) && isSortingCheaper(this);
    return isSortingSelected ? planSortedSums(this) : super.selectStrategy(name);
  }
}
