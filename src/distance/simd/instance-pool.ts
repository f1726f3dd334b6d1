/** Allocates kernel instances, each with its own memory, and keeps one for reuse. */

type KernelExportName =
  | 'computeExactDistances'
  | 'computeLowerBounds'
  | 'invertPowers'
  | 'accumulateBlockRows'
  | 'transposeBlock'
  | 'updateExtrema';

export interface KernelInstance {
  /** The arguments are byte addresses, counts and flags. */
  readonly exports: Record<KernelExportName, (...args: (number | boolean)[]) => void>;
  readonly memory: ArrayBuffer;
}

const PAGE_BYTES = 65_536;

let idleKernel: KernelInstance | undefined;

/**
 * Returns an instance with at least `byteLength` bytes, for the exclusive use of one tile, as jobs
 * may interleave within a tile. A memory has a fixed size, so one that is too small is replaced.
 */
export function acquireKernel(
  module: WebAssembly.Module,
  byteLength: number,
): KernelInstance | undefined {
  const kernel = idleKernel;
  idleKernel = undefined;
  if (kernel && kernel.memory.byteLength >= byteLength) return kernel;
  try {
    // Without `maximum`, V8 reserves 4 GiB of address space per memory.
    const pageCount = Math.ceil((2 * byteLength) / PAGE_BYTES);
    const memory = new WebAssembly.Memory({ initial: pageCount, maximum: pageCount });
    const { exports } = new WebAssembly.Instance(module, { env: { memory } });
    return { exports: exports as KernelInstance['exports'], memory: memory.buffer };
  } catch {
    return undefined; // The allocation failed; the caller falls back to the scalar loop.
  }
}

export function releaseKernel(kernel: KernelInstance): void {
  idleKernel = kernel;
}
