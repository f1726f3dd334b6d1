/** Compiles assembly/kernel.ts on first use. Workers receive the compiled module. */
import { kernelBase64 } from './generated/kernel';

let kernelModule: WebAssembly.Module | null | undefined;

export function getKernelModule(): WebAssembly.Module | undefined {
  if (kernelModule === undefined) {
    try {
      const bytes = Uint8Array.from(atob(kernelBase64), (character) => character.charCodeAt(0));
      kernelModule = new WebAssembly.Module(bytes);
    } catch {
      disableKernel(); // A content security policy forbids it, or the engine has no SIMD.
    }
  }
  return kernelModule ?? undefined;
}

/** Sends all later tiles to the scalar loop. */
export function disableKernel(): void {
  kernelModule = null;
}
