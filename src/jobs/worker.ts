/** The worker's entry point. The build bundles it into a string for platform.ts. */
import { computeTileSimd } from '../distance/simd/simd-tile';
import type { Tile } from '../distance/tile';
import { runToCompletion } from '../numeric/coroutine';

const threads = globalThis.process?.getBuiltinModule?.('node:worker_threads');
const port = (threads?.parentPort ?? globalThis) as unknown as MessagePort;

port.onmessage = ({ data: [tile, kernel] }: MessageEvent<[Tile, WebAssembly.Module]>) => {
  const result = runToCompletion(computeTileSimd(tile, kernel));
  // The arrays are copied, as posting a view would clone the kernel's whole memory.
  port.postMessage(
    result && {
      rows: result.rows.slice(),
      columns: result.columns.slice(),
      extrema: result.extrema.slice(),
    },
  );
};
port.onmessageerror = () => port.postMessage(undefined); // Falls back to the calling thread.
port.postMessage('ready');
