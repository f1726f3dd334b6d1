/** Dispatches each tile to the SIMD kernel if possible, and otherwise to the scalar loop. */
import type { Coroutine } from '../numeric/coroutine';
import type { BaseDistance } from './base-distances';
import { computeTileScalar } from './scalar-tile';
import { disableKernel, getKernelModule } from './simd/compile';
import { computeTileSimd } from './simd/simd-tile';
import { estimateTileCost, type Tile, type TileResult } from './tile';

/** Below this cost, the scalar loop is faster than packing the points for the kernel. */
const MIN_SIMD_COST = 20_000;

/** Returns the compiled kernel, if it implements `distance` and the runtime allows it. */
export function getKernelForDistance(distance: BaseDistance): WebAssembly.Module | undefined {
  return typeof distance === 'function' ? undefined : getKernelModule();
}

export function* computeTile(tile: Tile): Coroutine<TileResult> {
  const kernel =
    (tile.quantizedScale || estimateTileCost(tile) >= MIN_SIMD_COST) &&
    getKernelForDistance(tile.distance);
  const result = kernel && (yield* computeTileSimd(tile, kernel));
  if (result) return result;
  if (kernel) disableKernel(); // Memory allocation failed, and would probably fail again.
  return yield* computeTileScalar(tile);
}
