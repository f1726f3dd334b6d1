/**
 * Schedules the calling thread. All jobs share one time slice per event-loop iteration, so
 * event-loop latency does not depend on the number of concurrent calls.
 */
import { yieldToEventLoop } from './platform';

const TIME_SLICE_MS = 10;

/** Length of a time slice, in steps, in runtimes that freeze the clock between I/O. */
const MAX_UNTIMED_STEPS = 256;

let sliceCount = 0;
let sliceStartTime = -Infinity;
let stepCount = 0;

/** Must be called once per step, as it also counts the steps. */
export function isTimeSliceExpired(): boolean {
  const elapsed = performance.now() - sliceStartTime;
  return elapsed === 0
    ? ++stepCount > MAX_UNTIMED_STEPS
    : !(elapsed > 0 && elapsed < TIME_SLICE_MS);
}

/**
 * Resolves within a time slice, and starts one if no other job did in the last iteration. Each job
 * schedules its own callback, as a runtime may drop the callbacks of a completed request.
 */
export async function waitForTimeSlice(): Promise<void> {
  if (!isTimeSliceExpired()) return;
  await yieldToEventLoop(); // Queues this job behind those that are already waiting.
  while (isTimeSliceExpired()) {
    const previousCount = sliceCount;
    await yieldToEventLoop();
    if (sliceCount !== previousCount || !isTimeSliceExpired()) continue;
    sliceCount++;
    sliceStartTime = performance.now();
    stepCount = 0;
  }
}
