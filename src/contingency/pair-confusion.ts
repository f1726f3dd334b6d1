import type { ContingencyTable } from './table';

/** The pair confusion matrix. The counts are bigints, as they exceed 2⁵³ near n = 1.3e8. */
export interface PairCounts {
  /** Pairs with the same class and the same cluster (true positives). */
  readonly yy: bigint;
  /** Pairs with the same class only (false negatives). */
  readonly yn: bigint;
  /** Pairs with the same cluster only (false positives). */
  readonly ny: bigint;
  /** Pairs with neither (true negatives). */
  readonly nn: bigint;
}

export interface PairConfusion extends PairCounts {
  /** The number of all pairs, n(n − 1)/2. */
  readonly total: bigint;
}

export function computePairConfusion(table: ContingencyTable): PairConfusion {
  const total = countUnorderedPairs(table.total);
  const yy = sumPairCounts(table.counts);
  const yn = sumPairCounts(table.classSizes) - yy;
  const ny = sumPairCounts(table.clusterSizes) - yy;
  return { yy, yn, ny, nn: total - yy - yn - ny, total };
}

function countUnorderedPairs(size: number): bigint {
  return (BigInt(size) * BigInt(size - 1)) / 2n;
}

/** Returns Σ size·(size − 1)/2. It sums in a double while that is exact, and then in a bigint. */
function sumPairCounts(sizes: Float64Array): bigint {
  let bigSum = 0n;
  let doubledSum = 0;
  for (let i = 0; i < sizes.length; i++) {
    const size = sizes[i];
    const next = doubledSum + size * (size - 1);
    const isExact = next <= Number.MAX_SAFE_INTEGER;
    if (!isExact) bigSum += BigInt(doubledSum / 2) + countUnorderedPairs(size);
    doubledSum = isExact ? next : 0;
  }
  return bigSum + BigInt(doubledSum / 2);
}
