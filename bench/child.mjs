// Peak memory is per process, so each measurement runs in a child process.
import { execFileSync } from 'node:child_process';

export const isChild = process.env.BENCH_CHILD === '1';

/** Runs the current script again with these arguments, and returns the JSON that it prints. */
export function runInChildProcess(...args) {
  const env = { ...process.env, BENCH_CHILD: '1' };
  return JSON.parse(
    execFileSync(process.execPath, ['--expose-gc', process.argv[1], ...args], { env }),
  );
}

export function getPeakBytes() {
  return 1024 * process.resourceUsage().maxRSS;
}

/** Returns the increase of the resident set size during `run`, in bytes. */
export async function measurePeakGrowth(run) {
  globalThis.gc();
  const [before, earlierPeak] = [process.memoryUsage.rss(), getPeakBytes()];
  await run();
  // Generating the data may have set a higher peak than the run reaches.
  return Math.max(
    0,
    (getPeakBytes() > earlierPeak ? getPeakBytes() : process.memoryUsage.rss()) - before,
  );
}
