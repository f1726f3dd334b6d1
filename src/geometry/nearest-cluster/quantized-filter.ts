/**
 * Filters inter-cluster pairs by cheap lower bounds on their Euclidean distance.
 *
 * A pass over int16-quantized points is several times as fast as an exact pass, and gives a lower
 * bound per pair (see quantize.ts). The mean of the bounds is a lower bound on the mean distance,
 * and their minimum on the minimum distance. Bounds only rule out clusters or tiles; every result
 * comes from exact distances.
 */
import {
  estimateQuantizationParams,
  quantizeRows,
  type QuantizationParams,
} from '../../distance/simd/quantize';
import { estimateQuantizedCost, type Panel } from '../../distance/tile';
import type { Job } from '../../jobs/job';
import type { Coroutine } from '../../numeric/coroutine';
import type { Partition } from '../partition';
import { splitIntoPanels, generateTiles } from '../tiling';
import { reduceTiles, type ClusterSumsCallback } from '../pairwise/cluster-sums';
import { getSquarePanelRows } from '../pairwise/layout';
import { TopKBounds } from './branch-and-bound';
import type { DistanceSpace, DistanceStatistics } from '../pairwise/statistics';

/** Cost of quantizing one coordinate. */
const QUANTIZATION_COST = 32;

export function estimateFilterCost(pairs: number, { sampleCount }: Partition, dimensions: number) {
  return estimateQuantizedCost(pairs, dimensions) + QUANTIZATION_COST * sampleCount * dimensions;
}

/** Returns the smallest bounds on the mean distance to another cluster, for each scored row. */
export function* boundByQuantization(
  space: DistanceSpace,
  partition: Partition,
  subsample?: Int32Array,
): Job<TopKBounds> {
  const { distance, points } = space;
  const quantization = estimateQuantizationParams({ points, indices: partition.rows });
  const allPanels = yield* createQuantizedPanels(space, partition, partition.rows, quantization);
  const subsamplePanels =
    subsample && (yield* createQuantizedPanels(space, partition, subsample, quantization));
  const topBounds = new TopKBounds(subsample ?? partition.rows);
  const onSums: ClusterSumsCallback = (_, cluster, { indices, clusters, start }, sums) => {
    const factor = quantization.scale / partition.sizes[cluster];
    for (let i = 0; i < indices.length; i++) {
      if (clusters[i] !== cluster) topBounds.insert(start + i, cluster, factor * sums[i]);
    }
  };
  const tileOptions = {
    distance,
    scope: 'inter-cluster',
    quantizedScale: quantization.scale,
  } as const;
  yield* reduceTiles(
    tileOptions,
    [partition],
    subsamplePanels ?? allPanels,
    subsamplePanels && allPanels,
    onSums,
  );
  yield 'barrier';
  return topBounds;
}

/**
 * Finds the minimum inter-cluster distance. Tiles are computed exactly in ascending order of their
 * lower bounds, until a bound reaches the minimum so far.
 */
export function* findSeparationByFilter(
  space: DistanceSpace,
  partition: Partition,
): Job<Pick<DistanceStatistics, 'separation'>> {
  const { distance, points } = space;
  const quantization = estimateQuantizationParams({ points, indices: partition.rows });
  const panels = yield* createQuantizedPanels(space, partition, partition.rows, quantization);
  const exact = { distance, scope: 'inter-cluster', sums: 'rows', hasExtrema: true } as const;
  const quantized = { ...exact, quantizedScale: quantization.scale };
  const boundedTiles: { bound: number; rows: Panel; columns: Panel }[] = [];
  yield* generateTiles(quantized, panels, undefined, ({ extrema }, rows, columns) => {
    boundedTiles.push({ bound: quantization.scale * extrema[0], rows, columns });
  });
  yield 'barrier';

  let separation = Infinity;
  for (const { bound, rows, columns } of boundedTiles.sort((a, b) => a.bound - b.bound)) {
    // With tiles in flight, `separation` may be stale, which only computes a few more tiles.
    if (Math.max(bound, 0) >= separation) break;
    const [a, b] = [rows, columns].map((panel) => [{ ...panel, packs: undefined }]);
    yield* generateTiles(exact, a, rows === columns ? undefined : b, ({ extrema }) => {
      separation = Math.min(separation, extrema[0]);
    });
  }
  yield 'barrier';
  return { separation };
}

function* createQuantizedPanels(
  { points }: DistanceSpace,
  partition: Partition,
  indices: Int32Array,
  quantization: QuantizationParams,
): Coroutine<Panel[]> {
  const size = getSquarePanelRows(points.dimensions, [partition]);
  const panels: Panel[] = [];
  for (const panel of yield* splitIntoPanels({ points, indices }, size, [partition])) {
    panels.push({ ...panel, packs: yield* quantizeRows(panel, quantization) });
  }
  return panels;
}
